package org.odpskit.engine.files;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.BinaryComparable;
import com.aliyun.odps.io.Writable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.temp.ReplacedFile;
import org.odpskit.engine.value.Types;

/** Writes rows as UTF-8 CSV with a header, which {@link CsvFileReader} reads back as the same rows. */
final class CsvFileWriter implements FileExport {
    private final Path file;
    private final ReplacedFile target;
    private final CsvLines.Style style;
    private final boolean hasNestedValues;
    private final OutputStream stream;
    private final OutputStream bytes;
    private final CsvLines lines;
    private final int headerBytes;
    private long rowsRead;
    private long emptyRows;
    private boolean joinsRows;
    private boolean marksEmptyRows;

    private record Printed(int rows, CsvLines lines) {}

    /** @param file gzipped if its name ends in .gz, and divided by tabs if in .tsv */
    CsvFileWriter(Path file, ReplacedFile target, List<Column> columns, ZoneId zone, boolean spreadsheet)
            throws IOException {
        this.file = file;
        this.target = target;
        style = CsvLines.Style.of(
                columns,
                zone,
                file.toString().matches("(?is).*\\.tsv(\\.gz)?") ? Delimiter.TAB : Delimiter.COMMA,
                spreadsheet);
        hasNestedValues = columns.stream().map(Column::getTypeInfo).anyMatch(Types::isComplex);
        stream = Files.newOutputStream(target.content());
        bytes = compressed(stream);
        lines = new CsvLines(style, 0);
        lines.writeHeader(false);
        headerBytes = lines.size();
        lines.drainTo(bytes);
    }

    private OutputStream compressed(OutputStream out) throws IOException {
        return FileBytes.isGzip(file) ? new GZIPOutputStream(out, FileBytes.BUFFER_BYTES) : out;
    }

    @Override
    public void markEmptyRows() {
        marksEmptyRows = true;
    }

    @Override
    public void write(@Nullable Writable[] row) {
        lines.write(row, marksEmptyRows);
        try {
            if (lines.size() >= FileBytes.BUFFER_BYTES) {
                lines.drainTo(bytes);
            }
        } catch (IOException e) {
            throw FileExport.unwritable(file, e);
        }
    }

    /** Prints on all cores. Rows with nested values are not held back for that, since their size is not known. */
    @Override
    public long writeAll(RowReader reader, LongConsumer progress) {
        if (hasNestedValues) {
            return FileExport.super.writeAll(reader, progress);
        }
        long rows = 0;
        try (OrderedWork<Printed> work = new OrderedWork<>(() -> nextTask(reader))) {
            while (work.hasNext()) {
                Printed printed = requireNonNull(work.next());
                printed.lines().drainTo(bytes);
                count(printed.lines());
                rows += printed.rows();
                if (rows % ROWS_PER_REPORT < printed.rows()) {
                    progress.accept(rows - rows % ROWS_PER_REPORT);
                }
            }
        } catch (IOException e) {
            throw FileExport.unwritable(file, e);
        }
        return rows;
    }

    private OrderedWork.@Nullable Task<Printed> nextTask(RowReader reader) {
        List<@Nullable Writable[]> rows = new ArrayList<>();
        int size = 0;
        for (@Nullable Writable[] row; size < OrderedWork.TASK_BYTES && (row = reader.next()) != null; ) {
            rows.add(row);
            for (Writable cell : row) {
                size += 2 * Long.BYTES + (cell instanceof BinaryComparable text ? text.getLength() : 0);
            }
        }
        long before = rowsRead;
        rowsRead += rows.size();
        return rows.isEmpty() ? null : new OrderedWork.Task<>(size, () -> print(rows, before));
    }

    private Printed print(List<@Nullable Writable[]> rows, long rowsBefore) {
        CsvLines printer = new CsvLines(style, rowsBefore);
        rows.forEach(row -> printer.write(row, marksEmptyRows));
        return new Printed(rows.size(), printer);
    }

    private void count(CsvLines printed) {
        emptyRows += printed.emptyRows();
        joinsRows |= printed.joinsRows();
    }

    /** Quotes in the header tell an import that the quotes of such a row are meant. Few files need this second pass. */
    private void quoteHeader() throws IOException {
        Path first = target.content().resolveSibling(FileBytes.isGzip(file) ? "first.gz" : "first");
        Files.move(target.content(), first);
        try (InputStream in = FileBytes.of(first);
                OutputStream out = compressed(Files.newOutputStream(target.content()))) {
            lines.writeHeader(true);
            lines.drainTo(out);
            in.skipNBytes(headerBytes);
            in.transferTo(out);
        }
    }

    @Override
    public List<String> notes() {
        return emptyRows == 0
                ? List.of()
                : List.of("Wrote " + Wording.count(emptyRows, "row")
                        + " of nothing but nulls, which an import keeps only with -DkeepEmptyRows.");
    }

    @Override
    public void commit() {
        try {
            lines.drainTo(bytes);
            count(lines);
            bytes.close();
            if (joinsRows) {
                quoteHeader();
            }
            target.commit();
        } catch (IOException e) {
            throw FileExport.unwritable(file, e);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(stream);
        target.close();
    }
}
