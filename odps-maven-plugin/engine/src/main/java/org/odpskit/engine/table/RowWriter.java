package org.odpskit.engine.table;

import com.aliyun.odps.io.Writable;
import org.jspecify.annotations.Nullable;

/** Takes rows that appear all at once on {@link #commit}. Closing without a commit discards them. */
public interface RowWriter extends AutoCloseable {
    /** Copies the row, so the caller may reuse it. */
    void write(@Nullable Writable[] row);

    /** Hands over the rows that are held in memory, still without showing them. */
    default void flush() {}

    void commit();

    @Override
    void close();
}
