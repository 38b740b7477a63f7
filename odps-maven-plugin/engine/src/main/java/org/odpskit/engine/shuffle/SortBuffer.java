package org.odpskit.engine.shuffle;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.odpskit.engine.format.ByteSink;

/**
 * Serialized rows and their index. It reports itself full once both together reach the budget, so it overshoots by at
 * most one row, and a row larger than the whole budget simply makes a run of its own.
 */
final class SortBuffer {
    /** A prefix and an offset, each twice for sorting, and a partition. */
    private static final int INDEX_ENTRY_BYTES = 2 * (Long.BYTES + Integer.BYTES) + Integer.BYTES;

    private static final int INITIAL_ENTRIES = 1024;

    private final int budget;
    private final int partitionCount;
    private final ByteSink records = new ByteSink(INITIAL_ENTRIES * 32);
    private long[] prefixes = new long[INITIAL_ENTRIES];
    private int[] offsets = new int[INITIAL_ENTRIES];
    private int[] partitions = new int[INITIAL_ENTRIES];
    private long[] sortedPrefixes = new long[0];
    private int[] sortedOffsets = new int[0];
    private int size;

    SortBuffer(int budget, int partitionCount) {
        this.budget = budget;
        this.partitionCount = partitionCount;
    }

    /** Where the next record is to be appended, before {@link #index} is called for it. */
    ByteSink records() {
        return records;
    }

    void index(int record, int partition) {
        if (size == offsets.length) {
            int capacity = size + size / 2;
            prefixes = Arrays.copyOf(prefixes, capacity);
            offsets = Arrays.copyOf(offsets, capacity);
            partitions = Arrays.copyOf(partitions, capacity);
        }
        prefixes[size] = RecordBytes.prefix(records.array(), record, 0);
        offsets[size] = record;
        partitions[size++] = partition;
    }

    boolean isFull() {
        return records.size() + (long) size * INDEX_ENTRY_BYTES >= budget;
    }

    /** Writes one sorted run for each partition that has rows, and starts afresh. */
    void drainTo(SpillFile file, ObjIntConsumer<Run> runsByPartition) throws IOException {
        int[] ends = groupByPartition();
        PrefixSorter sorter = new PrefixSorter(records.array(), sortedPrefixes, sortedOffsets, prefixes, offsets);
        for (int partition = 0, start = 0; partition < partitionCount; start = ends[partition++]) {
            if (ends[partition] > start) {
                sorter.sort(start, ends[partition]);
                file.append(records.array(), sortedOffsets, start, ends[partition]);
                runsByPartition.accept(file.endRun(), partition);
            }
        }
        size = 0;
        records.resize(0);
    }

    /** A counting sort, which returns where each partition's entries end. */
    private int[] groupByPartition() {
        if (sortedOffsets.length < size) {
            sortedPrefixes = new long[offsets.length];
            sortedOffsets = new int[offsets.length];
        }
        int[] next = new int[partitionCount + 1];
        for (int i = 0; i < size; i++) {
            next[partitions[i] + 1]++;
        }
        for (int partition = 1; partition < next.length; partition++) {
            next[partition] += next[partition - 1];
        }
        for (int i = 0; i < size; i++) {
            int target = next[partitions[i]]++;
            sortedPrefixes[target] = prefixes[i];
            sortedOffsets[target] = offsets[i];
        }
        return next;
    }
}
