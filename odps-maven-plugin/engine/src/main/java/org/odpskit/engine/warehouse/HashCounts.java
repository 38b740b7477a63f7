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

    /** Gives the count after the change. Only a positive change adds a hash. */
    long add(HashCode hash, int change) {
        ByteBuffer halves = ByteBuffer.wrap(hash.asBytes());
        long high = halves.getLong();
        long low = halves.getLong();
        int at = find(high, low);
        if (slots[at + 2] != 0) {
            slots[at + 2] += change;
            return slots[at + 2] - 1;
        } else if (change <= 0) {
            return 0;
        }
        slots[at] = high;
        slots[at + 1] = low;
        slots[at + 2] = change + 1L;
        if (++hashes > slots.length / SLOT / 4 * 3) {
            grow();
        }
        return change;
    }

    /** The slot of the hash, or else the free one for it. */
    private int find(long high, long low) {
        int at = ((int) high & (slots.length / SLOT - 1)) * SLOT;
        while (slots[at + 2] != 0 && (slots[at] != high || slots[at + 1] != low)) {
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
