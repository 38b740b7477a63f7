package org.odpskit.engine.format;

import com.aliyun.odps.io.BigDecimalWritable;
import com.aliyun.odps.io.ByteWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.FloatWritable;
import com.aliyun.odps.io.IntWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.ShortWritable;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.DecimalTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.odpskit.engine.error.Wording;

/** The numeric column types. Java's own parsers take too much ("1d", "0x1p3"), so a pattern goes first. */
public final class NumberFormats {
    private static final Pattern REAL = Pattern.compile("[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]{1,4})?");
    private static final Pattern NOT_FINITE = Pattern.compile("NaN|[+-]?Infinity");
    private static final int LONGEST_NUMBER = 1000;

    private NumberFormats() {}

    static CellFormat of(TypeInfo type, RoundingMode rounding) {
        return switch (type.getOdpsType()) {
            // MaxCompute reserves the smallest long.
            case BIGINT -> plain(LongWritable.class, t -> new LongWritable(whole(t, -Long.MAX_VALUE, Long.MAX_VALUE)));
            case INT ->
                plain(IntWritable.class, t -> new IntWritable((int) whole(t, Integer.MIN_VALUE, Integer.MAX_VALUE)));
            case SMALLINT ->
                plain(ShortWritable.class, t -> new ShortWritable((short) whole(t, Short.MIN_VALUE, Short.MAX_VALUE)));
            case TINYINT ->
                plain(ByteWritable.class, t -> new ByteWritable((byte) whole(t, Byte.MIN_VALUE, Byte.MAX_VALUE)));
            case DOUBLE ->
                new CellFormat(
                        DoubleWritable.class,
                        t -> new DoubleWritable(real(t, Double::parseDouble)),
                        cell -> NumberPrinter.toString(cell.get()));
            case FLOAT -> plain(FloatWritable.class, t -> new FloatWritable((float) real(t, Float::parseFloat)));
            default ->
                new CellFormat(
                        BigDecimalWritable.class,
                        text -> new BigDecimalWritable(
                                fit(new BigDecimal(numeral(text)), (DecimalTypeInfo) type, rounding)),
                        cell -> fit(cell.get(), (DecimalTypeInfo) type, rounding)
                                .toPlainString());
        };
    }

    private static <T extends Writable> CellFormat plain(Class<T> cellClass, Function<String, T> parser) {
        return new CellFormat(cellClass, parser, Object::toString);
    }

    private static long whole(String text, long least, long most) {
        long value;
        try {
            value = Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw text.matches("[+-]?[0-9]+") ? outside(least, most) : new CellException("a whole number");
        }
        if (value < least || value > most) {
            throw outside(least, most);
        }
        return value;
    }

    private static CellException outside(long least, long most) {
        return new CellException("a whole number from " + least + " to " + most);
    }

    private static double real(String text, ToDoubleFunction<String> parser) {
        if (!isPlain(text) && NOT_FINITE.matcher(text).matches()) {
            return parser.applyAsDouble(text);
        }
        double value = parser.applyAsDouble(numeral(text));
        if (Double.isInfinite(value)) {
            throw new CellException("a number within the range of its type");
        }
        return value;
    }

    public static boolean isNumeral(String text) {
        return text.length() <= LONGEST_NUMBER
                && (isPlain(text) || REAL.matcher(text).matches());
    }

    /** As in -12.5, which needs no pattern. */
    private static boolean isPlain(String text) {
        int digits = 0;
        int points = 0;
        for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits++;
            } else if (c != '.' || ++points > 1) {
                return false;
            }
        }
        return digits > 0;
    }

    private static String numeral(String text) {
        if (!isNumeral(text)) {
            throw new CellException("a number such as 12.5");
        }
        return text;
    }

    private static BigDecimal fit(BigDecimal value, DecimalTypeInfo type, RoundingMode rounding) {
        BigDecimal rounded;
        try {
            rounded = value.scale() > type.getScale() ? value.setScale(type.getScale(), rounding) : value;
        } catch (ArithmeticException e) {
            throw new CellException("at most " + Wording.count(type.getScale(), "digit")
                    + " after the point. A comparison does not round");
        }
        int wholeDigits = type.getPrecision() - type.getScale();
        if (rounded.signum() != 0 && rounded.precision() - rounded.scale() > wholeDigits) {
            throw new CellException(
                    "a number with at most " + Wording.count(wholeDigits, "digit") + " before the point");
        }
        return rounded;
    }
}
