package org.odpskit.jobs.product.signal;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.Iterator;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.EventMapper;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.ProductSettings;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.support.Jobs;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/** Lists the categories that each user went through, oldest first. */
public final class CategorySequence {
    private static final int STRING_LIMIT = 8 << 20;
    private static final String COUNTERS = "Sequences";
    private static final String SHORTENED = "shortened";

    private CategorySequence() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, LogReader.DEFAULT_TABLE, "train_user_item_category");
        Counters counters = new Step(ProductSettings.load())
                .read(LogReader.input(tables))
                .map(VisitMapper.class)
                .key("user_id:bigint,time:bigint,item_id:bigint,behaviour:bigint,category:bigint")
                .groupBy("user_id")
                .value(RowTally.valueSchema("category_id:bigint"))
                .reduce(SequenceReducer.class)
                .write(tables.get(1))
                .run();
        long shortened = counters.findCounter(COUNTERS, SHORTENED).getValue();
        if (shortened > 0) {
            Jobs.warn("The sequences of " + shortened + " user(s) passed the 8 MB limit of a STRING,"
                    + " so only their newest categories were kept.");
        }
    }

    public static final class VisitMapper extends EventMapper {
        @Override
        protected void map(Event event) throws IOException {
            if (event.category != null) {
                shuffle.key(event.user, event.time, event.item, event.behaviour.code, event.category)
                        .send(event.category);
            }
        }
    }

    public static final class SequenceReducer extends ReducerBase {
        private Output sequences;

        @Override
        public void setup(TaskContext context) throws IOException {
            sequences = new Output(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> visits, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.check(visits);
                return;
            }
            StringBuilder sequence = new StringBuilder().append(visits.next().getBigint(0));
            boolean shortened = false;
            while (visits.hasNext()) {
                sequence.append(',').append(visits.next().getBigint(0).longValue());
                // Shortening moves the whole text, so it waits until there is much to drop.
                if (sequence.length() > 2 * STRING_LIMIT || (sequence.length() > STRING_LIMIT && !visits.hasNext())) {
                    dropOldest(sequence);
                    shortened = true;
                }
            }
            if (shortened) {
                context.getCounter(COUNTERS, SHORTENED).increment(1);
            }
            sequences.write(key.getBigint("user_id"), sequence.toString());
        }

        private static void dropOldest(StringBuilder sequence) {
            int comma = sequence.indexOf(",", sequence.length() - STRING_LIMIT - 1);
            sequence.delete(0, comma + 1);
        }
    }
}
