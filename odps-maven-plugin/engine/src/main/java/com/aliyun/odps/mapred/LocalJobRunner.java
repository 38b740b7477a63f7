package com.aliyun.odps.mapred;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.conf.Configured;
import com.aliyun.odps.mapred.conf.JobConf;
import org.odpskit.engine.job.DriverSession;

/** Passes each job of a local run to the current {@link DriverSession}. */
public final class LocalJobRunner extends Configured implements JobRunner {
    @Override
    public RunningJob submit() throws OdpsException {
        return DriverSession.current().submit((JobConf) getConf());
    }
}
