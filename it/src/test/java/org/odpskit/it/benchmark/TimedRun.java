package org.odpskit.it.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.odpskit.core.run.fork.JvmOptions;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.it.support.Repository;

/**
 * A recommender's driver in a JVM of its own, timed from when its input is loaded until it returns.
 *
 * @param settings each written {@code key=value}
 */
record TimedRun(String driver, String input, Path file, String output, List<String> settings) {
    private static final Path MODULE = Repository.ROOT.resolve("recommender-jobs");

    private static final String ROWS = "rows.csv";
    private static final String TIMES = "seconds.txt";

    /** @param rows the output table, with commas between the cells */
    record Result(double seconds, Path rows) {}

    /** Runs the two in turn, so that a busy machine slows both. */
    static void compare(String name, String title, TimedRun run, TimedRun reference, Path folder) throws Exception {
        List<Result> runs = new ArrayList<>();
        List<Result> references = new ArrayList<>();
        for (int i = 0; i < Measurement.TURNS; i++) {
            runs.add(run.run(folder));
            long rows = count(runs.get(i).rows);
            references.add(reference.run(folder));
            assertThat(count(references.get(i).rows))
                    .as("both write as many rows")
                    .isPositive()
                    .isEqualTo(rows);
        }
        Series seconds = new Series(runs.stream().map(Result::seconds).toList());
        Series referenceSeconds =
                new Series(references.stream().map(Result::seconds).toList());
        new Table(name, "Work", "Time", "Reference", "Ratio")
                .row(title, seconds, referenceSeconds, seconds.over(referenceSeconds));
    }

    private static long count(Path rows) throws IOException {
        try (Stream<String> lines = Files.lines(rows)) {
            return lines.count();
        }
    }

    Result run(Path folder) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), Bench.HEAP));
        // As odps:run starts its job JVM.
        command.add("-XX:+UseParallelGC");
        command.addAll(JvmOptions.COMPILER);
        command.addAll(List.of(
                "-Dbasedir=" + MODULE,
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                driver,
                input,
                file.toString(),
                output));
        command.addAll(settings);
        execute(folder, command);
        return new Result(Double.parseDouble(Files.readString(folder.resolve(TIMES))), folder.resolve(ROWS));
    }

    private static void execute(Path folder, List<String> command) throws Exception {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", command.get(0), printed).isZero();
    }

    /** Arguments: the driver, the input table, its file, the output table, and settings. */
    static final class Child {
        public static void main(String[] args) throws Exception {
            try (LocalOdps odps = new LocalOdps().load(args[1], Path.of(args[2]));
                    PrintWriter rows = new PrintWriter(ROWS, UTF_8)) {
                Stream.of(args).skip(4).map(setting -> setting.split("=")).forEach(pair -> odps.set(pair[0], pair[1]));
                long start = System.nanoTime();

                odps.run(Class.forName(args[0]));
                Files.writeString(Path.of(TIMES), String.valueOf((System.nanoTime() - start) / 1e9));
                odps.forEachRow(
                        args[3],
                        row -> rows.println(row.stream().map(String::valueOf).collect(joining(","))));
            }
        }
    }
}
