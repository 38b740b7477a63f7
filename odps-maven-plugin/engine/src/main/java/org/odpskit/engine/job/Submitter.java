package org.odpskit.engine.job;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.mapred.RunningJob;
import com.aliyun.odps.mapred.conf.JobConf;

/** Where a driver's {@code JobClient} sends its jobs. */
@FunctionalInterface
public interface Submitter {
    RunningJob submit(JobConf job) throws OdpsException;
}
