package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.Writable;
import com.google.common.primitives.Booleans;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.RowPreparer;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;

/** A user's CSV or TSV file as rows of a table. What is wrong or ambiguous is refused with its line and column. */
public final class CsvFileReader implements FileRows {
    private final ImportFile source;
    private final List<Column> columns;
    private final CellReader[] cells;
    private final CsvLayout layout;
    private final ImportOptions options;
    private final CsvBatches rows;
    private final ImportNotes notes;
    private final boolean byName;
    private final boolean mapped;
    private final boolean quotesInDoubt;
    /** Whether the rows come with one character for each byte, so that raw BINARY cells stay whole. */
    private final boolean raw;

    private final ThreadLocal<CellReader[]> cellsOfThread;
    private RowPreparer preparer = RowPreparer.NONE;
    private long line;
    private long rowsRead;

    /** @param mapping what -Dcolumns says of {@code columns}, or null to find them by the table's names */
    CsvFileReader(
            ImportFile source,
            List<Column> columns,
            @Nullable ColumnMapping mapping,
            ZoneId zone,
            ImportOptions options,
            ImportNotes notes) {
        this.source = source;
        this.columns = columns;
        this.notes = notes;
        this.options = options;
        boolean hasBinary = columns.stream().anyMatch(CsvFileReader::isBinary);
        raw = options.tunnel() && hasBinary;
        if (hasBinary && !raw) {
            notes.remark("Took BINARY cells as Base64. For the raw bytes of odpscmd's tunnel download, add -Dtunnel.");
        }
        cells = CellReader.of(columns, zone, options);
        cellsOfThread = ThreadLocal.withInitial(() -> CellReader.of(columns, zone, options));
        mapped = mapping != null;
        layout = new LayoutFinder(source, List.of(cells), options).find(mapping);
        CsvRow header = layout.header();
        byName = header != null
                && (mapping == null
                        ? new Header(header, TableDefinition.names(columns)).isComplete()
                        : !mapping.hasPositions());
        // Whoever puts quotes around names does not mean them as ordinary characters.
        quotesInDoubt = options.noQuotes() == null && (header == null || !Booleans.contains(header.quoted(), true));
        rows = new CsvBatches(
                raw ? source.asBytes() : source,
                layout,
                header == null ? options.firstLine() : header.line(),
                Ahead::new);
    }

    private static boolean isBinary(Column column) {
        return column.getTypeInfo().getOdpsType() == OdpsType.BINARY;
    }

    /** One file whose columns are the table's, for callers that have no use for notes. */
    public static RowReader open(Path file, List<Column> columns, ZoneId zone, ImportOptions options) {
        return new CsvFileReader(ImportFile.of(file, options), columns, null, zone, options, new ImportNotes());
    }

    @Override
    public @Nullable Writable @Nullable [] next() {
        while (rows.advance()) {
            line = rows.line();
            if (layout.header() != null && line == layout.header().line()) {
                continue;
            }
            if (rows.values() != null) {
                rowsRead++;
                return rows.values();
            }
            CsvRow row = rows.text();
            if (repeatsHeader(row)) {
                continue;
            }
            if (options.tunnel() || !isEmpty(row)) {
                @Nullable Writable[] values = convert(row, cells);
                rowsRead++;
                return values;
            }
            if (options.keepEmptyRows()) {
                return new Writable[cells.length];
            }
            notes.droppedEmptyRow();
        }
        layout.notes().forEach(notes::remark);
        notes.droppedByteOrderMarks(rows.byteOrderMarks());
        return null;
    }

    /** Converts rows before their turn. A refusal has to wait, because its message needs the rows above it. */
    private final class Ahead implements CsvSplitter.Converter {
        private final CellReader[] readers = cellsOfThread.get();
        private final Consumer<@Nullable Writable[]> prepare = preparer.newBatch();
        private final @Nullable CsvRow header = layout.header();
        private final byte[] firstName = (header == null ? "" : header.cells()[0]).getBytes(UTF_8);

