package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.conf.JobConf;

/**
 * The steps from a log to recommendations. After {@link History}, no step sees more than a fixed number of rows for one
 * user, so the cost is linear in the log. Every sum is taken in sorted order, so the result depends on the rows alone.
 */
public final class Recommender {
    private Recommender() {}

    /** Returns the span of the log, by which it measured all times. */
    public static LogSpan run(JobConf userSettings, TableInfo log, TableInfo recommendations) throws OdpsException {
        JobConf settings = new JobConf(userSettings);
        RecommendSettings.check(settings);
        LogSpan span = SpanSurvey.run(settings, log);
        span.storeIn(settings);
        History.run(settings, log).storeIn(settings);
        ItemSurvey.run(settings);
        Baskets.run(settings);
        SimilarItems.run(settings);
        NextCategories.run(settings);
        CategoryPicks.run(settings);
        Ranking.run(settings, log, recommendations);
        return span;
    }
}
