package org.odpskit.jobs.friend;

import static java.util.stream.Collectors.toList;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Introduces a user's friends to each other: sends the list to each of its members, unless it is longer than
 * {@code friend.max.degree}. The user gets the list too, without a {@code friend_degree}, to rule those people out.
 */
public final class IntroductionReducer extends ReducerBase {
    /** Stands for a degree that was not announced, which is small enough for one slice and of no use to the score. */
    private static final long UNANNOUNCED = 0;

    private FriendSettings settings;
    private Record key;
    private Record value;

    @Override
    public void setup(TaskContext context) throws IOException {
        settings = new FriendSettings(context.getJobConf());
        key = context.createOutputKeyRecord();
        value = context.createOutputValueRecord();
    }

    @Override
    public void reduce(Record user, Iterator<Record> records, TaskContext context) throws IOException {
        Text uid = new Text(user.getBytes(0));
        List<Text> friends = new ArrayList<>();
        Map<Text, Long> announced = new HashMap<>();
        long degree = 0;
        while (records.hasNext()) {
            Record record = records.next();
            if (user.getBigint(1) != DegreeReducer.ANNOUNCEMENT) {
                degree = record.getBigint(1);
                List<Text> part = IdLists.unpack(record.getBytes(0));
                address(uid, degree, null);
                sendSliced(part, degree, context);
                if (degree <= settings.maxDegree) {
                    friends.addAll(part);
                }
            } else if (degree <= settings.maxDegree) {
                announced.put(new Text(record.getBytes(0)), record.getBigint(1));
            }
        }
        if (degree > settings.maxDegree) {
            context.getCounter(FriendPipeline.COUNTERS, FriendPipeline.HUBS).increment(1);
        } else if (degree > 1) {
            introduce(friends, announced, context);
        }
    }

    private void introduce(List<Text> friends, Map<Text, Long> announced, TaskContext context) throws IOException {
        List<Text> list = friends;
        if (settings.score.needsDegrees()) {
            list = friends.stream()
                    .map(id -> IdLists.tagged(id, announced.get(id)))
                    .collect(toList());
        }
        Text packed = IdLists.pack(list);
        int packedFrom = 0;
        for (int i = 0; i < friends.size(); i++) {
            long memberDegree = announced.getOrDefault(friends.get(i), UNANNOUNCED);
            address(friends.get(i), memberDegree, (long) friends.size());
            int from = settings.eachPairOnce ? i + 1 : 0;
            packedFrom += settings.eachPairOnce ? list.get(i).getLength() + 1 : 0;
            if (Slices.count(memberDegree) > 1 || list.size() > IdLists.MAX_IDS) {
                sendSliced(list.subList(from, list.size()), memberDegree, context);
            } else if (from < list.size()) {
                send(0, IdLists.copy(packed.getBytes(), packedFrom, packed.getLength()), context);
            }
        }
    }

    private void address(Text receiver, long receiverDegree, Long friendDegree) {
        key.set(0, receiver);
        value.setBigint(1, friendDegree);
        value.setBigint(2, receiverDegree);
    }

    private void sendSliced(List<Text> ids, long receiverDegree, TaskContext context) throws IOException {
        for (Map.Entry<Long, List<Text>> slice :
                Slices.divide(ids, receiverDegree).entrySet()) {
            for (List<Text> chunk : IdLists.chunks(slice.getValue(), IdLists.MAX_IDS)) {
                send(slice.getKey(), IdLists.pack(chunk), context);
            }
        }
    }

    private void send(long slice, Text packed, TaskContext context) throws IOException {
        key.setBigint(1, slice);
        value.set(0, packed);
        context.write(key, value);
    }
}