        @Override
        public @Nullable Writable @Nullable [] convert(CsvRow row) {
            if (row.isBlank() || (header != null && row.repeats(header))) {
                return null;
            }
            try {
                return prepared(CsvFileReader.this.convert(row, readers));
            } catch (UserException refusedAgainInItsTurn) {
                return null;
            }
        }

        @Override
        public @Nullable Writable @Nullable [] convert(FlatCsv row) {
            if ((options.tunnel() && row.hasQuotes())
                    || layout.spaced()
                    || row.width() != layout.width()
                    || !row.isSurelyFilled()
                    || (header != null && row.startsWithCell(firstName))) {
                return convert(row.row());
            }
            @Nullable Writable[] values = new Writable[readers.length];
            try {
                for (int column = 0; column < values.length; column++) {
                    values[column] = row.read(layout.positions()[column], readers[column]);
                }
            } catch (UserException refusedAgainInItsTurn) {
                return null;
            }
            return prepared(values);
        }

        private @Nullable Writable[] prepared(@Nullable Writable[] values) {
            prepare.accept(values);
            return values;
        }
    }

    private boolean repeatsHeader(CsvRow row) {
        CsvRow header = layout.header();
        if (header == null || !row.repeats(header)) {
            return false;
        }
        // A list of words may well hold the word "word".
        if (layout.width() == 1 && cells[0].isText()) {
            if (row.quoted()[0]) {
                notes.remark("Kept a value in quotes that equals the header.");
                return false;
            }
            throw refuseRow(
                    "this could be a value, or the header again, as in files that were joined.",
                    "If it is a value, put it in quotes or add -DskipLines=" + header.line()
                            + " -DheaderLine=0. If not, remove it, or import the folder of the parts.");
        }
        notes.droppedHeader();
        return true;
    }

    /** Quotes around nothing are a value where the column can hold one. */
    private boolean isEmpty(CsvRow row) {
        int[] positions = layout.positions();
        return row.isBlank()
                && IntStream.range(0, cells.length)
                        .noneMatch(i -> positions[i] < row.width() && row.quoted()[positions[i]] && cells[i].isText());
    }

    private @Nullable Writable[] convert(CsvRow row, CellReader[] readers) {
        for (int position = 0; position < row.width(); position++) {
            refuseUndecodable(row.cells()[position], position);
        }
        if (!layout.hasWidthOf(row)) {
            throw wrongWidth(row);
        }
        if (quotesInDoubt) {
            refuseDoubtfulQuotes(row);
        }
        @Nullable Writable[] values = new Writable[cells.length];
        for (int column = 0; column < cells.length; column++) {
            int position = layout.positions()[column];
            String text = row.cells()[position];
            boolean quoted = row.quoted()[position];
            if (layout.spaced() && !options.tunnel() && position > 0 && !quoted) {
                text = text.stripLeading();
            }
            if (raw && !isBinary(columns.get(column))) {
                text = FileText.decode(text, source.charset());
                refuseUndecodable(text, position);
            }
            try {
                values[column] = readers[column].read(text, quoted);
            } catch (UserException e) {
                throw source.atCell(
                        line,
                        describe(position),
                        e.problem(),
                        e.nextStep()
                                + tunnelAdvice(List.of(columns.get(column)))
                                + headerAdvice(row)
                                + (row.isWords() ? columnsAdvice(row) : ""));
            }
        }
        return values;
    }

    private void refuseDoubtfulQuotes(CsvRow row) {
        String advice =
                "Add -DnoQuotes if quotes are ordinary characters here, or -DnoQuotes=false if they enclose cells.";
        if (row.joinsRows(layout.delimiter())) {
            throw refuseRow("quotes join this line with the next, but each could be a row of its own.", advice);
        }
        for (int i = 0; options.tunnel() && i < row.width(); i++) {
            if (row.quoted()[i] && !TunnelCells.needsQuotes(row.cells()[i], i)) {
                throw source.atCell(line, describe(i), "tunnel download would not have added these quotes.", advice);
            }
        }
    }

