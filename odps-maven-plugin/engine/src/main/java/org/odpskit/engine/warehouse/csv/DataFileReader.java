package org.odpskit.engine.warehouse.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.Writable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.CommonCells;
import org.odpskit.engine.table.RowReader;

/** Reads rows from a range of a warehouse data file. Columns that are not selected are not parsed. */
public final class DataFileReader implements RowReader.OnDemand {
    private final CsvScanner scanner;
    private final List<Column> columns;
    private final int[] selected;
    private final boolean[] deferred;
    private final OdpsType[] types;
    private final List<CellFormat> formats;
    private final CommonCells.Reader[] common;

    /** @param selected the positions of the wanted columns, in the order wanted */
    public DataFileReader(FileRange range, List<Column> columns, int[] selected, ZoneId zone) {
        this.scanner = new CsvScanner(range, columns.size());
        this.columns = columns;
        this.selected = selected;
        this.deferred = new boolean[selected.length];
        this.types = columns.stream().map(DataFileReader::typeOf).toArray(OdpsType[]::new);
        this.formats = CellFormat.of(columns, zone);
        this.common = CommonCells.readers(columns, zone);
    }

    /** Without this, each selected cell is decoded at once. */
    public RowReader.OnDemand onDemand() {
        Arrays.fill(deferred, true);
        return this;
    }

    private static OdpsType typeOf(Column column) {
        return column.getTypeInfo().getOdpsType();
    }

    @Override
    public @Nullable Writable @Nullable [] next() {
        if (!scanner.advance()) {
            return null;
        }
        @Nullable Writable[] row = new Writable[selected.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = deferred[i] ? UNDECODED : cell(scanner, selected[i]);
        }
        return row;
    }

    /** A mapper may share its record among threads of its own. */
    @Override
    public synchronized @Nullable Writable decode(int cell) {
        deferred[cell] = false;
        return cell(scanner.rescanRow(), selected[cell]);
    }

    private @Nullable Writable cell(CsvScanner row, int column) {
        byte[] bytes = row.bytes();
        int from = row.start(column);
        int to = row.unescapedEnd(column);
        if (to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N' && !row.isQuoted(column)) {
            return null;
        }
        Writable cell = common[column].read(bytes, from, to);
        return cell != null ? cell : parse(row, column, from, to);
    }

    private @Nullable Writable parse(CsvScanner row, int column, int from, int to) {
        byte[] bytes = row.bytes();
        if (!ByteSearch.isUtf8(bytes, from, to)) {
            throw new UserException(
                    location(row, column) + " holds bytes that are not UTF-8.",
                    "Load the file with odps:import and name its encoding, as in -Dcharset=GBK.");
        }
        boolean mayBeEmpty = types[column] == OdpsType.CHAR || types[column] == OdpsType.VARCHAR;
        if (from == to && !mayBeEmpty && !(types[column] == OdpsType.BINARY && row.isQuoted(column))) {
            return null;
        }
        String text = new String(bytes, from, to - from, UTF_8);
        try {
            return formats.get(column).parse(text);
        } catch (CellException e) {
            throw new UserException(
                    location(row, column) + " holds " + Wording.quote(text) + ", but needs " + e.getMessage() + ".",
                    "Correct the value, or write \\N for null.");
        }
    }

    private String location(CsvScanner row, int column) {
        return row.location() + ", column " + columns.get(column).getName();
    }

    /** Where the last row that was read starts in the file. */
    public long rowStart() {
        return scanner.rowStartInFile();
    }

    public boolean rowStartsWithBom() {
        return scanner.rowStartsWithBom();
    }

    public long rowEnd() {
        return scanner.rowEndInFile();
    }

    @Override
    public String location() {
        return scanner.location();
    }

    @Override
    public double fractionRead() {
        return scanner.fractionRead();
    }

    /** No file stays open between reads. */
    @Override
    public void close() {}
}
