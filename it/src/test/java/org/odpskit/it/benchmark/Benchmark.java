package org.odpskit.it.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.job.JobReport;
import org.odpskit.it.differential.VendorRunner;
import org.odpskit.it.support.Maven;
import org.odpskit.it.support.RealData;
import org.odpskit.it.support.Repository;

/**
 * {@code mvn verify -Pbenchmark}: writes the tables of docs/performance.md to it/target/benchmark.md. It fails only if
 * the engines disagree, never because of a time.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class Benchmark {
    private static final Path RESULTS = Repository.ROOT.resolve("it/target/benchmark.md");
    private static final int LOG_ROWS = 12_000_000;
    /** It runs out of memory with much less. */
    private static final String VENDOR_HEAP = "-Xmx6g";

    private static final double DOLLARS_PER_CORE_HOUR = 0.069;

    @TempDir
    Path folder;

    @BeforeAll
    static void describeMachine() throws IOException {
        Files.deleteIfExists(RESULTS);
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        print("%d cores, %d GB, %s %s, JDK %s"
                .formatted(
                        cores(),
                        memory >> 30,
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.version()));
    }

    @Test
    @Order(1)
    void peers() throws Exception {
        header("Work", "Ours", "Vendor's runner", "DuckDB", "Vendor / ours", "Ours / DuckDB");
        Bench bench = new Bench(folder);
        bench.load("friend_in", RealData.file("livejournal_friends.tsv"));
        Peers friends = Peers.measure(bench, TextbookFriends.class, DuckDb.FRIENDS, "friend_in", "friend_out");
        friends.compare("Textbook friend job, LiveJournal", () -> bench.runDriver(TextbookFriends.class));
        friends.compare("Our `friend`, against that job", () -> bench.runJob("friend"));

        bench.load("train_user", Inputs.behaviourLog(folder.resolve("log.csv"), LOG_ROWS));
        Peers.measure(bench, PlainItemScore.class, DuckDb.ITEM_SCORE, "train_user", "train_item_score")
                .compare("Plain item-score job, 12 million rows", () -> bench.runDriver(PlainItemScore.class));
    }

    private record Peers(Bench bench, String output, Bench.Digest rows, Measurement vendor, Measurement duckDb) {
        static Peers measure(Bench bench, Class<?> driver, String query, String input, String output) throws Exception {
            Measurement duckDb =
                    Measurement.median(() -> DuckDb.copy(query, bench.dataFile(input), bench.dataFile(output)));
            Bench.Digest rows = bench.takeOutput(output);
            Measurement vendor = Measurement.once(() -> {
                VendorRunner.Result result = VendorRunner.run(
                        bench.warehouse(),
                        List.of(Bench.TEST_CLASSES),
                        List.of(VENDOR_HEAP),
                        driver.getName(),
                        List.of());
                assertThat(result.exitCode()).as(result.output()).isZero();
            });
            assertThat(bench.takeOutput(output))
                    .as("the vendor's rows against DuckDB's")
                    .isEqualTo(rows);
            assertThat(rows.rows()).isPositive();
            return new Peers(bench, output, rows, vendor, duckDb);
        }

        void compare(String title, Measurement.Work work) throws Exception {
            Measurement ours = Measurement.median(work);
            assertThat(bench.takeOutput(output))
                    .as("our rows against the others'")
                    .isEqualTo(rows);
            row(
                    title + " (" + Wording.number(rows.rows()) + " rows out)",
                    ours,
                    vendor,
                    duckDb,
                    vendor.over(ours),
                    ours.over(duckDb));
        }
    }

    private interface Input {
        Path write(Path file, int rows) throws IOException;
    }

    @Test
    @Order(2)
    void growth() throws Exception {
        header("Work", "Rows", "Time, memory", "With ten times the rows", "Ratio");
        List<String> words = Files.readAllLines(
                Repository.ROOT.resolve("recommender-jobs/src/main/odps/resources/category_words.txt"));
        List<Object[]> costs = List.of(
                grow("friend", "friend_in", 50_000, Inputs::friendGraph),
                grow("friend-top", "friend_in", 50_000, Inputs::friendGraph),
                grow("keywords", "shop_items/dt=1", 500_000, (file, rows) -> Inputs.shopItems(file, rows, words)),
                grow("product", "train_user", LOG_ROWS / 10, Inputs::behaviourLog));
        Measurement small = timeImport(LOG_ROWS / 10);
        Measurement large = timeImport(LOG_ROWS);
        row("`mvn odps:import`", Wording.number(LOG_ROWS / 10), small, large, large.over(small));

        header("Job", "Shuffled per input row", "Shuffled at a billion rows", "Core-hours", "USD");
        for (Object[] cost : costs) {
            row(cost);
        }
    }

    /** Prints how the job's time grows, and returns its row of the cost estimate. */
    private Object[] grow(String job, String table, int rows, Input input) throws Exception {
        Bench bench = new Bench(folder);
        bench.load(table, input.write(folder.resolve("input.csv"), rows));
        Measurement small = Measurement.median(() -> bench.runJob(job));
        bench.load(table, input.write(folder.resolve("input.csv"), 10 * rows));
        Measurement large = Measurement.median(() -> bench.runJob(job));
        row("`" + job + "`", Wording.number(rows), small, large, large.over(small));

        List<JobReport.Stage> stages = bench.reports().stream()
                .flatMap(report -> report.stages().stream())
                .toList();
        double bytes =
                stages.stream().mapToLong(JobReport.Stage::shuffleBytesOut).sum() / (10.0 * rows);
        double records = stages.stream()
                        .filter(stage -> stage.shuffleBytesOut() > 0)
                        .mapToLong(JobReport.Stage::recordsOut)
                        .sum()
                / (10.0 * rows);
        double coreHours = large.seconds() * cores() / 3600 * 1e9 / (10.0 * rows);
        double gigabytesPerBillionRows = bytes;
        return new Object[] {
            "`" + job + "`",
            String.format(Locale.ROOT, "%.1f records, %.0f bytes", records, bytes),
            String.format(Locale.ROOT, "%,.0f GB", gigabytesPerBillionRows),
            String.format(Locale.ROOT, "%.1f", coreHours),
            String.format(Locale.ROOT, "%.2f", coreHours * DOLLARS_PER_CORE_HOUR)
        };
    }

    private Measurement timeImport(int rows) throws Exception {
        Path file = Inputs.behaviourLog(folder.resolve("input.csv"), rows);
        Maven maven = Maven.in(Repository.ROOT.resolve("recommender-jobs")).env("MAVEN_OPTS", Bench.HEAP);
        return Measurement.median(
                () -> maven.run("odps:import", "-Dtable=train_user", "-Dfile=" + file, warehouseOption())
                        .assertSucceeded());
    }

    @Test
    @Order(3)
    void startUp() throws Exception {
        header("From", "`mvn validate`", "`mvn odps:run -Djob=friend`", "Ratio");
        for (String module : List.of("", "recommender-jobs")) {
            Maven maven = Maven.in(Repository.ROOT.resolve(module)).env("MAVEN_OPTS", "");
            Measurement.Work run = () ->
                    maven.run("odps:run", "-Djob=friend", warehouseOption()).assertSucceeded();
            run.run();
            Measurement validate =
                    Measurement.median(() -> maven.run("validate").assertSucceeded());
            Measurement sample = Measurement.median(run);
            row(module.isEmpty() ? "the root" : module + "/", validate.time(), sample.time(), sample.over(validate));
        }
    }

    private String warehouseOption() {
        return "-Dodps.warehouse=" + folder.resolve("warehouse");
    }

    private static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    private static void header(String... titles) throws IOException {
        print("");
        row((Object[]) titles);
        print("|---".repeat(titles.length) + "|");
    }

    private static void row(Object... cells) throws IOException {
        print(Arrays.stream(cells).map(Object::toString).collect(joining(" | ", "| ", " |")));
    }

    private static void print(String line) throws IOException {
        System.out.println(line);
        Files.writeString(RESULTS, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
