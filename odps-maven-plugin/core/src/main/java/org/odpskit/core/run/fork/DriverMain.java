package org.odpskit.core.run.fork;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.TypeAdapter;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.zone.ZoneRulesProvider;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.run.resume.GuardedWrites;
import org.odpskit.core.target.environment.Environment;
import org.odpskit.core.target.environment.Submission;
import org.odpskit.engine.host.JobClassLoader;
import org.odpskit.engine.job.DriverScope;
import org.odpskit.engine.job.DriverSession;
import org.odpskit.engine.table.ProjectFiles;
import org.odpskit.engine.table.Resource;

/** The job JVM. It runs the driver of each request that it is sent, and ends when a driver says so or Maven has gone. */
public final class DriverMain {
    private static final int INPUT_CLOSED = 130;

    private final EventSender events = new EventSender(new FileOutputStream(FileDescriptor.out));
    /** What ends the current step, in order. */
    private final Deque<Runnable> ending = new ConcurrentLinkedDeque<>();

    private final BlockingQueue<String> input = listen(System.in);

    private @Nullable FlowSteps flow;

    private DriverMain() {}

    public static void main(String[] ignored) throws InterruptedException {
        new DriverMain().serve();
    }

    @SuppressWarnings("ReturnValueIgnored") // The JVM keeps the rules of a zone once it has loaded them.
    private void serve() throws InterruptedException {
        System.setIn(InputStream.nullInputStream());
        // The hook is the only code that runs after a driver's System.exit.
        Runtime.getRuntime().addShutdownHook(new Thread(this::endStep));
        // Maven is still checking the jar, so there is time to prepare.
        TypeAdapter<RunRequest> adapter = Wire.JSON.getAdapter(RunRequest.class);
        ZoneRulesProvider.getRules(ProjectFiles.DEFAULT_ZONE, false);
        for (String request = input.take(); !request.equals(RemoteGuard.CLOSED); request = input.take()) {
            try {
                RunRequest received = adapter.fromJson(request);
                flow = received.flow() == null ? flow : received.flow();
                run(received.with(flow)).ifPresent(events::failed);
            } catch (IOException | RuntimeException | LinkageError e) {
                events.failed(e);
            }
            endStep();
            events.send(new Event.StepEnded());
        }
        System.exit(INPUT_CLOSED);
    }

    private Optional<Throwable> run(RunRequest request) {
        Environment environment = request.environment();
        List<String> resources = request.resources();
        ClassLoader classes = new JobClassLoader(jars(request.files().resources(environment.project()), resources));
        DriverScope scope = new DriverScope(environment.zone(), classes, events);
        ending.push(scope::close);
        scope.isolateSystemProperties();
        GuardedWrites writes = request.writes(new RemoteGuard(events, input), events);
        ending.push(writes::reportEndedJobs);
        Submission submission = request.connect(scope, events);
        ending.push(submission.cleanUp());
        scope.setJobDefaults(resources, request.settings());
        DriverSession session = new DriverSession(writes.around(submission.submitter()));
        ending.push(() -> session.jobFailure().ifPresent(events::failed));
        ForkedStep context = new ForkedStep(request, classes, events, submission, writes, ending::push);
        return session.run(() -> request.work().run(context));
    }

    /** Synchronized so that the JVM, which ends with its hook, cannot end in the middle of a clean-up. */
    private synchronized void endStep() {
        while (!ending.isEmpty()) {
            try {
                ending.pop().run();
            } catch (RuntimeException e) {
                events.failed(e);
            }
        }
    }

    private static List<Path> jars(List<Resource> available, List<String> wanted) {
        return Resource.jars(available.stream().filter(resource -> wanted.contains(resource.name())))
                .toList();
    }

    /** The pipe closes however Maven ends, even by kill -9. */
    private static BlockingQueue<String> listen(InputStream pipe) {
        BlockingQueue<String> requests = new LinkedBlockingQueue<>();
        Thread listener = new Thread(
                () -> {
                    try {
                        new BufferedReader(new InputStreamReader(pipe, UTF_8))
                                .lines()
                                .forEach(requests::add);
                    } finally {
                        requests.add(RemoteGuard.CLOSED);
                        System.exit(INPUT_CLOSED);
                    }
                },
                "odps-maven-listener");
        listener.setDaemon(true);
        listener.start();
        return requests;
    }
}
