package org.odpskit.it.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.odpskit.engine.error.Wording;

/** The time that a piece of work took, and the peak resident memory of the process that it started (Linux only). */
record Measurement(double seconds, long megabytes) {
    private static final int RUNS = 3;
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    interface Work {
        void run() throws Exception;
    }

    static Measurement once(Work work) throws Exception {
        AtomicLong peak = new AtomicLong();
        List<ProcessHandle> watched = new ArrayList<>();
        ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
        watcher.scheduleAtFixedRate(
                () -> {
                    if (watched.isEmpty()) {
                        ProcessHandle.current().children().forEach(watched::add);
                    }
                    watched.forEach(child -> peak.accumulateAndGet(peakKilobytes(child), Math::max));
                },
                50,
                50,
                TimeUnit.MILLISECONDS);
        try {
            long start = System.nanoTime();
            work.run();
            return new Measurement((System.nanoTime() - start) / 1e9, peak.get() / 1024);
        } finally {
            watcher.shutdownNow();
        }
    }

    /** The median time and the highest peak of three runs. */
    static Measurement median(Work work) throws Exception {
        List<Measurement> runs = new ArrayList<>();
        for (int i = 0; i < RUNS; i++) {
            runs.add(once(work));
        }
        runs.sort(Comparator.comparingDouble(Measurement::seconds));
        return new Measurement(
                runs.get(RUNS / 2).seconds,
                runs.stream().mapToLong(Measurement::megabytes).max().orElseThrow());
    }

    private static long peakKilobytes(ProcessHandle process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) : 0;
        } catch (IOException e) {
            // The process has ended.
            return 0;
        }
    }

    String time() {
        return String.format(Locale.ROOT, "%.1f s", seconds);
    }

    /** How many times as long this took as the other. */
    String over(Measurement other) {
        return String.format(Locale.ROOT, "%.1f×", seconds / other.seconds);
    }

    @Override
    public String toString() {
        return time() + ", " + Wording.number(megabytes) + " MB";
    }
}
