package org.odpskit.engine.format;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.BigDecimalWritable;
import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.IntWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.DecimalTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * Prints the commonest numbers, booleans and times straight to bytes. None of them needs quotes in CSV. As in {@link CommonCells},
 * each type has its own class.
 */
public final class CommonPrinters {

    public interface Printer {
        /** Says whether it has printed the cell. {@link CellFormat} decides about any other. */
        boolean print(Writable cell, ByteSink out);
    }

    private CommonPrinters() {}

    /** @param stored whether a DATETIME is spelt as by {@link TimeText#formatStored} */
    public static Printer[] of(List<Column> columns, ZoneId zone, boolean stored) {
        return columns.stream()
                .map(column -> of(column.getTypeInfo(), zone, stored))
                .toArray(Printer[]::new);
    }

    private static Printer of(TypeInfo type, ZoneId zone, boolean stored) {
        return switch (type.getOdpsType()) {
            case BIGINT -> (cell, out) -> cell instanceof LongWritable number && whole(number.get(), out);
            case INT -> (cell, out) -> cell instanceof IntWritable number && whole(number.get(), out);
            case DOUBLE -> CommonPrinters::real;
            case DECIMAL -> (cell, out) -> decimal(cell, (DecimalTypeInfo) type, out);
            case BOOLEAN -> CommonPrinters::truth;
            case DATETIME -> {
                ZoneOffsets offsets = ZoneOffsets.of(zone);
                yield (cell, out) -> cell instanceof DatetimeWritable time && time(time.get(), offsets, stored, out);
            }
            default -> (cell, out) -> false;
        };
    }

    private static boolean whole(long value, ByteSink out) {
        if (value == Long.MIN_VALUE) {
            return false;
        }
        NumberPrinter.printLong(value, out);
        return true;
    }

    private static boolean real(Writable cell, ByteSink out) {
        if (!(cell instanceof DoubleWritable number)) {
            return false;
        }
        NumberPrinter.printDouble(number.get(), out);
        return true;
    }

    private static boolean decimal(Writable cell, DecimalTypeInfo type, ByteSink out) {
        BigDecimal value = cell instanceof BigDecimalWritable number ? number.get() : null;
        if (value == null
                || value.scale() > type.getScale()
                || value.precision() - value.scale() > type.getPrecision() - type.getScale()) {
            return false;
        }
        NumberPrinter.printDecimal(value, out);
        return true;
    }

    private static boolean truth(Writable cell, ByteSink out) {
        if (!(cell instanceof BooleanWritable truth)) {
            return false;
        }
        out.put(truth.get() ? CommonCells.TRUE : CommonCells.FALSE);
        return true;
    }

    private static boolean time(long epochMillis, ZoneOffsets offsets, boolean stored, ByteSink out) {
        long offset = offsets.at(epochMillis);
        if (offset == ZoneOffsets.NONE) {
            return false;
        }
        long localMillis = epochMillis + offset;
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(localMillis, ZoneOffsets.DAY_MILLIS));
        int millis = Math.floorMod(localMillis, ZoneOffsets.DAY_MILLIS);
        int seconds = millis / 1000;
        // Zeros hold the places of the separators.
        int start = out.size();
        NumberPrinter.printDigits(date.getYear() * 10_000 + date.getMonthValue() * 10, 8, out);
        NumberPrinter.printDigits(date.getDayOfMonth() * 1_000_000 + seconds / 3600 * 1000 + seconds / 60 % 60, 8, out);
        NumberPrinter.printDigits(seconds % 60 * 10_000 + millis % 1000, 7, out);
        byte[] bytes = out.array();
        bytes[start + 4] = bytes[start + 7] = '-';
        bytes[start + 10] = ' ';
        bytes[start + 13] = bytes[start + 16] = ':';
        bytes[start + 19] = (byte) (stored ? ' ' : '.');
        if (!stored && millis % 1000 == 0) {
            out.resize(start + 19);
        }
        return true;
    }
}
