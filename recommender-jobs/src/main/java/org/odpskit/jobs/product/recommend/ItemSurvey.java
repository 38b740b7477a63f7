package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Iterator;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/**
 * Gathers each item's {@link ItemFacts}, and with them scores the item for each user who has touched it. Every row of
 * the history is sent twice, to be counted and then to be scored, so that no reducer holds an item's users.
 */
final class ItemSurvey {
    static final WorkTable ITEMS = new WorkTable("item");
    static final WorkTable OWN = new WorkTable("own");

    private static final double HABIT_WEIGHT = 2;
    private static final long COUNT = 0;
    private static final long SCORE = 1;

    private ItemSurvey() {}

    static void run(JobConf settings) throws OdpsException {
        new Step(settings)
                .read(History.ITEMS.asInput())
                .map(TwiceMapper.class)
                .key("item_id:bigint,pass:bigint,user_id:bigint")
                .groupBy("item_id")
                .value("affinity:double,orders:bigint,item_category:bigint,buzz:double,"
                        + "intent:double,intent_reason:string,habit:double")
                .reduce(ItemReducer.class)
                .write(ITEMS.asOutput())
                .write(OWN.asOutput())
                .run();
    }

    public static final class TwiceMapper extends MapperBase {
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            Object item = row.get("item_id");
            Object user = row.get("user_id");
            Object affinity = row.get("affinity");
            Object orders = row.get("orders");
            shuffle.key(item, COUNT, user).send(affinity, orders, row.get("item_category"), row.get("buzz"));
            shuffle.key(item, SCORE, user)
                    .send(affinity, orders, null, null, row.get("intent"), row.get("intent_reason"), row.get("habit"));
        }
    }

    public static final class ItemReducer extends ReducerBase {
        private RecommendSettings options;
        private Averages averages;
        private Output items;
        private Output own;

        @Override
        public void setup(TaskContext context) throws IOException {
            options = new RecommendSettings(context.getJobConf());
            averages = Averages.of(context.getJobConf());
            items = ITEMS.open(context);
            own = OWN.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            long item = key.getBigint("item_id");
            ItemFacts facts = new ItemFacts(averages);
            while (rows.hasNext() && key.getBigint("pass") == COUNT) {
                Record row = rows.next();
                facts.add(
                        row.getBigint("item_category"),
                        row.getDouble("affinity"),
                        row.getDouble("buzz"),
                        row.getBigint("orders"));
            }
            double trend = options.uses(Signal.TREND) ? facts.trend() : 1;
            double demand = options.uses(Signal.TREND) ? trend * facts.fame() : 1;
            double repeatRate = options.uses(Signal.REPEATS) ? facts.repeatRate() : averages.repeatRate();
            // Dividing by the item's length makes similarity a cosine. An item of one user is similar to nothing.
            double voteScale = facts.users > 1 ? trend / Math.sqrt(facts.mass + 1) : 0;
            items.write(item, facts.category, facts.affinity() * trend);

            while (rows.hasNext()) {
                Record row = rows.next();
                double intent = row.getDouble("intent");
                double habit = HABIT_WEIGHT * row.getDouble("habit") * Math.sqrt(repeatRate);
                own.write(
                        key.getBigint("user_id"),
                        item,
                        (intent + habit) * demand,
                        intent >= habit ? row.getString("intent_reason") : habitReason(row.getBigint("orders")),
                        row.getDouble("affinity"),
                        voteScale);
            }
        }

        private static String habitReason(long orders) {
            return (orders > 1 ? Reason.BOUGHT_REGULARLY : Reason.BOUGHT_BEFORE).name();
        }
    }
}
