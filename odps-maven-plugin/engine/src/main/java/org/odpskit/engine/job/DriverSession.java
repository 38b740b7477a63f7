package org.odpskit.engine.job;

import com.aliyun.odps.Odps;
import com.aliyun.odps.OdpsException;
import com.aliyun.odps.account.AliyunAccount;
import com.aliyun.odps.mapred.RunningJob;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.conf.SessionState;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.odpskit.engine.error.UserException;

/** Runs a driver's main method and keeps track of its jobs, because a driver may well ignore that one of them failed. */
public final class DriverSession implements Submitter {
    /** A line on standard error that starts like this is a warning of the driver's. */
    public static final String WARNING_PREFIX = "WARNING: ";

    private static final InheritableThreadLocal<DriverSession> CURRENT = new InheritableThreadLocal<>();

    private final Submitter submitter;
    private final List<RunningJob> jobs = new CopyOnWriteArrayList<>();
    private final List<Exception> refusals = new CopyOnWriteArrayList<>();

    private final AtomicInteger submitting = new AtomicInteger();

    public DriverSession(Submitter submitter) {
        this.submitter = submitter;
    }

    public static DriverSession current() {
        DriverSession session = CURRENT.get();
        if (session == null) {
            throw new UserException(
                    "A job was submitted to the embedded engine from outside a run.",
                    "Start the driver with mvn odps:run, or with LocalOdps.run in a test.");
        }
        return session;
    }

    /** Sends this thread's jobs to the embedded engine, and anything else that it asks of the SDK nowhere. */
    public static void goLocal(String project) {
        Odps odps = new Odps(new AliyunAccount("local", "local"));
        // A new Odps points at the vendor's public endpoint.
        odps.setEndpoint("http://127.0.0.1:1");
        odps.setDefaultProject(project);
        odps.getRestClient().setRetryTimes(0);
        odps.getRestClient().disableDeprecatedLogger();
        SessionState.get().setOdps(odps);
        SessionState.get().setLocalRun(true);
    }

    /** Sets what every new JobConf of this thread starts with, as odpscmd's {@code -resources} and {@code set} do. */
    public static void setDefaults(List<String> resources, Map<String, String> settings) {
        JobConf defaults = new JobConf(false);
        defaults.setResources(String.join(",", resources));
        settings.forEach(defaults::set);
        SessionState.get().setDefaultJob(defaults);
    }

    @Override
    public RunningJob submit(JobConf conf) throws OdpsException {
        submitting.incrementAndGet();
        try {
            RunningJob job = submitter.submit(conf);
            jobs.add(job);
            return job;
        } catch (OdpsException | RuntimeException e) {
            refusals.add(e);
            throw e;
        } finally {
            submitting.decrementAndGet();
        }
    }

    /** Runs the driver and waits for its jobs. Returns why the first of them failed, or else what the driver threw. */
    public Optional<Throwable> run(Class<?> driver, List<String> arguments) {
        CURRENT.set(this);
        try {
            Optional<Throwable> thrown = invokeMain(driver, arguments);
            if (thrown.isEmpty()) {
                jobs.forEach(RunningJob::waitForCompletion);
            }
            return jobFailure().or(() -> thrown);
        } finally {
            CURRENT.remove();
        }
    }

    private static Optional<Throwable> invokeMain(Class<?> driver, List<String> arguments) {
        try {
            Method main = driver.getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments.toArray(String[]::new));
            return Optional.empty();
        } catch (InvocationTargetException e) {
            return Optional.of(e.getTargetException());
        } catch (ReflectiveOperationException e) {
            return Optional.of(new UserException(
                    driver.getName() + " is no driver.", "Give it a public static void main(String[] args).", e));
        } catch (LinkageError e) {
            return Optional.of(e);
        }
    }

    /** Why a job was refused or failed, or is cut short because the driver is ending. */
    public Optional<Throwable> jobFailure() {
        if (submitting.get() > 0) {
            return Optional.of(new UserException(
                    "The driver's JVM was told to end while a job was running.",
                    "Unless you stopped it, look for a System.exit in task code, or a job that nothing waits for."));
        }
        for (RunningJob job : jobs) {
            if (job instanceof FinishedJob local) {
                if (local.failure() != null) {
                    return Optional.ofNullable(local.failure());
                }
            } else if (job.isComplete() && !job.isSuccessful()) {
                return Optional.of(new UserException(
                        job.getDiagnostics(),
                        "The Logview of instance " + job.getInstanceID() + " has each worker's output."));
            }
        }
        return refusals.stream().findFirst().map(e -> e.getCause() instanceof UserException cause ? cause : e);
    }
}
