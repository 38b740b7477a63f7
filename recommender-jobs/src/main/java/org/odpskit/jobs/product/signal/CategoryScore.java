package org.odpskit.jobs.product.signal;

import com.aliyun.odps.OdpsException;
import java.io.IOException;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.EventMapper;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.ProductSettings;
import org.odpskit.jobs.product.log.Weights;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.Sums;
import org.odpskit.jobs.support.TableArguments;

/** Adds up the weights of the events in each category, for each user and for everyone. */
public final class CategoryScore {
    private CategoryScore() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(
                args, LogReader.DEFAULT_TABLE, "train_user_item_category_score", "train_item_category_score");
        new Step(ProductSettings.load())
                .read(LogReader.input(tables))
                .map(WeightMapper.class)
                .key("item_category:bigint,user_id:bigint")
                .partitionBy("item_category")
                .value(Sums.VALUE)
                .combine(Sums.SumCombiner.class)
                .reduce(ScoreReducer.class)
                .write(tables.labelled(1, Sums.PAIRS))
                .write(tables.labelled(2, Sums.TOTALS))
                .run();
    }

    public static final class WeightMapper extends EventMapper {
        @Override
        protected void map(Event event) throws IOException {
            if (event.category != null) {
                shuffle.key(event.category, event.user).send(weights.millionths(event.behaviour));
            }
        }
    }

    public static final class ScoreReducer extends Sums.SubtotalReducer {
        @Override
        protected Object cell(long millionths) {
            return Weights.toScore(millionths);
        }
    }
}
