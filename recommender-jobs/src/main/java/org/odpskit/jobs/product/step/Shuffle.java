package org.odpskit.jobs.product.step;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.TaskContext;
import java.io.IOException;

/** A task's way into the shuffle: {@code shuffle.key(user, time).send(item)}. Cells that are left off are null. */
public final class Shuffle {
    private final TaskContext context;
    private final Record key;
    private final Record value;

    public Shuffle(TaskContext context) throws IOException {
        this.context = context;
        key = context.createMapOutputKeyRecord();
        value = context.createMapOutputValueRecord();
    }

    public Shuffle key(Object... cells) {
        fill(key, cells);
        return this;
    }

    public void send(Object... cells) throws IOException {
        fill(value, cells);
        context.write(key, value);
    }

    private static void fill(Record record, Object[] cells) {
        for (int i = 0; i < record.getColumnCount(); i++) {
            record.set(i, i < cells.length ? cells[i] : null);
        }
    }
}
