package org.odpskit.engine.shuffle;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes the output of one task. */
public final class ShuffleWriter implements AutoCloseable {
    /** Spreads the hash's low bits into the high ones, which choose the partition. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final Shuffle shuffle;
    private final int task;
    private final int partitions;
    private final RowEncoder encoder;
    private final SortBuffer buffer;
    private final SpillFile file;

    ShuffleWriter(Shuffle shuffle, int task, SortBuffer buffer, SpillFile file) {
        this.shuffle = shuffle;
        this.task = task;
        this.partitions = shuffle.spec().partitions();
        this.encoder = new RowEncoder(shuffle.spec());
        this.buffer = buffer;
        this.file = file;
    }

    /** Copies the row, and sends it where its partition columns hash to. */
    public void write(@Nullable Object[] cells) {
        int record = buffer.records().size();
        long hash = encoder.encode(cells, 0, buffer.records()) * GOLDEN_RATIO;
        index(record, (int) (((hash >>> Integer.SIZE) * partitions) >>> Integer.SIZE));
    }

    /** Copies the row whose cells start at {@code offset}, and sends it to the given partition. */
    public void writeTo(int partition, @Nullable Object[] cells, int offset) {
        int record = buffer.records().size();
        encoder.encode(cells, offset, buffer.records());
        index(record, partition);
    }

    private void index(int record, int partition) {
        buffer.index(record, partition);
        if (buffer.isFull()) {
            flush();
        }
    }

    /** Spills what the buffer holds. Rows reach the reducers only after this. */
    public void flush() {
        try {
            buffer.drainTo(file, (run, partition) -> shuffle.add(task, partition, run));
        } catch (IOException e) {
            throw Shuffle.failure(e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw Shuffle.failure(e);
        }
    }
}
