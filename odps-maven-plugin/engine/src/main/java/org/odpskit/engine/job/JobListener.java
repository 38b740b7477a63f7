package org.odpskit.engine.job;

/** Hears how a job goes. Calls may come from any thread. */
public interface JobListener {
    /** A line about long work, which the next one supersedes. */
    void progress(String status);

    void note(String message);

    void warning(String message);

    void finished(JobReport report);
}
