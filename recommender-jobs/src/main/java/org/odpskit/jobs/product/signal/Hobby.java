package org.odpskit.jobs.product.signal;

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
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/**
 * Divides each user's score in a category by everyone's. It joins the two tables of {@link CategoryScore}: a category's
 * total is sorted ahead of its users, who then pass through one at a time.
 */
public final class Hobby {
    private static final long TOTAL = 0;
    private static final long USER = 1;

    private Hobby() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(
                args,
                "train_user_item_category_score",
                "train_item_category_score",
                "train_user_item_category_score_out");
        new Step(new JobConf())
                .read(tables.select(0, "item_category", "score", "user_id"))
                .read(tables.select(1, "item_category", "score"))
                .map(JoinMapper.class)
                .key("item_category:bigint,kind:bigint,user_id:bigint")
                .groupBy("item_category")
                .value(RowTally.valueSchema("score:double"))
                .reduce(ShareReducer.class)
                .write(tables.get(2))
                .run();
    }

    public static final class JoinMapper extends MapperBase {
        private final RowTally tally = new RowTally();
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            Long category = row.getBigint(0);
            Double score = row.getDouble(1);
            boolean isTotal = row.getColumnCount() == 2;
            if (category == null) {
                tally.skip("without an item_category");
            } else if (score == null) {
                tally.skip("without a score");
            } else if (isTotal) {
                shuffle.key(category, TOTAL).send(score);
            } else if (row.isNull(2)) {
                tally.skip("without a user_id");
            } else {
                tally.use();
                shuffle.key(category, USER, row.getBigint(2)).send(score);
            }
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            tally.send(context);
        }
    }

    public static final class ShareReducer extends ReducerBase {
        private Output shares;

        @Override
        public void setup(TaskContext context) throws IOException {
            shares = new Output(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> scores, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.check(scores);
                return;
            }
            double total = scores.next().getDouble(0);
            if (key.getBigint(1) != TOTAL) {
                throw mismatch(key, "no total");
            }
            while (scores.hasNext()) {
                double score = scores.next().getDouble(0);
                if (key.getBigint(1) != USER) {
                    throw mismatch(key, "several totals");
                }
                shares.write(key.getBigint(0), key.getBigint(2), total == 0 ? 0 : score / total);
            }
        }

        private static IOException mismatch(Record key, String problem) {
            return new IOException("Category " + key.getBigint(0) + " has " + problem
                    + ". Both inputs of hobby must come from one run of category-score: run that job again.");
        }
    }
}
