package org.odpskit.engine.sql.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.table.AutoPartition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.value.Types;

/**
 * Lets DuckDB write a result as data files. A result with a value that our own printer would refuse, or would print in another
 * way, is left to that printer.
 */
public final class ResultFiles {
    /** Below these numbers of rows, in all and in the average partition, our printer is as quick. */
    static final long FEWEST_ROWS = 10_000;

    private static final long FEWEST_PARTITION_ROWS = 500;

    /** One of DuckDB's row groups, which its threads cannot share. */
    private static final long FEWEST_SHARED_ROWS = 122_880;

    /** Each costs a statement. */
    private static final long MOST_PARTITIONS = 5000;

    /** More partitions are sorted first, unless they follow each other already. */
    private static final int MOST_SCANS = 16;

    private final DuckDb database;
    private final TableName name;
    private final List<TypeInfo> types;
    private final List<String> values;
    private final RowChecks checks;
    private final long rows;
    private String table;
    private List<String> partitionValues;
    private List<Part> parts = List.of();

    /** Whether the rows come from a query, which is to run only once. They are then checked while they are written. */
    private final boolean isStreamed;

    /**
     * The rows of one partition.
     *
     * @param partition the values of the partition columns that the rows name
     * @param hasLineBreaks whether one of its texts is known to hold a line break
     */
    public record Part(List<String> partition, long rows, long first, long last, boolean hasLineBreaks) {
        private boolean isContiguous() {
            return last - first + 1 == rows;
        }
    }

    private ResultFiles(DuckDb database, ResultRows result, TableDefinition into, List<String> columns) {
        this.database = database;
        table = result.table();
        rows = result.count();
        isStreamed = table.startsWith("(");
        name = into.name();
        types = Lists.transform(into.columns(), Column::getTypeInfo);
        values = columns.subList(0, types.size());
        partitionValues = columns.subList(types.size(), columns.size());
        checks = new RowChecks(
                types, values, Ints.asList(into.places(into.traits().notNull())));
    }

    /**
     * @param columns those of the table, then the partition columns that the rows name
     * @param places for each column of the result, its place among those
     */
    static Optional<ResultFiles> of(
            DuckDb database, ResultRows rows, TableDefinition into, List<Column> columns, List<Integer> places) {
        List<String> sources = new ArrayList<>();
        for (Column column : columns) {
            int source = places.indexOf(sources.size());
            if (source >= 0 && !DuckTypes.name(rows.types().get(source)).equals(DuckTypes.name(column.getTypeInfo()))) {
                return Optional.empty();
            }
            sources.add(source < 0 ? DuckTypes.literal(null, column.getTypeInfo()) : "r" + source);
        }
        ResultFiles files = new ResultFiles(database, rows, into, sources);
        AutoPartition auto = into.traits().autoPartition().orElse(null);
        if (auto != null) {
            // Only our own writer moves rows: a changed one, and those that a table has stored without partitions.
            if (!files.partitionValues.isEmpty() || into.partitionColumns().isEmpty()) {
                return Optional.empty();
            }
            files.addPartition(auto, into.places(List.of(auto.source()))[0]);
        }
        files.sortMaps(rows.types());
        return files.divide() ? Optional.of(files) : Optional.empty();
    }

    private void addPartition(AutoPartition auto, int source) {
        String value = StoredText.partition(values.get(source), types.get(source), auto.unit());
        table = database.createTable("SELECT *, " + value + " AS part FROM " + table);
        partitionValues = List.of("part");
    }

    /** A file holds the keys of a map in order. To sort them takes long, so it is done once, also for later statements. */
    private void sortMaps(List<TypeInfo> resultTypes) {
        String sorted = IntStream.range(0, resultTypes.size())
                .filter(i -> resultTypes.get(i) instanceof MapTypeInfo && StoredJson.takes(resultTypes.get(i)))
                .mapToObj(i -> StoredJson.asRead("r" + i, resultTypes.get(i)) + " AS r" + i)
                .collect(joining(", "));
        if (!sorted.isEmpty()) {
            table = database.createTable("SELECT * REPLACE (" + sorted + ") FROM " + table);
        }
    }

    /** Says whether DuckDB can write the rows. */
    private boolean divide() {
        if (isStreamed) {
            parts = List.of(new Part(List.of(), rows, 0, rows - 1, false));
            return true;
        }
        long most = Math.min(MOST_PARTITIONS, rows / FEWEST_PARTITION_ROWS);
        List<List<@Nullable Object>> found = database.rows(survey() + " LIMIT " + (most + 1));
        int width = partitionValues.size();
        if (found.size() > most
                || found.stream()
                        .anyMatch(row ->
                                row.subList(0, width).contains(null) || Boolean.TRUE.equals(row.get(width + 3)))) {
            return false;
        }
        parts = found.stream().map(this::part).toList();
        Preconditions.checkState(parts.stream().mapToLong(Part::rows).sum() == rows, "The survey has missed rows");
        if (parts.size() > MOST_SCANS && !parts.stream().allMatch(Part::isContiguous)) {
            table = database.createTable(
                    "FROM " + table + " ORDER BY " + String.join(", ", partitionValues) + ", rowid");
            return divide();
        }
        return true;
    }

