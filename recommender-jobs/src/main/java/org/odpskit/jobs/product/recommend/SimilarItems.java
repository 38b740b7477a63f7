package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.ScoredList;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/** Finds the items that share the most baskets with each item, and suggests them to the users who have it as a seed. */
final class SimilarItems {
    static final WorkTable SUGGESTIONS = new WorkTable("similar");

    private static final int BASKETS_PER_ITEM = 1000;
    private static final int NEIGHBOURS = 20;

    /** One user's taste is a coincidence, and not to be shown to others. */
    private static final int MIN_SHARED_USERS = 2;

    private static final long VOTE = 0;
    private static final long SEED = 1;

    private SimilarItems() {}

    static void run(JobConf settings) throws OdpsException {
        new Step(settings)
                .read(Baskets.BASKETS.asInput())
                .map(BasketMapper.class)
                .key("item_id:bigint,kind:bigint,weight:double,user_id:bigint")
                .descending("weight")
                .groupBy("item_id")
                .value("votes:string")
                .reduce(NeighbourReducer.class)
                .write(SUGGESTIONS.asOutput())
                .run();
    }

    public static final class BasketMapper extends MapperBase {
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record basket, TaskContext context) throws IOException {
            Long user = basket.getBigint("user_id");
            String votes = basket.getString("votes");
            for (Scored vote : ScoredList.unpack(votes)) {
                shuffle.key(vote.id, VOTE, vote.score, user).send(votes);
            }
            for (Scored seed : ScoredList.unpack(basket.getString("seeds"))) {
                shuffle.key(seed.id, SEED, seed.score, user).send();
            }
        }
    }

    public static final class NeighbourReducer extends ReducerBase {
        private Output suggestions;

        @Override
        public void setup(TaskContext context) throws IOException {
            suggestions = SUGGESTIONS.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            long item = key.getBigint("item_id");
            Neighbourhood neighbourhood = new Neighbourhood(item);
            while (rows.hasNext() && key.getBigint("kind") == VOTE) {
                neighbourhood.add(rows.next().getString("votes"), key.getDouble("weight"));
            }
            String nearest = ScoredList.pack(neighbourhood.nearest());
            while (!nearest.isEmpty() && rows.hasNext()) {
                rows.next();
                suggestions.write(
                        key.getBigint("user_id"), Reason.SIMILAR.name(), item, key.getDouble("weight"), nearest);
            }
        }
    }

    /** Of a best seller's baskets only the first, with the strongest votes, are opened. They speak for the rest. */
    private static final class Neighbourhood {
        private final long item;
        private final Map<Long, Overlap> overlaps = new HashMap<>();
        private int opened;
        private double openedVotes;
        private double allVotes;

        Neighbourhood(long item) {
            this.item = item;
        }

        void add(String basket, double vote) {
            allVotes += vote;
            if (opened < BASKETS_PER_ITEM) {
                opened++;
                openedVotes += vote;
                for (Scored other : ScoredList.unpack(basket)) {
                    Overlap overlap = overlaps.computeIfAbsent(other.id, id -> new Overlap());
                    overlap.users++;
                    overlap.similarity += vote * other.score;
                }
            }
        }

        List<Scored> nearest() {
            Best<Scored> nearest = new Best<>(NEIGHBOURS);
            overlaps.forEach((other, overlap) -> {
                if (other != item && overlap.users >= MIN_SHARED_USERS) {
                    nearest.offer(new Scored(other, overlap.similarity * allVotes / openedVotes));
                }
            });
            return nearest.toList();
        }
    }

    private static final class Overlap {
        int users;
        double similarity;
    }
}
