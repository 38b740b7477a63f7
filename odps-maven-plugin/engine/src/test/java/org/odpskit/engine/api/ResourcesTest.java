package org.odpskit.engine.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.odpskit.engine.api.Refusals.assertRefused;
import static org.odpskit.engine.api.Sketch.drive;
import static org.odpskit.engine.api.Sketch.emit;
import static org.odpskit.engine.api.Sketch.job;
import static org.odpskit.engine.api.Sketch.lines;
import static org.odpskit.engine.api.Sketch.once;
import static org.odpskit.engine.api.Sketch.write;
import static org.odpskit.engine.junit.LocalOdps.row;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.JobClient;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.junit.LocalOdps;

class ResourcesTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @BeforeEach
    void createTables() {
        odps.create("CREATE TABLE out (seen STRING)").insert("out", row("old"));
    }

    @Test
    void aFileResourceIsReadByteForByteAndAfreshByEachJob() {
        Sketch job = once(context -> write(
                context,
                HexFormat.of()
                        .formatHex(context.readResourceFileAsStream("words.txt").readAllBytes())));

        job.runOn(odps.resource("words.txt", new byte[] {-1, 0, 13, 10}));
        assertThat(lines(odps, "out")).containsExactly("ff000d0a");
        job.runOn(odps.resource("words.txt", "a"));
        assertThat(lines(odps, "out")).containsExactly("61");
    }

    @Test
    void aFileResourceOverAMegabyteIsReadWhole() {
        odps.resource("big.txt", "word\n".repeat(500_000));

        once(context -> write(
                        context,
                        "" + context.readResourceFileAsStream("big.txt").readAllBytes().length))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("2500000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"words.zip", "words.jar"})
    void anArchiveGivesAllItsFilesOrThoseUnderAPath(String name) throws IOException {
        odps.resource(
                name, zip("a.txt", "top", "food/", "", "food/b.txt", "rice", "food/c.txt", "tea", "foods.txt", "no"));

        once(context -> {
                    write(context, texts(context.readResourceArchiveAsStream(name)));
                    write(context, texts(context.readResourceArchiveAsStream(name, "food")));
                    write(context, texts(context.readResourceArchiveAsStream(name, "food/c.txt")));
                })
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("top rice tea no", "rice tea", "tea");
    }

    @Test
    void anArchiveEntryIsNeverWrittenWhereItsNameLeads(@TempDir Path folder) throws IOException {
        Path outside = folder.resolve("outside.txt");
        odps.resource("odd.zip", zip("../".repeat(20) + outside, "climbs", outside.toString(), "absolute"));

        once(context -> write(context, texts(context.readResourceArchiveAsStream("odd.zip"))))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("climbs absolute");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aJarResourceIsOnTheTasksClassPath() throws IOException {
        odps.resource("extra.jar", zip("extra/note.txt", "from the jar"));

        once(context -> {
                    InputStream note =
                            Thread.currentThread().getContextClassLoader().getResourceAsStream("extra/note.txt");
                    write(context, new String(note.readAllBytes(), UTF_8));
                })
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("from the jar");
    }

    @Test
    void aTableResourceGivesTheRowsOfItsPartitionInEveryBasicType() {
        odps.create(
                        "CREATE TABLE prices (s STRING, n BIGINT, d DOUBLE, b BOOLEAN, t DATETIME) PARTITIONED BY (dt STRING)")
                .insert("prices/dt=1", row("茶", 1, 0.5, true, "1970-01-01 08:00:01"), row(null, null, null, null, null))
                .insert("prices/dt=2", row("other", 2, 2, false, null))
                .tableResource("prices", "prices/dt=1");

        once(context -> {
                    for (Iterator<Record> rows = context.readResourceTable("prices"); rows.hasNext(); ) {
                        Record row = rows.next();
                        Date time = row.getDatetime("t");
                        write(
                                context,
                                Arrays.asList(
                                                row.get("s"),
                                                row.get(1),
                                                row.get(2),
                                                row.get(3),
                                                time == null ? null : time.getTime())
                                        .toString());
                    }
                })
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("[茶, 1, 0.5, true, 1000]", "[null, null, null, null, null]");
    }

    @Test
    void aTableResourceShowsEachJobWhatTheJobBeforeItWrote() {
        odps.tableResource("previous", "out");
        Sketch job = once(context ->
                write(context, context.readResourceTable("previous").next().get(0) + "+"));

        drive(odps, () -> {
            JobClient.runJob(job.conf());
            JobClient.runJob(job.conf());
        });

        assertThat(lines(odps, "out")).containsExactly("old++");
    }

    @Test
    void combinersAndReducersReadResourcesToo() {
        odps.resource("a.txt", "a");

        once(context -> emit(context, "", 1))
                .shuffle("word:string", "n:bigint")
                .combine((key, values, context) ->
                        emit(context, key.get(0) + texts(List.of(context.readResourceFileAsStream("a.txt"))), 1))
                .reduce((key, values, context) ->
                        write(context, key.get(0) + texts(List.of(context.readResourceFileAsStream("a.txt")))))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("aa");
    }

    @Test
    void aResourceThatTheJobDoesNotDeclareCannotBeRead() {
        odps.resource("a.txt", "a").resource("b.txt", "b");
        Sketch job =
                once(context -> context.readResourceFileAsStream("b.txt")).with(conf -> conf.setResources("a.txt"));

        assertRefused(odps, job, "b.txt", "declare");
    }

    @Test
    void aMissingResourceIsNamedWithTheNearestBeforeAnythingRuns() {
        odps.resource("words.txt", "a");

        assertRefused(
                odps,
                once(context -> {}).with(conf -> conf.setResources("word.txt")),
                "word.txt",
                "Did you mean words.txt?");
    }

    @Test
    void aResourceOfTheWrongKindIsExplained() {
        odps.resource("a.txt", "a").tableResource("previous", "out");

        assertRefused(odps, once(context -> context.readResourceTable("a.txt")), "a.txt", "readResourceFileAsStream");
        assertRefused(
                odps, once(context -> context.readResourceFileAsStream("previous")), "previous", "readResourceTable");
        assertRefused(odps, once(context -> texts(context.readResourceArchiveAsStream("a.txt"))), "a.txt", "archive");
    }

    private static String texts(Iterable<BufferedInputStream> files) throws IOException {
        StringJoiner texts = new StringJoiner(" ");
        for (BufferedInputStream file : files) {
            try (file) {
                texts.add(new String(file.readAllBytes(), UTF_8));
            }
        }
        return texts.toString();
    }

    private static byte[] zip(String... namesAndTexts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
                zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
