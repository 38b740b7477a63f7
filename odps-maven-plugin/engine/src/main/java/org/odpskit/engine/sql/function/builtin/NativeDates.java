package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.plan.NativeForm.literal;
import static org.odpskit.engine.value.Types.DATE;
import static org.odpskit.engine.value.Types.DATETIME;
import static org.odpskit.engine.value.Types.TIMESTAMP;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Ascii;
import java.time.DayOfWeek;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ZoneOffsets;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.value.Types;

/** The native forms of the date functions. In them, $a stands for the local milliseconds of the first argument. */
final class NativeDates {
    private static final String DATE_OF_A = "CAST(epoch_ms($a) AS DATE)";
    private static final Pattern SPECIFIERS = Pattern.compile("(?:[^%]|%[YymdHMSj])++");

    private final Call call;
    private final NativeTimes times;
    private final boolean readsText;

    private NativeDates(Call call, boolean readsText, NativeTimes times) {
        this.call = call;
        this.times = times;
        this.readsText = readsText;
    }

    /** For a function that casts a text to DATETIME first. */
    static NativeDates strict(Call call) {
        return new NativeDates(call, false, new NativeTimes(call.zone()));
    }

    /** For a function that reads a text itself. */
    static NativeDates lenient(Call call) {
        return new NativeDates(call, true, new NativeTimes(call.zone()));
    }

    /** As {@link #lenient}, for a function that moves a day. To a DATE the zone then means nothing, unless it left out a day. */
    static NativeDates movingDays(Call call) {
        boolean needsZone =
                call.args().stream().map(Expr::type).anyMatch(type -> !type.equals(DATE) && !Types.isInteger(type))
                        || ZoneOffsets.of(call.zone()).skipsIntoNextDay();
        return new NativeDates(call, true, new NativeTimes(needsZone ? call.zone() : ZoneOffset.UTC));
    }

    /** The form of a function whose last argument is a constant unit. */
    static Function<Call, @Nullable NativeForm> byUnit(BiFunction<NativeDates, DateUnit, @Nullable NativeForm> form) {
        return call -> DateUnit.find(String.valueOf(call.arg(call.size() - 1).value()))
                .map(unit -> form.apply(strict(call), unit))
                .orElse(null);
    }

    /** As {@link #lenient}, for a function that only reads a day. See {@link NativeTimes#ofDays}. */
    static NativeDates readingDays(Call call) {
        return new NativeDates(call, true, NativeTimes.ofDays(call.zone()));
    }

    /** @param value DuckDB's SQL, in terms of $a */
    NativeForm of(String value) {
        return NativeForm.unlessNull(value).withSteps(times.local("$1", type(0)));
    }

    NativeForm time(String local, TypeInfo type) {
        return of(times.value(local, type));
    }

    static NativeForm seconds(Call call, TypeInfo type) {
        NativeTimes times = new NativeTimes(call.zone());
        return NativeForm.unlessNull(NativeTimes.count(times.toInstant(times.local("$1", type)), 1000));
    }

    NativeForm seconds() {
        return seconds(call, type(0));
    }

    /** A text as a TIMESTAMP, if it has a time of day. */
    NativeForm withClock() {
        return time("CASE WHEN contains($1, ':') THEN $a END", TIMESTAMP);
    }

    @Nullable
    NativeForm add(DateUnit unit) {
        if (!unit.isElapsed()) {
            return times.moved(type(0), unit.addSql("$a", "$2"), type(0));
        }
        return type(0).equals(DATE) ? null : times.later(type(0), unit.lengthSql("$2"), type(0));
    }

    /** @param sign + or - */
    NativeForm addDays(String sign) {
        return time(DateUnit.DAY.addSql("$a", sign + "TRY_CAST($2 AS DECIMAL(9, 0))"), DATE);
    }

    /** The last day of a month stays one. */
    NativeForm addMonths() {
        String moved = "CAST(epoch_ms(" + times.checked(DateUnit.MONTH.addSql("$a", "$2")) + ") AS DATE)";
        return of("CASE WHEN last_day(%1$s) = %1$s THEN last_day(%2$s) ELSE %2$s END".formatted(DATE_OF_A, moved));
    }

    NativeForm nextDay(DayOfWeek day) {
        return of("%1$s + CAST(7 - (isodow(%1$s) + %2$s) %% 7 AS INTEGER)".formatted(DATE_OF_A, 7 - day.getValue()));
    }

    /** Takes what the clock shows as a time in one zone, and gives what it shows in the other. One of them is UTC. */
    NativeForm shift(ZoneId other, int sign) {
        NativeTimes there = new NativeTimes(other);
        String local = sign > 0 ? there.toLocal("$a") : there.toInstant("$a");
        return times.moved(type(0).equals(Types.BIGINT) ? DATETIME : type(0), local, TIMESTAMP);
    }

