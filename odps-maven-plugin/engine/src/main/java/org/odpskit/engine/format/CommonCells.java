package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.BigDecimalWritable;
import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.IntWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.DecimalTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.table.Limits;

/**
 * Reads the commonest spellings of one column's cells straight from bytes. Arrays need {@link ByteSearch#PADDING} spare bytes
 * after their data.
 */
public final class CommonCells {
    /** Below 2^53 a double holds the digits exactly, so that one division rounds as parsing does. */
    private static final int EXACT_DIGITS = 15;

    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(NumberPrinter.SHORT_DIGITS + 1)
            .toArray();
    static final byte[] TRUE = "true".getBytes(US_ASCII);
    static final byte[] FALSE = "false".getBytes(US_ASCII);

    /** Serves one thread. Each type has its own class, so that the JIT compiles it once, and not into every caller. */
    public interface Reader {
        /** Null for any other spelling, right or wrong. {@link CellFormat} then decides. */
        @Nullable
        Writable read(byte[] bytes, int from, int to);

        default @Nullable Writable read(String text) {
            byte[] bytes = ByteSearch.padded(text);
            return read(bytes, 0, bytes.length - ByteSearch.PADDING);
        }
    }

    private CommonCells() {}

    public static Reader reader(TypeInfo type, ZoneId zone) {
        return switch (type.getOdpsType()) {
            case BIGINT -> CommonCells::bigint;
            case INT -> CommonCells::integer;
            case STRING -> CommonCells::text;
            case DOUBLE -> CommonCells::real;
            case DECIMAL -> decimals((DecimalTypeInfo) type);
            case BOOLEAN -> CommonCells::truth;
            case DATE -> new CommonTimes(zone)::date;
            case DATETIME -> new CommonTimes(zone)::datetime;
            case TIMESTAMP -> new CommonTimes(zone)::timestamp;
            default -> (bytes, from, to) -> null;
        };
    }

    public static Reader[] readers(List<Column> columns, ZoneId zone) {
        return columns.stream()
                .map(column -> reader(column.getTypeInfo(), zone))
                .toArray(Reader[]::new);
    }

    public static @Nullable LongWritable bigint(byte[] bytes, int from, int to) {
        boolean negative = bytes[from] == '-';
        long value = DigitWords.parse(bytes, negative ? from + 1 : from, to);
        return value < 0 ? null : new LongWritable(negative ? -value : value);
    }

    private static @Nullable IntWritable integer(byte[] bytes, int from, int to) {
        LongWritable wide = bigint(bytes, from, to);
        return wide == null || wide.get() != (int) wide.get() ? null : new IntWritable((int) wide.get());
    }

    private static @Nullable Text text(byte[] bytes, int from, int to) {
        if (to - from > Limits.STRING_BYTES || !ByteSearch.isUtf8(bytes, from, to)) {
            return null;
        }
        Text text = new Text();
        text.set(bytes, from, to - from);
        return text;
    }

    private static @Nullable DoubleWritable real(byte[] bytes, int from, int to) {
        int start = bytes[from] == '-' ? from + 1 : from;
        int point = ByteSearch.indexOf('.', bytes, start, to);
        long digits = to - start > EXACT_DIGITS ? -1 : withoutPoint(bytes, start, point, to);
        if (digits < 0) {
            return null;
        }
        double magnitude = (double) digits / POWERS_OF_TEN[places(point, to)];
        return new DoubleWritable(start == from ? magnitude : -magnitude);
    }

    private static Reader decimals(DecimalTypeInfo type) {
        int scale = type.getScale();
        int wholeDigits = type.getPrecision() - scale;
        return (bytes, from, to) -> decimal(bytes, from, to, wholeDigits, scale);
    }

    private static @Nullable BigDecimalWritable decimal(byte[] bytes, int from, int to, int wholeDigits, int scale) {
        int start = bytes[from] == '-' ? from + 1 : from;
        int point = ByteSearch.indexOf('.', bytes, start, to);
        boolean fits =
                to - start <= NumberPrinter.SHORT_DIGITS && point - start <= wholeDigits && places(point, to) <= scale;
        long digits = fits ? withoutPoint(bytes, start, point, to) : -1;
        return digits < 0
                ? null
                : new BigDecimalWritable(BigDecimal.valueOf(start == from ? digits : -digits, places(point, to)));
    }

    /** 125 for "12.5", or -1 if that is no such number. */
    private static long withoutPoint(byte[] bytes, int from, int point, int to) {
        long whole = DigitWords.parse(bytes, from, point);
        long fraction = point == to ? 0 : DigitWords.parse(bytes, point + 1, to);
        return whole < 0 || fraction < 0 ? -1 : whole * POWERS_OF_TEN[places(point, to)] + fraction;
    }

    private static int places(int point, int to) {
        return Math.max(0, to - point - 1);
    }

    private static @Nullable BooleanWritable truth(byte[] bytes, int from, int to) {
        byte[] word = to - from == TRUE.length ? TRUE : FALSE;
        return to - from == word.length && ByteSearch.startsWith(bytes, from, word)
                ? new BooleanWritable(word.length == TRUE.length)
                : null;
    }
}
