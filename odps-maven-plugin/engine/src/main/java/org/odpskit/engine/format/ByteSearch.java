package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds bytes eight at a time. Arrays need {@link #PADDING} spare bytes after their data. */
public final class ByteSearch {
    public static final int PADDING = Long.BYTES;
    static final long HIGH_BITS = 0x8080808080808080L;

    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private ByteSearch() {}

    /** The first delimiter or line break from {@code from} on. The caller makes sure that there is one. */
    public static int fieldEnd(char delimiter, byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = word(bytes, at);
            long found = matches(word, delimiter) | matches(word, '\n') | matches(word, '\r');
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    /** The first double quote from {@code from} on, or {@code to} if there is none before it. */
    public static int quote(byte[] bytes, int from, int to) {
        return indexOf('"', bytes, from, to);
    }

    /** The first place of an ASCII character from {@code from} on, or {@code to} if there is none before it. */
    public static int indexOf(char wanted, byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long found = matches(word(bytes, at), wanted);
            if (found != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        return to;
    }

    /** The first line break from {@code from} on, or {@code to} if there is none before it. */
    public static int lineBreak(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long word = word(bytes, at);
            long found = matches(word, '\n') | matches(word, '\r');
            if (found != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        return to;
    }

    /** The first quote, backslash or control character from {@code from} on. The caller makes sure that there is one. */
    public static int specialInJson(byte[] bytes, int from) {
        for (int at = from; ; at += Long.BYTES) {
            long word = word(bytes, at);
            long found = matches(word, '"') | matches(word, '\\') | ((word - ONES * ' ') & ~word & HIGH_BITS);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
    }

    /** For a short prefix, this is quicker than the JDK's comparison. It reads no further than the first difference. */
    public static boolean startsWith(byte[] bytes, int from, byte[] prefix) {
        for (int i = 0; i < prefix.length; i++) {
            if (bytes[from + i] != prefix[i]) {
                return false;
            }
        }
        return true;
    }

    /** Whether that many bytes stand at both places. It reads no further than the word with the first difference. */
    public static boolean repeats(byte[] bytes, int first, int second, int length) {
        int at = 0;
        for (; length - at > Long.BYTES; at += Long.BYTES) {
            if (word(bytes, first + at) != word(bytes, second + at)) {
                return false;
            }
        }
        return (word(bytes, first + at) ^ word(bytes, second + at)) << (Byte.SIZE * (at + Long.BYTES - length)) == 0;
    }

    /** It passes over ASCII, and lets Guava check the rest. This needs no padding. */
    public static boolean isUtf8(byte[] bytes, int from, int to) {
        for (int at = skipAscii(bytes, from, to); at < to; ) {
            int end = Math.min(to, at + Long.BYTES);
            while (end < to && bytes[end] < 0) {
                end++;
            }
            if (!Utf8.isWellFormed(bytes, at, end - at)) {
                return false;
            }
            at = skipAscii(bytes, end, to);
        }
        return true;
    }

    private static int skipAscii(byte[] bytes, int from, int to) {
        int end = Math.min(to, bytes.length - Long.BYTES + 1);
        int at = from;
        while (at < end && (word(bytes, at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        return at;
    }

    /** The text as UTF-8, and then the padding. */
    public static byte[] padded(String text) {
        return text.concat("\0".repeat(PADDING)).getBytes(UTF_8);
    }

    /** Whether a text is ASCII without a comma, a double quote or a line break. This needs no padding. */
    public static boolean isOrdinary(byte[] bytes, int from, int to) {
        long found = 0;
        int at = from;
        for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            found |= special(word(bytes, at)) & (-1L >>> (Byte.SIZE * Math.max(0, at + Long.BYTES - to)));
        }
        long rest = 0;
        for (; at < to; at++) {
            rest = (rest << Byte.SIZE) | (bytes[at] & 0xFF);
        }
        return (found | special(rest)) == 0;
    }

    private static long special(long word) {
        return (word & HIGH_BITS) | matches(word, ',') | matches(word, '"') | matches(word, '\n') | matches(word, '\r');
    }

    /** Eight bytes, the first of them in the lowest bits. */
    static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    /** Zero if no byte of the word is {@code wanted}; otherwise its lowest set bit lies in the first that is. */
    private static long matches(long word, char wanted) {
        long difference = word ^ (ONES * wanted);
        return (difference - ONES) & ~difference & HIGH_BITS;
    }
}
