package org.odpskit.core.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.BytesWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.TimestampWritable;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfoFactory;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Set;
import java.util.function.Function;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;

/** Turns the values of {@link QueryRows} into text to show, or into cells to store. */
final class QueryValues {
    private final ZoneId zone;
    private final CellFormat timestamps;

    QueryValues(ZoneId zone) {
        this.zone = zone;
        timestamps = CellFormat.of(TypeInfoFactory.TIMESTAMP, zone);
    }

    String text(Object value) {
        if (value instanceof Instant instant) {
            return timestamps.format(new TimestampWritable(instant.getEpochSecond(), instant.getNano()));
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    /** Converts for one column. Only a DATETIME's milliseconds and a DECIMAL's scale cut anything off. */
    Function<Object, Writable> cellsOf(Column column) {
        OdpsType type = column.getTypeInfo().getOdpsType();
        CellFormat format = CellFormat.of(column.getTypeInfo(), zone);
        boolean whole = Set.of(OdpsType.BIGINT, OdpsType.INT, OdpsType.SMALLINT, OdpsType.TINYINT)
                .contains(type);
        return value -> {
            if (type == OdpsType.BIGINT && value instanceof Long number && number != Long.MIN_VALUE) {
                return new LongWritable(number);
            }
            if (type == OdpsType.DATETIME && value instanceof Instant instant) {
                return new DatetimeWritable(instant.toEpochMilli());
            }
            if (type == OdpsType.BINARY && value instanceof String string) {
                return new BytesWritable(string.getBytes(UTF_8));
            }
            String text = whole && value instanceof Double real && Double.isFinite(real) && real == Math.rint(real)
                    ? new BigDecimal(real).toPlainString()
                    : text(value);
            try {
                return format.parse(text);
            } catch (CellException e) {
                throw new UserException(
                        Wording.quote(text) + " does not fit the column " + column.getName() + ", which takes "
                                + e.getMessage() + ".",
                        "Check the order of the query's columns, or CAST this one.",
                        e);
            }
        };
    }
}
