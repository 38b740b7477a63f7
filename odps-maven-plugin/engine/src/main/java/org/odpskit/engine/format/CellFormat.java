package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.BytesWritable;
import com.aliyun.odps.io.CharWritable;
import com.aliyun.odps.io.DateWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.TimestampWritable;
import com.aliyun.odps.io.VarcharWritable;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.AbstractCharTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.Limits;

/** Turns the non-null values of one column type into text and back, without loss. */
public final class CellFormat {
    public static final String SMALLEST_LONG = String.valueOf(Long.MIN_VALUE);

    private final Class<? extends Writable> cellClass;
    private final Function<String, ? extends Writable> parser;
    private final Function<Writable, String> printer;

    <T extends Writable> CellFormat(Class<T> cellClass, Function<String, T> parser, Function<T, String> printer) {
        this.cellClass = cellClass;
        this.parser = parser;
        this.printer = cell -> printer.apply(cellClass.cast(cell));
    }

    /**
     * A DECIMAL is rounded to its column's scale, as MaxCompute does.
     *
     * @param zone the zone of dates and times that name none
     */
    public static CellFormat of(TypeInfo type, ZoneId zone) {
        return of(type, new TimeText(zone, zone), RoundingMode.HALF_UP);
    }

    /** Refuses a DECIMAL that would have to be rounded, at any depth. */
    public static CellFormat exact(TypeInfo type, ZoneId zone) {
        return of(type, new TimeText(zone, zone), RoundingMode.UNNECESSARY);
    }

    /** For writing only: times are printed in UTC, while a DATE is still the day that it is in {@code zone}. */
    public static CellFormat withUtcTimes(TypeInfo type, ZoneId zone) {
        return of(type, new TimeText(zone, ZoneOffset.UTC), RoundingMode.HALF_UP);
    }

    static CellFormat of(TypeInfo type, TimeText time, RoundingMode rounding) {
        return switch (type.getOdpsType()) {
            case STRING ->
                new CellFormat(Text.class, text -> limited(new Text(text.getBytes(UTF_8))), CellFormat::decode);
            case CHAR -> new CellFormat(Text.class, t -> new CharWritable(fit(t, type)), c -> fit(c.toString(), type));
            case VARCHAR ->
                new CellFormat(Text.class, t -> new VarcharWritable(fit(t, type)), c -> fit(c.toString(), type));
            case JSON ->
                new CellFormat(
                        Text.class,
                        text -> limited(new Text(JsonText.normalize(text).getBytes(UTF_8))),
                        Text::toString);
            case BINARY -> new CellFormat(BytesWritable.class, CellFormat::parseBinary, CellFormat::formatBinary);
            case BOOLEAN -> new CellFormat(BooleanWritable.class, CellFormat::parseBoolean, Object::toString);
            case BIGINT, INT, SMALLINT, TINYINT, DOUBLE, FLOAT, DECIMAL -> NumberFormats.of(type, rounding);
            case DATETIME -> new CellFormat(DatetimeWritable.class, time::parseDatetime, time::formatDatetime);
            case TIMESTAMP -> new CellFormat(TimestampWritable.class, time::parseTimestamp, time::formatTimestamp);
            case DATE -> new CellFormat(DateWritable.class, time::parseDate, time::formatDate);
            case ARRAY, MAP, STRUCT, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH -> JsonFormats.of(type, time, rounding);
            default ->
                throw new UserException(
                        "The type " + type.getTypeName()
                                + " is not supported in local tables, files or MapReduce records.",
                        "Declare the column as STRING instead.");
        };
    }

    public static List<CellFormat> of(List<Column> columns, ZoneId zone) {
        return columns.stream().map(column -> of(column.getTypeInfo(), zone)).toList();
    }

    /** @throws CellException if the text is no value of this type */
    public Writable parse(String text) {
        return parser.apply(text);
    }

    /** @throws CellException if the cell is no value of this type */
    public String format(Writable cell) {
        if (!cellClass.isInstance(cell)) {
            throw wrongClass(cellClass, cell);
        }
        return printer.apply(cell);
    }

    /** As {@link #format}, for a data file. SQL can compute the smallest long, which a table cannot hold at any depth. */
    public String formatStored(Writable cell) {
        String text = format(cell);
        if (text.contains(SMALLEST_LONG)) {
            parse(text);
        }
        return text;
    }

    /** Records take any Writable unchecked, so a cell of another column type can get this far. */
    public static CellException wrongClass(Class<? extends Writable> expected, Writable cell) {
        return new CellException(
                "a " + expected.getSimpleName() + ", not a " + cell.getClass().getSimpleName());
    }

    /** The text, unless it is longer than MaxCompute allows. */
    public static Text limited(Text text) {
        checkLength(text.getLength());
        return text;
    }

    public static void checkLength(int bytes) {
        if (bytes > Limits.STRING_BYTES) {
            throw new CellException("at most 8 MB, MaxCompute's limit for a STRING value");
        }
    }

    Class<? extends Writable> cellClass() {
        return cellClass;
    }

    /** As the cell's own toString, which takes several times as long. */
    private static String decode(Text text) {
        return new String(text.getBytes(), 0, text.getLength(), UTF_8);
    }

    private static String fit(String text, TypeInfo type) {
        int limit = ((AbstractCharTypeInfo) type).getLength();
        if (text.codePointCount(0, text.length()) > limit) {
            throw new CellException("at most " + Wording.count(limit, "character"));
        }
        return text;
    }

    private static BooleanWritable parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> new BooleanWritable(true);
            case "false", "0" -> new BooleanWritable(false);
            default -> throw new CellException("true, false, 1 or 0");
        };
    }

    private static BytesWritable parseBinary(String text) {
        try {
            // The vendor's writer breaks long values into lines.
            return new BytesWritable(Base64.getDecoder().decode(text.replaceAll("\\s", "")));
        } catch (IllegalArgumentException e) {
            throw new CellException("bytes in base64");
        }
    }

    private static String formatBinary(BytesWritable cell) {
        return Base64.getEncoder().encodeToString(Arrays.copyOf(cell.getBytes(), cell.getLength()));
    }
}
