package org.odpskit.engine.sql.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.CommonCells;
import org.odpskit.engine.format.TimeText;
import org.odpskit.engine.format.ZoneOffsets;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.table.AutoPartition;
import org.odpskit.engine.value.Cells;
import org.odpskit.engine.value.Types;

/**
 * The text of a data file's cells, in DuckDB's SQL. Rare types, and times near a change of the clocks, go through
 * the same Java code as in our own reader and printer.
 */
final class StoredText {
    private static final String DATETIME_FORMAT = "'%Y-%m-%d %H:%M:%S %g'";
    private static final String EPOCH_DAY = "DATE '1970-01-01'";

    /** DuckDB's times in nanoseconds span little more. */
    private static final int FIRST_NANOS_YEAR = 1700;

    private static final int LAST_NANOS_YEAR = 2200;

    private final DuckDb database;
    private final ZoneId zone;
    private final ZoneOffsets offsets;
    private final NativeTimes times;

    StoredText(DuckDb database, ZoneId zone) {
        this.database = database;
        this.zone = zone;
        offsets = ZoneOffsets.of(zone);
        times = new NativeTimes(zone);
    }

    /** Whether DuckDB's own reader and writer convert the type's cells. */
    private static boolean isBuiltIn(TypeInfo type) {
        return switch (type.getOdpsType()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, STRING, VARCHAR, JSON -> true;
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
                orElse(
                        times.toInstant("epoch_ms(try_strptime(" + field + ", [" + DATETIME_FORMAT
                                + ", '%Y-%m-%d %H:%M:%S']))"),
                        field,
                        inJava.get());
            case TIMESTAMP ->
                orElse(
                        DuckTypes.cast(
                                shiftNanos(
                                        "epoch_ns(CASE WHEN %1$s >= '%2$s' AND %1$s < '%3$s' THEN TRY_CAST(%1$s AS TIMESTAMP_NS) END)"
                                                .formatted(field, FIRST_NANOS_YEAR, LAST_NANOS_YEAR),
                                        "-"),
                                "HUGEINT"),
                        field,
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
        NativeTimes reader = type.equals(Types.DATE) ? NativeTimes.ofDays(zone) : times;
        return orElse(
                DuckTypes.cast(reader.value(reader.local(text, Types.STRING), type), DuckTypes.name(type)),
                text,
                parseInJava(text, type, locate));
    }

    /** @param sign + from an instant to its local time, or - for the way back */
    private String shiftNanos(String nanos, String sign) {
        return "invoke(lambda ns: ns " + sign + " " + offsets.atInSql("(ns // 1000000)") + " * 1000000, " + nanos + ")";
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
                orElse(
                        "strftime(epoch_ms(" + times.toLocal(value) + "), " + DATETIME_FORMAT + ")",
                        value,
                        printInJava(value, type));
            case TIMESTAMP ->
                orElse(
                        DuckTypes.cast("make_timestamp_ns(" + shiftNanos(nanosInRange(value), "+") + ")", "VARCHAR"),
                        value,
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
        String local = "epoch_ms(" + times.toLocal(time) + ")";
        return orElse(
                "CASE WHEN " + time + " % 1000 = 0 THEN strftime(" + local + ", '%Y-%m-%d %H:%M:%S') ELSE strftime("
                        + local + ", '%Y-%m-%d %H:%M:%S.%g') END",
                time,
                java(
                        time,
                        type,
                        Types.STRING,
                        value -> format.format(requireNonNull(Cells.toCell(value, type, zone)))));
    }

    /** As {@link AutoPartition#valueOf}, for a time from 1970 to the year 9997. For any other it gives NULL. */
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
                .formatted(time, AutoPartition.OF_NULL, millis, ZoneOffsets.LAST_MILLIS, format);
    }

    private static String nanosInRange(String time) {
        IntFunction<String> start = year ->
                DuckTypes.literal(Year.of(year).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC), Types.TIMESTAMP);
        return "CASE WHEN %1$s BETWEEN %2$s AND %3$s THEN CAST(%1$s AS BIGINT) END"
                .formatted(time, start.apply(FIRST_NANOS_YEAR), start.apply(LAST_NANOS_YEAR));
    }

    private String printInJava(String value, TypeInfo type) {
        CellFormat format = CellFormat.of(type, zone);
        TimeText text = new TimeText(zone, zone);
        return java(value, type, Types.STRING, present -> {
            Writable cell = requireNonNull(Cells.toCell(present, type, zone));
            return cell instanceof DatetimeWritable time
                    ? text.formatStored(time)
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
