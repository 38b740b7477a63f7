package org.odpskit.jobs.friend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import org.odpskit.jobs.support.TableArguments;

/** The job {@code friend-top}: each user's best candidates, ranked. Arguments: input, output. */
public final class TopFriends {
    private TopFriends() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, "friend_in", "friend_top");
        JobConf job = new JobConf();
        FriendSettings.check(job);
        InputUtils.addTable(FriendRow.input(tables), job);
        OutputUtils.addTable(tables.get(1), job);
        FriendPipeline.run(job, FriendPipeline.of(TieMapper.class, RankReducer.class));
    }

    /** Keeps the best {@code friend.top} candidates seen so far. */
    public static final class RankReducer extends CandidateReducer {
        private final PriorityQueue<Scored> worstFirst = new PriorityQueue<>(Collections.reverseOrder(Scored::compare));
        private int top;
        private Record row;

        @Override
        public void setup(TaskContext context) throws IOException {
            super.setup(context);
            top = new FriendSettings(context.getJobConf()).top;
            row = context.createOutputRecord();
        }

        @Override
        void found(Text user, Text candidate, double score, TaskContext context) {
            Scored scored = new Scored(candidate, score);
            if (worstFirst.size() < top) {
                worstFirst.add(scored);
            } else if (Scored.compare(scored, worstFirst.element()) < 0) {
                worstFirst.remove();
                worstFirst.add(scored);
            }
        }

        @Override
        void finish(Text user, TaskContext context) throws IOException {
            List<Scored> best = new ArrayList<>(worstFirst);
            worstFirst.clear();
            best.sort(Scored::compare);
            row.set(0, user);
            for (int i = 0; i < best.size(); i++) {
                row.setBigint(1, i + 1L);
                row.set(2, best.get(i).id);
                row.setDouble(3, best.get(i).score);
                context.write(row);
            }
        }
    }

    private static final class Scored {
        final Text id;
        final double score;

        Scored(Text id, double score) {
            this.id = id;
            this.score = score;
        }

        /** The better one comes first. */
        static int compare(Scored a, Scored b) {
            int byScore = Double.compare(b.score, a.score);
            return byScore != 0 ? byScore : IdOrder.compare(a.id, b.id);
        }
    }
}