    NativeForm truncate(DateUnit unit) {
        return time(unit.truncateSql("$a"), type(0));
    }

    NativeForm between(DateUnit unit) {
        return ofBoth(
                unit.isElapsed()
                        ? "(" + times.toInstant(unit.truncateSql("$a")) + " - "
                                + times.toInstant(unit.truncateSql("$b")) + ") // " + unit.millis()
                        : unit.countSql("$a") + " - " + unit.countSql("$b"));
    }

    NativeForm monthsBetween() {
        UnaryOperator<String> second = local ->
                "(day(epoch_ms(" + local + ")) * 86400 + " + NativeTimes.rest(local, NativeTimes.DAY) + " // 1000)";
        String endsMonth = "last_day(epoch_ms(%1$s)) = CAST(epoch_ms(%1$s) AS DATE)";
        return ofBoth(DateUnit.MONTH.countSql("$a") + " - " + DateUnit.MONTH.countSql("$b")
                + " + CASE WHEN day(epoch_ms($a)) = day(epoch_ms($b)) OR (" + endsMonth.formatted("$a") + " AND "
                + endsMonth.formatted("$b")
                + ") THEN 0e0 ELSE (" + second.apply("$a") + " - " + second.apply("$b")
                + ") / (31e0 * 86400) END");
    }

    private NativeForm ofBoth(String value) {
        return NativeForm.unlessNull(value).withSteps(times.local("$1", type(0)), times.local("$2", type(1)));
    }

    /** Java refuses the name 'week' here. */
    @Nullable
    NativeForm part(DateUnit unit) {
        return Ascii.equalsIgnoreCase(String.valueOf(call.arg(1).value()), "week") ? null : of(unit.partSql("$a"));
    }

    NativeForm fromSeconds() {
        return NativeForm.unlessNull(times.toInstant(times.ofSeconds("$1")));
    }

    @Nullable
    NativeForm toChar() {
        if (!(call.arg(1).value() instanceof String format) || !type(0).equals(TIMESTAMP) || !format.contains("%")) {
            return format(DatePattern::of);
        }
        return SPECIFIERS.matcher(format).matches() ? of(strftime("$a", format)) : null;
    }

    /** @param reader gives null for a format that has no native form */
    @Nullable
    NativeForm format(Function<String, @Nullable DatePattern> reader) {
        return pattern(reader)
                .map(pattern -> of(strftime("$a", pattern.specifiers())))
                .orElse(null);
    }

    @Nullable
    NativeForm formatSeconds(Optional<DatePattern> format) {
        return format.map(pattern -> NativeForm.unlessNull(strftime(times.ofSeconds("$1"), pattern.specifiers())))
                .orElse(null);
    }

    /** @param result DuckDB's SQL for the result, from that of the DATETIME */
    @Nullable
    NativeForm parse(Function<String, @Nullable DatePattern> reader, UnaryOperator<String> result) {
        return parsing(reader, result.apply(times.toInstant("$a")));
    }

    @Nullable
    NativeForm isDate() {
        return parsing(DatePattern::of, "nullif(" + NativeTimes.inYears("$a") + ", false)");
    }

    private @Nullable NativeForm parsing(Function<String, @Nullable DatePattern> reader, String value) {
        return pattern(reader)
                .filter(pattern -> pattern.hasOneYear() && !pattern.repeatsAField())
                .map(pattern -> NativeForm.unlessNull(value).withSteps(strptime(pattern.specifiers())))
                .orElse(null);
    }

    /** DuckDB also reads fields that lack their full width, so it must write the same text again. Its cast is quicker. */
    private static String strptime(String specifiers) {
        return specifiers.equals("%Y-%m-%d %H:%M:%S")
                ? "invoke(lambda t: CASE WHEN CAST(t AS VARCHAR) = $1 AND strlen($1) = 19 THEN epoch_ms(t) END, TRY_CAST($1 AS TIMESTAMP))"
                : "invoke(lambda t: CASE WHEN strftime(t, %1$s) = $1 THEN epoch_ms(t) END, try_strptime($1, %1$s))"
                        .formatted(literal(specifiers));
    }

    private Optional<DatePattern> pattern(Function<String, @Nullable DatePattern> reader) {
        return Optional.ofNullable((String) call.arg(1).value())
                .filter(format -> !format.isEmpty())
                .map(reader);
    }

    private static String strftime(String local, String specifiers) {
        return "strftime(epoch_ms(" + local + "), " + literal(specifiers) + ")";
    }

    private TypeInfo type(int index) {
        TypeInfo type = call.arg(index).type();
        return readsText || Types.isTime(type) ? type : DATETIME;
    }
}
