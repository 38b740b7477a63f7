package org.odpskit.engine.sql.function;

import com.aliyun.odps.type.TypeInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.value.Types;

/**
 * Computes one DECIMAL result in DuckDB wherever its 38 digits are sure to suffice.
 *
 * @param exact computes the same in Java. It gets the rows with larger operands, so it alone decides what an overflow gives
 */
public record Decimals(Operations site, TypeInfo type, RoundingMode rounding, JavaFunction exact) {
    /** The digits that DuckDB holds in 64 bits. It does not widen a product of such numbers by itself. */
    private static final int SHORT_PRECISION = 18;

    /** A DOUBLE holds every whole number of so many digits. */
    private static final int DOUBLE_PRECISION = 15;

    /** Few values have more places, even where their type allows them. */
    private static final int USUAL_SCALE = 6;

    /** If a product leaves room for fewer digits before the point, its factors are split at the point. */
    private static final int FEWEST_USEFUL_DIGITS = 10;

    /** A remainder of such a divisor still fits 64 bits with so many more digits. */
    private static final long LARGEST_SHORT_DIVISOR = 9_000_000_000L;

    private static final int DIGITS_OF_A_STEP = 9;

    public Expr apply(String operator, Expr left, Expr right) {

        List<Expr> both = List.of(narrowed(left), narrowed(right));
        return switch (operator) {
            case "+", "-" -> sum(operator, both);
            case "*" -> product(both);
            case "/" -> quotient(both);
            case "%" -> remainder(both);
            default -> inJava(both);
        };
    }

    /** A DECIMAL or a whole number, as the type. */
    public Expr convert(Expr number) {
        boolean mayCarry = Types.scale(number.type()) > Types.scale(type);
        String value = rounding == RoundingMode.DOWN ? cut("$1") : rounded(number.type(), Types.scale(type));
        return guarded(value, List.of(number), List.of(wholeDigits(type) - (mayCarry ? 1 : 0)));
    }

    /** Rounds $1 half up to $type, which has fewer places. DuckDB does that several times as quickly within 64 bits. */
    public static String rounded(TypeInfo from, int places) {
        int scale = Types.scale(from);
        if (Types.precision(from) <= SHORT_PRECISION || scale <= places || scale > SHORT_PRECISION / 2) {
            return "$1";
        }
        return "CASE WHEN %s THEN CAST($1 AS $type) ELSE CAST(%s AS $type) END"
                .formatted(
                        reaches("$1", from, SHORT_PRECISION - scale),
                        as(as("$1", Types.decimal(SHORT_PRECISION, scale)), Types.decimal(SHORT_PRECISION, places)));
    }

    /** The nearest DOUBLE. DuckDB rounds a longer DECIMAL twice, but not its text. */
    public static Expr toDouble(Operations site, Expr decimal) {
        int digits = DOUBLE_PRECISION - Types.scale(decimal.type());
        String ofText = "CAST(CAST($1 AS VARCHAR) AS DOUBLE)";
        return site.sql(
                Types.DOUBLE,
                wholeDigits(decimal.type()) <= digits
                        ? "$1"
                        : digits < 0
                                ? ofText
                                : "CASE WHEN " + reaches("$1", decimal.type(), digits) + " THEN " + ofText
                                        + " ELSE CAST($1 AS DOUBLE) END",
                decimal);
    }

    private Expr sum(String operator, List<Expr> both) {
        int scale = Math.max(scale(both, 0), scale(both, 1));
        int digits = wholeDigits(type) - 1;
        return scale > Types.scale(type)
                ? inJava(both)
                : guarded("CAST($1 AS $type) " + operator + " CAST($2 AS $type)", both, List.of(digits, digits));
    }

    private Expr product(List<Expr> both) {
        TypeInfo left = both.get(0).type();
        TypeInfo right = both.get(1).type();
        int scale = Types.scale(left) + Types.scale(right);
        boolean isCut = scale > Types.scale(type);
        boolean isSplit = isCut && Types.MAX_PRECISION - scale < FEWEST_USEFUL_DIGITS;
        if (scale >= Types.MAX_PRECISION
                || (isSplit && Math.max(Types.scale(left), Types.scale(right)) > Types.scale(type))) {
            return inJava(both);
        }
        int digits = Math.min(wholeDigits(type) - (isCut ? 1 : 0), Types.MAX_PRECISION - (isSplit ? 0 : scale));
        int ofLeft = Math.min(wholeDigits(left), Math.max(digits - wholeDigits(right), digits / 2));
        String a = Types.precision(left) + Types.precision(right) > SHORT_PRECISION ? wide("$1", left) : "$1";
        // All three terms have the same sign, and only the last has places to lose.
        String product = isSplit
                ? "CAST(trunc(%1$s) * $2 AS $type) + CAST((%1$s - trunc(%1$s)) * trunc($2) AS $type) + CAST(%2$s AS $type)"
                        .formatted(a, cut("(%1$s - trunc(%1$s)) * ($2 - trunc($2))".formatted(a)))
                : isCut ? cut(a + " * $2") : a + " * $2";
        return guarded(product, both, List.of(ofLeft, digits - ofLeft));
    }

    private Expr remainder(List<Expr> both) {
        TypeInfo common = Types.decimal(Types.MAX_PRECISION, Math.max(scale(both, 0), scale(both, 1)));
        int digits = wholeDigits(common);
        return Types.scale(common) > Types.scale(type)
                ? inJava(both)
                : guarded(as("$1", common) + " % " + as("$2", common), both, List.of(digits, digits), "$2 = 0");
    }

