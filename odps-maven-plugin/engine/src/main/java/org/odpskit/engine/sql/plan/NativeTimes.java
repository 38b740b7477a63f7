package org.odpskit.engine.sql.plan;

import com.aliyun.odps.type.TypeInfo;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.odpskit.engine.format.ZoneOffsets;
import org.odpskit.engine.value.Types;

/**
 * Times in the templates of a {@link NativeForm}. They are computed as local milliseconds, which count from 1970 on the
 * zone's clock. These are NULL where {@link ZoneOffsets} gives no offset, which leaves such rows to Java.
 */
public final class NativeTimes {
    public static final long DAY = ZoneOffsets.DAY_MILLIS;

    /** The days from 1970 of the DATEs that DuckDB spells as we do. */
    public static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** DuckDB divides towards zero. These whole weeks make every usable time positive. */
    private static final long BIAS = 60_000 * 7 * DAY;

    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
    private static final String CLOCK = " (?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,3})?";
    private static final Pattern NAME = Pattern.compile("[\\w$.]+");

    private final ZoneOffsets offsets;
    private final boolean takesAnyDay;

    public NativeTimes(ZoneId zone) {
        this(zone, false);
    }

    private NativeTimes(ZoneId zone, boolean takesAnyDay) {
        this.takesAnyDay = takesAnyDay;
        offsets = ZoneOffsets.of(zone);
    }

    /** For values of which only the day counts. A date or a text then needs no offset. */
    public static NativeTimes ofDays(ZoneId zone) {
        return new NativeTimes(zone, !ZoneOffsets.of(zone).skipsIntoNextDay());
    }

    /** Whether local milliseconds lie in a year of four digits. */
    public static String inYears(String local) {
        return local + " BETWEEN " + ZoneOffsets.startOf(1000) + " AND " + ZoneOffsets.LAST_MILLIS;
    }

    /** How many whole units lie between 1970 and a time, rounded down. A week must be a multiple of the unit. */
    public static String count(String millis, long unit) {
        return "((" + millis + " + " + BIAS + ") // " + unit + " - " + BIAS / unit + ")";
    }

    /** What {@link #count} leaves over. */
    public static String rest(String millis, long unit) {
        return "((" + millis + " + " + BIAS + ") % " + unit + ")";
    }

    /** The local milliseconds of a time, or of a text such as 2024-05-17 or 2024-05-17 08:30:00. */
    public String local(String value, TypeInfo type) {
        return switch (type.getOdpsType()) {
            case DATE -> usable("CAST(" + value + " AS BIGINT) * " + DAY);
            case DATETIME -> toLocal(value);
            case TIMESTAMP -> toLocal("CAST(TRY_CAST(" + value + " AS UBIGINT) // " + NANOS_PER_MILLI + " AS BIGINT)");
            case STRING, VARCHAR, CHAR -> parsed(value, DATE + "(?:" + CLOCK + ")?");
            default -> "CAST(NULL AS BIGINT)";
        };
    }

    /** As {@link #local}, but a text must be spelt as a cast to the target needs it. */
    public String localForCast(String value, TypeInfo type, TypeInfo target) {
        return !Types.isText(type) || target.equals(Types.TIMESTAMP)
                ? local(value, type)
                : parsed(value, target.equals(Types.DATE) ? DATE : DATE + CLOCK);
    }

    /** The local milliseconds of a number of seconds since 1970. */
    public String ofSeconds(String seconds) {
        return toLocal("CAST(TRY_CAST(" + seconds + " AS DECIMAL(12, 0)) AS BIGINT) * 1000");
    }

    public String toLocal(String instant) {
        return once(instant, time -> "(" + time + " + " + offsets.atInSql(time) + ")");
    }

    public String toInstant(String local) {
        return once(local, time -> "(" + time + " - " + offsets.atInSql(time) + ")");
    }

    /** For a computed time, which may have no offset. */
    public String checked(String millis) {
        return once(millis, time -> "(CASE WHEN " + offsets.atInSql(time) + " IS NOT NULL THEN " + time + " END)");
    }

    /** Local milliseconds as a value of the type. */
    public String value(String local, TypeInfo type) {
        return type.equals(Types.DATE) ? count(usable(local), DAY) : ofInstant(toInstant(local), type);
    }

    /** Moves $1 to other local milliseconds. */
    public NativeForm moved(TypeInfo from, String local, TypeInfo to) {
        return keepingDigits(from, value(local, to));
    }

    /** Moves $1 by elapsed time, whatever the clocks do meanwhile. The result is no DATE. */
    public NativeForm later(TypeInfo from, String millis, TypeInfo to) {
        return keepingDigits(from, ofInstant(checked(toInstant("$a") + " + " + millis), to));
    }

    /** A TIMESTAMP keeps the digits after its milliseconds. */
    private NativeForm keepingDigits(TypeInfo from, String value) {
        String rest = from.equals(Types.TIMESTAMP) ? " + TRY_CAST($1 AS BIGINT) % " + NANOS_PER_MILLI : "";
        return NativeForm.unlessNull(value + rest).withSteps(local("$1", from));
    }

    public static String plusMonths(String local, String months) {
        return "epoch_ms(epoch_ms(" + local + ") + to_months(CAST(" + months + " AS INTEGER)))";
    }

    private static String ofInstant(String millis, TypeInfo type) {
        return type.equals(Types.TIMESTAMP) ? "(CAST(" + millis + " AS HUGEINT) * " + NANOS_PER_MILLI + ")" : millis;
    }

    private String usable(String local) {
        return takesAnyDay
                ? once(local, time -> "(CASE WHEN " + inYears(time) + " THEN " + time + " END)")
                : checked(local);
    }

    private String parsed(String text, String shape) {
        return usable("epoch_ms(CASE WHEN regexp_full_match(%1$s, '%2$s') THEN TRY_CAST(%1$s AS TIMESTAMP) END)"
                .formatted(text, shape));
    }

    /** For a body that uses the value several times. */
    private static String once(String value, UnaryOperator<String> body) {
        return NAME.matcher(value).matches()
                ? body.apply(value)
                : "invoke(lambda ms: " + body.apply("ms") + ", " + value + ")";
    }
}
