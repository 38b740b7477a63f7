package org.odpskit.engine.sql.duckdb;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Iterators;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that DuckDB pulls from Java. */
public interface RowSource {
    List<TypeInfo> types();

    /** A rough count, for choosing the order of joins. */
    long estimatedRows();

    default long mostRows() {
        return Long.MAX_VALUE;
    }

    /** Whether several threads should read it. They take its pieces in no fixed order. */
    default boolean isLarge() {
        return false;
    }

    /** The files that hold these same rows, in order. Empty if there are none that DuckDB could open. */
    default List<DataFile> files() {
        return List.of();
    }

    /**
     * Reads the rows with just these columns, piece by piece. A query may do so several times. In place of a BIGINT, a
     * DOUBLE or a STRING, a row may hold its cell.
     */
    Iterator<Iterator<@Nullable Object[]>> read(int[] columns);

    static RowSource of(List<TypeInfo> types, Iterator<@Nullable Object[]> rows) {
        return new RowSource() {
            @Override
            public List<TypeInfo> types() {
                return types;
            }

            @Override
            public long estimatedRows() {
                return 1;
            }

            @Override
            public Iterator<Iterator<@Nullable Object[]>> read(int[] columns) {
                return Iterators.singletonIterator(Iterators.transform(
                        rows,
                        row -> Arrays.stream(columns).mapToObj(i -> row[i]).toArray()));
            }
        };
    }
}
