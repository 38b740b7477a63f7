package org.odpskit.engine.sql.duckdb;

import java.util.List;

/**
 * A data file that holds rows of a result, all of them from the row {@code first} to the row {@code last}.
 *
 * @param identity as in {@link DataFile}
 * @param partition the values that its rows, and no others, have in the result's partition columns
 */
public record WrittenFile(String identity, long bytes, long rows, List<String> partition, long first, long last) {}
