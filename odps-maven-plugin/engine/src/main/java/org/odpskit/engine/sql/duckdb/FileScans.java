package org.odpskit.engine.sql.duckdb;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.odpskit.engine.error.UserException;

/** Lets DuckDB read a table's data files itself, or the tables in which it has kept their rows. */
record FileScans(DuckDb database, KeptTables kept, StoredText text) {

    /** Each is a branch of a union. */
    private static final int MOST_KEPT_SCANS = 64;

    /** To load a file costs as much as two scans of it. */
    private static final int SCANS_BEFORE_LOADING = 2;

    /** The dialect is stated whole. DuckDB still looks at a sample, since it would otherwise take any file for 42 rows. */
    private static final String DIALECT = """
            header = false, delim = ',', quote = '"', escape = '"', new_line = '\\n', nullstr = '\\N', allow_quoted_nulls = false, \
            comment = '', skip = 0, strict_mode = true, compression = 'none', hive_partitioning = false, \
            buffer_size = 8388608, max_line_size = 2000000, sample_size = 1""";

    private static long bytes(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }

    /** A query of the source's rows, with these names for its columns. Empty if a file needs our reader. */
    Optional<String> select(List<String> names, RowSource source) {
        List<DataFile> files = source.files();
        List<KeptScan> scans = KeptScan.of(files, kept, source.isLarge());
        if (scans.isEmpty() || scans.size() > MOST_KEPT_SCANS) {
            List<OptionalLong> rows =
                    files.parallelStream().map(file -> file.plainRows().get()).toList();
            if (rows.contains(OptionalLong.empty())) {
                return Optional.empty();
            }
            if (files.size() > MOST_KEPT_SCANS || !load(source, rows)) {
                IntStream.range(0, files.size())
                        .forEach(i -> files.get(i).counter().accept(rows.get(i).getAsLong()));
                return Optional.of(
                        select(names, Stream.concat(parsed(source), partitionColumns(source)), read(files, source)));
            }
            scans = KeptScan.of(files, kept, source.isLarge());
        }
        return Optional.of(
                scans.stream().map(scan -> ofKept(names, scan, source)).collect(joining(" UNION ALL ", "FROM (", ")")));
    }

    private static String ofKept(List<String> names, KeptScan scan, RowSource source) {
        Streams.forEachPair(
                scan.files().stream(),
                scan.kept().stream(),
                (file, kept) -> file.counter().accept(kept.rows()));
        return select(
                names,
                scan.values(source.types().subList(width(source), source.types().size())),
                scan.from());
    }

    /** Says whether all files are kept now. */
    private boolean load(RowSource source, List<OptionalLong> rows) {
        List<DataFile> files = source.files();
        int scans = files.stream().mapToInt(kept::scans).min().orElse(0);
        if (scans <= SCANS_BEFORE_LOADING
                || !kept.hasRoomFor(bytes(files))
                || !source.types().stream().allMatch(StoredText::isNative)) {
            return false;
        }
        List<String> names =
                IntStream.range(0, width(source)).mapToObj(i -> "r" + i).toList();
        try {
            for (int i = 0; i < files.size(); i++) {
                DataFile file = files.get(i);
                if (kept.find(file) == null) {
                    String table = database.createTable(select(names, parsed(source), read(List.of(file), source)));
                    long count = rows.get(i).getAsLong();
                    kept.add(
                            new KeptTables.Table(table, count, names, List.of()),
                            new WrittenFile(file.identity(), file.bytes(), count, List.of(), 0, count - 1));
                }
            }
            return true;
        } catch (UserException inAColumnThatMayNotBeRead) {
            return false;
        }
    }

    private static String select(List<String> names, Stream<String> values, String from) {
        return Streams.zip(values, names.stream(), (value, name) -> value + " AS " + name)
                .collect(joining(", ", "SELECT ", " FROM " + from));
    }

    private static int width(RowSource source) {
        return source.types().size() - source.files().get(0).partition().size();
    }

    private Stream<String> parsed(RowSource source) {
        return IntStream.range(0, width(source))
                .mapToObj(i -> text.parse(
                        "c" + i,
                        source.types().get(i),
                        () -> source.read(new int[] {i}).forEachRemaining(piece -> piece.forEachRemaining(row -> {}))));
    }

    private static Stream<String> partitionColumns(RowSource source) {
        int width = width(source);
        return IntStream.range(width, source.types().size()).mapToObj(column -> {
            List<String> values = Lists.transform(
                    source.files(),
                    file -> DuckTypes.literal(
                            file.partition().get(column - width), source.types().get(column)));
            return Set.copyOf(values).size() == 1
                    ? values.get(0)
                    : "[" + String.join(", ", values) + "][CAST(file_index AS BIGINT) + 1]";
        });
    }

    private static String read(List<DataFile> files, RowSource source) {
        return "read_csv("
                + files.stream()
                        .map(file ->
                                DuckTypes.quote(file.path().toAbsolutePath().toString()))
                        .collect(joining(", ", "[", "]"))
                + IntStream.range(0, width(source))
                        .mapToObj(i -> "c" + i + ": '"
                                + StoredText.fieldType(source.types().get(i)) + "'")
                        .collect(joining(", ", ", columns = {", "}, "))
                + DIALECT + ")";
    }
}
