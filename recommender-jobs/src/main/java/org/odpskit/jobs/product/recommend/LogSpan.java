package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.mapred.conf.JobConf;

/**
 * The time in which nearly all of the log lies. It is the method's only unit of time, so the same half-lives suit a
 * week of clicks and a year of orders.
 */
public final class LogSpan {
    private static final String END = "odpskit.product.span.end";
    private static final String LENGTH = "odpskit.product.span.length";

    /** Older events count as this old, so that a stray date cannot fade a weight to zero. */
    private static final double OLDEST = 2;

    private static final double LN_2 = StrictMath.log(2);

    private final long end;
    private final long length;

    LogSpan(long end, long length) {
        this.end = end;
        this.length = length;
    }

    public static LogSpan of(JobConf job) {
        return new LogSpan(job.getLong(END, 0), job.getLong(LENGTH, 0));
    }

    public void storeIn(JobConf job) {
        job.setLong(END, end);
        job.setLong(LENGTH, length);
    }

    double fraction(long millis) {
        // Only an empty log has no span, and it has no times to ask about.
        if (length == 0) {
            throw new IllegalStateException(
                    "The step that measures the log's time span returned no counters. Run the job again.");
        }
        return (double) millis / length;
    }

    /** What is left of an event's weight at the end of the log, given a half-life in spans. */
    public double fade(long time, double halfLife) {
        double age = Math.min(Math.max(fraction(end - time), 0), OLDEST);
        return StrictMath.exp(-age / halfLife * LN_2);
    }
}
