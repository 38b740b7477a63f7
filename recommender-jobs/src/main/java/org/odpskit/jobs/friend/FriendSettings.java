package org.odpskit.jobs.friend;

import com.aliyun.odps.mapred.conf.JobConf;
import org.odpskit.jobs.support.Settings;

/** The settings of the friend jobs, as the driver and every task read them. */
final class FriendSettings {
    static final String MAX_DEGREE = "friend.max.degree";
    static final String TOP = "friend.top";
    static final String SCORE = "friend.score";

    /** Set by the driver, not by users. */
    private static final String EACH_PAIR_ONCE = "odpskit.friend.each.pair.once";

    final int maxDegree;
    final int top;
    final Score score;

    /** Whether a pair is found for its smaller id only, which halves the work. */
    final boolean eachPairOnce;

    FriendSettings(JobConf job) {
        Settings settings = new Settings(job);
        maxDegree = settings.positiveInt(MAX_DEGREE, 5000);
        top = settings.positiveInt(TOP, 10);
        score = settings.choice(SCORE, Score.COMMON);
        eachPairOnce = job.getBoolean(EACH_PAIR_ONCE, false);
    }

    /** For the driver: refuses bad values and warns of misspelt keys. */
    static FriendSettings check(JobConf job) {
        new Settings(job).warnOfUnknownKeys("friend.", MAX_DEGREE, TOP, SCORE);
        return new FriendSettings(job);
    }

    static void setScore(JobConf job, Score score) {
        job.set(SCORE, Settings.spelling(score));
    }

    static void setEachPairOnce(JobConf job) {
        job.setBoolean(EACH_PAIR_ONCE, true);
    }
}
