package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.ScoredList;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/** Finds the most popular items of each category, and suggests them to the users who wish for that category. */
final class CategoryPicks {
    static final WorkTable SUGGESTIONS = new WorkTable("pick");

    private static final int PICKS_PER_CATEGORY = 20;

    private static final long ITEM = 0;
    private static final long WISH = 1;

    private CategoryPicks() {}

    static void run(JobConf settings) throws OdpsException {
        new Step(settings)
                .read(ItemSurvey.ITEMS.asInput())
                .read(NextCategories.WISHES.asInput())
                .map(JoinMapper.class)
                .key("item_category:bigint,kind:bigint,item_or_user:bigint")
                .groupBy("item_category")
                .value("weight:double,reason:string")
                .reduce(PickReducer.class)
                .write(SUGGESTIONS.asOutput())
                .run();
    }

    public static final class JoinMapper extends MapperBase {
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            Long category = row.getBigint("item_category");
            if (NextCategories.WISHES.isReadBy(context)) {
                shuffle.key(category, WISH, row.get("user_id")).send(row.get("weight"), row.get("reason"));
            } else if (category != null) {
                shuffle.key(category, ITEM, row.get("item_id")).send(row.get("popularity"));
            }
        }
    }

    public static final class PickReducer extends ReducerBase {
        private Output suggestions;

        @Override
        public void setup(TaskContext context) throws IOException {
            suggestions = SUGGESTIONS.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            Best<Scored> best = new Best<>(PICKS_PER_CATEGORY);
            double total = 0;
            while (rows.hasNext() && key.getBigint("kind") == ITEM) {
                double popularity = rows.next().getDouble("weight");
                best.offer(new Scored(key.getBigint("item_or_user"), popularity));
                total += popularity;
            }
            // Halfway between an item's popularity, which favours big categories, and its share, which favours tiny
            // ones.
            double divisor = Math.sqrt(total + 1);
            List<Scored> picks = best.toList();
            picks.replaceAll(pick -> new Scored(pick.id, pick.score / divisor));
            String packed = ScoredList.pack(picks);

            while (!picks.isEmpty() && rows.hasNext()) {
                Record wish = rows.next();
                suggestions.write(
                        key.getBigint("item_or_user"),
                        wish.getString("reason"),
                        key.getBigint("item_category"),
                        wish.getDouble("weight"),
                        packed);
            }
        }
    }
}
