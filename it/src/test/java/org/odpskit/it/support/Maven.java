package org.odpskit.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the Maven that runs the tests, on the same JDK, in one folder. */
public final class Maven {
    private static final long LONGEST_MINUTES = 10;

    private final Path folder;
    private final Repository repository;
    private final Map<String, String> environment = new HashMap<>();

    private List<String> wrapper = List.of();

    public Maven(Path folder, Repository repository) {
        this.folder = folder;
        this.repository = repository;
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        // Short runs are quicker without the optimizing compiler.
        environment.put(
                "MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8");
        environment.put("LC_ALL", "C.UTF-8");
    }

    public static Maven in(Path folder) {
        return new Maven(folder, Repository.withOurArtifacts());
    }

    public Maven env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Starts Maven through another command, which gets Maven's command line as its last arguments. */
    public Maven under(List<String> command) {
        wrapper = command;
        return this;
    }

    public Build run(String... arguments) {
        return start(arguments).await();
    }

    public Running start(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("it.mavenHome"), "bin", "mvn").toString(),
                "--batch-mode",
                "--no-transfer-progress",
                "-Dmaven.repo.local=" + repository.folder()));
        command.addAll(0, wrapper);
        command.addAll(List.of(arguments));
        try {
            Path logs = Files.createDirectories(Repository.ROOT.resolve("it/target/maven-logs"));
            Path log = Files.createTempFile(logs, "mvn", ".log");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment()
                    .keySet()
                    .removeIf(name -> name.startsWith("MAVEN_") || name.startsWith("ALIBABA_CLOUD_"));
            builder.environment().putAll(environment);
            return new Running(builder.start(), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A Maven run under way. The process is Maven's JVM itself. */
    public record Running(Process process, Path logFile) {
        public String log() {
            try {
                return new String(Files.readAllBytes(logFile), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public Running awaitOutput(String text) throws InterruptedException {
            long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(LONGEST_MINUTES);
            while (!log().contains(text) && process.isAlive() && System.nanoTime() < deadline) {
                Thread.sleep(50);
            }
            assertThat(log()).contains(text);
            return this;
        }

        public Build await() {
            try {
                return new Build(
                        process.onExit().get(LONGEST_MINUTES, TimeUnit.MINUTES).exitValue(), log());
            } catch (InterruptedException | ExecutionException | TimeoutException e) {
                process.destroyForcibly();
                throw new AssertionError("Maven did not finish:\n" + log(), e);
            }
        }
    }
}
