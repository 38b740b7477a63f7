package org.odpskit.jobs.product.log;

import com.aliyun.odps.mapred.conf.JobConf;
import org.odpskit.jobs.support.Settings;

/** Every setting of the product jobs. A flow hands all of them to each of its jobs. */
public final class ProductSettings {
    public static final String WEIGHTS = "product.weights";
    public static final String FROM = "product.from";
    public static final String UNTIL = "product.until";
    public static final String TOP = "product.top";
    public static final String EXCLUDE = "product.exclude";
    public static final String WITHOUT = "product.without";
    public static final String CUTOFF = "product.cutoff";

    private ProductSettings() {}

    /** The settings of this run. A mistake in those that concern the log is found here, before anything is submitted. */
    public static JobConf load() {
        JobConf job = new JobConf();
        new Settings(job).warnOfUnknownKeys("product.", WEIGHTS, FROM, UNTIL, TOP, EXCLUDE, WITHOUT, CUTOFF);
        Weights.of(job);
        TimeWindow.of(job);
        return job;
    }
}
