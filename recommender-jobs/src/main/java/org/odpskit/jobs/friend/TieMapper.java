package org.odpskit.jobs.friend;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.MapperBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.odpskit.jobs.support.RowTally;

/** Notes each tie under both of its users, and sends them on in short sorted runs, keyed by the run's first id. */
public class TieMapper extends MapperBase {
    private static final int BUFFERED_TIES = 100_000;

    /** {@link FriendListReducer} holds about one run of this length for each flush that mentions its user. */
    private static final int RUN_LENGTH = 100;

    private final RowTally tally = new RowTally();
    private final Map<Text, List<Text>> friendsByUser = new HashMap<>();
    private int buffered;

    @Override
    public void map(long number, Record record, TaskContext context) throws IOException {
        Optional<FriendRow> row = FriendRow.read(record, tally);
        if (!row.isPresent()) {
            return;
        }
        Text user = row.get().uid;
        for (Text friend : row.get().friends) {
            if (includes(user, friend)) {
                friendsOf(user).add(friend);
                friendsOf(friend).add(user);
                if (++buffered == BUFFERED_TIES) {
                    flush(context);
                }
            }
        }
    }

    @Override
    public void cleanup(TaskContext context) throws IOException {
        flush(context);
        tally.send(context);
    }

    boolean includes(Text user, Text friend) {
        return true;
    }

    private List<Text> friendsOf(Text user) {
        return friendsByUser.computeIfAbsent(user, absent -> new ArrayList<>());
    }

    private void flush(TaskContext context) throws IOException {
        Record key = context.createMapOutputKeyRecord();
        Record value = context.createMapOutputValueRecord();
        for (Map.Entry<Text, List<Text>> user : friendsByUser.entrySet()) {
            List<Text> friends = user.getValue();
            Collections.sort(friends);
            key.set(0, user.getKey());
            for (int from = 0; from < friends.size(); from += RUN_LENGTH) {
                key.set(1, friends.get(from));
                value.set(0, IdLists.pack(friends.subList(from, Math.min(from + RUN_LENGTH, friends.size()))));
                context.write(key, value);
            }
        }
        friendsByUser.clear();
        buffered = 0;
    }
}