    /**
     * Divides whole numbers, since DuckDB divides DECIMALs as DOUBLEs. It guesses each operand's digits from its DOUBLE, and
     * checks the guess.
     */
    private Expr quotient(List<Expr> both) {
        int left = Math.min(scale(both, 0), USUAL_SCALE);
        int right = Math.min(scale(both, 1), USUAL_SCALE);
        int places = Types.scale(type);
        int shift = places + right - left;
        if (shift < 0 || Math.max(places, shift) >= Types.MAX_PRECISION) {
            return inJava(both);
        }
        String fits = "abs(CAST($a AS HUGEINT)) < " + powerOfTen(Types.MAX_PRECISION - shift) + " AND TRY_"
                + as(scaled("$a", left), both.get(0).type()) + " = $1 AND TRY_"
                + as(scaled("$b", right), both.get(1).type()) + " = $2";
        String half = rounding == RoundingMode.DOWN ? "" : " + sign($a) * abs($b // 2)";
        String quotient = scaled(
                "CASE WHEN $b BETWEEN -%1$s AND %1$s AND $a > %2$s THEN %3$s ELSE (CAST($a AS HUGEINT) * %4$s%5$s) // $b END"
                        .formatted(
                                LARGEST_SHORT_DIVISOR, -Long.MAX_VALUE, longDivision(shift), powerOfTen(shift), half),
                places);
        return inJava(both)
                .withNative(NativeForm.always(
                                "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN coalesce(CASE WHEN $b <> 0 AND "
                                        + fits + " THEN TRY_CAST(" + quotient + " AS $type) END, $java) END")
                        .withSteps(unscaled("$1", left), unscaled("$2", right)));
    }

    /** The quotient of $a, with that many more places, by $b. DuckDB divides 128 bits one at a time, but 64 at once. */
    private String longDivision(int places) {
        StringBuilder sum = new StringBuilder("CAST($a // $b AS HUGEINT) * " + powerOfTen(places));
        String rest = "$a % $b";
        for (int left = places; left > 0; left -= DIGITS_OF_A_STEP) {
            String dividend = "(" + rest + " * " + powerOfTen(Math.min(left, DIGITS_OF_A_STEP)) + ")";
            sum.append(" + CAST(%s // $b AS HUGEINT) * %s"
                    .formatted(dividend, powerOfTen(Math.max(0, left - DIGITS_OF_A_STEP))));
            rest = dividend + " % $b";
        }
        return sum + (rounding == RoundingMode.DOWN ? "" : " + (" + rest + " * 2) // $b");
    }

    /**
     * @param mostDigits how many each operand may have before the point for the template to be right
     * @param exceptions other conditions under which it is not
     */
    private Expr guarded(String template, List<Expr> operands, List<Integer> mostDigits, String... exceptions) {
        List<String> tests = new ArrayList<>(List.of(exceptions));
        for (int i = 0; i < operands.size(); i++) {
            if (mostDigits.get(i) < 0) {
                return inJava(operands);
            } else if (wholeDigits(operands.get(i).type()) > mostDigits.get(i)) {
                tests.add(reaches("$" + (i + 1), operands.get(i).type(), mostDigits.get(i)));
            }
        }
        return inJava(operands)
                .withNative(NativeForm.always(
                        tests.isEmpty()
                                ? template
                                : "CASE WHEN " + String.join(" OR ", tests) + " THEN $java ELSE CAST(" + template
                                        + " AS $type) END"));
    }

    private Expr inJava(List<Expr> operands) {
        return site.java(type, operands, exact);
    }

    /** The cast that follows rounds half up. */
    private String cut(String sql) {
        return rounding == RoundingMode.DOWN ? "trunc(" + sql + ", " + Types.scale(type) + ")" : sql;
    }

    /** A constant in the smallest type that holds it. */
    private static Expr narrowed(Expr operand) {
        if (!(operand.value() instanceof BigDecimal constant)) {
            return operand;
        }
        BigDecimal shortest =
                constant.setScale(Math.max(0, constant.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
        return Expr.constant(
                shortest, Types.decimal(Math.max(shortest.precision(), shortest.scale()), shortest.scale()));
    }

    private static String reaches(String sql, TypeInfo type, int digits) {
        return "abs(" + as(sql, type) + ") >= " + as(powerOfTen(digits), type);
    }

    private static String unscaled(String sql, int scale) {
        return "TRY_CAST(CAST(" + sql + " AS DOUBLE) * 1e" + scale + " AS BIGINT)";
    }

    private static String scaled(String sql, int scale) {
        return "CAST(" + sql + " AS DECIMAL(38, 0)) * " + powerOfTen(-scale);
    }

    private static String powerOfTen(int exponent) {
        return BigDecimal.ONE.scaleByPowerOfTen(exponent).toPlainString();
    }

    private static String wide(String sql, TypeInfo type) {
        return as(sql, Types.decimal(Types.MAX_PRECISION, Types.scale(type)));
    }

    private static String as(String sql, TypeInfo type) {
        return "CAST(" + sql + " AS DECIMAL(" + Types.precision(type) + ", " + Types.scale(type) + "))";
    }

    private static int scale(List<Expr> operands, int index) {
        return Types.scale(operands.get(index).type());
    }

    private static int wholeDigits(TypeInfo type) {
        return Types.precision(type) - Types.scale(type);
    }
}
