package org.odpskit.jobs.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.jobs.product.recommend.Recommend;
import org.odpskit.jobs.product.signal.CategoryGraph;
import org.odpskit.jobs.product.signal.CategoryScore;
import org.odpskit.jobs.product.signal.CategorySequence;
import org.odpskit.jobs.product.signal.Hobby;

/** Runs each case in a JVM whose heap is too small for a reducer to hold the hot group's records. */
class HotGroupsTest {
    private static final int MILLION = 1_000_000;
    private static final long FIRST_CATEGORY = 1_000_000_000_000_000_000L;

    @TempDir
    Path folder;

    @Test
    void oneUserWithAMillionEventsFitsInASmallHeap() throws Exception {
        runInSmallHeap(HeavyUser.class);
    }

    @Test
    void oneCategoryWithAMillionUsersFitsInASmallHeap() throws Exception {
        runInSmallHeap(CrowdedCategory.class);
    }

    static final class HeavyUser {
        public static void main(String[] args) throws IOException {
            IntFunction<String> event = i -> "1," + i + ",1,," + (FIRST_CATEGORY + i / 1000) + "," + Log.time(i / 100);
            try (LocalOdps odps = withEvents(Paths.get(args[0]), event)) {
                assertThat(odps.run(CategorySequence.class).warnings())
                        .anyMatch(warning -> warning.contains("only their newest categories were kept"));
                assertNewestCategoriesFillTheCell(
                        (String) odps.rows("train_user_item_category").get(0).get(1));

                odps.run(CategoryGraph.class);
                assertThat(odps.rows("train_item_category_point")).hasSize(420);

                odps.set("product.top", "1").run(Recommend.class);
                assertThat((Long) odps.rows("user_recommendation").get(0).get(2))
                        .as("one of the 5,000 newest items")
                        .isBetween(MILLION - 5000L, MILLION - 1L);
            }
        }

        private static void assertNewestCategoriesFillTheCell(String sequence) {
            int entries = ((8 << 20) + 1) / 20;
            assertThat(sequence.length()).isEqualTo(entries * 20 - 1);
            assertThat(sequence.substring(0, 20)).isEqualTo(FIRST_CATEGORY + (MILLION - entries) / 1000 + ",");
            assertThat(sequence.substring(sequence.length() - 20)).isEqualTo("," + (FIRST_CATEGORY + 999));
        }
    }

    static final class CrowdedCategory {
        public static void main(String[] args) throws IOException {
            try (LocalOdps odps = withEvents(Paths.get(args[0]), i -> i + ",1,4,,7,2024-03-01")) {
                odps.run(CategoryScore.class);
                odps.run(Hobby.class);

                AtomicLong equalShares = new AtomicLong();
                odps.forEachRow(
                        "train_user_item_category_score_out",
                        row -> equalShares.addAndGet(row.get(2).equals(1e-6) ? 1 : 0));
                assertThat(equalShares).hasValue(MILLION);
            }
        }
    }

    private static LocalOdps withEvents(Path file, IntFunction<String> event) throws IOException {
        Files.write(file, (Iterable<String>) IntStream.range(0, MILLION).mapToObj(event)::iterator);
        return new LocalOdps().threads(1).sortBufferBytes(8 << 20).load("train_user", file);
    }

    private void runInSmallHeap(Class<?> scenario) throws Exception {
        Path output = folder.resolve("output.txt");
        Process jvm = new ProcessBuilder(
                        Paths.get(System.getProperty("java.home"), "bin", "java")
                                .toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:InlineSmallCode=1000",
                        "-XX:MaxInlineLevel=9",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        scenario.getName(),
                        folder.resolve("log.csv").toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int exitCode = jvm.waitFor();
            assertThat(exitCode)
                    .as(new String(Files.readAllBytes(output), UTF_8))
                    .isZero();
        } finally {
            jvm.destroyForcibly();
        }
    }
}
