package org.odpskit.jobs.friend;

import com.aliyun.odps.io.Text;
import java.util.Arrays;

/**
 * Sums a weight per id. This is the innermost loop of the friend jobs, so it reads {@linkplain IdLists packed lists} in
 * place and allocates only for an id that is new. Ids are numbered from 0 as they appear, and found by linear probing.
 */
final class Candidates {
    /** No sum of weights makes up for this one. */
    static final double RULED_OUT = Double.NEGATIVE_INFINITY;

    private static final int INITIAL_CAPACITY = 1 << 10;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    /** An id's number plus 1, or 0 if the slot is free. Never more than half full. */
    private int[] slots = new int[2 * INITIAL_CAPACITY];

    private int[] hashes = new int[INITIAL_CAPACITY];
    private Text[] ids = new Text[INITIAL_CAPACITY];
    private double[] weights = new double[INITIAL_CAPACITY];
    private long[] degrees = new long[INITIAL_CAPACITY];
    private int size;

    void add(byte[] packed, double weight) {
        for (int at = 0; at < packed.length; at++) {
            int start = at;
            int hash = 0;
            for (; packed[at] != IdLists.END && packed[at] != IdLists.TAG; at++) {
                hash = 31 * hash + packed[at];
            }
            int number = numberOf(packed, start, at, hash);
            weights[number] += weight;
            if (packed[at] == IdLists.TAG) {
                long degree = 0;
                while (packed[++at] != IdLists.END) {
                    degree = 10 * degree + (packed[at] - '0');
                }
                degrees[number] = degree;
            }
        }
    }

    int size() {
        return size;
    }

    Text id(int number) {
        return ids[number];
    }

    double weight(int number) {
        return weights[number];
    }

    /** Meaningful only if the id came with a tag. */
    long degree(int number) {
        return degrees[number];
    }

    /** Takes time by the ids held, not by the room that an earlier user needed. */
    void clear() {
        for (int number = 0; number < size; number++) {
            for (int slot = home(hashes[number]); slots[slot] != 0; slot = next(slot)) {
                slots[slot] = 0;
            }
        }
        size = 0;
    }

    private int numberOf(byte[] bytes, int from, int to, int hash) {
        if (size == ids.length) {
            grow();
        }
        int slot = home(hash);
        for (; slots[slot] != 0; slot = next(slot)) {
            int number = slots[slot] - 1;
            if (hashes[number] == hash && ids[number].compareTo(bytes, from, to - from) == 0) {
                return number;
            }
        }
        slots[slot] = size + 1;
        hashes[size] = hash;
        ids[size] = IdLists.copy(bytes, from, to);
        weights[size] = 0;
        return size++;
    }

    private void grow() {
        hashes = Arrays.copyOf(hashes, 2 * size);
        ids = Arrays.copyOf(ids, 2 * size);
        weights = Arrays.copyOf(weights, 2 * size);
        degrees = Arrays.copyOf(degrees, 2 * size);
        slots = new int[4 * size];
        for (int number = 0; number < size; number++) {
            int slot = home(hashes[number]);
            while (slots[slot] != 0) {
                slot = next(slot);
            }
            slots[slot] = number + 1;
        }
    }

    private int home(int hash) {
        return (hash * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }

    private int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }
}
