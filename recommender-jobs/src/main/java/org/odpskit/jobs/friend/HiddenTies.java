package org.odpskit.jobs.friend;

import com.aliyun.odps.io.Text;

/** The tenth of all ties that {@link FriendEvaluation} hides. It depends on the two ids alone, so any task can tell. */
final class HiddenTies {
    private HiddenTies() {}

    /** With a before b, a tie is hidden when 31a + 17b is a multiple of 10. */
    static boolean contains(Text one, Text other) {
        boolean inOrder = IdOrder.compare(one, other) < 0;
        int a = modTen(inOrder ? one : other);
        int b = modTen(inOrder ? other : one);
        return (31 * a + 17 * b) % 10 == 0;
    }

    /** An id that is no number takes part through its hash. */
    private static int modTen(Text id) {
        if (!IdOrder.isNumeric(id)) {
            return Math.floorMod(IdLists.hash(id), 10);
        }
        int lastDigit = id.getBytes()[id.getLength() - 1] - '0';
        return Math.floorMod(id.getBytes()[0] == '-' ? -lastDigit : lastDigit, 10);
    }
}
