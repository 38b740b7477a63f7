package org.odpskit.engine.junit;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Writable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.TableDefinition;

/** Converts between cells and the Java values that tests write and compare. */
final class PlainValues {
    private PlainValues() {}

    static @Nullable Writable[] toRow(@Nullable Object[] values, List<Column> columns, List<CellFormat> formats) {
        if (values.length != columns.size()) {
            throw new UserException(
                    "The row " + Arrays.toString(values) + " does not fit (" + TableDefinition.describe(columns) + ").",
                    "Give one value for each column.");
        }
        @Nullable Writable[] row = new Writable[values.length];
        for (int i = 0; i < row.length; i++) {
            Object value = values[i];
            try {
                row[i] = value == null ? null : formats.get(i).parse(value.toString());
            } catch (CellException e) {
                throw new UserException(
                        "Column " + columns.get(i).getName() + " needs " + e.getMessage() + ", not "
                                + Wording.quote(String.valueOf(value)) + ".",
                        "Mend the row " + Arrays.toString(values) + ".");
            }
        }
        return row;
    }

    static List<@Nullable Object> fromRow(@Nullable Writable[] row, List<CellFormat> formats, ZoneId zone) {
        List<@Nullable Object> values = new ArrayList<>(row.length);
        for (int i = 0; i < row.length; i++) {
            Writable cell = row[i];
            values.add(cell == null ? null : fromCell(cell, formats.get(i), zone));
        }
        return values;
    }

    private static Object fromCell(Writable cell, CellFormat format, ZoneId zone) {
        if (cell instanceof LongWritable number) {
            return number.get();
        }
        if (cell instanceof DoubleWritable number) {
            return number.get();
        }
        if (cell instanceof BooleanWritable flag) {
            return flag.get();
        }
        if (cell instanceof DatetimeWritable time) {
            return LocalDateTime.ofInstant(Instant.ofEpochMilli(time.get()), zone);
        }
        return format.format(cell);
    }
}
