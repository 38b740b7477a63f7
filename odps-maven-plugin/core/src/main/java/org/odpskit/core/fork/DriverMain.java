package org.odpskit.core.fork;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.odpskit.engine.host.JobClassLoader;
import org.odpskit.engine.job.DriverSession;
import org.odpskit.engine.job.LineStream;
import org.odpskit.engine.table.Resource;

/** The job JVM. It reads one request, runs that driver, and ends when the driver does or when Maven has gone. */
public final class DriverMain {
    private static final int MAVEN_HAS_GONE = 130;

    private DriverMain() {}

    public static void main(String[] ignored) throws IOException {
        BufferedReader pipe = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String line = pipe.readLine();
        if (line == null) {
            return;
        }
        RunRequest request = Wire.JSON.fromJson(line, RunRequest.class);
        exitWhenClosed(pipe);
        EventSender events = new EventSender(new FileOutputStream(FileDescriptor.out));
        System.setIn(InputStream.nullInputStream());
        System.setOut(LineStream.to(events::printed));
        System.setErr(LineStream.to(events::printedOnStandardError));
        TimeZone.setDefault(TimeZone.getTimeZone(request.environment().zone()));

        Optional<Throwable> failure;
        try {
            failure = run(request, events);
        } catch (RuntimeException | ClassNotFoundException | LinkageError e) {
            failure = Optional.of(e);
        }
        failure.ifPresent(events::failed);
        System.exit(failure.isPresent() ? 1 : 0);
    }

    private static Optional<Throwable> run(RunRequest request, EventSender events) throws ClassNotFoundException {
        ClassLoader loader = new JobClassLoader(driverClassPath(request));
        Thread.currentThread().setContextClassLoader(loader);
        Submission submission = Submission.open(request, events);
        DriverSession.setDefaults(request.resources(), request.settings());
        // The hook is the only code that runs after a driver's System.exit.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.close();
            System.err.close();
            try {
                submission.session().jobFailure().ifPresent(events::failed);
            } finally {
                submission.cleanUp().run();
            }
        }));
        return submission.session().run(Class.forName(request.mainClass(), false, loader), request.arguments());
    }

    private static List<Path> driverClassPath(RunRequest request) {
        return request.availableResources().stream()
                .filter(resource -> request.resources().contains(resource.name()))
                .flatMap(resource -> resource instanceof Resource.OfFile file && file.isJar()
                        ? Stream.of(file.file())
                        : Stream.empty())
                .toList();
    }

    /** The pipe closes however Maven ends, even by kill -9. */
    private static void exitWhenClosed(BufferedReader pipe) {
        Thread watcher = new Thread(
                () -> {
                    try {
                        pipe.transferTo(Writer.nullWriter());
                    } catch (IOException e) {
                        // A broken pipe means the same.
                    }
                    System.exit(MAVEN_HAS_GONE);
                },
                "odps-maven-watcher");
        watcher.setDaemon(true);
        watcher.start();
    }
}
