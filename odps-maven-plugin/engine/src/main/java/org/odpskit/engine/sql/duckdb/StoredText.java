package org.odpskit.engine.sql.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.CommonCells;
import org.odpskit.engine.format.FixedOffset;
import org.odpskit.engine.format.TimeText;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.table.AutoPartition;
import org.odpskit.engine.value.Cells;
import org.odpskit.engine.value.Types;

/**
 * The text of a data file's cells, in DuckDB's SQL. Rare types, and times from before the zone's offset was fixed, go through
 * the same Java code as in our own reader and printer.
 */
final class StoredText {
    private static final String DATETIME_FORMAT = "'%Y-%m-%d %H:%M:%S %g'";
    private static final String EPOCH_DAY = "DATE '1970-01-01'";

    /** DuckDB's times in nanoseconds end soon after. */
    private static final int LAST_NANOS_YEAR = 2200;

    private final DuckDb database;
    private final ZoneId zone;
    private final FixedOffset fixed;

    /** The first year that lies wholly in the fixed offset. */
    private final int firstYear;

    StoredText(DuckDb database, ZoneId zone) {
        this.database = database;
        this.zone = zone;
        fixed = FixedOffset.of(zone);
        firstYear = Math.min(
                9999, Instant.ofEpochMilli(fixed.sinceMillis()).atZone(zone).getYear() + 1);
    }

    /** Whether DuckDB's own reader and writer convert the type's cells. */
    private static boolean isBuiltIn(TypeInfo type) {
        return switch (type.getOdpsType()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, STRING, VARCHAR -> true;
            default -> false;
        };
    }

    /** Whether its usual values need no Java. */
    static boolean isNative(TypeInfo type) {
        return isBuiltIn(type)
                || Set.of(OdpsType.CHAR, OdpsType.DATE, OdpsType.DATETIME, OdpsType.TIMESTAMP)
                        .contains(type.getOdpsType());
    }

    /** The type in which DuckDB's reader is to give the column. */
    static String fieldType(TypeInfo type) {
        return isBuiltIn(type) ? DuckTypes.name(type) : type.equals(Types.DATE) ? "DATE" : "VARCHAR";
    }

    /** @param locate throws the error that names the file and line of a bad cell */
    String parse(String field, TypeInfo type, Runnable locate) {
        if (isBuiltIn(type)) {
            return field;
        }
        Supplier<String> inJava = () -> parseInJava(field, type, locate);
        return switch (type.getOdpsType()) {
            case CHAR -> "rtrim(" + field + ", ' ')";
            case DATE -> DuckTypes.cast(field + " - " + EPOCH_DAY, "INTEGER");
            case DATETIME ->
                choose(
                        field,
                        inYears(field, 9999),
                        "epoch_ms(strptime(" + field + ", [" + DATETIME_FORMAT + ", '%Y-%m-%d %H:%M:%S'])) - ("
                                + fixed.offsetMillis() + ")",
                        inJava.get());
            case TIMESTAMP ->
                choose(
                        field,
                        inYears(field, LAST_NANOS_YEAR),
                        DuckTypes.cast(
                                "epoch_ns(CAST(" + field + " AS TIMESTAMP_NS)) - (" + fixed.offsetMillis() * 1_000_000
                                        + ")",
                                "HUGEINT"),
                        inJava.get());
            default ->
                StoredJson.takes(type)
                        ? orElse(
                                StoredJson.parse(field, type, (text, time) -> parseUnchecked(text, time, locate)),
                                field,
                                inJava.get())
                        : inJava.get();
        };
    }

    /** A time within a cell, which the check of a plain file has not looked at. */
    private String parseUnchecked(String text, TypeInfo type, Runnable locate) {
        NativeTimes times = type.equals(Types.DATE) ? NativeTimes.ofDays(zone) : new NativeTimes(zone);
        return orElse(
                DuckTypes.cast(times.value(times.local(text, Types.STRING), type), DuckTypes.name(type)),
                text,
                parseInJava(text, type, locate));
    }

    private String inYears(String text, int end) {
        return text + " >= '" + firstYear + "' AND " + text + " < '" + end + "'";
    }

    static String choose(String value, String isUsual, String usual, String other) {
        return "CASE WHEN " + isUsual + " THEN " + usual + " WHEN " + value + " IS NOT NULL THEN " + other + " END";
    }

    private static String orElse(String usual, String value, String other) {
        return "coalesce(" + usual + ", CASE WHEN " + value + " IS NOT NULL THEN " + other + " END)";
    }

    String parseInJava(String field, TypeInfo type, Runnable locate) {
        CellFormat format = CellFormat.of(type, zone);
        ThreadLocal<CommonCells.Reader> common = ThreadLocal.withInitial(() -> CommonCells.reader(type, zone));
        return java(field, Types.STRING, type, text -> {
            try {
                Writable cell = Types.isTime(type) ? common.get().read((String) text) : null;
                return Cells.toValue(cell != null ? cell : format.parse((String) text), type, zone);
            } catch (CellException e) {
                locate.run();
                throw e;
            }
        });
    }

