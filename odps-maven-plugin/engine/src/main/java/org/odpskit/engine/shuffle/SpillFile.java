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
    private long runStart;
    private long records;
    private int longestRecord;

    SpillFile(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    void append(byte[] bytes, int record) throws IOException {
        int length = RecordBytes.length(bytes, record);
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
