package org.odpskit.engine.sql.duckdb;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.odpskit.engine.files.CopyableRows;
import org.odpskit.engine.files.ParquetQuery;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.value.Types;

/** Lets DuckDB carry rows from a user's Parquet files, and to Parquet or JSON lines. Any failure leaves them to Java. */
public record FileCopies(DuckDb database) {
    private static final String DOUBT = "error('not copied')";

    /** Whether DuckDB holds such values just as our reader gives them. It drops the spaces at the end of a CHAR, and takes JSON for text. */
    public static boolean canExport(List<Column> columns) {
        return columns.stream()
                .map(Column::getTypeInfo)
                .allMatch(type ->
                        StoredText.isNative(type) && type.getOdpsType() != OdpsType.CHAR && !type.equals(Types.JSON));
    }

    /** @param columns those of the table, then the partition columns that the rows name */
    public Optional<ResultFiles> asFiles(ParquetQuery query, TableDefinition into, List<Column> columns) {
        String values = Streams.mapWithIndex(
                        query.values().apply((text, type) -> database.text.parseInJava(text, type, () -> {})).stream(),
                        (value, i) -> value + " AS r" + i)
                .collect(joining(", "));
        // Only rows that are to be divided among partitions need a table, and its row numbers.
        String table = columns.size() > into.columns().size()
                ? database.createTable("SELECT " + values + " FROM " + query.scan())
                : "(SELECT " + values + " FROM " + query.scan() + ")";
        try (ResultRows rows = database.rowsOf(table, query.rows(), query.types())) {
            return database.asFiles(rows, into, columns, query.places());
        }
    }

    /** Whether DuckDB can open the data files of that warehouse. */
    public static boolean reaches(Path warehouse) {
        return Instance.canReach(warehouse);
    }

    /** The rows stay in order only on one thread, unless DuckDB reads the source's files itself. */
    public void export(
            RowSource source, long bytesPerRow, Function<CopyableRows.Values, CopyableRows.Copy> statement, Path file) {
        List<Expr.Symbol> columns = IntStream.range(0, source.types().size())
                .mapToObj(i -> new Expr.Symbol(i, source.types().get(i)))
                .toList();
        String names = IntStream.range(0, columns.size()).mapToObj(i -> "r" + i).collect(joining(", ", "(", ")"));
        copy(
                "(" + database.select(columns, source) + ") AS source" + names,
                statement.apply(new Exported(database.text, source.types(), bytesPerRow)),
                file);
    }

    /** Empty if the result does not hold the values as they are in those columns. */
    public OptionalLong export(
            ResultRows result,
            List<Column> columns,
            Function<CopyableRows.Values, CopyableRows.Copy> statement,
            Path file) {
        List<TypeInfo> types = Lists.transform(columns, Column::getTypeInfo);
        if (result.isHeld()
                || !Lists.transform(types, DuckTypes::name).equals(Lists.transform(result.types(), DuckTypes::name))) {
            return OptionalLong.empty();
        }
        copy(result.table() + " AS source", statement.apply(new Exported(database.text, types, 0)), file);
        return OptionalLong.of(result.count());
    }

    private void copy(String from, CopyableRows.Copy statement, Path file) {
        database.useAllThreads();

        database.copy("COPY (SELECT " + statement.columns() + " FROM " + from + ") TO "
                + DuckTypes.quote(file.toAbsolutePath().toString()) + " (" + statement.options()
                + ", USE_TMP_FILE false)");
    }

    /** It names the source, since a column of the file may be named like one of the source's. */
    private record Exported(StoredText stored, List<TypeInfo> types, long bytesPerRow) implements CopyableRows.Values {
        @Override
        public String typed(int column) {
            String value = "source.r" + column;
            long first = NativeTimes.FIRST_DAY + 1;
            long last = NativeTimes.LAST_DAY;
            String instants = " BETWEEN " + first * NativeTimes.DAY + " AND " + ((last + 1) * NativeTimes.DAY - 1);
            return switch (types.get(column).getOdpsType()) {
                case DATE ->
                    StoredText.choose(
                            value,
                            value + " BETWEEN " + (first - 1) + " AND " + last,
                            stored.print(value, Types.DATE),
                            DOUBT);
                case DATETIME ->
                    StoredText.choose(value, value + instants, "make_timestamptz(" + value + " * 1000)", DOUBT);
                // A column with nanoseconds needs another type, which only a pass over all rows could tell.
                case TIMESTAMP ->
                    StoredText.choose(
                            value,
                            value + " % 1000 = 0 AND " + value + " // 1000000" + instants,
                            "make_timestamptz(CAST(" + value + " // 1000 AS BIGINT))",
                            DOUBT);
                default -> value;
            };
        }

        @Override
        public String text(int column) {
            return stored.export("source.r" + column, types.get(column));
        }
    }
}
