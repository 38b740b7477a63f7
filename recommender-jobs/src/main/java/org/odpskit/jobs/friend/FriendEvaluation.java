package org.odpskit.jobs.friend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.pipeline.Pipeline;
import java.util.LinkedHashMap;
import org.odpskit.jobs.support.Jobs;
import org.odpskit.jobs.support.Settings;
import org.odpskit.jobs.support.TableArguments;

/**
 * The job {@code friend-evaluate}: hides a tenth of the ties, recommends from the rest with each score, and measures how
 * many hidden ties come back. Arguments: input, output, and a table partitioned by method for the recommendations.
 */
public final class FriendEvaluation {
    private FriendEvaluation() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, "friend_in", "friend_evaluation", "friend_evaluation_top");
        JobConf judging = new JobConf();
        FriendSettings.check(judging);
        InputUtils.addTable(FriendRow.input(tables), judging);
        OutputUtils.addTable(tables.get(1), judging);
        for (Score score : Score.values()) {
            TableInfo recommendations = recommend(score, tables);
            recommendations.setLable(score.name());
            InputUtils.addTable(recommendations, judging);
        }
        if (Jobs.countedNone(Jobs.run(judging, Judging.pipeline()), FriendPipeline.COUNTERS, Judging.JUDGED)) {
            Jobs.warn("No user has both a hidden and a kept tie, so there was nothing to judge. Use a larger graph.");
        }
    }

    private static TableInfo recommend(Score score, TableArguments tables) throws OdpsException {
        TableInfo recommendations = tables.get(2);
        LinkedHashMap<String, String> partition = new LinkedHashMap<>(recommendations.getPartSpec());
        partition.put("method", Settings.spelling(score));
        recommendations.setPartSpec(partition);

        JobConf job = new JobConf();
        FriendSettings.setScore(job, score);
        InputUtils.addTable(FriendRow.input(tables), job);
        OutputUtils.addTable(recommendations, job);
        Pipeline pipeline = FriendPipeline.of(KeptTieMapper.class, TopFriends.RankReducer.class);
        if (score == Score.COMMON) {
            FriendPipeline.run(job, pipeline);
        } else {
            // The warnings would be the same again.
            JobClient.runJob(job, pipeline);
        }
        return recommendations;
    }

    /** Sees the graph without its hidden ties. */
    public static final class KeptTieMapper extends TieMapper {
        @Override
        boolean includes(Text user, Text friend) {
            return !HiddenTies.contains(user, friend);
        }
    }
}
