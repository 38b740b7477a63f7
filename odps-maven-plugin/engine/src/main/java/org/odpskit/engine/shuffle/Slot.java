package org.odpskit.engine.shuffle;

import com.aliyun.odps.Column;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.odpskit.engine.format.CellFormat;

/**
 * One cell's place in a serialized row.
 *
 * @param position where the cell stands in the row that tasks see
 * @param flip all ones for a descending sort column, whose bytes are inverted, and otherwise zero
 */
record Slot(int position, Column column, Encoding encoding, int flip, boolean partitions, CellFormat format) {
    enum Encoding {
        LONG,
        DATETIME,
        BOOLEAN,
        KEY_DOUBLE,
        DOUBLE,
        KEY_TEXT,
        TEXT,
        /** The rarer types travel as their text. */
        FORMATTED
    }

    /** The sort columns in sort order, then all other cells. */
    static Slot[] of(ShuffleSpec spec) {
        Map<Integer, Boolean> descending = new LinkedHashMap<>();
        spec.sortColumns().forEach(column -> descending.put(column.position(), column.descending()));
        IntStream.range(0, spec.width()).forEach(position -> descending.putIfAbsent(position, false));
        return descending.entrySet().stream()
                .map(cell -> of(spec, cell.getKey(), cell.getValue()))
                .toArray(Slot[]::new);
    }

    private static Slot of(ShuffleSpec spec, int position, boolean descending) {
        boolean inKey = position < spec.key().size();
        Column column = inKey
                ? spec.key().get(position)
                : spec.value().get(position - spec.key().size());
        Encoding encoding = switch (column.getTypeInfo().getOdpsType()) {
            case BIGINT -> Encoding.LONG;
            case DATETIME -> Encoding.DATETIME;
            case BOOLEAN -> Encoding.BOOLEAN;
            case DOUBLE -> inKey ? Encoding.KEY_DOUBLE : Encoding.DOUBLE;
            case STRING -> inKey ? Encoding.KEY_TEXT : Encoding.TEXT;
            default -> Encoding.FORMATTED;
        };
        CellFormat format =
                CellFormat.of(column.getTypeInfo(), TimeZone.getDefault().toZoneId());
        return new Slot(
                position,
                column,
                encoding,
                descending ? -1 : 0,
                spec.partitionColumns().contains(position),
                format);
    }
}
