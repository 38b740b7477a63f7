package org.odpskit.engine.shuffle;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Walks the records of one run through a small buffer. */
final class RunCursor implements Closeable {
    static final int BUFFER_BYTES = 1 << 16;

    private final Run run;
    private final FileChannel channel;
    private final byte[] bytes;
    private long position;
    private int limit;
    private int record;
    private int next;

    RunCursor(Run run) throws IOException {
        this.run = run;
        this.channel = FileChannel.open(run.file());
        long capacity = Math.min(run.end() - run.start(), Math.max(BUFFER_BYTES, run.longestRecord()));
        this.bytes = new byte[(int) capacity + RecordBytes.PADDING];
        this.position = run.start();
    }

    /** Moves to the next record, and says whether there is one. */
    boolean advance() throws IOException {
        if (limit - next < RecordBytes.HEADER || limit - next < RecordBytes.length(bytes, next)) {
            if (position == run.end()) {
                return false;
            }
            refill();
        }
        record = next;
        next += RecordBytes.length(bytes, record);
        return true;
    }

    private void refill() throws IOException {
        int kept = limit - next;
        System.arraycopy(bytes, next, bytes, 0, kept);
        int wanted = (int) Math.min(bytes.length - RecordBytes.PADDING - kept, run.end() - position);
        ByteBuffer free = ByteBuffer.wrap(bytes, kept, wanted);
        while (free.hasRemaining()) {
            int read = channel.read(free, position);
            if (read < 0) {
                throw new EOFException(run.file() + " is cut short");
            }
            position += read;
        }
        next = 0;
        limit = kept + wanted;
    }

    byte[] bytes() {
        return bytes;
    }

    int record() {
        return record;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
