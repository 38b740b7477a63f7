package org.odpskit.jobs.product.step;

import com.aliyun.odps.Column;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.Iterator;
import org.odpskit.jobs.support.RowTally;

/** The combiner and reducers of the jobs that add up whole numbers under a key. */
public final class Sums {
    public static final Column[] VALUE = RowTally.valueSchema("amount:bigint");
    public static final String PAIRS = "pairs";
    public static final String TOTALS = "totals";

    private Sums() {}

    public static long of(Iterator<Record> amounts) {
        long sum = 0;
        while (amounts.hasNext()) {
            sum = Math.addExact(sum, amounts.next().getBigint(0));
        }
        return sum;
    }

    public static final class SumCombiner extends ReducerBase {
        private Record sum;

        @Override
        public void setup(TaskContext context) throws IOException {
            sum = context.createMapOutputValueRecord();
        }

        @Override
        public void reduce(Record key, Iterator<Record> amounts, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.forward(amounts, context);
            } else {
                sum.setBigint(0, of(amounts));
                context.write(key, sum);
            }
        }
    }

    /**
     * Writes each pair's sum to {@link #PAIRS}, and the sum over all pairs with the same first id to {@link #TOTALS}.
     * The step is partitioned by that id, so its pairs arrive in a row and a running total is all there is to keep.
     */
    public abstract static class SubtotalReducer extends ReducerBase {
        private Output pairs;
        private Output totals;
        private Long current;
        private long total;

        /** A sum as the output tables hold it. */
        protected abstract Object cell(long sum);

        @Override
        public void setup(TaskContext context) throws IOException {
            pairs = new Output(context, PAIRS);
            totals = new Output(context, TOTALS);
        }

        @Override
        public void reduce(Record key, Iterator<Record> amounts, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.check(amounts);
                return;
            }
            Long first = key.getBigint(0);
            if (!first.equals(current)) {
                writeTotal();
                current = first;
                total = 0;
            }
            long sum = of(amounts);
            total = Math.addExact(total, sum);
            pairs.write(first, key.getBigint(1), cell(sum));
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            writeTotal();
        }

        private void writeTotal() throws IOException {
            if (current != null) {
                totals.write(current, cell(total));
            }
        }
    }
}
