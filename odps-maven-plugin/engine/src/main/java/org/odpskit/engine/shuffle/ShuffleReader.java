package org.odpskit.engine.shuffle;

import com.aliyun.odps.io.Writable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.table.RowReader;

/** The rows of one partition in key order. It notes the largest groups on the way. */
public final class ShuffleReader implements RowReader {
    private static final int AHEAD_BYTES = 2048;

    private final RunMerger merger;
    private final RowDecoder decoder;
    private final LargestGroups groups;
    private final Queue<@Nullable Writable[]> ahead = new ArrayDeque<>();

    ShuffleReader(ShuffleSpec spec, RunMerger merger) {
        this.merger = merger;
        this.decoder = new RowDecoder(spec);
        this.groups = new LargestGroups(spec);
    }

    @Override
    public @Nullable Writable @Nullable [] next() {
        if (ahead.isEmpty()) {
            decodeAhead();
        }
        return ahead.poll();
    }

    /** The cluster's classes copy each row. A processor that copies what it has only just written must first wait for those writes. */
    private void decodeAhead() {
        try {
            RunCursor cursor;
            for (int bytes = 0; bytes < AHEAD_BYTES && (cursor = merger.next()) != null; ) {
                @Nullable Writable[] row = decoder.decode(cursor.bytes(), cursor.record());
                groups.count(cursor.bytes(), cursor.record() + RecordBytes.HEADER, decoder.groupLength(), row);
                ahead.add(row);
                bytes += RecordBytes.length(cursor.bytes(), cursor.record());
            }
        } catch (IOException e) {
            throw Shuffle.failure(e);
        }
    }

    /** The sizes of the largest groups read, by their keys as text. */
    public Map<String, Long> largestGroups() {
        return groups.finish();
    }

    @Override
    public void close() {
        try {
            merger.close();
        } catch (IOException e) {
            throw Shuffle.failure(e);
        }
    }
}
