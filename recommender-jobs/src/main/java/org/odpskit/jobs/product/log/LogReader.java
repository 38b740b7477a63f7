package org.odpskit.jobs.product.log;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.TaskContext;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Date;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/** Turns rows of the log into events. All jobs read through it, so they agree on which rows count. */
public final class LogReader {
    public static final String DEFAULT_TABLE = "train_user";

    private final TimeWindow window;
    private final RowTally tally = new RowTally();

    public LogReader(JobConf job) {
        window = TimeWindow.of(job);
    }

    /** The job's first table, cut down to the columns that {@link #read} expects. */
    public static TableInfo input(TableArguments tables) {
        return tables.select(0, "user_id", "item_id", "behavior_type", "item_category", "time");
    }

    /** Null for a row that is unusable or lies outside the time window. */
    public Event read(Record row) {
        Long user = row.getBigint(0);
        Long item = row.getBigint(1);
        Behaviour behaviour = Behaviour.of(row.getBigint(2));
        Long category = row.getBigint(3);
        Date time = row.getDatetime(4);
        if (user == null) {
            tally.skip("without a user_id");
        } else if (item == null) {
            tally.skip("without an item_id");
        } else if (behaviour == null) {
            tally.skip("with a behavior_type other than 1 to 4");
        } else if (time == null) {
            tally.skip("without a time");
        } else {
            tally.use();
            return window.contains(time.getTime()) ? new Event(user, item, behaviour, category, time.getTime()) : null;
        }
        return null;
    }

    /** Sends the {@link RowTally}. A driver that reads the log several times does so in its first step only. */
    public void reportSkips(TaskContext context) throws IOException {
        tally.send(context);
    }
}
