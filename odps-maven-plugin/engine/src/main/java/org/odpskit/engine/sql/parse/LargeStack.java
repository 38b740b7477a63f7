package org.odpskit.engine.sql.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Parsing, analysis and DuckDB all recurse once for each operator in a row, so they run on a thread with room for that. */
public final class LargeStack {
    private static final long BYTES = 256L << 20;

    private LargeStack() {}

    private static final class Roomy extends Thread {
        Roomy(Runnable task) {
            super(null, task, "odps-sql", BYTES);
        }
    }

    /** Starting a thread costs as much as a small statement, so a loop over statements should run inside one call. */
    public static void run(Runnable work) {
        call(() -> {
            work.run();
            return work;
        });
    }

    public static <T> T call(Supplier<T> work) {
        if (Thread.currentThread() instanceof Roomy) {
            return requireNonNull(work.get());
        }
        FutureTask<T> task = new FutureTask<>(work::get);
        new Roomy(task).start();
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(task));
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        }
    }
}
