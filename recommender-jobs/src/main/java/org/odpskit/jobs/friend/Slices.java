package org.odpskit.jobs.friend;

import com.aliyun.odps.io.Text;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Divides the candidates of a user with many friends by hash, so that they can be added up a slice at a time. A slice
 * then holds at most about 256 x {@code friend.max.degree} candidates, however many friends the user has.
 */
final class Slices {
    private static final int FRIENDS_PER_SLICE = 256;

    private Slices() {}

    static long count(long degree) {
        return 1 + degree / FRIENDS_PER_SLICE;
    }

    /** The ids by slice, for a receiver of this degree. */
    static Map<Long, List<Text>> divide(List<Text> ids, long degree) {
        long count = count(degree);
        if (count == 1) {
            return Collections.singletonMap(0L, ids);
        }
        return ids.stream().collect(Collectors.groupingBy(id -> Math.floorMod((long) IdLists.hash(id), count)));
    }
}
