package org.odpskit.jobs.friend;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsException;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import com.aliyun.odps.pipeline.Pipeline;
import org.odpskit.jobs.support.Jobs;
import org.odpskit.jobs.support.RowTally;

/**
 * Finds every user's friends of friends. The textbook job shuffles a record for each pair in each list of friends. This
 * one sends each list to its members, a record per tie, and lets each of them count who turns up how often:
 *
 * <ol>
 *   <li>{@link TieMapper} makes ties mutual.
 *   <li>{@link FriendListReducer} drops repeats, which gives each user's list and degree.
 *   <li>{@link DegreeReducer} tells a user's friends that degree, where they need it.
 *   <li>{@link IntroductionReducer} sends each list to its members.
 *   <li>A {@link CandidateReducer} adds up the lists that a user receives.
 * </ol>
 *
 * <p>Every shuffle is keyed by a user and a second column that orders that user's records, so no stage has to hold a
 * hot user's records all at once.
 */
final class FriendPipeline {
    static final String COUNTERS = "Friends";
    static final String HUBS = "users over " + FriendSettings.MAX_DEGREE;

    private static final String[] BY_USER = {"uid"};

    private FriendPipeline() {}

    static Pipeline of(Class<? extends TieMapper> first, Class<? extends CandidateReducer> last) {
        Column[] listPart = SchemaUtils.fromString("ids:string,degree:bigint");
        Pipeline.Builder stages = Pipeline.builder();
        shuffle(stages.addMapper(first), "lowest_id:string", RowTally.valueSchema("ids:string"));
        shuffle(stages.addReducer(FriendListReducer.class), "part:bigint", listPart);
        shuffle(stages.addReducer(DegreeReducer.class), "part:bigint", listPart);
        shuffle(
                stages.addReducer(IntroductionReducer.class),
                "slice:bigint",
                SchemaUtils.fromString("ids:string,friend_degree:bigint,own_degree:bigint"));
        return stages.addReducer(last).createPipeline();
    }

    /** Sends what the stage writes to the group of its {@code uid}, where it arrives sorted by {@code order}. */
    static void shuffle(Pipeline.Builder stage, String order, Column[] value) {
        stage.setOutputKeySchema(SchemaUtils.fromString("uid:string," + order))
                .setOutputValueSchema(value)
                .setPartitionColumns(BY_USER)
                .setOutputGroupingColumns(BY_USER);
    }

    /** Runs the pipeline and reports the rows and users that it left out. */
    static void run(JobConf job, Pipeline pipeline) throws OdpsException {
        long hubs = Jobs.run(job, pipeline).findCounter(COUNTERS, HUBS).getValue();
        if (hubs > 0) {
            Jobs.warn((hubs == 1 ? "1 user has" : hubs + " users have") + " more than "
                    + new FriendSettings(job).maxDegree + " friends, and did not count as anyone's common friend. "
                    + FriendSettings.MAX_DEGREE + " sets that limit.");
        }
    }
}
