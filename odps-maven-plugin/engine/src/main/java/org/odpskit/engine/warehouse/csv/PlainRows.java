package org.odpskit.engine.warehouse.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.type.AbstractCharTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.primitives.Longs;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.format.CommonCells;
import org.odpskit.engine.format.JsonText;
import org.odpskit.engine.value.Types;

/**
 * Tells whether a data file is plain: whether a strict CSV reader, such as DuckDB's, gets the values from it that ours does.
 * A plain file has one row on each line, no blanks around its fields, and only the usual spellings of numbers, times and JSON.
 */
public final class PlainRows {
    /** Well below the longest line that DuckDB reads by default. */
    public static final int LONGEST_ROW = 1 << 20;

    private static final int LONGEST_EXPONENT = 2;
    private static final int LONGEST_REAL = 32;
    private static final int DATE_LENGTH = 10;
    private static final int TIME_LENGTH = 19;

    private final CsvScanner scanner;
    private final TypeInfo[] types;
    private final CommonCells.Reader[] cells;

    private PlainRows(FileRange range, List<Column> columns) {
        scanner = new CsvScanner(range, columns.size());
        types = columns.stream().map(Column::getTypeInfo).toArray(TypeInfo[]::new);
        cells = CommonCells.readers(columns, ZoneOffset.UTC);
    }

    /** The number of rows, or empty if the range is not plain. */
    public static OptionalLong count(FileRange range, List<Column> columns) {
        try {
            return new PlainRows(range, columns).count(range);
        } catch (UserException malformed) {
            return OptionalLong.empty();
        }
    }

    private OptionalLong count(FileRange range) {
        long rows = 0;
        long bytes = 0;
        while (scanner.advance()) {
            int length = plainLength();
            if (length < 0 || length > LONGEST_ROW) {
                return OptionalLong.empty();
            }
            rows++;
            bytes += length;
        }
        // Any other bytes are blanks, blank lines or a byte order mark. Only the last line may lack its break.
        boolean lacksBreak = rows > 0 && range.lastByte() != '\n';
        return bytes == range.length() + (lacksBreak ? 1 : 0) ? OptionalLong.of(rows) : OptionalLong.empty();
    }

    /** The bytes of the current row's fields, quotes and separators, or -1 if it is not plain. */
    private int plainLength() {
        byte[] bytes = scanner.bytes();
        int length = 0;
        int last = 0;
        for (int column = 0; column < types.length; column++) {
            int from = scanner.start(column);
            int to = scanner.end(column);
            boolean quoted = scanner.isQuoted(column);
            boolean isNull = !quoted && to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N';
            if (!isNull && !isPlain(column, bytes, from, to, quoted)) {
                return -1;
            }
            length += to - from + (quoted ? 3 : 1);
            last = quoted ? to + 1 : to;
        }
        return bytes[last] == '\n' ? length : -1;
    }

    private boolean isPlain(int column, byte[] bytes, int from, int to, boolean quoted) {
        TypeInfo type = types[column];
        return switch (type.getOdpsType()) {
            case BIGINT -> isWhole(bytes, from, to, Long.MAX_VALUE);
            case INT -> isWhole(bytes, from, to, Integer.MAX_VALUE);
            case SMALLINT -> isWhole(bytes, from, to, Short.MAX_VALUE);
            case TINYINT -> isWhole(bytes, from, to, Byte.MAX_VALUE);
            case DOUBLE, FLOAT -> isReal(bytes, from, to, type.getOdpsType() == OdpsType.FLOAT ? 1 : LONGEST_EXPONENT);
            case DECIMAL -> isDecimal(bytes, from, to, Types.precision(type) - Types.scale(type), Types.scale(type));
            case BOOLEAN -> cells[column].read(bytes, from, to) != null;
            case DATE, DATETIME, TIMESTAMP ->
                cells[column].read(bytes, from, to) != null && isStoredSpelling(type.getOdpsType(), bytes, from, to);
            case CHAR, VARCHAR ->
                isText(bytes, from, to, quoted) && fits(bytes, from, to, ((AbstractCharTypeInfo) type).getLength());
            case STRING -> isText(bytes, from, to, quoted);
            case JSON ->
                isText(bytes, from, to, quoted)
                        && JsonText.isNormal(new String(bytes, from, to - from, UTF_8).replace("\"\"", "\""));
            // Our own code reads the text of any other type. To it, a bare empty field is null.
            default ->
                (from < to || (quoted && type.getOdpsType() == OdpsType.BINARY)) && isText(bytes, from, to, quoted);
        };
    }

    private static boolean isWhole(byte[] bytes, int from, int to, long most) {
        LongWritable common = CommonCells.bigint(bytes, from, to);
        Long value = common != null
                ? Long.valueOf(common.get())
                : Longs.tryParse(new String(bytes, from, to - from, ISO_8859_1));
        return value != null && value >= -most && value <= most;
    }

    /** The limits keep the number within the range of its type. */
    private static boolean isReal(byte[] bytes, int from, int to, int exponentDigits) {
        int end = afterDecimal(bytes, from, to, LONGEST_REAL - 8, LONGEST_REAL);
        if (end < 0 || end == to || (bytes[end] | ' ') != 'e') {
            return end == to;
        }
        int digits = bytes[end + 1] == '-' || bytes[end + 1] == '+' ? end + 2 : end + 1;
        return digits < to && to - digits <= exponentDigits && afterDigits(bytes, digits, to) == to;
    }

    private static boolean isDecimal(byte[] bytes, int from, int to, int wholeDigits, int scale) {
        return afterDecimal(bytes, from, to, wholeDigits, scale) == to;
    }

    /** Where a number such as -12.5 ends, or -1 if there is none with at most that many digits. */
    private static int afterDecimal(byte[] bytes, int from, int to, int wholeDigits, int scale) {
        int start = from < to && bytes[from] == '-' ? from + 1 : from;
        int point = afterDigits(bytes, start, to);
        if (point == start || point - start > wholeDigits) {
            return -1;
        }
        int end = point < to && bytes[point] == '.' ? afterDigits(bytes, point + 1, to) : point;
        return end == point + 1 || end - point - 1 > scale ? -1 : end;
    }

    private static int afterDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    /** @param bytes a right date or time in one of the common spellings */
    private static boolean isStoredSpelling(OdpsType type, byte[] bytes, int from, int to) {
        if (type == OdpsType.DATE) {
            return (bytes[from] | bytes[from + 1] | bytes[from + 2] | bytes[from + 3]) != '0';
        }
        int mark = from + TIME_LENGTH;
        return to >= mark
                && bytes[from + DATE_LENGTH] == ' '
                && (to == mark
                        || (bytes[mark] == (type == OdpsType.DATETIME ? ' ' : '.')
                                && afterDigits(bytes, mark + 1, to) == to));
    }

    private static boolean isText(byte[] bytes, int from, int to, boolean quoted) {
        return (quoted ? ByteSearch.lineBreak(bytes, from, to) : ByteSearch.quote(bytes, from, to)) == to
                && ByteSearch.isUtf8(bytes, from, to);
    }

    private static boolean fits(byte[] bytes, int from, int to, int characters) {
        return to - from <= characters
                || new String(bytes, from, to - from, UTF_8).codePoints().count() <= characters;
    }
}
