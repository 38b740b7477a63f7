package org.odpskit.engine.table;

import com.aliyun.odps.io.Writable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/** Rows, one at a time. Failures are {@link UserException}s that say where in the source they arose. */
public interface RowReader extends AutoCloseable {
    /** The next row, which the caller may keep, or null after the last one. */
    @Nullable
    Writable @Nullable [] next();

    default void forEach(Consumer<@Nullable Writable[]> action) {
        for (@Nullable Writable[] row = next(); row != null; row = next()) {
            action.accept(row);
        }
    }

    @Override
    void close();
}
