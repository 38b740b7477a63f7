package org.odpskit.engine.table;

import com.aliyun.odps.io.Writable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Does a part of the work of a {@link TableWriter} ahead, on the threads that make its rows. A prepared row is fit for nothing but
 * to be written, once its whole batch is prepared.
 */
public interface RowPreparer {
    RowPreparer NONE = () -> row -> {};

    /** Takes the rows of one batch, on one thread. */
    Consumer<@Nullable Writable[]> newBatch();
}
