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

/**
 * Notes each tie under both of its users, and sends a user's friends on in short runs. A list of several runs is sorted
 * first, and each run is keyed by its lowest id, so that {@link FriendListReducer} need not hold the whole list.
 */
public class TieMapper extends MapperBase {
    private static final int BUFFERED_TIES = 100_000;

    /** The reducer holds about one run for each flush that mentions its user. */
    private static final int RUN_LENGTH = 200;

    private final RowTally tally = new RowTally();
    private final Map<Text, List<Text>> friendsByUser = new HashMap<>();
    private int buffered;

    @Override
    public void map(long number, Record record, TaskContext context) throws IOException {
        Optional<FriendRow> row = FriendRow.read(record, tally);
        if (row.isPresent()) {
            buffer(row.get().uid, row.get().friends);
        }
        if (buffered >= BUFFERED_TIES) {
            flush(context);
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

    private void buffer(Text user, List<Text> friends) {
        List<Text> own = friendsOf(user);
        for (Text friend : friends) {
            if (includes(user, friend)) {
                own.add(friend);
                friendsOf(friend).add(user);
            }
        }
        buffered += 1 + friends.size();
    }

    private List<Text> friendsOf(Text user) {
        return friendsByUser.computeIfAbsent(user, absent -> new ArrayList<>());
    }

    private void flush(TaskContext context) throws IOException {
        Record key = context.createMapOutputKeyRecord();
        Record value = context.createMapOutputValueRecord();
        for (Map.Entry<Text, List<Text>> user : friendsByUser.entrySet()) {
            List<Text> friends = user.getValue();
            boolean sorted = friends.size() > RUN_LENGTH;
            if (sorted) {
                Collections.sort(friends);
            }
            key.set(0, user.getKey());
            for (List<Text> run : IdLists.chunks(friends, RUN_LENGTH)) {
                key.set(1, sorted ? run.get(0) : null);
                value.set(0, IdLists.pack(run));
                context.write(key, value);
            }
        }
        friendsByUser.clear();
        buffered = 0;
    }
}
