package org.odpskit.engine.job;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import org.odpskit.engine.error.UserException;

/** Runs the tasks of one stage on a fixed number of threads, and stops at the first failure. */
final class TaskPool {
    private static final long PROGRESS_MILLIS = 200;
    private static final long STOP_SECONDS = 10;

    private TaskPool() {}

    /** @param progress hears the stage's progress, from 0 to 1, several times a second */
    static List<Task.Result> run(List<Task> tasks, int threads, DoubleConsumer progress) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, TaskPool::newThread);
        try {
            CompletionService<Task.Result> completions = new ExecutorCompletionService<>(pool);
            List<Future<Task.Result>> futures =
                    tasks.stream().map(task -> completions.submit(task::run)).toList();
            for (int running = tasks.size(); running > 0; ) {
                Future<Task.Result> done = completions.poll(PROGRESS_MILLIS, TimeUnit.MILLISECONDS);
                if (done != null) {
                    done.get();
                    running--;
                }
                progress.accept(tasks.stream().mapToDouble(Task::progress).sum() / tasks.size());
            }
            List<Task.Result> results = new ArrayList<>();
            for (Future<Task.Result> future : futures) {
                results.add(future.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof UserException known
                    ? known
                    : TaskFailure.explain("A task failed.", requireNonNullElse(e.getCause(), e), null);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserException("The job was interrupted.", "Run it again.", e);
        } finally {
            stop(pool);
        }
    }

    /** Waits because the tasks' files are deleted next. One that is stuck in its own loop is a daemon, and is left. */
    private static void stop(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** On the cluster a task knows nothing of the driver's session, so its thread inherits none. */
    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, "odps-task", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
