package org.odpskit.jobs.product.signal;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.ReducerBase;
import java.io.IOException;
import java.util.Iterator;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.EventMapper;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.ProductSettings;
import org.odpskit.jobs.product.log.Weights;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.Sums;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/** Adds up the weights of each item's events. An item that the log files under two categories gets a row for each. */
public final class ItemScore {
    private ItemScore() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, LogReader.DEFAULT_TABLE, "train_item_score");
        new Step(ProductSettings.load())
                .read(LogReader.input(tables))
                .map(WeightMapper.class)
                .key("item_id:bigint,item_category:bigint")
                .value(Sums.VALUE)
                .combine(Sums.SumCombiner.class)
                .reduce(ScoreReducer.class)
                .write(tables.get(1))
                .run();
    }

    public static final class WeightMapper extends EventMapper {
        @Override
        protected void map(Event event) throws IOException {
            shuffle.key(event.item, event.category).send(weights.millionths(event.behaviour));
        }
    }

    public static final class ScoreReducer extends ReducerBase {
        private Output scores;

        @Override
        public void setup(TaskContext context) throws IOException {
            scores = new Output(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> weights, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.check(weights);
            } else {
                scores.write(key.getBigint(0), key.getBigint(1), Weights.toScore(Sums.of(weights)));
            }
        }
    }
}
