package org.odpskit.jobs.product.signal;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.regex.Pattern;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.Sums;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/** Counts the steps from one category to the next. An edge over its point is the probability of that step. */
public final class CategoryGraph {
    private CategoryGraph() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(
                args, "train_user_item_category", "train_item_category_edge", "train_item_category_point");
        new Step(new JobConf())
                .read(tables.select(0, "categories"))
                .map(StepMapper.class)
                .key("from_category:bigint,to_category:bigint")
                .partitionBy("from_category")
                .value(Sums.VALUE)
                .combine(Sums.SumCombiner.class)
                .reduce(GraphReducer.class)
                .write(tables.labelled(1, Sums.PAIRS))
                .write(tables.labelled(2, Sums.TOTALS))
                .run();
    }

    public static final class StepMapper extends MapperBase {
        private static final Pattern COMMA = Pattern.compile(",");

        private final RowTally tally = new RowTally();
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            long[] categories = parse(row.getString(0));
            if (categories.length == 0) {
                tally.skip("without a list of category ids");
                return;
            }
            tally.use();
            for (int i = 1; i < categories.length; i++) {
                shuffle.key(categories[i - 1], categories[i]).send(1L);
            }
        }

        /** Empty unless the whole text is sound: a gap would join two categories that never were neighbours. */
        private static long[] parse(String sequence) {
            try {
                return COMMA.splitAsStream(sequence == null ? "" : sequence)
                        .mapToLong(id -> Long.parseLong(id.trim()))
                        .toArray();
            } catch (NumberFormatException notAnId) {
                return new long[0];
            }
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            tally.send(context);
        }
    }

    public static final class GraphReducer extends Sums.SubtotalReducer {
        @Override
        protected Object cell(long steps) {
            return steps;
        }
    }
}
