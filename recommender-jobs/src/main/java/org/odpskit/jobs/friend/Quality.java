package org.odpskit.jobs.friend;

import com.aliyun.odps.data.Record;
import java.util.stream.LongStream;

/** The quality of one score's top-k lists, summed over users. */
final class Quality {
    static final String SUMS = "users:bigint,served:bigint,hits:bigint,recall:double,ndcg:double";

    private final int top;
    private long users;
    private long served;
    private long hits;
    private double recall;
    private double ndcg;

    Quality(int top) {
        this.top = top;
    }

    /** One user's list. */
    static final class Answer {
        private boolean empty = true;
        private long hits;
        private double gain;

        void add(long rank, boolean hit) {
            empty = false;
            if (hit) {
                hits++;
                gain += gainAt(rank);
            }
        }
    }

    void addUser(Answer answer, long wanted) {
        users++;
        served += answer.empty ? 0 : 1;
        hits += answer.hits;
        recall += (double) answer.hits / wanted;
        ndcg += answer.gain
                / LongStream.rangeClosed(1, Math.min(wanted, top))
                        .mapToDouble(Quality::gainAt)
                        .sum();
    }

    void writeSums(Record sums) {
        sums.set(new Object[] {users, served, hits, recall, ndcg});
    }

    void addSums(Record sums) {
        users += sums.getBigint("users");
        served += sums.getBigint("served");
        hits += sums.getBigint("hits");
        recall += sums.getDouble("recall");
        ndcg += sums.getDouble("ndcg");
    }

    /** Fills a row of {@code friend_evaluation} from its second column on. With no users, the means stay null. */
    void writeMeans(Record row) {
        row.setBigint(1, users);
        if (users > 0) {
            double meanPrecision = (double) hits / top / users;
            double meanRecall = recall / users;
            row.setDouble(2, round(meanPrecision));
            row.setDouble(3, round(meanRecall));
            row.setDouble(4, hits == 0 ? 0 : round(2 * meanPrecision * meanRecall / (meanPrecision + meanRecall)));
            row.setDouble(5, round(ndcg / users));
            row.setDouble(6, round((double) served / users));
        }
    }

    private static double gainAt(long rank) {
        return Math.log(2) / Math.log(rank + 1.0);
    }

    private static double round(double mean) {
        return Math.rint(mean * 1e4) / 1e4;
    }
}
