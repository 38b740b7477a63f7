package org.odpskit.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.odpskit.engine.api.Refusals.assertRefused;
import static org.odpskit.engine.api.Sketch.copy;
import static org.odpskit.engine.api.Sketch.emit;
import static org.odpskit.engine.api.Sketch.job;
import static org.odpskit.engine.api.Sketch.lines;
import static org.odpskit.engine.api.Sketch.once;
import static org.odpskit.engine.api.Sketch.sum;
import static org.odpskit.engine.api.Sketch.table;
import static org.odpskit.engine.api.Sketch.write;
import static org.odpskit.engine.api.Sketch.writeTo;
import static org.odpskit.engine.junit.LocalOdps.row;

import com.aliyun.odps.io.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.engine.junit.RunResult;

class OutputsTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @BeforeEach
    void createTables() {
        odps.create("CREATE TABLE src (word STRING, n BIGINT)")
                .insert("src", row("b", 2), row("a", 1), row("b", 3))
                .create("CREATE TABLE out (word STRING, n BIGINT)")
                .insert("out", row("old", 0))
                .create("CREATE TABLE daily (word STRING, n BIGINT) PARTITIONED BY (dt STRING)")
                .insert("daily/dt=1", row("old", 1));
    }

    @Test
    void aMapOnlyJobOverwritesItsOutputInInputOrder() {
        copy("src", "out").runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("b,2", "a,1", "b,3");
    }

    @Test
    void aJobThatWritesNothingEmptiesItsOutput() {
        job().from("src").to("out").runOn(odps);

        assertThat(lines(odps, "out")).isEmpty();
    }

    @Test
    void withoutOverwriteRowsAreAppended() {
        Sketch job = once(context -> write(context, "new", 1)).with(conf -> conf.setOutputOverwrite(false));

        job.runOn(odps);
        job.runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("old,0", "new,1", "new,1");
    }

    @Test
    void aPartitionIsCreatedOrReplacedAndItsNeighboursStay() {
        copy("out", "daily/dt=2").runOn(odps);
        assertThat(lines(odps, "daily")).containsExactly("old,1", "old,0");

        copy("src", "daily/dt=2").runOn(odps);
        assertThat(lines(odps, "daily")).containsExactly("old,1", "b,2", "a,1", "b,3");
    }

    @Test
    void labelledOutputsOfDifferentShapesEachGetTheirOwnRows() {
        odps.create("CREATE TABLE wide (score DOUBLE, a STRING, b STRING)")
                .create("CREATE TABLE other.across (n BIGINT, score DOUBLE)")
                .create("CREATE TABLE narrow (word STRING)");

        job().from("src")
                .to("out")
                .to(table("wide").label("wide"))
                .to(table("other.across").label("across"))
                .to(table("narrow").label("narrow"))
                .to(table("daily/dt=1").label("one"))
                .to(table("daily/dt=2").label("two"))
                .shuffle("word:string", "n:bigint")
                .mapAsIs()
                .reduce((key, values, context) -> {
                    long sum = sum(values);
                    write(context, key.get(0), sum);
                    writeTo("wide", context, sum / 2.0, null, key.get(0));
                    writeTo("across", context, sum, 0.25);
                    writeTo("narrow", context, key.get(0));
                    writeTo(sum == 1 ? "one" : "two", context, key.get(0), -sum);
                })
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("a,1", "b,5");
        assertThat(lines(odps, "wide")).containsExactly("0.5,null,a", "2.5,null,b");
        assertThat(lines(odps, "other.across")).containsExactly("1,0.25", "5,0.25");
        assertThat(lines(odps, "narrow")).containsExactly("a", "b");
        assertThat(lines(odps, "daily/dt=1")).containsExactly("a,-1");
        assertThat(lines(odps, "daily/dt=2")).containsExactly("b,-5");
    }

    @Test
    void aSingleOutputMayHaveALabel() {
        job().to(table("out").label("only"))
                .setup(context -> writeTo("only", context, "a", 1))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("a,1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withInnerOutputAMapperAppendsToATableBesideTheShuffle(boolean partitioner) {
        Sketch job = job().from("src")
                .to("out")
                .to(table("daily/dt=2").label("raw"))
                .shuffle("word:string", "n:bigint")
                .map((row, context) -> {
                    emit(context, row.toArray());
                    writeTo("raw", context, row.toArray());
                })
                .reduceToSums()
                .with(conf -> conf.setInnerOutputEnable(true));
        if (partitioner) {
            job.reducers(2).with(conf -> conf.setPartitionerClass(ShuffleApiTest.ByInitial.class));
        }

        job.runOn(odps);

        assertThat(lines(odps, "out")).containsExactlyInAnyOrder("old,0", "a,1", "b,5");
        assertThat(lines(odps, "daily/dt=2")).containsExactly("b,2", "a,1", "b,3");
    }

    @Test
    void aJobWithoutOutputRunsWithAWarning() {
        RunResult result = job().from("src")
                .map((row, context) -> context.getCounter("rows", "seen").increment(1))
                .runOn(odps);

        assertThat(result.counter("rows", "seen")).isEqualTo(3);
        assertThat(result.warnings()).singleElement().asString().contains("output");
    }

    @Test
    void anUnknownLabelIsNamed() {
        Sketch job = once(context -> context.write(context.createOutputRecord(), "typo"));

        assertRefused(odps, job, "typo", "label(");
    }

    @Test
    void aRecordForAnUnknownLabelIsRefusedByName() {
        assertRefused(odps, once(context -> writeTo("typo", context, "a", 1)), "typo");
    }

    @Test
    void twoOutputsWithOneLabelAreRefused() {
        assertRefused(odps, copy("src", "out").to("daily/dt=2"), "label");
    }

    @Test
    void twoLabelsForOneDestinationLoseNoRowAndAreAWarning() {
        RunResult result = once(context -> {
                    write(context, "first", 1);
                    writeTo("again", context, "second", 2);
                })
                .to(table("out").label("again"))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactlyInAnyOrder("first,1", "second,2");
        assertThat(result.warnings()).singleElement().asString().contains("out is an output twice");
    }

    @Test
    void aPartitionedOutputNeedsItsPartition() {
        assertRefused(odps, copy("src", "daily"), "daily", "dt");
    }

    @Test
    void aCellOfTheWrongTypeIsRefusedWithItsColumn() {
        Sketch job = once(context -> write(context, "a", new Text("1")));

        assertRefused(odps, job, "Column n BIGINT");
    }

    @Test
    void aRecordOfAnotherShapeIsRefused() {
        odps.create("CREATE TABLE wide (word STRING, n BIGINT, more STRING)").insert("wide", row("a", 1, "lost"));

        assertRefused(
                odps,
                job().from("wide").to("out").map((row, context) -> context.write(row)),
                "does not match",
                "word STRING, n BIGINT");
    }

    @Test
    void aFailureLateInTheJobLeavesEveryOutputAsItWas() {
        Sketch job = job().from("src")
                .to("out")
                .to(table("daily/dt=1").label("daily"))
                .map((row, context) -> {
                    write(context, row.toArray());
                    writeTo("daily", context, row.toArray());
                    if (row.getBigint(1) == 3) {
                        throw new IllegalStateException("three is too many");
                    }
                });

        assertRefused(odps, job, "three is too many", "src", "OutputsTest");
        assertThat(lines(odps, "daily")).containsExactly("old,1");
    }
}
