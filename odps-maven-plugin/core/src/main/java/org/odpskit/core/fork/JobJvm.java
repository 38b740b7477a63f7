package org.odpskit.core.fork;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.job.JobListener;

/** Maven's end of the pipe: starts the job JVM, passes on what it says, and makes sure that it ends. */
public final class JobJvm {
    /** Time to stop a cloud job and remove its temporary resources. */
    private static final long GRACE_SECONDS = 30;

    private static final String OUT_OF_MEMORY = "Terminating due to java.lang.OutOfMemoryError";

    private final JobListener listener;
    private final Consumer<String> output;
    private @Nullable UserException failure;
    private String lastProgress = "";

    private JobJvm(JobListener listener, Consumer<String> output) {
        this.listener = listener;
        this.output = output;
    }

    /**
     * Runs one driver, and throws if it or any of its jobs fails.
     *
     * @param output takes the lines that the driver and its tasks print
     */
    public static void run(RunRequest request, JvmOptions options, JobListener listener, Consumer<String> output) {
        try {
            new JobJvm(listener, output).supervise(options.toProcess().start(), request);
        } catch (IOException e) {
            throw UserException.cannot("run the job JVM", e);
        }
    }

    private void supervise(Process process, RunRequest request) throws IOException {
        Thread onCtrlC = new Thread(() -> stop(process));
        Runtime.getRuntime().addShutdownHook(onCtrlC);
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            // Should the JVM refuse its options and never read, a PrintStream stays silent and the output says why.
            new PrintStream(process.getOutputStream(), true, UTF_8).println(Wire.JSON.toJson(request));
            lines.lines().forEach(this::hear);
        } finally {
            stop(process);
            forget(onCtrlC);
        }
        if (failure != null) {
            throw failure;
        }
        int status = process.onExit().join().exitValue();
        if (status != 0) {
            throw new UserException(
                    "The job JVM ended with exit code " + status + ".",
                    "Its output above should say why: the driver called System.exit, or odps.jvmArgs were refused.");
        }
    }

    private void hear(String line) {
        int mark = line.indexOf(Wire.EVENT_MARK);
        if (mark == 0) {
            hear(Wire.JSON.fromJson(line.substring(Wire.EVENT_MARK.length()), Event.class));
        } else if (mark > 0) {
            hear(line.substring(0, mark));
            hear(line.substring(mark));
        } else if (line.startsWith(OUT_OF_MEMORY)) {
            failure = new UserException(
                    "The job ran out of memory" + (lastProgress.isEmpty() ? "" : " in " + lastProgress) + ".",
                    "Give it a larger heap, as in -Dodps.jvmArgs=-Xmx4g, or run fewer tasks at once with -Dodps.threads=1.");
        } else {
            output.accept(line);
        }
    }

    private void hear(Event event) {
        switch (event.kind()) {
            case OUTPUT -> output.accept(event.text());
            case NOTE -> listener.note(event.text());
            case WARNING -> listener.warning(event.text());
            case PROGRESS -> {
                lastProgress = event.text();
                listener.progress(event.text());
            }
            case FINISHED -> listener.finished(requireNonNull(event.report()));
            case FAILED -> failure = requireNonNullElse(failure, new UserException(event.text(), event.nextStep()));
        }
    }

    /** Closing its input asks the JVM to clean up and end. */
    private static void stop(Process process) {
        try {
            IOUtils.closeQuietly(process.getOutputStream());
            if (!process.waitFor(GRACE_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // Maven is shutting down, and the hook is running.
        }
    }
}
