package org.odpskit.engine.shuffle;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A serialized row: the length of its sort key, the length of the whole, the sort key, then the other cells. Sort keys
 * compare as unsigned bytes, and none is a prefix of another. Every array of records ends in {@link #PADDING} spare
 * bytes, so that whole words can be read anywhere.
 */
final class RecordBytes {
    static final int HEADER = 2 * Integer.BYTES;
    static final int PADDING = Long.BYTES;

    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private RecordBytes() {}

    static void putHeader(byte[] bytes, int record, int keyLength, int length) {
        INTS.set(bytes, record, keyLength);
        INTS.set(bytes, record + Integer.BYTES, length);
    }

    static int keyLength(byte[] bytes, int record) {
        return (int) INTS.get(bytes, record);
    }

    static int length(byte[] bytes, int record) {
        return (int) INTS.get(bytes, record + Integer.BYTES);
    }

    /** Eight bytes of the sort key from {@code depth} on, padded with zeros. Signed order is the order of the keys. */
    static long prefix(byte[] bytes, int record, int depth) {
        int remaining = keyLength(bytes, record) - depth;
        if (remaining <= 0) {
            return Long.MIN_VALUE;
        }
        long mask = remaining >= Long.BYTES ? -1L : ~(-1L >>> (Byte.SIZE * remaining));
        return (word(bytes, record + HEADER + depth) & mask) ^ Long.MIN_VALUE;
    }

    /** Compares two sort keys that agree before {@code depth}. */
    static int compareFrom(int depth, byte[] left, int leftRecord, byte[] right, int rightRecord) {
        int length = Math.min(keyLength(left, leftRecord), keyLength(right, rightRecord));
        for (int at = depth; at < length; at += Long.BYTES) {
            int order = Long.compare(prefix(left, leftRecord, at), prefix(right, rightRecord, at));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** How many of the eight bytes from there on come before the first that ends or escapes a key text. */
    static int beforeMark(byte[] bytes, int at) {
        long word = Long.reverseBytes(word(bytes, at));
        return Long.numberOfTrailingZeros((word - (RowEncoder.ESCAPE + 1) * ONES) & ~word & (ONES << 7)) / Byte.SIZE;
    }

    static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    static void putWord(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }
}
