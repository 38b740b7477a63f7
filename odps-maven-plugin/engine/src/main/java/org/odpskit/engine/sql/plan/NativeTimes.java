package org.odpskit.engine.sql.plan;

import com.aliyun.odps.type.TypeInfo;
import java.time.LocalDate;
import java.time.ZoneId;
import org.odpskit.engine.format.FixedOffset;
import org.odpskit.engine.value.Types;

/**
 * Times in the templates of a {@link NativeForm}. They are computed as local milliseconds, which count from 1970 on the
 * zone's clock. These are NULL outside the years of the {@link FixedOffset}, which leaves such rows to Java.
 */
public final class NativeTimes {
    public static final long DAY = FixedOffset.DAY_MILLIS;

    /** The days from 1970 of the DATEs that DuckDB spells as we do. */
    public static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private static final int END_YEAR = 9998;
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
    private static final String CLOCK = " (?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,3})?";

    private final long offset;
    private final int firstYear;
    private final boolean takesAnyDay;

    public NativeTimes(ZoneId zone) {
        this(zone, false);
    }

    private NativeTimes(ZoneId zone, boolean takesAnyDay) {
        this.takesAnyDay = takesAnyDay;
        FixedOffset fixed = FixedOffset.of(zone);
        offset = fixed.offsetMillis();
        // So that the start of a time's year or week has the same offset.
        firstYear = Math.min(
                END_YEAR, LocalDate.ofEpochDay(fixed.sinceMillis() / DAY).getYear() + 2);
    }

    /** For values of which only the day counts. A date without a time of day then needs no offset, and may be of any year. */
    public static NativeTimes ofDays(ZoneId zone) {
        return new NativeTimes(zone, !hasSkippedADay(zone));
    }

    public static boolean hasSkippedADay(ZoneId zone) {
        return zone.getRules().getTransitions().stream()
                .anyMatch(change -> change.getDuration().toHours() > 12);
    }

    /** Whether local milliseconds lie in a year of four digits. */
    public static String inYears(String local) {
        return local + " BETWEEN " + startOf(1000) + " AND " + startOf(END_YEAR);
    }

    /** The local milliseconds of a time, or of a text such as 2024-05-17 or 2024-05-17 08:30:00. */
    public String local(String value, TypeInfo type) {
        return switch (type.getOdpsType()) {
            case DATE -> day("CAST(" + value + " AS BIGINT) * " + DAY);
            case DATETIME -> usable(value, offset);
            case TIMESTAMP -> usable("TRY_CAST(" + value + " AS BIGINT) // " + NANOS_PER_MILLI, offset);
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
        return usable("CAST(TRY_CAST(" + seconds + " AS DECIMAL(12, 0)) AS BIGINT) * 1000", offset);
    }

    /** For local milliseconds that may lie outside the usable years. */
    public String checked(String local) {
        return usable(local, 0);
    }

    /** Local milliseconds as a value of the type. */
    public String value(String local, TypeInfo type) {
        return switch (type.getOdpsType()) {
            case DATE -> "((" + local + ") // " + DAY + ")";
            case TIMESTAMP -> "(CAST(" + value(local, Types.DATETIME) + " AS HUGEINT) * " + NANOS_PER_MILLI + ")";
            default -> "(" + local + " - (" + offset + "))";
        };
    }

    /** Moves $1 to other local milliseconds. A TIMESTAMP keeps its further digits. */
    public NativeForm moved(TypeInfo from, String local, TypeInfo to) {
        String rest = from.equals(Types.TIMESTAMP) ? " + TRY_CAST($1 AS BIGINT) % " + NANOS_PER_MILLI : "";
        return NativeForm.unlessNull(value(checked(local), to) + rest).withSteps(local("$1", from));
    }

    public static String plusMonths(String local, String months) {
        return "epoch_ms(epoch_ms(" + local + ") + to_months(CAST(" + months + " AS INTEGER)))";
    }

    private String day(String millis) {
        return takesAnyDay ? "(CASE WHEN " + inYears(millis) + " THEN " + millis + " END)" : usable(millis, 0);
    }

    private String usable(String millis, long shift) {
        return "(CASE WHEN %s BETWEEN %s AND %s THEN %s + (%s) END)"
                .formatted(millis, startOf(firstYear) - shift, startOf(END_YEAR) - shift - 1, millis, shift);
    }

    private String parsed(String text, String shape) {
        String recent = text + " >= '" + firstYear + "'";
        return "epoch_ms(CASE WHEN %2$s AND %1$s < '%3$s' AND regexp_full_match(%1$s, '%4$s') THEN TRY_CAST(%1$s AS TIMESTAMP) END)"
                .formatted(
                        text,
                        takesAnyDay ? "(%s OR (strlen(%s) = 10 AND %2$s >= '1000'))".formatted(recent, text) : recent,
                        END_YEAR,
                        shape);
    }

    private static long startOf(int year) {
        return LocalDate.of(year, 1, 1).toEpochDay() * DAY;
    }
}
