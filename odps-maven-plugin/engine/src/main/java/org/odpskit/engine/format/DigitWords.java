package org.odpskit.engine.format;

/** Reads decimal digits eight at a time. Arrays need {@link ByteSearch#PADDING} spare bytes after their data. */
final class DigitWords {
    private static final int SAFE_DIGITS = 18;
    private static final long ZEROS = 0x3030303030303030L;
    /** Added to a byte above 9, it sets the high bit. */
    private static final long PAST_NINE = 0x7676767676767676L;

    private DigitWords() {}

    /** The value of 1 to 18 digits, or -1. */
    static long parse(byte[] bytes, int from, int to) {
        if (from >= to || to - from > SAFE_DIGITS) {
            return -1;
        }
        // The odd digits come first, so that whole words follow.
        int leading = (to - from - 1) % Long.BYTES + 1;
        long value = parseWord(bytes, from, leading);
        for (int at = from + leading; at < to && value >= 0; at += Long.BYTES) {
            long next = parseWord(bytes, at, Long.BYTES);
            value = next < 0 ? -1 : value * 100_000_000 + next;
        }
        return value;
    }

    private static long parseWord(byte[] bytes, int at, int count) {
        long digits = (ByteSearch.word(bytes, at) ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
        if (((digits | (digits + PAST_NINE)) & ByteSearch.HIGH_BITS) != 0) {
            return -1;
        }
        // Neighbours are joined into numbers of two digits, then four, then eight.
        long twos = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (twos * 100 + (twos >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }
}