    /** For each partition: its values, three numbers, and whether it is irregular or has line breaks. */
    private String survey() {
        Stream<String> facts = Stream.of(
                "count(*)",
                "min(rowid) AS first",
                "max(rowid)",
                "bool_or(" + checks.isIrregular() + ")",
                "bool_or(" + checks.hasLineBreak() + ")");
        return Stream.concat(partitionValues.stream(), facts).collect(joining(", ", "SELECT ", " FROM " + table))
                + (partitionValues.isEmpty() ? "" : " GROUP BY " + String.join(", ", partitionValues))
                + " ORDER BY first";
    }

    private Part part(List<@Nullable Object> row) {
        int width = partitionValues.size();
        IntToLongFunction number = i -> (Long) requireNonNull(row.get(width + i));
        return new Part(
                row.subList(0, width).stream().map(String::valueOf).toList(),
                number.applyAsLong(0),
                number.applyAsLong(1),
                number.applyAsLong(2),
                Boolean.TRUE.equals(row.get(width + 4)));
    }

    /**
     * How many of the caller's threads should write parts at once. DuckDB gives a small part only one of its own, while the
     * thread that waits for it spins. So many small parts are written by the caller's threads alone.
     */
    public int prepareWriters(int threads) {
        boolean areSmall =
                parts.stream().allMatch(part -> part.rows <= Math.max(FEWEST_SHARED_ROWS, rows / threads / 2));
        if (areSmall) {
            database.useThreads(1);
        } else {
            database.useAllThreads();
        }
        return Math.min(parts.size(), threads);
    }

    /** In the order of their first rows. */
    public List<Part> parts() {
        return parts;
    }

    /**
     * Writes a part to a file, and says whether that is known to be plain. Several threads may call the writer at once.
     *
     * @param imported whether a DECIMAL keeps the zeros at its end, as in any import
     */
    public BiPredicate<Part, Path> writer(boolean imported) {
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> (imported && Types.isDecimal(types.get(i))
                                ? values.get(i)
                                : database.text.print(values.get(i), types.get(i)))
                        + " AS c" + i)
                .collect(joining(", "));
        return (part, file) -> {
            AtomicBoolean hasLineBreaks = new AtomicBoolean(part.hasLineBreaks);
            write(part, file, columns, isStreamed ? check(hasLineBreaks) : condition(part));
            return !hasLineBreaks.get() && types.stream().allMatch(StoredText::isNative);
        };
    }

    /** A condition that holds for every row, unless it fails. */
    private String check(AtomicBoolean hasLineBreaks) {
        String note = database.register(new Expr.JavaCall(
                calls -> {
                    hasLineBreaks.set(true);
                    return Collections.nCopies(calls.size(), 0L);
                },
                true,
                List.of(new Expr.Symbol(0, Types.BIGINT)),
                Types.BIGINT));
        return "CASE WHEN %s THEN error('not written') WHEN %s THEN %s(0) = 0 ELSE true END"
                .formatted(checks.isIrregular(), checks.hasLineBreak(), note);
    }

    private void write(Part part, Path file, String columns, String condition) {
        // Our reader trims a bare text, and takes an empty one alone for a blank line. Quotes cost less than to look
        // for those.
        String names = IntStream.range(0, types.size())
                .filter(i -> RowChecks.isText(types.get(i)) || !StoredText.isNative(types.get(i)))
                .mapToObj(i -> "c" + i)
                .collect(joining(", "));
        String quoted = names.isEmpty() ? "" : ", FORCE_QUOTE (" + names + ")";
        try {
            long written = database.copy("COPY (SELECT " + columns + " FROM " + table + " WHERE " + condition + ") TO "
                    + DuckTypes.quote(file.toAbsolutePath().toString())
                    + " (FORMAT csv, HEADER false, NULLSTR '\\N', NEW_LINE '\\n', COMPRESSION 'none', USE_TMP_FILE false"
                    + quoted + ")");
            if (written != part.rows) {
                throw new UserException(
                        "The rows for table " + name + " changed while they were written.", "Run the command again.");
            }
        } catch (CellException e) {
            throw new UserException(
                    "A column of table " + name + " needs " + e.getMessage() + ".",
                    "Correct the value that is written to it.",
                    e);
        }
    }

    /** Lets later statements take the rows of that file from the result. */
    public void keep(Part part, String identity, long bytes) {
        if (types.stream().allMatch(ResultFiles::comesBackAlike)) {
            database.kept()
                    .add(
                            new KeptTables.Table(table, rows, values, partitionValues),
                            new WrittenFile(identity, bytes, part.rows, part.partition, part.first, part.last));
        }
    }

    /** From a file, a CHAR comes without its last spaces, and a map with its keys in order. */
    private static boolean comesBackAlike(TypeInfo type) {
        return StoredJson.takes(type)
                || Types.parts(type)
                        .allMatch(part -> StoredText.isNative(part)
                                ? part.getOdpsType() != OdpsType.CHAR
                                : Types.isComplex(part) && !(part instanceof MapTypeInfo));
    }

    private String condition(Part part) {
        return parts.size() == 1
                ? "true"
                : condition(partitionValues, List.of(part.partition), part.rows, part.first, part.last);
    }

    /** Chooses the rows of some partitions. No value of a partition holds a slash. */
    static String condition(List<String> columns, List<List<String>> partitions, long rows, long first, long last) {
        String range = "rowid BETWEEN " + first + " AND " + last;
        if (last - first + 1 == rows) {
            return range;
        }
        return partitions.stream()
                .map(values -> DuckTypes.quote(String.join("/", values)))
                .collect(joining(", ", range + " AND " + String.join(" || '/' || ", columns) + " IN (", ")"));
    }
}
