package org.odpskit.engine.sql.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Preconditions;
import com.google.common.collect.AbstractIterator;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a result with the columns r0, r1 and so on. The driver gives whole chunks only of a result that it holds in
 * memory. So a result that may be large lies in a table, which is read a page at a time.
 */
public final class ResultRows extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
    /** One of DuckDB's row groups. */
    private static final int PAGE_ROWS = 122_880;

    private final DuckDBConnection database;
    private final @Nullable String table;
    private final long end;
    private final List<TypeInfo> types;
    private final Failures failures;
    private final List<ResultRows> slices = new ArrayList<>();
    private @Nullable Connection ownConnection;
    private @Nullable DuckDBPreparedStatement statement;
    private @Nullable DuckDBChunkedResult page;
    private Iterator<@Nullable Object[]> chunk = Collections.emptyIterator();
    private long row;

    ResultRows(
            DuckDBConnection database,
            @Nullable String table,
            long start,
            long end,
            List<TypeInfo> types,
            Failures failures) {
        this.database = database;
        this.table = table;
        this.row = start;
        this.end = end;
        this.types = types;
        this.failures = failures;
    }

    /** Runs a query with few rows to its end. */
    static ResultRows held(DuckDBConnection database, String select, List<TypeInfo> types, Failures failures) {
        ResultRows rows = new ResultRows(database, null, 0, 0, types, failures);
        try {
            DuckDBChunkedResult all = rows.open(database, "(" + select + ")");
            List<@Nullable Object[]> values = new ArrayList<>();
            while (all.nextChunk()) {
                values.addAll(Vectors.rows(all.chunk(), types));
            }
            rows.chunk = values.iterator();
            return rows;
        } catch (SQLException e) {
            throw failures.explain(e);
        } finally {
            rows.close();
        }
    }

    /** Whether its rows are in Java's memory, and in no table. */
    boolean isHeld() {
        return table == null;
    }

    String table() {
        return requireNonNull(table);
    }

    List<TypeInfo> types() {
        return types;
    }

    /** Of the rows that are still to be read from its table. */
    long count() {
        return end - row;
    }

    /** In place of these rows: at most that many slices of them, in order, which threads may read at once. */
    public List<ResultRows> divide(int most) {
        long rows = count();
        long count = Math.min(most, rows / PAGE_ROWS);
        for (long i = 0; count > 1 && i < count; i++) {
            slices.add(new ResultRows(
                    database, table, row + rows * i / count, row + rows * (i + 1) / count, types, failures));
        }
        return count > 1 ? slices : List.of(this);
    }

    @Override
    protected @Nullable Object @Nullable [] computeNext() {
        if (!chunk.hasNext()) {
            if (row == end) {
                return endOfData();
            }
            List<@Nullable Object[]> rows = Vectors.rows(nextChunk(), types);
            row += rows.size();
            chunk = rows.iterator();
        }
        return chunk.next();
    }

    private DuckDBDataChunkReader nextChunk() {
        try {
            if (page == null || !page.nextChunk()) {
                closePage();
                // The rows may be read while another query runs.
                ownConnection = ownConnection == null ? database.duplicate() : ownConnection;
                page = open(
                        ownConnection,
                        table + " WHERE rowid >= " + row + " AND rowid < " + Math.min(end, row + PAGE_ROWS));
                Preconditions.checkState(page.nextChunk(), "Row %s of the result is missing", row);
            }
            return page.chunk();
        } catch (SQLException e) {
            throw failures.explain(e);
        }
    }

    private DuckDBChunkedResult open(Connection connection, String from) throws SQLException {
        String packed = IntStream.range(0, types.size())
                .mapToObj(i -> DuckTypes.pack("r" + i, types.get(i)))
                .collect(joining(", "));
        statement = (DuckDBPreparedStatement) connection.prepareStatement("SELECT " + packed + " FROM " + from);
        return statement.query();
    }

    private void closePage() throws SQLException {
        if (statement != null) {
            statement.close();
        }
    }

    @Override
    public void close() {
        try (Connection own = ownConnection) {
            slices.forEach(ResultRows::close);
            closePage();
        } catch (SQLException e) {
            throw failures.explain(e);
        }
    }
}
