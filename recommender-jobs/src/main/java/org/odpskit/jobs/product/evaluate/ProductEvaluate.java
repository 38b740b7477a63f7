package org.odpskit.jobs.product.evaluate;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.conf.JobConf;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.ProductSettings;
import org.odpskit.jobs.product.log.TimeWindow;
import org.odpskit.jobs.product.recommend.LogSpan;
import org.odpskit.jobs.product.recommend.Recommender;
import org.odpskit.jobs.product.step.WorkTable;
import org.odpskit.jobs.support.Settings;
import org.odpskit.jobs.support.TableArguments;

/**
 * Trains on the events before {@code product.cutoff}, and judges each user who has an event before it and a purchase
 * from it on. It writes no table of the other jobs but the recommender's work tables.
 */
public final class ProductEvaluate {
    /** Recommendations made from the events before the cut-off. */
    static final WorkTable TRIAL = new WorkTable("trial");

    static final int LIST_LENGTH = 10;

    private ProductEvaluate() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, LogReader.DEFAULT_TABLE, "product_evaluation");
        TableInfo log = LogReader.input(tables);
        JobConf settings = ProductSettings.load();
        checkCutoff(settings);

        JobConf training = new JobConf(settings);
        training.set(ProductSettings.UNTIL, settings.get(ProductSettings.CUTOFF));
        training.setInt(ProductSettings.TOP, LIST_LENGTH);
        LogSpan span = Recommender.run(training, log, TRIAL.asOutput());
        Catalogue.run(training, log);

        span.storeIn(settings);
        if (Judgement.run(settings, log) == 0) {
            throw new Settings(settings)
                    .invalid(
                            ProductSettings.CUTOFF,
                            "a time within the log: no user has both an event before this one and a purchase to foresee from it on");
        }
        Summary.run(settings, tables.get(1));
    }

    private static void checkCutoff(JobConf settings) {
        long cutoff = cutoff(settings);
        TimeWindow window = TimeWindow.of(settings);
        if (!window.contains(cutoff - 1) || !window.contains(cutoff)) {
            throw new Settings(settings)
                    .invalid(
                            ProductSettings.CUTOFF,
                            "a time between " + ProductSettings.FROM + " and " + ProductSettings.UNTIL);
        }
    }

    static long cutoff(JobConf settings) {
        return TimeWindow.time(settings, ProductSettings.CUTOFF)
                .orElseThrow(() -> new IllegalArgumentException("The setting " + ProductSettings.CUTOFF
                        + " is missing. Set it to the time at which training ends and judging begins, as in -Dodps.set."
                        + ProductSettings.CUTOFF + "=2024-11-22."));
    }
}
