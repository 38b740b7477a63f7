package org.odpskit.jobs.friend;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;

/** Adds up the lists that a user receives, a {@linkplain Slices slice} at a time, and scores each stranger in them. */
public abstract class CandidateReducer extends ReducerBase {
    private final Candidates candidates = new Candidates();
    private Score score;

    /** Called once for each of the user's candidates, in no particular order. */
    abstract void found(Text user, Text candidate, double score, TaskContext context) throws IOException;

    /** Called after the user's last candidate. */
    void finish(Text user, TaskContext context) throws IOException {}

    @Override
    public void setup(TaskContext context) throws IOException {
        score = new FriendSettings(context.getJobConf()).score;
    }

    @Override
    public final void reduce(Record key, Iterator<Record> lists, TaskContext context) throws IOException {
        Text user = new Text(key.getBytes(0));
        long slice = key.getBigint(1);
        long degree = 0;
        while (lists.hasNext()) {
            Record list = lists.next();
            if (key.getBigint(1) != slice) {
                drain(user, degree, context);
                slice = key.getBigint(1);
            }
            degree = list.getBigint(2);
            candidates.add(list.getBytes(0), list.isNull(1) ? Candidates.RULED_OUT : score.weight(list.getBigint(1)));
        }
        drain(user, degree, context);
        finish(user, context);
    }

    private void drain(Text user, long degree, TaskContext context) throws IOException {
        candidates.add(IdLists.pack(Collections.singletonList(user)).getBytes(), Candidates.RULED_OUT);
        for (int i = 0; i < candidates.size(); i++) {
            if (candidates.weight(i) != Candidates.RULED_OUT) {
                found(user, candidates.id(i), score.of(candidates.weight(i), degree, candidates.degree(i)), context);
            }
        }
        candidates.clear();
    }
}
