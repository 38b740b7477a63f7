package org.odpskit.engine.shuffle;

import com.aliyun.odps.io.Writable;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.table.RowReader;

/** The rows of one partition in key order. It notes the largest groups on the way. */
public final class ShuffleReader implements RowReader {
    private final RunMerger merger;
    private final RowDecoder decoder;
    private final LargestGroups groups;

    ShuffleReader(ShuffleSpec spec, RunMerger merger) {
        this.merger = merger;
        this.decoder = new RowDecoder(spec);
        this.groups = new LargestGroups(spec);
    }

    @Override
    public @Nullable Writable @Nullable [] next() {
        try {
            RunCursor cursor = merger.next();
            if (cursor == null) {
                return null;
            }
            @Nullable Writable[] row = decoder.decode(cursor.bytes(), cursor.record());
            groups.count(cursor.bytes(), cursor.record() + RecordBytes.HEADER, decoder.groupLength(), row);
            return row;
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
