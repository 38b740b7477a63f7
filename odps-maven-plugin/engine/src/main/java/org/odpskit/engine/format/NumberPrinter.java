package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.math.LongMath;
import java.math.BigDecimal;

/** Prints numbers straight to bytes. */
public final class NumberPrinter {
    /** So many digits fit a long. */
    static final int SHORT_DIGITS = 18;

    private static final int WORD_LIMIT = 100_000_000;
    private static final long ZEROS = 0x3030303030303030L;
    private static final int MICRO = 1_000_000;

    private NumberPrinter() {}

    /** @param value any but the smallest long */
    public static void printLong(long value, ByteSink out) {
        if (value < 0) {
            out.put('-');
        }
        long magnitude = Math.abs(value);
        if (magnitude >= WORD_LIMIT) {
            printLong(magnitude / WORD_LIMIT, out);
            printDigits((int) (magnitude % WORD_LIMIT), Long.BYTES, out);
        } else {
            long digits = digits((int) magnitude);
            put(digits, Math.max(1, Long.BYTES - Long.numberOfTrailingZeros(digits) / Byte.SIZE), out);
        }
    }

    /** Exactly that many digits, at most eight, with leading zeros. */
    public static void printDigits(int value, int count, ByteSink out) {
        put(digits(value), count, out);
    }

    /** Eight digits, the first in the lowest byte. Each step divides all groups of digits at once, by a multiplication. */
    private static long digits(int value) {
        long fours = (value / 10_000) | ((long) (value % 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long twos = hundreds | ((fours - hundreds * 100) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
        return tens | ((twos - tens * 10) << 8);
    }

    /** The last of those digits. */
    private static void put(long digits, int count, ByteSink out) {
        ByteSearch.WORDS.set(
                out.reserve(Long.BYTES), out.size(), (digits | ZEROS) >>> (Byte.SIZE * (Long.BYTES - count)));
        out.resize(out.size() + count);
    }

    /** A whole number with that many places after the point, at most 18. Zeros at the end are printed down to the fewest places. */
    private static void printScaled(long unscaled, int scale, int fewestPlaces, ByteSink out) {
        if (unscaled < 0) {
            out.put('-');
        }
        long unit = LongMath.pow(10, scale);
        printLong(Math.abs(unscaled) / unit, out);
        int point = out.size() + 1;
        // The unit's own 1 gives the fraction its leading zeros, and then makes way for the point.
        printLong(unit + Math.abs(unscaled) % unit, out);
        byte[] bytes = out.array();
        bytes[point - 1] = '.';
        int end = out.size();
        while (end > point + fewestPlaces && bytes[end - 1] == '0') {
            end--;
        }
        out.resize(end == point ? point - 1 : end);
    }

    /** The same text as Double.toString, which is slow, and which values with few decimals can do without. */
    public static void printDouble(double value, ByteSink out) {
        long micros = Math.round(value * MICRO);
        double magnitude = Math.abs(value);
        if ((magnitude < 0.001 && Double.doubleToRawLongBits(value) != 0)
                || magnitude >= 1e7
                || (double) micros / MICRO != value) {
            out.put(Double.toString(value).getBytes(ISO_8859_1));
            return;
        }
        printScaled(micros, 6, 1, out);
    }

    /** The same text as from toPlainString. */
    static void printDecimal(BigDecimal value, ByteSink out) {
        int scale = value.scale();
        if (scale < 0 || scale >= SHORT_DIGITS || value.precision() > SHORT_DIGITS) {
            out.put(value.toPlainString().getBytes(ISO_8859_1));
        } else {
            printScaled(value.scaleByPowerOfTen(scale).longValue(), scale, scale, out);
        }
    }

    static String toString(double value) {
        ByteSink text = new ByteSink(Long.BYTES * 2);
        printDouble(value, text);
        return new String(text.array(), 0, text.size(), ISO_8859_1);
    }
}
