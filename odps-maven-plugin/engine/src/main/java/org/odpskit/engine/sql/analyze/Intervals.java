package org.odpskit.engine.sql.analyze;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.type.TypeInfo;
import java.time.Duration;
import java.time.Period;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAmount;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.value.Types;

/** INTERVAL literals, and the arithmetic of times. */
final class Intervals {
    private static final int MOST_MONTHS = 12 * 10_000;
    private static final Pattern YEARS_MONTHS = Pattern.compile("(-?)(\\d{1,4})-(\\d\\d?)");
    private static final Pattern DAYS_SECONDS =
            Pattern.compile("(-?)(\\d{1,7}) (\\d\\d?):(\\d\\d?):(\\d\\d?(?:\\.\\d{1,9})?)");

    private Intervals() {}

    static Expr literal(Expr amount, String unit, Site site) {
        if (!unit.contains(" ")) {
            return count(amount, ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S"), site);
        }
        boolean months = unit.equals("year to month");
        Matcher parts = (months ? YEARS_MONTHS : DAYS_SECONDS).matcher(String.valueOf(amount.value()));
        if (!(months || unit.equals("day to second")) || !parts.matches()) {
            throw site.position.unsupported("An interval other than '1-2' YEAR TO MONTH or '1 02:03:04' DAY TO SECOND");
        }
        return months
                ? Expr.constant(Period.parse(parts.replaceFirst("$1P$2Y$3M")), Types.INTERVAL_YEAR_MONTH)
                : Expr.constant(Duration.parse(parts.replaceFirst("$1P$2DT$3H$4M$5S")), Types.INTERVAL_DAY_TIME);
    }

    private static Expr count(Expr count, ChronoUnit unit, Site site) {
        if (unit == ChronoUnit.YEARS || unit == ChronoUnit.MONTHS) {
            return site.java(
                    Types.INTERVAL_YEAR_MONTH,
                    List.of(site.coerce(count, Types.INT)),
                    row -> Period.ofMonths(Math.toIntExact(row.integer(0) * (unit == ChronoUnit.YEARS ? 12 : 1))));
        }
        if (unit == ChronoUnit.SECONDS) {
            return site.java(
                    Types.INTERVAL_DAY_TIME,
                    List.of(site.coerce(count, Types.decimal(27, 9))),
                    row -> Duration.parse("PT" + row.decimal(0).toPlainString() + "S"));
        }
        return site.java(
                Types.INTERVAL_DAY_TIME,
                List.of(site.coerce(count, Types.BIGINT)),
                row -> Duration.of(row.integer(0), unit));
    }

    /** Adds or subtracts, if one side is an interval or both are times. */
    static Optional<Expr> arithmetic(boolean adds, Expr left, Expr right, Site site) {
        if (Types.isInterval(left.type()) && left.type().equals(right.type())) {
            return Optional.of(site.sql(left.type(), adds ? "$1 + $2" : "$1 - $2", left, right));
        }
        if (adds && Types.isInterval(left.type()) && Types.isTime(right.type())) {
            return arithmetic(true, right, left, site);
        }
        if (!Types.isTime(left.type())) {
            return Optional.empty();
        }
        if (!adds && Types.isTime(right.type())) {
            return Optional.of(site.java(
                    Types.INTERVAL_DAY_TIME,
                    List.of(left, right),
                    row -> Duration.between(row.instant(1), row.instant(0))));
        }
        if (!Types.isInterval(right.type())) {
            return Optional.empty();
        }
        boolean gainsTime = left.type().equals(Types.DATE) && right.type().equals(Types.INTERVAL_DAY_TIME);
        TypeInfo type = gainsTime ? Types.TIMESTAMP : left.type();
        return Optional.of(site.java(type, List.of(left, right), row -> {
                    TemporalAmount amount = (TemporalAmount) requireNonNull(row.get(1));
                    ZonedDateTime time =
                            adds ? row.time(0).plus(amount) : row.time(0).minus(amount);
                    return type.equals(Types.DATE) ? time.toLocalDate() : time.toInstant();
                })
                .withNative(moved(left.type(), right.value(), adds ? "+" : "-", type, site)));
    }

    private static @Nullable NativeForm moved(
            TypeInfo from, @Nullable Object amount, String sign, TypeInfo to, Site site) {
        NativeTimes times = new NativeTimes(site.zone());
        if (amount instanceof Period months && Math.abs(months.toTotalMonths()) < MOST_MONTHS) {
            return times.moved(from, NativeTimes.plusMonths("$a", sign + "(" + months.toTotalMonths() + ")"), to);
        }
        return amount instanceof Duration time
                        && time.toNanosPart() == 0
                        && Math.abs(time.toSeconds()) < Integer.MAX_VALUE
                ? times.later(from, sign + "(" + time.toMillis() + ")", to)
                : null;
    }
}
