package org.odpskit.jobs.product.evaluate;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Iterator;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.EventMapper;
import org.odpskit.jobs.product.log.Weights;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.Sums;
import org.odpskit.jobs.product.step.WorkTable;

/** Lists the items known at the cut-off with the sums of their weights: the ground of coverage and of popularity. */
final class Catalogue {
    static final WorkTable ITEMS = new WorkTable("catalogue");

    private Catalogue() {}

    static void run(JobConf training, TableInfo log) throws OdpsException {
        new Step(training)
                .read(log)
                .map(WeightMapper.class)
                .key("item_id:bigint")
                .value(Sums.VALUE)
                .combine(Sums.SumCombiner.class)
                .reduce(ScoreReducer.class)
                .write(ITEMS.asOutput())
                .run();
    }

    public static final class WeightMapper extends EventMapper {
        @Override
        protected void map(Event event) throws IOException {
            shuffle.key(event.item).send(weights.millionths(event.behaviour));
        }

        @Override
        public void cleanup(TaskContext context) {
            // The recommender has reported the skipped rows already.
        }
    }

    public static final class ScoreReducer extends ReducerBase {
        private Output items;

        @Override
        public void setup(TaskContext context) throws IOException {
            items = ITEMS.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> weights, TaskContext context) throws IOException {
            items.write(key.getBigint("item_id"), Weights.toScore(Sums.of(weights)));
        }
    }
}
