package org.odpskit.engine.warehouse.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import com.aliyun.odps.type.DecimalTypeInfo;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.format.ByteSink;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.CommonPrinters;
import org.odpskit.engine.format.TimeText;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.value.Types;

/** Prints rows in the warehouse's dialect, quoting whatever a reader would otherwise trim, split or take for null. */
public final class RowPrinter {

    private final List<Column> columns;
    private final OdpsType[] types;
    private final List<CellFormat> formats;
    private final CommonPrinters.Printer[] common;
    private final TimeText times;
    private boolean plain;

    public RowPrinter(List<Column> columns, ZoneId zone) {
        this.columns = columns;
        this.types = SchemaUtils.getTypes(columns.toArray(Column[]::new));
        this.formats = CellFormat.of(columns, zone);
        this.common = CommonPrinters.of(columns, zone, true);
        this.times = new TimeText(zone, zone);
        // A plain DECIMAL may have more digits than local SQL takes, and the spelling of JSON is not checked here.
        plain = columns.stream()
                .map(Column::getTypeInfo)
                .noneMatch(type -> type.equals(Types.JSON)
                        || (type instanceof DecimalTypeInfo decimal && decimal.getPrecision() > Types.precision(type)));
    }

    /** Whether its lines so far are {@link PlainRows plain}, apart from their length, and from times that its zone makes irregular. */
    public boolean isPlain() {
        return plain;
    }

    /** Appends one line made of the cells from {@code offset} on. */
    public void print(@Nullable Object[] cells, int offset, ByteSink out) {
        int column = 0;
        try {
            for (; column < types.length; column++) {
                printCell(column, (Writable) cells[offset + column], out);
                out.put(column == types.length - 1 ? '\n' : ',');
            }
        } catch (CellException e) {
            throw new UserException(
                    "Column " + TableDefinition.describe(List.of(columns.get(column))) + " needs " + e.getMessage()
                            + ".",
                    "Correct the value that is written to it.");
        }
    }

    private void printCell(int column, @Nullable Writable cell, ByteSink out) {
        if (cell == null) {
            out.put('\\');
            out.put('N');
        } else if (types[column] == OdpsType.STRING && cell instanceof Text text) {
            printText(text.getBytes(), 0, text.getLength(), out);
        } else if (!common[column].print(cell, out)) {
            printRareCell(column, cell, out);
        }
    }

    private void printRareCell(int column, Writable cell, ByteSink out) {
        OdpsType type = types[column];
        String text = type == OdpsType.DATETIME && cell instanceof DatetimeWritable time
                ? times.formatStored(time)
                : formats.get(column).formatStored(cell);
        plain &= type != OdpsType.DATE || (text.length() == 10 && !text.startsWith("0000"));
        byte[] bytes = text.getBytes(UTF_8);
        printText(bytes, 0, bytes.length, out);
    }

    private void printText(byte[] text, int from, int to, ByteSink out) {
        CellFormat.checkLength(to - from);
        if (ByteSearch.isOrdinary(text, from, to) && !startsOrEndsOddly(text, from, to)) {
            out.put(text, from, to - from);
        } else {
            printOtherText(text, from, to, out);
        }
    }

    private void printOtherText(byte[] text, int from, int to, ByteSink out) {
        if (!ByteSearch.isUtf8(text, from, to)) {
            throw new CellException("UTF-8 text (other bytes belong in a BINARY column)");
        }
        boolean needsQuotes = startsOrEndsOddly(text, from, to) || CsvScanner.startsWithBom(text, from, to);
        for (int i = from; i < to; i++) {
            boolean breaksLine = text[i] == '\n' || text[i] == '\r';
            plain &= !breaksLine;
            needsQuotes |= breaksLine || text[i] == '"' || text[i] == ',';
        }
        if (needsQuotes) {
            out.putQuoted(text, from, to);
        } else {
            out.put(text, from, to - from);
        }
    }

    private static boolean startsOrEndsOddly(byte[] text, int from, int to) {
        return from == to
                || CsvScanner.isBlank(text[from])
                || CsvScanner.isBlank(text[to - 1])
                || (to - from == 2 && text[from] == '\\' && text[from + 1] == 'N');
    }
}
