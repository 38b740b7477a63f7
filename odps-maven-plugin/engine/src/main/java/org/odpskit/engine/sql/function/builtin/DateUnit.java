package org.odpskit.engine.sql.function.builtin;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.plan.NativeTimes;

/** The units of {@code dateadd}, {@code datediff}, {@code datepart} and {@code datetrunc}, longest first. */
enum DateUnit {
    YEAR(ChronoUnit.YEARS, ChronoField.YEAR, "yyyy", "year"),
    QUARTER(IsoFields.QUARTER_YEARS, IsoFields.QUARTER_OF_YEAR, "q", "quarter"),
    MONTH(ChronoUnit.MONTHS, ChronoField.MONTH_OF_YEAR, "mm", "month", "mon"),
    WEEK(ChronoUnit.WEEKS, IsoFields.WEEK_OF_WEEK_BASED_YEAR, "week", "isoweek"),
    DAY(ChronoUnit.DAYS, ChronoField.DAY_OF_MONTH, "dd", "day"),
    HOUR(ChronoUnit.HOURS, ChronoField.HOUR_OF_DAY, "hh", "hour"),
    MINUTE(ChronoUnit.MINUTES, ChronoField.MINUTE_OF_HOUR, "mi"),
    SECOND(ChronoUnit.SECONDS, ChronoField.SECOND_OF_MINUTE, "ss"),
    MILLISECOND(ChronoUnit.MILLIS, ChronoField.MILLI_OF_SECOND, "ff3");

    private static final Map<String, DateUnit> BY_NAME = Arrays.stream(values())
            .flatMap(unit -> unit.names.stream().map(name -> entry(name, unit)))
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));

    @SuppressWarnings("ImmutableEnumChecker") // Those of java.time are immutable.
    private final TemporalUnit length;

    @SuppressWarnings("ImmutableEnumChecker")
    private final TemporalField field;

    private final ImmutableList<String> names;

    DateUnit(TemporalUnit length, TemporalField field, String... names) {
        this.length = length;
        this.field = field;
        this.names = ImmutableList.copyOf(names);
    }

    static Optional<DateUnit> find(String name) {
        return Optional.ofNullable(BY_NAME.get(Ascii.toLowerCase(name)));
    }

    static DateUnit named(String name) {
        return find(name)
                .orElseThrow(() -> new UserException(
                        "'" + name + "' is no unit of time that local SQL knows.",
                        "Give yyyy, quarter, mm, week, dd, hh, mi, ss or ff3."));
    }

    ZonedDateTime add(ZonedDateTime time, long count) {
        try {
            // Java adds quarters as years and then months, which turns a leap day into the 28th on the way.
            return Times.inRange(
                    this == QUARTER ? time.plusMonths(Math.multiplyExact(count, 3)) : time.plus(count, length));
        } catch (DateTimeException | ArithmeticException e) {
            throw Times.outOfRange();
        }
    }

    long of(ZonedDateTime time) {
        return time.getLong(field);
    }

    ZonedDateTime truncate(ZonedDateTime time) {
        LocalDate date = time.toLocalDate();
        return switch (this) {
            case YEAR -> date.withDayOfYear(1).atStartOfDay(time.getZone());
            case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(time.getZone());
            case MONTH -> date.withDayOfMonth(1).atStartOfDay(time.getZone());
            case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay(time.getZone());
            default -> time.truncatedTo(length);
        };
    }

    /** Counts the boundaries between two times, so a second across midnight is a day. */
    long between(ZonedDateTime start, ZonedDateTime end) {
        return isElapsed()
                ? length.between(truncate(start), truncate(end))
                : length.between(truncate(start).toLocalDate(), truncate(end).toLocalDate());
    }

    /** Whether it is an amount of elapsed time, and not a step in the calendar. */
    boolean isElapsed() {
        return length.isTimeBased();
    }

    /** As {@link #add} for a step in the calendar, in DuckDB's SQL over local milliseconds. */
    String addSql(String local, String count) {
        return months() > 0 ? NativeTimes.plusMonths(local, lengthSql(count)) : local + " + " + lengthSql(count);
    }

    /** In months if it has any, or else in milliseconds. A count that could overflow gives NULL. */
    String lengthSql(String count) {
        return "CAST(TRY_CAST(" + count + " AS DECIMAL(" + (months() > 0 ? 4 : 9) + ", 0)) AS BIGINT) * "
                + (months() > 0 ? months() : millis());
    }

    String partSql(String local) {
        return this == MILLISECOND
                ? NativeTimes.rest(local, 1000)
                : Ascii.toLowerCase(name()) + "(epoch_ms(" + local + "))";
    }

    String truncateSql(String local) {
        return compareTo(DAY) < 0
                ? "epoch_ms(date_trunc('" + name() + "', epoch_ms(" + local + ")))"
                : countSql(local) + " * " + millis();
    }

    /** The number of the unit in which a time lies. Two differ by the boundaries between them. */
    String countSql(String local) {
        if (months() > 0) {
            return "((" + YEAR.partSql(local) + " * 12 + " + MONTH.partSql(local) + " - 1) // " + months() + ")";
        }
        // 1970 began three days after a Monday.
        return NativeTimes.count(local + (this == WEEK ? " + " + 3 * NativeTimes.DAY : ""), millis());
    }

    private long months() {
        return length.getDuration().dividedBy(ChronoUnit.MONTHS.getDuration());
    }

    long millis() {
        return length.getDuration().toMillis();
    }
}
