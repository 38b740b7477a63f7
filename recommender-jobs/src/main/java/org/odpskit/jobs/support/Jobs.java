package org.odpskit.jobs.support;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.RunningJob;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.pipeline.Pipeline;
import java.util.Map;

/** Runs jobs for a driver, and tells the user what they should know. */
public final class Jobs {
    private Jobs() {}

    /** Runs a job to its end and warns of the rows that its {@link RowTally} skipped. */
    public static Counters run(JobConf job) throws OdpsException {
        Counters counters = countersOf(JobClient.runJob(job));
        Map<String, Long> skipped = RowTally.skippedRows(counters);
        if (!skipped.isEmpty()) {
            warn("Some input rows were skipped: " + RowTally.describe(skipped) + ".");
        }
        return counters;
    }

    public static Counters run(JobConf job, Pipeline pipeline) throws OdpsException {
        Pipeline.toJobConf(job, pipeline);
        return run(job);
    }

    /** Whether a counter that the tasks always create stayed at zero. False when there are no counters to go by. */
    public static boolean countedNone(Counters counters, String group, String name) {
        return counters.countCounters() > 0 && counters.findCounter(group, name).getValue() == 0;
    }

    /** The plugin repeats lines of this form in its summary. Under odpscmd they are simply printed. */
    public static void warn(String message) {
        System.err.println("WARNING: " + message);
    }

    /** The service may report success without a summary. The output is written by then, so that is no failure. */
    private static Counters countersOf(RunningJob finished) {
        try {
            return finished.getCounters();
        } catch (RuntimeException noSummary) {
            warn("The job succeeded, but its counters are not available, so skipped rows cannot be reported.");
            return new Counters();
        }
    }
}
