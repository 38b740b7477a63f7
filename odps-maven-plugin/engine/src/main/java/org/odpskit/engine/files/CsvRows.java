package org.odpskit.engine.files;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.Limits;

/** Splits a file into rows of text, in bounded memory whatever the file holds. */
final class CsvRows implements AutoCloseable {
    /** The longest value that a table can hold, as base64. Text is held to its exact limit later. */
    static final int CELL_CHARS = Limits.STRING_BYTES / 3 * 4 + 4;

    static final int ROW_CHARS = 64 << 20;
    private static final int ROW_CELLS = 1 << 14;

    /** FastCSV always has a quote character, so it gets one that no text holds. */
    private static final char NO_QUOTE = '\uFFFE';

    private static final String QUOTE_ADVICE =
            "Close the quote, and double each quote inside a quoted cell. If quotes are ordinary text here, add -DnoQuotes.";

    private final ImportFile source;
    private final FileText text;
    private final Collector collector = new Collector();
    private final Iterator<CsvRow> rows;
    private long byteOrderMarks;

    /** @param firstLine where to start; the lines above need not be CSV */
    CsvRows(ImportFile source, Delimiter delimiter, long firstLine) {
        this.source = source;
        try {
            text = new FileText(source.file(), source.charset());
        } catch (IOException e) {
            throw source.unreadable(e);
        }
        CsvReader<CsvRow> reader = CsvReader.builder()
                .fieldSeparator(delimiter.text())
                .quoteCharacter(source.quotes() ? '"' : NO_QUOTE)
                .trimWhitespacesAroundQuotes(true)
                .skipEmptyLines(false)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(CELL_CHARS)
                .build(collector, text);
        rows = reader.iterator();
        try {
            for (long left = firstLine - 1; left > 0; left -= Integer.MAX_VALUE) {
                reader.skipLines(Ints.saturatedCast(left));
            }
        } catch (CsvParseException e) {
            close();
            throw source.atLine(firstLine, "the file ends above this line.", "Check -DheaderLine and -DskipLines.");
        } catch (UncheckedIOException e) {
            close();
            throw source.unreadable(requireNonNull(e.getCause()));
        }
    }

    @Nullable
    CsvRow next() {
        try {
            if (!rows.hasNext()) {
                return null;
            }
            CsvRow marked = rows.next();
            CsvRow row = marked.withoutByteOrderMark(source.quotes());
            byteOrderMarks += row.cells() == marked.cells() ? 0 : 1;
            return row;
        } catch (UncheckedIOException e) {
            throw source.unreadable(requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            throw explain(e);
        }
    }

    /** FastCSV wraps whatever is thrown while it parses, and tells its own two errors apart only in words. */
    private RuntimeException explain(CsvParseException failure) {
        if (failure.getCause() instanceof UserException refusal) {
            return refusal;
        }
        if (!(failure.getCause() instanceof CsvParseException parseError)) {
            return failure;
        }
        return collector.refuse(
                String.valueOf(parseError.getMessage()).contains("closing quote")
                        ? "the cell starts with a quote, but does not end at the matching one."
                        : "the cell is longer than MaxCompute's limit of 8 MB, or its quote is never closed.",
                QUOTE_ADVICE);
    }

    /** How many were dropped from the start of later lines. */
    long byteOrderMarks() {
        return byteOrderMarks;
    }

    double fractionRead() {
        try {
            return text.fractionRead();
        } catch (IOException e) {
            throw source.unreadable(e);
        }
    }

    @Override
    public void close() {
        try {
            text.close();
        } catch (IOException e) {
            throw source.unreadable(e);
        }
    }

    private final class Collector extends AbstractBaseCsvCallbackHandler<CsvRow> {
        private String[] cells = {};
        private boolean[] quoted = {};
        private int width;
        private int chars;

        @Override
        protected void handleBegin(long line) {
            // A row is likely to be as wide as the last.
            cells = new String[width];
            quoted = new boolean[width];
            width = 0;
            chars = 0;
        }

        @Override
        protected void handleField(int position, char[] buffer, int offset, int length, boolean inQuotes) {
            if (inQuotes && text.isExhausted()) {
                throw refuse("the cell's quote is never closed.", QUOTE_ADVICE);
            }
            chars += length;
            if (width == ROW_CELLS || chars > ROW_CHARS) {
                throw refuse(
                        "the row has more than " + Wording.count(ROW_CELLS, "cell") + " or 64 MB of text.",
                        "Check that the file is CSV or TSV, with one row on each line.");
            }
            if (width == cells.length) {
                cells = Arrays.copyOf(cells, 2 * width + 1);
                quoted = Arrays.copyOf(quoted, cells.length);
            }
            cells[width] = length == 0 ? "" : new String(buffer, offset, length);
            quoted[width++] = inQuotes;
        }

        @Override
        protected CsvRow buildRecord() {
            if (width == 0) {
                // An empty line is how tunnel download writes a null in a table of one column.
                return new CsvRow(getStartingLineNumber(), new String[] {""}, new boolean[1]);
            }
            return width == cells.length
                    ? new CsvRow(getStartingLineNumber(), cells, quoted)
                    : new CsvRow(getStartingLineNumber(), Arrays.copyOf(cells, width), Arrays.copyOf(quoted, width));
        }

        UserException refuse(String problem, String nextStep) {
            return source.atCell(getStartingLineNumber(), String.valueOf(width + 1), problem, nextStep);
        }
    }
}
