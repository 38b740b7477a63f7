package org.odpskit.engine.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.odpskit.engine.api.Refusals.assertRefused;
import static org.odpskit.engine.api.Sketch.emit;
import static org.odpskit.engine.api.Sketch.job;
import static org.odpskit.engine.api.Sketch.lines;
import static org.odpskit.engine.api.Sketch.once;
import static org.odpskit.engine.api.Sketch.table;
import static org.odpskit.engine.api.Sketch.write;
import static org.odpskit.engine.junit.LocalOdps.row;

import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.junit.LocalOdps;

/** Each limit is reached without complaint, and the next step past it fails with the limit's number. */
class ServiceLimitsTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @BeforeEach
    void createTables() {
        odps.create("CREATE TABLE out (s STRING)").insert("out", row("old"));
    }

    @Test
    void aTaskMayUse64Counters() {
        assertThat(counting(64, 1).runOn(odps).counter("task0", "c63")).isEqualTo(1);
        assertRefused(odps, counting(65, 1), "limit is 64 counters");
    }

    @Test
    void allTasksTogetherMayUse64Counters() {
        assertThat(counting(32, 2).runOn(odps).counter("task1", "c31")).isEqualTo(1);
        assertRefused(odps, counting(33, 2), "66 counters", "limit is 64");
    }

    @Test
    void aCountersNameIsShortAndHasNoHash() {
        assertRefused(odps, once(context -> context.getCounter("g", "n".repeat(100))), "limit 100");
        assertRefused(odps, once(context -> context.getCounter("g", "a#b")), "cannot contain character '#'");
    }

    @Test
    void eachTaskMayReadAResource64Times() {
        odps.resource("a.txt", "a");

        reading(64).with(job -> job.setNumMapTasks(2)).runOn(odps);
        assertThat(lines(odps, "out")).hasSize(128);
        assertRefused(odps, reading(65), "64 times", "a.txt", "setup");
    }

    @Test
    void aStringMayHave8MegabytesOfUtf8() {
        once(context -> write(context, "x".repeat(8 << 20))).runOn(odps);
        assertThat((String) odps.rows("out").get(0).get(0)).hasSize(8 << 20);

        assertRefused(odps, once(context -> write(context, "茶".repeat(3 << 20))), "8 MB");
    }

    @Test
    void aLongerStringIsRefusedInTheShuffleToo() {
        Sketch job = once(context -> emit(context, 1, "x".repeat(9 << 20)))
                .shuffle("k:bigint", "text:string")
                .reduce((key, values, context) -> {});

        assertRefused(odps, job, "8 MB", "text");
    }

    @Test
    void aJobMayRead64Tables() {
        odps.create(IntStream.range(0, 65)
                .mapToObj(i -> "CREATE TABLE t" + i + " (s STRING);")
                .collect(joining()));
        Sketch job = job().to("out");
        IntStream.range(0, 64).forEach(i -> job.from("t" + i));

        assertThat(job.runOn(odps).jobs().get(0).inputs()).hasSize(64);
        assertRefused(odps, job.from("t64"), "65 input tables", "limit is 64");
    }

    @Test
    void aJobMayHave1024Inputs() {
        Sketch job = job().to("out");
        IntStream.range(0, 1025).forEach(i -> job.from("out"));

        assertThatThrownBy(() -> job.runOn(odps))
                .isInstanceOf(UserException.class)
                .message()
                .containsPattern("1,?024");
    }

    @Test
    void aJobMayHave256Outputs() {
        odps.create("CREATE TABLE daily (s STRING) PARTITIONED BY (dt STRING)");
        Sketch job = job().to("out");
        IntStream.range(1, 256).forEach(i -> job.to(table("daily/dt=" + i).label("day" + i)));

        assertThat(job.runOn(odps).jobs().get(0).outputs()).hasSize(256);
        assertRefused(odps, job.to(table("daily/dt=256").label("day256")), "256", "output");
    }

    @Test
    void aJobMayHave256Resources() {
        IntStream.range(0, 256).forEach(i -> odps.resource("r" + i, ""));

        assertThat(once(context -> {}).runOn(odps).jobs()).hasSize(1);
        assertRefused(odps.resource("r256", ""), once(context -> {}), "256", "resource");
    }

    @Test
    void aJobMayHave2000Reducers() {
        Sketch job =
                job().to("out").shuffle("k:string", "n:bigint").reduceToSums().reducers(2001);

        assertThatThrownBy(() -> job.runOn(odps))
                .isInstanceOf(UserException.class)
                .message()
                .containsPattern("2,?000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"int", "decimal", "date"})
    void aKeyColumnHasOneOfFiveTypes(String type) {
        Sketch job =
                job().to("out").shuffle("word:string,odd:" + type, "n:bigint").reduceToSums();

        assertRefused(odps, job, "odd", type.toUpperCase(Locale.ROOT), "BIGINT", "DATETIME");
    }

    @Test
    void aTableResourceHasOnlyThoseTypes() {
        odps.create("CREATE TABLE prices (price DECIMAL(10,2))")
                .insert("prices", row("1.50"))
                .tableResource("prices", "prices");

        assertRefused(odps, once(context -> context.readResourceTable("prices").next()), "price", "DECIMAL", "BIGINT");
    }

    @Test
    void whatTheClientRefusesToSubmitIsRefused() {
        assertRefused(odps, once(context -> {}).with(job -> job.setMemoryForJVM(100)), "256");
        assertRefused(odps, once(context -> {}).with(job -> job.setFunctionTimeout(3601)), "3600");
    }

    private static Sketch counting(int perTask, int tasks) {
        return once(context -> {
                    for (int i = 0; i < perTask; i++) {
                        context.getCounter("task" + context.getTaskID().getInstId(), "c" + i)
                                .increment(1);
                    }
                })
                .with(job -> job.setNumMapTasks(tasks));
    }

    private static Sketch reading(int times) {
        return once(context -> {
            for (int i = 0; i < times; i++) {
                write(
                        context,
                        new String(context.readResourceFileAsStream("a.txt").readAllBytes(), UTF_8));
            }
        });
    }
}
