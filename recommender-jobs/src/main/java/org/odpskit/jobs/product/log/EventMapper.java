package org.odpskit.jobs.product.log;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import java.io.IOException;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.support.RowTally;

/** A mapper whose only input is the log, and which reports the rows that it skips through a {@link RowTally}. */
public abstract class EventMapper extends MapperBase {
    protected Weights weights;
    protected Shuffle shuffle;
    private LogReader log;

    protected abstract void map(Event event) throws IOException;

    @Override
    public final void map(long number, Record row, TaskContext context) throws IOException {
        Event event = log.read(row);
        if (event != null) {
            map(event);
        }
    }

    @Override
    public void setup(TaskContext context) throws IOException {
        weights = Weights.of(context.getJobConf());
        shuffle = new Shuffle(context);
        log = new LogReader(context.getJobConf());
    }

    @Override
    public void cleanup(TaskContext context) throws IOException {
        log.reportSkips(context);
    }
}
