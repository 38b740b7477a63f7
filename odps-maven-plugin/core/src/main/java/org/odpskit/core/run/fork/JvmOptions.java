package org.odpskit.core.run.fork;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.target.cloud.connection.ConnectionOptions;

/**
 * How the job JVM is started.
 *
 * @param classPath the tooling's jars, the engine's before the SDK's
 * @param arguments the user's options, which override ours
 * @param debugPort where the JVM waits for a debugger, or null
 */
public record JvmOptions(
        List<Path> classPath,
        List<String> arguments,
        @Nullable Integer debugPort) {
    /** The system property that limits DuckDB's memory in the job JVM. */
    public static final String SQL_MEMORY = "odps.sqlMemory";

    /** The options of the JIT compiler. */
    public static final List<String> COMPILER = List.of(
            // It shares the cores with the tasks, and deep inlining costs a short job more than it wins back.
            "-XX:InlineSmallCode=1000",
            "-XX:MaxInlineLevel=9",
            // Code that only starts a job, or runs once for each of a few thousand keys, is not worth optimizing.
            "-XX:Tier4InvocationThreshold=50000",
            "-XX:Tier4MinInvocationThreshold=6000",
            "-XX:Tier4CompileThreshold=150000",
            "-XX:Tier4BackEdgeThreshold=400000");

    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

    ProcessBuilder toProcess(ClassArchive archive) {
        List<String> command = new ArrayList<>(archive.options());
        // A batch job wants throughput, not short pauses. The JVM refuses to start with two collectors.
        String given = String.join(
                " ",
                String.join(" ", arguments),
                System.getenv("JAVA_TOOL_OPTIONS"),
                System.getenv("JDK_JAVA_OPTIONS"));
        if (!COLLECTOR.matcher(given).find()) {
            command.add("-XX:+UseParallelGC");
        }
        command.addAll(COMPILER);
        // With no heap left, no thread can be trusted to report it.
        command.add("-XX:+ExitOnOutOfMemoryError");
        // Results must not depend on the host.
        command.addAll(List.of("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"));
        if (debugPort != null) {
            command.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:" + debugPort);
        }
        command.addAll(arguments);
        command.add(DriverMain.class.getName());

        return java(classPath, command);
    }

    static ProcessBuilder java(List<Path> classPath, List<String> arguments) {
        ProcessBuilder process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .redirectErrorStream(true);
        process.command().addAll(arguments);
        process.environment().keySet().removeAll(ConnectionOptions.KEY_VARIABLES);
        // Windows limits the command line, but not this.
        process.environment()
                .put("CLASSPATH", classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
        return process;
    }
}
