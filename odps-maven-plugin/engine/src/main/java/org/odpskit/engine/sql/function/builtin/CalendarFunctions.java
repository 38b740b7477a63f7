package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.NativeDates.lenient;
import static org.odpskit.engine.sql.function.builtin.NativeDates.movingDays;
import static org.odpskit.engine.sql.function.builtin.NativeDates.readingDays;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.DATE;
import static org.odpskit.engine.value.Types.DOUBLE;
import static org.odpskit.engine.value.Types.INT;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.TIMESTAMP;

import com.google.common.base.Ascii;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.NativeForm;

/** The date functions that came with edition 2.0. They also read a date alone, and are NULL for what is no time. */
final class CalendarFunctions {
    private static final double SECONDS_IN_31_DAYS = 31 * 86_400;

    static final List<Rule> RULES = List.of(
            field(ChronoField.YEAR, "year", "year(%s)"),
            field(IsoFields.WEEK_BASED_YEAR, "isoyear", "isoyear(%s)"),
            field(IsoFields.QUARTER_OF_YEAR, "quarter", "quarter(%s)"),
            field(ChronoField.MONTH_OF_YEAR, "month", "month(%s)"),
            field(ChronoField.DAY_OF_MONTH, "day", "day(%s)"),
            field(ChronoField.DAY_OF_MONTH, "dayofmonth", "day(%s)"),
            field(WeekFields.SUNDAY_START.dayOfWeek(), "dayofweek", "dayofweek(%s) + 1"),
            field(ChronoField.DAY_OF_YEAR, "dayofyear", "dayofyear(%s)"),
            field(ChronoField.HOUR_OF_DAY, "hour", "hour(%s)"),
            field(ChronoField.MINUTE_OF_HOUR, "minute", "minute(%s)"),
            field(ChronoField.SECOND_OF_MINUTE, "second", "second(%s)"),
            scalar("to_date", "date")
                    .takes(ANY)
                    .returns(DATE)
                    .java(a -> onTime(a, ZonedDateTime::toLocalDate))
                    .withNative(call -> readingDays(call).time("$a", DATE)),
            scalar("date_add")
                    .takes(ANY, BIGINT)
                    .returns(DATE)
                    .java(a -> addDays(a, a.integer(1)))
                    .withNative(call -> movingDays(call).addDays("+")),
            scalar("date_sub")
                    .takes(ANY, BIGINT)
                    .returns(DATE)
                    .java(a -> addDays(a, -a.integer(1)))
                    .withNative(call -> movingDays(call).addDays("-")),
            scalar("add_months")
                    .takes(ANY, BIGINT)
                    .returns(STRING)
                    .java(a -> onTime(a, time -> addMonths(time, a.integer(1))))
                    .withNative(call -> movingDays(call).addMonths()),
            scalar("last_day")
                    .takes(ANY)
                    .returns(STRING)
                    .java(a -> onTime(
                            a, time -> YearMonth.from(time).atEndOfMonth().toString()))
                    .withNative(call -> readingDays(call).of("last_day(epoch_ms($a))")),
            scalar("next_day")
                    .takes(ANY, STRING)
                    .returns(STRING)
                    .java(a -> onTime(a, time -> nextDay(time, a.string(1))))
                    .withNative(call -> weekday(String.valueOf(call.arg(1).value()))
                            .map(readingDays(call)::nextDay)
                            .orElse(null)),
            scalar("datediff")
                    .takes(ANY, ANY)
                    .returns(INT)
                    .java(a -> between(a, DateUnit.DAY::between))
                    .withNative(call -> readingDays(call).between(DateUnit.DAY)),
            scalar("months_between")
                    .takes(ANY, ANY)
                    .returns(DOUBLE)
                    .java(a -> between(a, CalendarFunctions::months))
                    .withNative(call -> lenient(call).monthsBetween()),
            scalar("from_utc_timestamp")
                    .takes(ANY, STRING)
                    .returns(TIMESTAMP)
                    .java(a -> shift(a, ZoneOffset.UTC, zone(a.string(1))))
                    .withNative(call -> nativeShift(call, 1)),
            scalar("to_utc_timestamp")
                    .takes(ANY, STRING)
                    .returns(TIMESTAMP)
                    .java(a -> shift(a, zone(a.string(1)), ZoneOffset.UTC))
                    .withNative(call -> nativeShift(call, -1)));

