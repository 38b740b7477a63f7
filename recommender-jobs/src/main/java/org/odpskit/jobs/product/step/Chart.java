package org.odpskit.jobs.product.step;

import com.aliyun.odps.data.Record;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/**
 * The best items of a whole table, made known to every reducer of a step that works user by user.
 *
 * <p>A job can share a table with all its tasks only through a resource, which would have to be created first. So users
 * are dealt into buckets instead, and each mapper sends its own best items to the head of every bucket. The step's key
 * starts with {@link #KEY}, and its first value column is a STRING.
 */
public final class Chart {
    public static final String KEY = "bucket:bigint,part:bigint,user_id:bigint";

    private static final int BUCKETS = 256;
    private static final long HEAD = 0;
    public static final long USERS = 1;

    private Chart() {}

    /** Makes a group of each user, and one of each bucket's head. */
    public static Step groupByUser(Step step) {
        return step.groupBy("bucket", "part", "user_id").partitionBy("bucket");
    }

    public static long bucketOf(long user) {
        // Ids are often multiples of a round number, so their low bits alone would fill few buckets.
        return Math.floorMod(Long.hashCode(user * 0x9E3779B97F4A7C15L), BUCKETS);
    }

    /** For the mapper's {@code cleanup}. */
    public static void send(Best<Scored> mappersBest, Shuffle shuffle) throws IOException {
        String packed = ScoredList.pack(mappersBest.toList());
        for (int bucket = 0; bucket < BUCKETS && !packed.isEmpty(); bucket++) {
            shuffle.key(bucket, HEAD).send(packed);
        }
    }

    public static boolean isHead(Record key) {
        return key.getBigint("part") == HEAD;
    }

    /** Merges what the mappers sent to a bucket's head. */
    public static List<Scored> receive(Iterator<Record> head, int length) {
        Best<Scored> best = new Best<>(length);
        while (head.hasNext()) {
            ScoredList.unpack(head.next().getString(0)).forEach(best::offer);
        }
        return best.toList();
    }

    /** An entry as it will arrive. Mappers must rank by this, or near ties would depend on how the table is split. */
    public static Scored entry(long item, double score) {
        return new Scored(item, (float) score);
    }
}
