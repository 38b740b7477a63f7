package org.odpskit.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/** Runs a driver on the vendor's local runner, in a JVM of its own that is set up as odpscmd's {@code jar -l} does it. */
public final class VendorRunner {
    private static final Path JARS = Path.of("target", "vendor-runner").toAbsolutePath();
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    /** @param millis the life of the whole JVM */
    public record Result(int exitCode, String output, long millis) {}

    private VendorRunner() {}

    /**
     * Runs in the project "local" of the warehouse, and keeps its scratch files in a temporary folder.
     *
     * @param classPath the job's classes and libraries, without the SDK
     */
    public static Result run(
            Path warehouse, List<Path> classPath, List<String> jvmOptions, String driver, List<String> args)
            throws IOException, InterruptedException {
        assertThat(JARS)
                .as("the vendor's jars, which Maven copies before the integration tests")
                .isNotEmptyDirectory();
        Path folder = Files.createTempDirectory("vendor-runner");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dodps.runner.mode=local",
                "-Dodps.runner.warehouseDir=" + warehouse.toAbsolutePath(),
                "-Dodps.project.name=local",
                // Left to itself, a "local" run fetches whatever it misses from the service.
                "-Dodps.mapred.local.download.mode=never",
                "-Dodps.end.point=http://127.0.0.1:1",
                "-Dodps.access.id=unused",
                "-Dodps.access.key=unused",
                "-Dodps.mapred.local.temp.retain=false",
                "-Duser.timezone=Asia/Shanghai",
                "-Dfile.encoding=UTF-8"));
        command.addAll(jvmOptions);
        command.add("-cp");
        command.add(JARS + File.separator + "*"
                + classPath.stream()
                        .map(path -> File.pathSeparator + path.toAbsolutePath())
                        .collect(joining()));
        command.add(driver);
        command.addAll(args);

        Path log = folder.resolve("output.log");
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended within " + PATIENCE)
                    .isTrue();
            long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
            return new Result(process.exitValue(), new String(Files.readAllBytes(log), UTF_8), millis);
        } finally {
            process.destroyForcibly().waitFor();
            PathUtils.deleteDirectory(folder);
        }
    }
}
