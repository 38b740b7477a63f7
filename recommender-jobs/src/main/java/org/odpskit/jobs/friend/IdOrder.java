package org.odpskit.jobs.friend;

import com.aliyun.odps.io.Text;
import java.math.BigInteger;

/** The order of candidates with equal scores: numeric ids first, by value, then the rest as strings. */
final class IdOrder {
    /** Any number of this many characters fits a long. */
    private static final int SHORT = 18;

    private IdOrder() {}

    static int compare(Text a, Text b) {
        boolean numeric = isNumeric(a);
        if (numeric != isNumeric(b)) {
            return numeric ? -1 : 1;
        }
        int byValue = numeric ? compareValues(a, b) : 0;
        return byValue != 0 ? byValue : a.compareTo(b);
    }

    static boolean isNumeric(Text id) {
        byte[] bytes = id.getBytes();
        int firstDigit = firstDigit(id);
        for (int i = firstDigit; i < id.getLength(); i++) {
            if (bytes[i] < '0' || bytes[i] > '9') {
                return false;
            }
        }
        return firstDigit < id.getLength();
    }

    private static int compareValues(Text a, Text b) {
        if (a.getLength() <= SHORT && b.getLength() <= SHORT) {
            return Long.compare(value(a), value(b));
        }
        return new BigInteger(a.toString()).compareTo(new BigInteger(b.toString()));
    }

    private static long value(Text id) {
        long value = 0;
        for (int i = firstDigit(id); i < id.getLength(); i++) {
            value = 10 * value + (id.getBytes()[i] - '0');
        }
        return firstDigit(id) == 0 ? value : -value;
    }

    private static int firstDigit(Text id) {
        return id.getBytes()[0] == '-' ? 1 : 0;
    }
}