    private CalendarFunctions() {}

    private static Rule field(TemporalField field, String name, String inDuckDb) {
        return scalar(name)
                .takes(ANY)
                .returns(INT)
                .java(a -> (field.isTimeBased() ? Times.lenientClock(a, 0) : Times.lenient(a, 0))
                        .map(time -> time.getLong(field))
                        .orElse(null))
                .withNative(call -> (field.isTimeBased() ? lenient(call) : readingDays(call))
                        .of(inDuckDb.formatted("epoch_ms($a)")));
    }

    private static @Nullable Object onTime(Arguments a, Function<ZonedDateTime, @Nullable Object> function) {
        return Times.lenient(a, 0).map(function).orElse(null);
    }

    private static @Nullable Object between(Arguments a, BiFunction<ZonedDateTime, ZonedDateTime, Object> startToEnd) {
        return onTime(
                a,
                end -> Times.lenient(a, 1)
                        .map(start -> startToEnd.apply(start, end))
                        .orElse(null));
    }

    private static @Nullable Object addDays(Arguments a, long days) {
        return onTime(a, time -> DateUnit.DAY.add(time, days).toLocalDate());
    }

    private static String addMonths(ZonedDateTime start, long months) {
        LocalDate date = DateUnit.MONTH.add(start, months).toLocalDate();
        return (endsMonth(start) ? date.with(TemporalAdjusters.lastDayOfMonth()) : date).toString();
    }

    private static boolean endsMonth(ZonedDateTime time) {
        return time.getDayOfMonth() == time.toLocalDate().lengthOfMonth();
    }

    private static @Nullable String nextDay(ZonedDateTime start, String dayName) {
        return weekday(dayName)
                .map(day ->
                        start.toLocalDate().with(TemporalAdjusters.next(day)).toString())
                .orElse(null);
    }

    private static Optional<DayOfWeek> weekday(String dayName) {
        String name = Ascii.toUpperCase(dayName);
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> day.name().equals(name)
                        || ((name.length() == 2 || name.length() == 3)
                                && day.name().startsWith(name)))
                .findFirst();
    }

    private static double months(ZonedDateTime start, ZonedDateTime end) {
        double months = (double) DateUnit.MONTH.between(start, end);
        if (start.getDayOfMonth() == end.getDayOfMonth() || (endsMonth(start) && endsMonth(end))) {
            return months;
        }
        return months + (secondOfMonth(end) - secondOfMonth(start)) / SECONDS_IN_31_DAYS;
    }

    private static int secondOfMonth(ZonedDateTime time) {
        return time.getDayOfMonth() * 86_400 + time.toLocalTime().toSecondOfDay();
    }

    /** Takes what the project's clock shows as a time in one zone, and shows what it is in the other. */
    private static @Nullable Instant shift(Arguments a, ZoneId from, ZoneId to) {
        Optional<ZonedDateTime> time = a.get(0) instanceof Long millis
                ? Optional.of(Instant.ofEpochMilli(millis).atZone(a.zone()))
                : Times.lenient(a, 0);
        return time.map(shown ->
                        shown.withZoneSameLocal(from).withZoneSameInstant(to).withZoneSameLocal(a.zone()))
                .map(shifted -> Times.inRange(shifted).toInstant())
                .orElse(null);
    }

    private static @Nullable NativeForm nativeShift(Call call, int sign) {
        try {
            return call.arg(1).value() instanceof String name ? lenient(call).shift(zone(name), sign) : null;
        } catch (UserException reportedForARow) {
            return null;
        }
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new UserException("'" + name + "' is no time zone.", "Name one such as Asia/Shanghai.", e);
        }
    }
}
