package org.odpskit.jobs.friend;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.odpskit.jobs.support.RowTally;

/**
 * Merges a user's runs into one sorted list without repeats, and sends it on in parts numbered from 1. Its length is
 * known last, but goes out as part 0, so that the next stage learns it first.
 */
public final class FriendListReducer extends ReducerBase {
    /** Ids that a later run might repeat or precede. */
    private final NavigableSet<Text> pending = new TreeSet<>();

    private final List<Text> part = new ArrayList<>();
    private Record key;
    private Record value;
    private long parts;
    private long degree;

    @Override
    public void setup(TaskContext context) throws IOException {
        key = context.createOutputKeyRecord();
        value = context.createOutputValueRecord();
    }

    @Override
    public void reduce(Record user, Iterator<Record> runs, TaskContext context) throws IOException {
        if (RowTally.isTally(user)) {
            RowTally.check(runs);
            return;
        }
        key.setString(0, user.getBytes(0));
        parts = 0;
        degree = 0;
        while (runs.hasNext()) {
            List<Text> run = IdLists.unpack(runs.next().getBytes(0));
            // Sorted runs arrive last, in the order of their first ids, so whatever precedes this one is settled.
            while (!user.isNull(1) && !pending.isEmpty() && pending.first().compareTo(run.get(0)) < 0) {
                settleFirst(context);
            }
            pending.addAll(run);
        }
        while (!pending.isEmpty()) {
            settleFirst(context);
        }
        sendPart(context);
        send(0, null, degree, context);
    }

    private void settleFirst(TaskContext context) throws IOException {
        if (part.size() == IdLists.MAX_IDS) {
            sendPart(context);
        }
        part.add(pending.pollFirst());
        degree++;
    }

    private void sendPart(TaskContext context) throws IOException {
        send(++parts, IdLists.pack(part), null, context);
        part.clear();
    }

    private void send(long number, Text ids, Long length, TaskContext context) throws IOException {
        key.setBigint(1, number);
        value.set(0, ids);
        value.setBigint(1, length);
        context.write(key, value);
    }
}