    /** What DuckDB's writer is to get for the value. Java may refuse it with a {@link CellException}. */
    String print(String value, TypeInfo type) {
        return switch (type.getOdpsType()) {
            case DECIMAL ->
                Types.scale(type) == Types.precision(type)
                        ? printInJava(value, type)
                        : Types.scale(type) > 0
                                ? "invoke(lambda x: CASE WHEN suffix(x, '0') THEN rtrim(rtrim(x, '0'), '.') ELSE x END, CAST("
                                        + value + " AS VARCHAR))"
                                : value;
            case DATE -> EPOCH_DAY + " + " + value;
            case DATETIME ->
                choose(
                        value,
                        isRegular(value, type),
                        "strftime(epoch_ms(" + value + " + (" + fixed.offsetMillis() + ")), " + DATETIME_FORMAT + ")",
                        printInJava(value, type));
            case TIMESTAMP ->
                choose(
                        value,
                        isRegular(value, type),
                        DuckTypes.cast(
                                "make_timestamp_ns(CAST(" + value + " AS BIGINT) + (" + fixed.offsetMillis() * 1_000_000
                                        + "))",
                                "VARCHAR"),
                        printInJava(value, type));
            default ->
                StoredJson.takes(type)
                        ? orElse(
                                "CASE WHEN " + value + " IS NOT NULL THEN " + StoredJson.print(value, type, this)
                                        + " END",
                                value,
                                printInJava(value, type))
                        : isNative(type) ? value : printInJava(value, type);
        };
    }

    /** A time as it is in an exported file, where a DATETIME has a point before its milliseconds, or none of them. */
    String export(String time, TypeInfo type) {
        if (type.equals(Types.TIMESTAMP)) {
            return print(time, type);
        } else if (type.equals(Types.DATE)) {
            return choose(
                    time,
                    time + " BETWEEN " + NativeTimes.FIRST_DAY + " AND " + NativeTimes.LAST_DAY,
                    DuckTypes.cast(print(time, type), "VARCHAR"),
                    printInJava(time, type));
        }
        CellFormat format = CellFormat.of(type, zone);
        String local = "epoch_ms(" + time + " + (" + fixed.offsetMillis() + "))";
        return choose(
                time,
                isRegular(time, type),
                "CASE WHEN " + time + " % 1000 = 0 THEN strftime(" + local + ", '%Y-%m-%d %H:%M:%S') ELSE strftime("
                        + local + ", '%Y-%m-%d %H:%M:%S.%g') END",
                java(
                        time,
                        type,
                        Types.STRING,
                        value -> format.format(requireNonNull(Cells.toCell(value, type, zone)))));
    }

    /** As {@link AutoPartition#valueOf}, for a time from 1970 to the year 9998. For any other it gives NULL. */
    static String partition(String time, TypeInfo type, String unit) {
        String millis = switch (type.getOdpsType()) {
            case DATE -> "CAST(" + time + " AS BIGINT) * " + NativeTimes.DAY;
            case TIMESTAMP -> "TRY_CAST(" + time + " AS BIGINT) // 1000000";
            default -> time;
        };
        String format = switch (unit) {
            case "year" -> "%Y";
            case "month" -> "%Y-%m";
            case "day" -> "%Y-%m-%d";
            case "hour" -> "%Y-%m-%d %H:00:00";
            default -> throw new IllegalArgumentException(unit);
        };
        return "CASE WHEN %1$s IS NULL THEN '%2$s' WHEN %1$s >= 0 AND %3$s < %4$s THEN strftime(epoch_ms(%3$s), '%5$s') END"
                .formatted(time, AutoPartition.OF_NULL, millis, FixedOffset.UNTIL_MILLIS, format);
    }

    private String isRegular(String time, TypeInfo type) {
        boolean nanos = type.equals(Types.TIMESTAMP);
        Instant end = nanos
                ? Year.of(LAST_NANOS_YEAR).atDay(1).atStartOfDay(zone).toInstant()
                : Instant.ofEpochMilli(FixedOffset.UNTIL_MILLIS);
        return time + " >= " + DuckTypes.literal(Instant.ofEpochMilli(fixed.sinceMillis()), type) + " AND " + time
                + " < " + DuckTypes.literal(end, type);
    }

    private String printInJava(String value, TypeInfo type) {
        CellFormat format = CellFormat.of(type, zone);
        TimeText times = new TimeText(zone, zone);
        return java(value, type, Types.STRING, present -> {
            Writable cell = requireNonNull(Cells.toCell(present, type, zone));
            return cell instanceof DatetimeWritable time
                    ? times.formatStored(time)
                    : CellFormat.limited(new Text(format.formatStored(cell).getBytes(UTF_8)))
                            .toString();
        });
    }

    private String java(String operand, TypeInfo from, TypeInfo to, Function<Object, @Nullable Object> function) {
        Expr.JavaCall call = new Expr.JavaCall(
                rows -> rows.stream()
                        .<@Nullable Object>map(row -> row.isNull(0) ? null : function.apply(requireNonNull(row.get(0))))
                        .toList(),
                false,
                List.of(new Expr.Symbol(0, from)),
                to);
        return DuckTypes.unpack(database.register(call) + "(" + DuckTypes.pack(operand, from) + ")", to);
    }
}
