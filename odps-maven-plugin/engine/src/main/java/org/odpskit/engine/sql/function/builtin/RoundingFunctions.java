package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.between;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.DECIMAL;
import static org.odpskit.engine.value.Types.DOUBLE;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.decimal;
import static org.odpskit.engine.value.Types.isNumber;
import static org.odpskit.engine.value.Types.isText;
import static org.odpskit.engine.value.Types.precision;
import static org.odpskit.engine.value.Types.scale;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Strings;
import com.google.common.math.DoubleMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Decimals;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.value.Types;

/** Functions that drop a number's digits. */
final class RoundingFunctions {
    /** No DOUBLE has a digit further from the point. */
    private static final int MOST_PLACES = 340;

    static final List<Rule> RULES = List.of(
            scalar("ceil", "ceiling").takes(DOUBLE).returns(BIGINT).sql("ceil($1)"),
            scalar("ceil", "ceiling").takes(DECIMAL).returns(BIGINT).sql("ceil($1)"),
            scalar("floor").takes(DOUBLE).returns(BIGINT).sql("floor($1)"),
            scalar("floor").takes(DECIMAL).returns(BIGINT).sql("floor($1)"),
            scalar("round").takes(DOUBLE).returns(DOUBLE).sql("round($1)"),
            scalar("round")
                    .takes(DOUBLE, BIGINT)
                    .returns(DOUBLE)
                    .java(a -> round(a.real(0), places(a)))
                    .withNative(call -> scaling(call, "round($a) / 1e%s")),
            scalar("round").takes(DECIMAL).optional(BIGINT).translate(call -> decimalTo(call, RoundingMode.HALF_UP)),
            scalar("trunc")
                    .takes(DOUBLE)
                    .optional(BIGINT)
                    .returns(DOUBLE)
                    .java(a -> truncate(a.real(0), places(a)))
                    .withNative(call -> scaling(call, "trunc($a) * 1e-%s")),
            scalar("trunc").takes(DECIMAL).optional(BIGINT).translate(call -> decimalTo(call, RoundingMode.DOWN)),
            scalar("format_number").takes(ANY, ANY).translate(RoundingFunctions::formatNumber));

    private RoundingFunctions() {}

    private static int places(Arguments a) {
        return a.size() > 1 ? (int) Math.max(-MOST_PLACES, Math.min(MOST_PLACES, a.integer(1))) : 0;
    }

    /** MaxCompute multiplies as a DOUBLE first, so 4.515 becomes 451.49999999999994 and goes down. */
    private static double round(double number, int places) {
        double unit = powerOfTen(Math.abs(places));
        double scaled = places < 0 ? number / unit : number * unit;
        if (!Double.isFinite(scaled) || Math.abs(scaled) >= 0x1p53) {
            return number;
        }
        double whole = DoubleMath.roundToLong(scaled, RoundingMode.HALF_UP);
        return whole == 0 ? 0 : places < 0 ? whole * unit : whole / unit;
    }

    /** Multiplies twice, which gives the manual's results to the last digit, such as 125.80000000000001. */
    private static double truncate(double number, int places) {
        double scaled = number * powerOfTen(places);
        if (!Double.isFinite(scaled) || Math.abs(scaled) >= 0x1p53) {
            return number;
        }
        long whole = (long) scaled;
        return whole == 0 ? 0 : (double) whole * powerOfTen(-places);
    }

    /** Does as those two do, for the usual constant places. Adding zero makes -0.0 positive. */
    private static @Nullable NativeForm scaling(Call call, String unscaled) {
        return constantPlaces(call) instanceof Long places && places >= 0 && places <= Types.MAX_SCALE
                ? NativeForm.when("abs($a) < 9e15", unscaled.formatted(places) + " + 0e0")
                        .withSteps("$1 * 1e" + places)
                : null;
    }

    private static @Nullable Object constantPlaces(Call call) {
        return call.size() == 1 ? (Object) 0L : call.arg(1).value();
    }

    private static double powerOfTen(int exponent) {
        return BigDecimal.ONE.scaleByPowerOfTen(exponent).doubleValue();
    }

    private static Expr decimalTo(Call call, RoundingMode mode) {
        TypeInfo type = call.arg(0).type();
        Object places = constantPlaces(call);
        int scale = places instanceof Long n ? (int) Math.max(0, Math.min(n, scale(type))) : scale(type);
        // Rounding up can carry into a new digit.
        int precision = precision(type) - scale(type) + 1 + scale;
        return call.java(
                        decimal(precision, scale),
                        call.args(),
                        a -> a.decimal(0).setScale(places(a), mode))
                .withNative(
                        places instanceof Long n && n >= 0 && precision <= Types.MAX_PRECISION
                                ? NativeForm.always(
                                        mode == RoundingMode.DOWN
                                                ? "trunc($1, " + scale + ")"
                                                : Decimals.rounded(type, scale))
                                : null);
    }

    private static Expr formatNumber(Call call) {
        Expr number = call.arg(0);
        Expr format = isText(call.arg(1).type()) ? call.arg(1) : call.coerce(call.arg(1), BIGINT);
        if (!isNumber(number.type())) {
            Expr text = call.coerce(number, STRING);
            number = call.coerce(call.java(STRING, List.of(text), a -> Strings.emptyToNull(a.string(0))), DOUBLE);
        }
        // To make a format takes longer than to use it, and it serves only one thread.
        ThreadLocal<Map<String, DecimalFormat>> formats = ThreadLocal.withInitial(HashMap::new);
        boolean isConstant = format.value() != null;
        return call.java(STRING, List.of(number, format), a -> {
            String pattern = a.get(1) instanceof String given ? given : withPlaces(a.integer(1));
            if (pattern.isEmpty()) {
                return null;
            }
            return (isConstant
                            ? formats.get().computeIfAbsent(pattern, RoundingFunctions::numberFormat)
                            : numberFormat(pattern))
                    .format(a.get(0));
        });
    }

    private static String withPlaces(long places) {
        return places == 0 ? "#,##0" : "#,##0." + "0".repeat(between(0, MOST_PLACES, places, "number of places"));
    }

    private static DecimalFormat numberFormat(String pattern) {
        try {
            DecimalFormat format = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
            format.setRoundingMode(RoundingMode.HALF_UP);
            return format;
        } catch (IllegalArgumentException e) {
            throw new UserException("'" + pattern + "' is no number format.", "Give one such as '#,###.##'.", e);
        }
    }
}
