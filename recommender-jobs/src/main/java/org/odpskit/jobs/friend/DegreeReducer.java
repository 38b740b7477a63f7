package org.odpskit.jobs.friend;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.Iterator;

/**
 * Passes on each part of a user's list, now with the user's degree. If the score needs that degree, or the user's
 * candidates must be {@linkplain Slices sliced}, it also announces the degree to each of the user's friends.
 */
public final class DegreeReducer extends ReducerBase {
    /** The part number of an announcement, which so arrives after the receiver's own list. */
    static final long ANNOUNCEMENT = Long.MAX_VALUE;

    private boolean announcesAll;
    private Record key;
    private Record value;

    @Override
    public void setup(TaskContext context) throws IOException {
        announcesAll = new FriendSettings(context.getJobConf()).score.needsDegrees();
        key = context.createOutputKeyRecord();
        value = context.createOutputValueRecord();
    }

    @Override
    public void reduce(Record user, Iterator<Record> parts, TaskContext context) throws IOException {
        Text uid = new Text(user.getBytes(0));
        long degree = parts.next().getBigint(1);
        value.setBigint(1, degree);
        for (long number = 1; parts.hasNext(); number++) {
            byte[] friends = parts.next().getBytes(0);
            send(uid, number, new Text(friends), context);
            if (announcesAll || Slices.count(degree) > 1) {
                for (Text friend : IdLists.unpack(friends)) {
                    send(friend, ANNOUNCEMENT, uid, context);
                }
            }
        }
    }

    private void send(Text receiver, long part, Text ids, TaskContext context) throws IOException {
        key.set(0, receiver);
        key.setBigint(1, part);
        value.set(0, ids);
        context.write(key, value);
    }
}
