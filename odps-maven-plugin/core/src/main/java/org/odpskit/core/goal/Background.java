package org.odpskit.core.goal;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Lets another core do work whose result is remembered, before the goal asks for that result. */
final class Background {
    private Background() {}

    /** A failure is dropped. The goal meets it again when it asks, and reports it in its usual order. */
    static void start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work), "odps-background");
        thread.setDaemon(true);
        thread.start();
    }
}
