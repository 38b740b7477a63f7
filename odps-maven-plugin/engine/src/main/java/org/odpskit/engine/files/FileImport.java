package org.odpskit.engine.files;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import com.aliyun.odps.type.TypeInfoFactory;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.RowPreparer;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;

/** A user's file, or a folder of part files, as rows of a table. */
public final class FileImport implements RowReader {
    private final List<ImportFile> files;
    private final List<Column> columns;
    private final Partition fixed;
    private final @Nullable ColumnMapping mapping;
    private final ImportOptions options;
    private final FileContext context;
    private final ImportNotes notes = new ImportNotes();

    /** The partition of each file, if their names give it. */
    private final List<Partition> named;
    /** The columns whose values are in the files. */
    private final List<Column> read;
    /** For each of those, its place in a row. */
    private final int[] places;

    private RowPreparer preparer = RowPreparer.NONE;
    private int opened;
    private FileRows current;

    /** The columns of {@code fixed} that the current file has too. */
    private List<String> repeated = List.of();

    /**
     * @param fixed where the rows go; a file that names one of its columns must agree with it
     * @param partitionColumns all that the table has
     */
    public FileImport(
            Path path,
            List<Column> columns,
            Partition fixed,
            List<String> partitionColumns,
            ImportOptions options,
            FileContext context) {
        this.columns = columns;
        this.fixed = fixed;
        this.options = options;
        this.context = context;
        mapping = options.columns() == null ? null : ColumnMapping.parse(options.columns(), columns);
        files = Files.isDirectory(path) ? PartFiles.in(path, options, notes) : List.of(ImportFile.of(path, options));
        named = Files.isDirectory(path)
                ? new TunnelFolder(path, partitionColumns).partitions(files, fixed, options.tunnel())
                : List.of();
        read = (mapping == null ? columns : mapping.columns())
                .stream()
                        .filter(column ->
                                mapping != null || named.isEmpty() || !partitionColumns.contains(column.getName()))
                        .toList();
        places = read.stream().mapToInt(columns::indexOf).toArray();
        current = openNext();
    }

    /** Whether the files or their names give values to this partition column. */
    public boolean fills(Column partitionColumn) {
        return !named.isEmpty() || TableDefinition.names(read).contains(partitionColumn.getName());
    }

    private FileRows openNext() {
        ImportFile file = files.get(opened++);
        FileRows rows = open(file, read);
        repeated = fixed.values().keySet().stream().filter(rows::leavesOut).toList();
        if (repeated.isEmpty()) {
            return rows;
        }
        rows.close();
        List<Column> wider = new ArrayList<>(read);
        repeated.forEach(name -> wider.add(new Column(name, TypeInfoFactory.STRING)));
        return open(file, wider);
    }

    private FileRows open(ImportFile file, List<Column> wanted) {
        FileFormat format = FileFormat.of(file.file());
        format.refuse(options.csvOnly(), file.file());
        return format == FileFormat.CSV
                ? new CsvFileReader(file, wanted, mapping, context.zone(), options, notes)
                : new TypedFileReader(file, wanted, mapping, context, options, notes);
    }

    @Override
    public @Nullable Writable @Nullable [] next() {
        @Nullable Writable[] cells = current.next();
        while (cells == null && opened < files.size()) {
            List<String> header = current.positionalHeader();
            current.close();
            current = openNext();
            prepareWith(preparer);
            if (!Objects.equals(header, current.positionalHeader())) {
                throw new UserException(
                        files.get(opened - 1).name() + " has another header than "
                                + files.get(opened - 2).name() + ", or only one of them has any.",
                        "Give all parts the same header, or join them in order into one file.");
            }
            cells = current.next();
        }
        if (cells == null || givesWholeRows()) {
            return cells;
        }
        for (int i = 0; i < repeated.size(); i++) {
            refuseOtherPartition(repeated.get(i), cells[places.length + i]);
        }
        @Nullable Writable[] row = new Writable[columns.size()];
        for (int i = 0; !named.isEmpty() && i < row.length; i++) {
            String value = named.get(opened - 1).values().get(columns.get(i).getName());
            row[i] = value == null ? null : new Text(value);
        }
        for (int i = 0; i < places.length; i++) {
            row[places[i]] = cells[i];
        }
        return row;
    }

    private boolean givesWholeRows() {
        return mapping == null && repeated.isEmpty() && named.isEmpty();
    }

    /** As {@link FileRows#prepareWith}. Rows that it must put together itself stay as they are. */
    public void prepareWith(RowPreparer preparer) {
        this.preparer = preparer;
        if (givesWholeRows()) {
            current.prepareWith(preparer);
        }
    }

    private void refuseOtherPartition(String column, @Nullable Writable cell) {
        if (cell != null && !cell.toString().strip().equals(fixed.values().get(column))) {
            throw refuseRow(
                    column + " is " + Wording.quote(cell.toString()) + ", but the import goes to " + fixed + ".",
                    "Leave " + column
                            + " out of -Dtable to send each row to its own partition, or out of the file to send all here.");
        }
    }

    /** In place of reading the rows. Empty unless all files are Parquet with the same columns, which DuckDB can convert. */
    public Optional<ParquetQuery> asQuery() {
        if (!named.isEmpty()
                || !repeated.isEmpty()
                || options.nullText() != null
                || !(current instanceof TypedFileReader reader && reader.source() instanceof ParquetSource first)) {
            return Optional.empty();
        }
        List<TypeInfo> types = read.stream().map(Column::getTypeInfo).toList();
        Function<ParquetQuery.Parser, List<String>> values = parser -> Streams.zip(
                        first.layout().selected().stream(),
                        types.stream(),
                        (column, type) -> column.as(type, context.zone(), parser))
                .flatMap(Optional::stream)
                .toList();
        if (values.apply((text, type) -> text).size() < types.size()
                || (options.datePattern() != null && read.stream().anyMatch(FileImport::holdsTimes))) {
            return Optional.empty();
        }
        long rows = first.rowCount();
        for (ImportFile file : files.subList(1, files.size())) {
            try (FileRows other = open(file, read)) {
                if (!(other instanceof TypedFileReader typed
                        && typed.source() instanceof ParquetSource part
                        && part.layout().equals(first.layout()))) {
                    return Optional.empty();
                }
                rows += part.rowCount();
            }
        }
        reader.noteLeftOut();
        return Optional.of(
                new ParquetQuery(Lists.transform(files, ImportFile::file), rows, types, Ints.asList(places), values));
    }

    private static boolean holdsTimes(Column column) {
        return CellReader.Kind.of(column.getTypeInfo().getOdpsType()) == CellReader.Kind.TIME;
    }

    /** Says where the last row stands, for a caller that finds fault with it. */
    public UserException refuseRow(String problem, String nextStep) {
        return current.refuseRow(problem, nextStep);
    }

    /** From 0 to 1. It may ask the system, so do not call it for each row. */
    public double fractionRead() {
        return (opened - 1 + current.fractionRead()) / files.size();
    }

    /** What was left out, in sentences for the user, once all rows are read. */
    public List<String> notes() {
        return notes.notes();
    }

    @Override
    public void close() {
        current.close();
    }
}
