package org.odpskit.jobs.friend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import java.io.IOException;
import org.odpskit.jobs.support.TableArguments;

/** The job {@code friend}: every pair of strangers with friends in common, and how many. Arguments: input, output. */
public final class CommonFriends {
    private CommonFriends() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, "friend_in", "friend_out");
        JobConf job = new JobConf();
        FriendSettings.check(job);
        FriendSettings.setScore(job, Score.COMMON);
        FriendSettings.setEachPairOnce(job);
        InputUtils.addTable(FriendRow.input(tables), job);
        OutputUtils.addTable(tables.get(1), job);
        FriendPipeline.run(job, FriendPipeline.of(TieMapper.class, PairReducer.class));
    }

    /** Writes each candidate as it comes. Only ids above the user's own were sent here. */
    public static final class PairReducer extends CandidateReducer {
        private Record pair;

        @Override
        public void setup(TaskContext context) throws IOException {
            super.setup(context);
            pair = context.createOutputRecord();
        }

        @Override
        void found(Text user, Text candidate, double commonFriends, TaskContext context) throws IOException {
            pair.set(0, user);
            pair.set(1, candidate);
            pair.setBigint(2, (long) commonFriends);
            context.write(pair);
        }
    }
}
