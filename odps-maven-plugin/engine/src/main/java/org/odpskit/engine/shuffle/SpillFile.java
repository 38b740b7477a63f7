package org.odpskit.engine.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.odpskit.engine.format.ByteSink;

/** Writes runs one after another. */
final class SpillFile implements Closeable {
    private static final int FLUSH_BYTES = 1 << 17;

    private final Path path;
    private final FileChannel channel;
    private final ByteSink pending = new ByteSink(1 << 12);
    private final int[] lengths = new int[128];
    private long runStart;
    private long records;
    private int longestRecord;

    SpillFile(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    /** Appends scattered records. Reading a batch of lengths first lets the processor wait for all their cache misses at once. */
    void append(byte[] bytes, int[] offsets, int from, int to) throws IOException {
        for (int start = from; start < to; start += lengths.length) {
            int count = Math.min(lengths.length, to - start);
            for (int i = 0; i < count; i++) {
                lengths[i] = RecordBytes.length(bytes, offsets[start + i]);
            }
            for (int i = 0; i < count; i++) {
                append(bytes, offsets[start + i], lengths[i]);
            }
        }
    }

    void append(byte[] bytes, int record) throws IOException {
        append(bytes, record, RecordBytes.length(bytes, record));
    }

    private void append(byte[] bytes, int record, int length) throws IOException {
        pending.put(bytes, record, length);
        records++;
        longestRecord = Math.max(longestRecord, length);
        if (pending.size() >= FLUSH_BYTES) {
            pending.drainTo(channel);
        }
    }

    Run endRun() throws IOException {
        pending.drainTo(channel);
        Run run = new Run(path, runStart, channel.position(), records, longestRecord);
        runStart = run.end();
        records = 0;
        longestRecord = 0;
        return run;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