    private void refuseUndecodable(String cell, int position) {
        if (FileText.hasUndecodableBytes(cell)) {
            throw source.atCell(
                    line,
                    describe(position),
                    "these bytes are not " + source.charset() + ".",
                    "Name the file's charset, such as -Dcharset=GBK (Chinese Windows), -Dcharset=windows-1252"
                            + " or -Dcharset=UTF-16." + tunnelAdvice(columns));
        }
    }

    private String tunnelAdvice(List<Column> suspects) {
        return !options.tunnel() && suspects.stream().anyMatch(column -> TunnelCells.differs(column.getTypeInfo()))
                ? " If odpscmd's tunnel download wrote the file, add -Dtunnel."
                : "";
    }

    private UserException wrongWidth(CsvRow row) {
        String text = String.join(layout.delimiter().text(), row.cells());
        String found = text.isEmpty()
                ? "the line is empty, but "
                : Wording.quote(text) + " has " + Wording.count(row.width(), "cell") + ", but ";
        String expected = layout.header() != null || mapped
                ? (layout.header() == null ? "the first row" : "the header") + " has "
                        + (text.isEmpty() ? Wording.count(layout.width(), "cell") : layout.width()) + "."
                : "the table has " + Wording.count(cells.length, "column") + ": " + TableDefinition.describe(columns)
                        + ".";
        String advice;
        boolean tooFew = !text.isEmpty() && row.width() < layout.width();
        if (rowsRead == 0 && tooFew && (row.width() == 1 || layout.header() == null)) {
            advice = "If the delimiter is not a comma, tab or semicolon, name it, as in -Ddelimiter=space."
                    + (row.width() == 1 ? "" : " Otherwise add the missing cells, which may be empty.");
        } else if (options.tunnel()) {
            advice = "If a value holds the delimiter or a line break, download the table again with -cf true.";
        } else if (row.width() > layout.width()) {
            advice = "Put double quotes around a cell that holds the delimiter ("
                    + layout.delimiter().name() + ").";
        } else {
            advice = "Remove the line if it is not data, or add the missing cells, which may be empty.";
        }
        return source.atLine(line, found + expected, advice + headerAdvice(row) + columnsAdvice(row));
    }

    /** A first row that does not fit is often a title, or a header with names other than the table's. */
    private String headerAdvice(CsvRow row) {
        if (rowsRead > 0 || layout.header() != null || !row.isWords()) {
            return "";
        }
        return " No line names the table's columns; for a header with other names, add -DheaderLine="
                + (layout.hasWidthOf(row) && row.filledWidth() == cells.length ? line + "." : "N with its line.");
    }

    /** The first row of a file without a known header may have other columns than the table, or be no row at all. */
    private String columnsAdvice(CsvRow row) {
        if (rowsRead > 0 || layout.header() != null) {
            return "";
        }
        List<String> names = TableDefinition.names(columns);
        List<String> fileColumns = row.isWords() ? row.filledCells() : Collections.nCopies(row.width(), "");
        return (mapped || row.width() == 1
                        ? ""
                        : "\nIf the file has other columns than the table: "
                                + ColumnMapping.advice(
                                        row.isWords() ? names : names.subList(0, Math.min(names.size(), row.width())),
                                        fileColumns,
                                        true))
                + "\nIf the rows begin further down, add -DskipLines=N.";
    }

    private String describe(int position) {
        return (position + 1)
                + IntStream.range(0, cells.length)
                        .filter(column -> layout.positions()[column] == position)
                        .mapToObj(column -> " (" + cells[column].columnName() + ")")
                        .findFirst()
                        .orElse("");
    }

    @Override
    public void prepareWith(RowPreparer preparer) {
        this.preparer = preparer;
    }

    @Override
    public boolean leavesOut(String column) {
        return layout.leftOut().stream().anyMatch(cell -> Header.isNameOf(cell, column));
    }

    @Override
    public UserException refuseRow(String problem, String nextStep) {
        return source.atLine(line, problem, nextStep);
    }

    @Override
    public double fractionRead() {
        return rows.fractionRead();
    }

    @Override
    public @Nullable List<String> positionalHeader() {
        CsvRow header = layout.header();
        return byName ? null : header == null ? List.of() : header.filledCells();
    }

    @Override
    public void close() {
        rows.close();
    }
}
