package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.ScoredList;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/**
 * Collects each user's best-liked items, twice over: as votes, which say that these items go together, and as seeds,
 * whose neighbours the user is to be shown.
 */
final class Baskets {
    static final WorkTable BASKETS = new WorkTable("basket");

    /** A basket is sent to each of its items, so the work for a user is the square of this. */
    private static final int BASKET_SIZE = 50;

    private Baskets() {}

    static void run(JobConf settings) throws OdpsException {
        new Step(settings)
                .read(ItemSurvey.OWN.asInput())
                .map(UserMapper.class)
                .key("user_id:bigint,affinity:double,item_id:bigint")
                .descending("affinity")
                .groupBy("user_id")
                .value("vote_scale:double")
                .reduce(BasketReducer.class)
                .write(BASKETS.asOutput())
                .run();
    }

    public static final class UserMapper extends MapperBase {
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            double affinity = row.getDouble("affinity");
            double voteScale = row.getDouble("vote_scale");
            if (affinity > 0 && voteScale > 0) {
                shuffle.key(row.get("user_id"), affinity, row.get("item_id")).send(voteScale);
            }
        }
    }

    public static final class BasketReducer extends ReducerBase {
        private Output baskets;

        @Override
        public void setup(TaskContext context) throws IOException {
            baskets = BASKETS.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> bestFirst, TaskContext context) throws IOException {
            List<Scored> votes = new ArrayList<>();
            List<Scored> seeds = new ArrayList<>();
            double sum = 0;
            double sumOfSquares = 0;
            while (seeds.size() < BASKET_SIZE && bestFirst.hasNext()) {
                double voteScale = bestFirst.next().getDouble("vote_scale");
                long item = key.getBigint("item_id");
                double affinity = key.getDouble("affinity");
                votes.add(new Scored(item, affinity * voteScale));
                seeds.add(new Scored(item, affinity));
                sum += affinity;
                sumOfSquares += affinity * affinity;
            }
            // Someone who buys everything says less about any one pair than someone who buys two things.
            double damping = Math.sqrt(Math.sqrt(sumOfSquares));
            baskets.write(key.getBigint("user_id"), packDivided(votes, damping), packDivided(seeds, sum));
        }

        private static String packDivided(List<Scored> list, double divisor) {
            list.replaceAll(entry -> new Scored(entry.id, entry.score / divisor));
            return ScoredList.pack(list);
        }
    }
}
