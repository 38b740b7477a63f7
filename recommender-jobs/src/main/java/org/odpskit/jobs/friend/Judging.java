package org.odpskit.jobs.friend;

import com.aliyun.odps.counter.Counter;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import com.aliyun.odps.pipeline.Pipeline;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.Settings;

/** The last job of {@link FriendEvaluation}: compares each score's recommendations with the hidden ties. */
public final class Judging {
    static final String JUDGED = "users judged";

    /** The rank under which a hidden tie travels, and so arrives just ahead of any recommendation of that person. */
    private static final long HIDDEN = 0;

    private Judging() {}

    static Pipeline pipeline() {
        Pipeline.Builder stages = Pipeline.builder().addMapper(EvidenceMapper.class);
        FriendPipeline.shuffle(stages, "other:string,rank:bigint", SchemaUtils.fromString("method:string"));
        return stages.addReducer(UserReducer.class)
                .setOutputKeySchema(SchemaUtils.fromString("method:string"))
                .setOutputValueSchema(SchemaUtils.fromString(Quality.SUMS))
                .addReducer(MeanReducer.class)
                .setNumTasks(1)
                .createPipeline();
    }

    /** Sends each user their hidden ties, their recommendations, and a record with no other person for a kept tie. */
    public static final class EvidenceMapper extends MapperBase {
        /** Never sent: the jobs before this one have reported the same rows. */
        private final RowTally tally = new RowTally();

        private boolean readsTies;
        private Record key;
        private Record value;

        @Override
        public void setup(TaskContext context) throws IOException {
            key = context.createMapOutputKeyRecord();
            value = context.createMapOutputValueRecord();
            String label = context.getInputTableInfo().getLabel();
            readsTies = label.equals(TableInfo.DEFAULT_LABEL);
            if (!readsTies) {
                value.setString(0, label);
            }
        }

        @Override
        public void map(long number, Record record, TaskContext context) throws IOException {
            if (!readsTies) {
                send(new Text(record.getBytes(0)), new Text(record.getBytes(2)), record.getBigint(1), context);
                return;
            }
            Optional<FriendRow> row = FriendRow.read(record, tally);
            if (row.isPresent()) {
                sendTies(row.get(), context);
            }
        }

        private void sendTies(FriendRow row, TaskContext context) throws IOException {
            boolean someKept = false;
            for (Text friend : row.friends) {
                if (HiddenTies.contains(row.uid, friend)) {
                    send(row.uid, friend, HIDDEN, context);
                    send(friend, row.uid, HIDDEN, context);
                } else {
                    send(friend, null, null, context);
                    someKept = true;
                }
            }
            if (someKept) {
                send(row.uid, null, null, context);
            }
        }

        private void send(Text user, Text other, Long rank, TaskContext context) throws IOException {
            key.set(0, user);
            key.set(1, other);
            key.setBigint(2, rank);
            context.write(key, value);
        }
    }

    /** Judges each user who has both a hidden and a kept tie, and sends on the sums per score. */
    public static final class UserReducer extends ReducerBase {
        private final Map<String, Quality> quality = new HashMap<>();
        private Counter judged;

        @Override
        public void setup(TaskContext context) throws IOException {
            int top = new FriendSettings(context.getJobConf()).top;
            for (Score score : Score.values()) {
                quality.put(score.name(), new Quality(top));
            }
            judged = context.getCounter(FriendPipeline.COUNTERS, JUDGED);
        }

        @Override
        public void reduce(Record key, Iterator<Record> evidence, TaskContext context) {
            Map<String, Quality.Answer> answers = new HashMap<>();
            quality.keySet().forEach(method -> answers.put(method, new Quality.Answer()));
            boolean someKept = false;
            long hidden = 0;
            byte[] lastHidden = null;
            while (evidence.hasNext()) {
                String method = evidence.next().getString(0);
                byte[] other = key.getBytes(1);
                if (other == null) {
                    someKept = true;
                } else if (key.getBigint(2) != HIDDEN) {
                    answers.get(method).add(key.getBigint(2), Arrays.equals(other, lastHidden));
                } else if (!Arrays.equals(other, lastHidden)) {
                    lastHidden = other;
                    hidden++;
                }
            }
            if (someKept && hidden > 0) {
                judged.increment(1);
                for (Map.Entry<String, Quality.Answer> answer : answers.entrySet()) {
                    quality.get(answer.getKey()).addUser(answer.getValue(), hidden);
                }
            }
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            Record key = context.createOutputKeyRecord();
            Record sums = context.createOutputValueRecord();
            for (Map.Entry<String, Quality> method : quality.entrySet()) {
                key.setString(0, method.getKey());
                method.getValue().writeSums(sums);
                context.write(key, sums);
            }
        }
    }

    /** Writes one row per score. */
    public static final class MeanReducer extends ReducerBase {
        @Override
        public void reduce(Record score, Iterator<Record> sums, TaskContext context) throws IOException {
            Quality quality = new Quality(new FriendSettings(context.getJobConf()).top);
            sums.forEachRemaining(quality::addSums);
            Record row = context.createOutputRecord();
            row.setString(0, Settings.spelling(Score.valueOf(score.getString(0))));
            quality.writeMeans(row);
            context.write(row);
        }
    }
}
