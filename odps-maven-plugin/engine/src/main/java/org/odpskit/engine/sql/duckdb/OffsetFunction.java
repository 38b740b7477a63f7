package org.odpskit.engine.sql.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.odpskit.engine.format.ZoneOffsets;

/** Lets DuckDB look up {@link ZoneOffsets}. Its own zones may be of another year than Java's, and are far slower. */
final class OffsetFunction {
    private OffsetFunction() {}

    static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(ZoneOffsets.FUNCTION)
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withParameter(DuckDBColumnType.VARCHAR)
                    .withReturnType(DuckDBColumnType.BIGINT)
                    .withVectorizedFunction(OffsetFunction::lookUp)
                    .register(connection);
        }
    }

    /** The zone is a constant. */
    private static void lookUp(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        long rows = input.rowCount();
        if (rows == 0) {
            return;
        }
        ZoneOffsets offsets = ZoneOffsets.of(ZoneId.of(input.vector(1).getString(0)));
        DuckDBReadableVector times = input.vector(0);
        for (long row = 0; row < rows; row++) {
            long offset = times.isNull(row) ? ZoneOffsets.NONE : offsets.at(times.getLong(row));
            if (offset == ZoneOffsets.NONE) {
                output.setNull(row);
            } else {
                output.setLong(row, offset);
            }
        }
    }
}
