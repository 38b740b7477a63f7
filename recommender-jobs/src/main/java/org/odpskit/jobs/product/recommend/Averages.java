package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.mapred.TaskContext;
import com.aliyun.odps.mapred.conf.JobConf;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import org.odpskit.jobs.support.Settings;

/** Sums over every user's {@link Interest}s. They say what is usual in this log, for items that have few events. */
final class Averages {
    private static final String COUNTERS = "Log totals";
    private static final String SETTINGS = "odpskit.product.total.";

    /** Counters hold whole numbers. */
    private static final double MILLION = 1e6;

    private enum Total {
        AFFINITY_MILLIONTHS,
        BUZZ_MILLIONTHS,
        BUYERS,
        REPEAT_BUYERS
    }

    private final Map<Total, Long> totals = new EnumMap<>(Total.class);

    private static Averages from(Function<String, Long> source) {
        Averages averages = new Averages();
        for (Total total : Total.values()) {
            averages.totals.put(total, source.apply(Settings.spelling(total)));
        }
        return averages;
    }

    static Averages of(Counters counters) {
        return from(name -> counters.findCounter(COUNTERS, name).getValue());
    }

    static Averages of(JobConf job) {
        return from(name -> job.getLong(SETTINGS + name, 0));
    }

    void add(Interest interest) {
        totals.merge(Total.AFFINITY_MILLIONTHS, Math.round(interest.affinity() * MILLION), Long::sum);
        totals.merge(Total.BUZZ_MILLIONTHS, Math.round(interest.buzz() * MILLION), Long::sum);
        totals.merge(Total.BUYERS, interest.orders > 0 ? 1L : 0L, Long::sum);
        totals.merge(Total.REPEAT_BUYERS, interest.orders > 1 ? 1L : 0L, Long::sum);
    }

    void report(TaskContext context) {
        totals.forEach((total, sum) ->
                context.getCounter(COUNTERS, Settings.spelling(total)).increment(sum));
    }

    void storeIn(JobConf job) {
        totals.forEach((total, sum) -> job.setLong(SETTINGS + Settings.spelling(total), sum));
    }

    /** The buzz that one unit of affinity has when an item is neither rising nor falling. */
    double buzzPerAffinity() {
        return (totals.get(Total.BUZZ_MILLIONTHS) + 1.0) / (totals.get(Total.AFFINITY_MILLIONTHS) + 1.0);
    }

    /** The share of buyers who order the same item again: 1 in 20, until the log shows otherwise. */
    double repeatRate() {
        return (totals.get(Total.REPEAT_BUYERS) + 1.0) / (totals.get(Total.BUYERS) + 20.0);
    }
}
