package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.files.CellReader.Kind;
import org.odpskit.engine.format.ByteSink;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.CommonPrinters;
import org.odpskit.engine.table.TableDefinition;

/** Prints consecutive rows of an export as lines of CSV. An instance serves one thread. */
final class CsvLines {
    private static final byte[] NULL_MARK = CellReader.NULL_MARK.getBytes(UTF_8);

    /** What all lines of a file have in common. */
    record Style(
            List<String> names,
            List<CellFormat> formats,
            CommonPrinters.Printer[] common,
            Kind[] kinds,
            Delimiter delimiter,
            boolean spreadsheet) {
        static Style of(List<Column> columns, ZoneId zone, Delimiter delimiter, boolean spreadsheet) {
            return new Style(
                    TableDefinition.names(columns),
                    CellFormat.of(columns, zone),
                    CommonPrinters.of(columns, zone, false),
                    columns.stream()
                            .map(column -> Kind.of(column.getTypeInfo().getOdpsType()))
                            .toArray(Kind[]::new),
                    delimiter,
                    spreadsheet);
        }
    }

    private final Style style;
    private final char delimiter;
    private final ByteSink out = new ByteSink(OrderedWork.TASK_BYTES / 2);
    private long row;
    private long emptyRows;
    private boolean joinsRows;
    private boolean hasLineBreak;

    CsvLines(Style style, long rowsBefore) {
        this.style = style;
        delimiter = style.delimiter().text().charAt(0);
        row = rowsBefore;
    }

    void writeHeader(boolean quoted) {
        if (style.spreadsheet()) {
            // Excel reads a file without this mark in the system's legacy charset.
            out.put(LineBlocks.BYTE_ORDER_MARK);
        }
        for (int i = 0; i < style.names().size(); i++) {
            String name = style.names().get(i);
            String text = style.spreadsheet() ? SpreadsheetGuard.add(name) : name;
            put(text, quoted || needsQuotes(text, i) || (style.spreadsheet() && !text.matches("\\w+")));
            endCell(i);
        }
    }

    /** @param marksEmpty whether a row of nothing but nulls is spelt out */
    void write(@Nullable Writable[] values, boolean marksEmpty) {
        row++;
        boolean empty = true;
        for (int i = 0; empty && i < style.kinds().length; i++) {
            empty = values[i] == null;
        }
        emptyRows += empty && !marksEmpty ? 1 : 0;
        hasLineBreak = false;
        for (int i = 0; i < style.kinds().length; i++) {
            Writable value = values[i];
            if (empty && marksEmpty) {
                out.put(NULL_MARK);
            } else if (value != null && (style.spreadsheet() || !style.common()[i].print(value, out))) {
                String text = text(value, i);
                put(text, needsQuotes(text, i) || (isFreeText(i) && couldBeMisread(text, i)));
            }
            endCell(i);
        }
        joinsRows = joinsRows || (hasLineBreak && looksLikeSeveralRows(values));
    }

    private void put(String text, boolean quoted) {
        byte[] bytes = text.getBytes(UTF_8);
        if (quoted) {
            out.putQuoted(bytes, 0, bytes.length);
            hasLineBreak |= CsvRow.hasLineBreak(text);
        } else {
            out.put(bytes);
        }
    }

    private void endCell(int column) {
        out.put(column == style.kinds().length - 1 ? '\n' : delimiter);
    }

    private String text(Writable value, int column) {
        String text = FileExport.text(
                value, style.formats().get(column), row, style.names().get(column));
        return style.spreadsheet() && !staysANumber(text, style.kinds()[column]) ? SpreadsheetGuard.add(text) : text;
    }

    private static boolean staysANumber(String text, Kind kind) {
        return (kind == Kind.FRACTION || kind == Kind.WHOLE_NUMBER)
                && text.startsWith("-")
                && Character.isDigit(text.charAt(1))
                && (kind == Kind.FRACTION || text.length() - 1 <= SpreadsheetGuard.EXACT_DIGITS);
    }

    /** As any reader of CSV needs them. Some take a line that starts with # for a comment. */
    private boolean needsQuotes(String text, int column) {
        return text.isEmpty()
                || text.indexOf(delimiter) >= 0
                || text.indexOf('"') >= 0
                || CsvRow.hasLineBreak(text)
                || (column == 0 && text.charAt(0) == '#');
    }

    /** Whether an import would take the bare text for null, padding, damage or a header. */
    private boolean couldBeMisread(String text, int column) {
        // A spreadsheet may split at semicolons or tabs, and so start a formula in the middle of a bare cell.
        return style.spreadsheet()
                || isPadding(text.charAt(0))
                || isPadding(text.charAt(text.length() - 1))
                || NumberNormalizer.looksShortened(text)
                || CellReader.looksLikeNull(text)
                || (column == 0 && text.equals(style.names().get(0)));
    }

    private static boolean isPadding(char c) {
        return c <= ' '
                || c == FileText.BYTE_ORDER_MARK
                || CharMatcher.whitespace().matches(c);
    }

    private boolean isFreeText(int column) {
        return style.kinds()[column] == Kind.TEXT || style.kinds()[column] == Kind.OTHER;
    }

    private boolean looksLikeSeveralRows(@Nullable Writable[] values) {
        String[] texts = new String[style.kinds().length];
        for (int i = 0; i < texts.length; i++) {
            Writable value = values[i];
            texts[i] = value == null ? "" : text(value, i);
        }
        boolean[] quoted = new boolean[texts.length];
        Arrays.fill(quoted, true);
        return new CsvRow(row, texts, quoted).joinsRows(texts.length == 1 ? Delimiter.NONE : style.delimiter());
    }

    /** The bytes that are not written yet. */
    int size() {
        return out.size();
    }

    void drainTo(OutputStream file) throws IOException {
        file.write(out.array(), 0, out.size());
        out.resize(0);
    }

    long emptyRows() {
        return emptyRows;
    }

    /** Whether an import could take the quotes of a row for a mistake. */
    boolean joinsRows() {
        return joinsRows;
    }
}
