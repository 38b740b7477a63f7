package org.odpskit.engine.junit;

import java.util.List;
import java.util.Map;
import org.odpskit.engine.job.JobReport;

/** What a driver's jobs did. */
public final class RunResult {
    private final List<JobReport> jobs;
    private final List<String> warnings;

    RunResult(List<JobReport> jobs, List<String> warnings) {
        this.jobs = List.copyOf(jobs);
        this.warnings = List.copyOf(warnings);
    }

    /** The counter's sum over all jobs; 0 if none of them used it. */
    public long counter(String group, String name) {
        return jobs.stream()
                .mapToLong(job -> job.counters().getOrDefault(group, Map.of()).getOrDefault(name, 0L))
                .sum();
    }

    public long counter(Enum<?> counter) {
        return counter(counter.getDeclaringClass().getName(), counter.toString());
    }

    /** The engine's warnings, and what the driver printed after "WARNING: " on standard error. */
    public List<String> warnings() {
        return warnings;
    }

    /** One report for each MapReduce job, in the order run. */
    public List<JobReport> jobs() {
        return jobs;
    }
}
