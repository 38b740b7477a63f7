package org.odpskit.engine.warehouse;

import com.google.common.hash.HashCode;
import java.nio.ByteBuffer;

/** A multiset of 128-bit hashes, by linear probing. It holds no objects, since there may be many millions. */
final class HashCounts {
    /** A slot holds the two halves of a hash, and its count plus one. A free slot holds zeros. */
    private static final int SLOT = 3;

    private long[] slots = new long[16 * SLOT];
    private int hashes;

    boolean isEmpty() {
        return hashes == 0;
    }

    boolean contains(HashCode hash) {
        return slots[find(hash) + 2] > 1;
    }

    /** Says whether it is there several times now. */
    boolean add(HashCode hash) {
        int at = find(hash);
        if (slots[at + 2] != 0) {
            return ++slots[at + 2] > 2;
        }
        slots[at] = hash.asLong();
        slots[at + 1] = secondHalf(hash);
        slots[at + 2] = 2;
        if (++hashes > slots.length / SLOT / 4 * 3) {
            grow();
        }
        return false;
    }

    /** Removes it once, and says whether it is still there. It must have been added. */
    boolean remove(HashCode hash) {
        return --slots[find(hash) + 2] > 1;
    }

    private static long secondHalf(HashCode hash) {
        return ByteBuffer.wrap(hash.asBytes()).getLong(Long.BYTES);
    }

    private int find(HashCode hash) {
        return find(hash.asLong(), secondHalf(hash));
    }

    /** The slot of the hash, or else the free one for it. */
    private int find(long first, long second) {
        int at = ((int) first & (slots.length / SLOT - 1)) * SLOT;
        while (slots[at + 2] != 0 && (slots[at] != first || slots[at + 1] != second)) {
            at = at + SLOT == slots.length ? 0 : at + SLOT;
        }
        return at;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[Math.multiplyExact(old.length, 2)];
        for (int at = 0; at < old.length; at += SLOT) {
            if (old[at + 2] != 0) {
                System.arraycopy(old, at, slots, find(old[at], old[at + 1]), SLOT);
            }
        }
    }
}
