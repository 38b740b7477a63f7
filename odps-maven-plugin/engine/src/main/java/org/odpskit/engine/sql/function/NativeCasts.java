package org.odpskit.engine.sql.function;

import com.aliyun.odps.type.AbstractCharTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.value.Types;

/** The native forms of CAST. Each takes only values that convert, and so serves the Hive-compatible mode too. */
public final class NativeCasts {
    /** A JSON value, which loses its quotes if it is a string. Its escapes stay. */
    public static final String WITHOUT_QUOTES = "CASE WHEN prefix($1, '\"') THEN $1[2:-2] ELSE $1 END";

    private static final String AS_TEXT = "CAST($1 AS VARCHAR)";

    /** DuckDB and Java spell a DOUBLE alike if it needs neither an exponent nor its last digits. */
    private static final String PLAIN_DOUBLE =
            "(abs($1) >= 1e-3 AND abs($1) < 1e7 OR $1 = 0) AND strlen(" + AS_TEXT + ") <= 16";

    private NativeCasts() {}

    public static @Nullable NativeForm of(TypeInfo from, TypeInfo to, ZoneId zone) {
        if (Types.isTime(from) || Types.isTime(to)) {
            return ofTime(from, to, to.equals(Types.DATE) ? NativeTimes.ofDays(zone) : new NativeTimes(zone));
        } else if (from.equals(Types.JSON)) {
            return ofJson(to);
        } else if (to.equals(Types.JSON)) {
            return toJson(from);
        } else if (Types.isText(from)) {
            return ofText("$1", to);
        } else if (from.equals(Types.BOOLEAN)) {
            return to.equals(Types.STRING)
                    ? NativeForm.always("upper(" + AS_TEXT + ")")
                    : Types.isInteger(to) || Types.isFloatingPoint(to) ? NativeForm.always("$1") : null;
        } else if (!Types.isNumber(from)) {
            return null;
        }
        return switch (to.getOdpsType()) {
            case BOOLEAN -> NativeForm.always("$1 <> 0");
            case TINYINT, SMALLINT, INT, BIGINT -> NativeForm.unlessNull("TRY_CAST(trunc($1) AS $type)");
            case FLOAT -> from.equals(Types.DOUBLE) ? NativeForm.unlessNull("TRY_CAST($1 AS FLOAT)") : null;
            case DECIMAL -> from.equals(Types.DOUBLE) ? doubleToDecimal(to) : null;
            case STRING -> numberToText(from);
            default -> null;
        };
    }

    private static @Nullable NativeForm ofTime(TypeInfo from, TypeInfo to, NativeTimes times) {
        if (Types.isTime(to)) {
            return NativeForm.unlessNull(times.value(times.localForCast("$1", from, to), to));
        } else if (!to.equals(Types.STRING)) {
            return null;
        }
        String local = times.local("$1", from);
        return switch (from.getOdpsType()) {
            case DATE ->
                NativeForm.when(
                        "$1 BETWEEN " + NativeTimes.FIRST_DAY + " AND " + NativeTimes.LAST_DAY,
                        "DATE '1970-01-01' + $1");
            case DATETIME -> NativeForm.unlessNull("strftime(epoch_ms(" + local + "), '%Y-%m-%d %H:%M:%S')");
            default ->
                NativeForm.unlessNull(
                        "CASE WHEN TRY_CAST($1 AS BIGINT) % 1000000 = 0 THEN epoch_ms(" + local + ") END");
        };
    }

    private static @Nullable NativeForm ofText(String text, TypeInfo to) {
        return switch (to.getOdpsType()) {
            case TINYINT, SMALLINT, INT, BIGINT -> numeral(text, "", text);
            case DOUBLE -> numeral(text, "(?:\\.\\d+)?", text);
            case FLOAT -> numeral(text, "(?:\\.\\d+)?", "CAST(" + text + " AS DOUBLE)");
            case DECIMAL -> numeral(text, Types.scale(to) == 0 ? "" : "(?:\\.\\d{1," + Types.scale(to) + "})?", text);
            case VARCHAR ->
                NativeForm.always("substr(" + text + ", 1, " + ((AbstractCharTypeInfo) to).getLength() + ")");
            default -> null;
        };
    }

    private static @Nullable NativeForm ofJson(TypeInfo to) {
        if (to.equals(Types.STRING)) {
            return NativeForm.unlessNull(
                    "CASE WHEN prefix($1, '\"') AND NOT contains($1, chr(92)) THEN $1[2:-2] WHEN $1[1] BETWEEN '-' AND '9' THEN $1 END");
        } else if (to.equals(Types.BOOLEAN)) {
            return NativeForm.when("$1 IN ('true', 'false')", "$1");
        }
        NativeForm number = Types.isNumber(to) ? ofText("$a", to) : null;
        return number == null ? null : number.withSteps(WITHOUT_QUOTES);
    }

    private static @Nullable NativeForm toJson(TypeInfo from) {
        if (Types.isInteger(from) || from.equals(Types.BOOLEAN)) {
            return NativeForm.always("$1");
        } else if (from.equals(Types.DOUBLE)) {
            return numberToText(from);
        }
        return Types.isText(from)
                ? NativeForm.when(
                        "NOT regexp_matches($1, '[\\x00-\\x1f\"\\\\\\x{2028}\\x{2029}]')", "'\"' || $1 || '\"'")
                : null;
    }

    private static NativeForm numeral(String text, String fraction, String number) {
        return NativeForm.unlessNull("CASE WHEN regexp_full_match(" + text + ", '-?\\d{1,19}" + fraction
                + "') AND strlen(" + text + ") < 40 THEN TRY_CAST(" + number + " AS $type) END");
    }

    /** Java rounds the digits of its text. The product gives the same, unless it lies near a half. */
    private static NativeForm doubleToDecimal(TypeInfo to) {
        String fits = "abs($1) < 1e" + (Types.precision(to) - Types.scale(to)) + " - 1";
        // A number with few places is the nearest DOUBLE to its millionths, and needs no text.
        String fewPlaces = Types.scale(to) <= 6
                ? ""
                : " WHEN abs($1) < 1e7 AND round($1 * 1e6) / 1e6 = $1 THEN"
                        + " TRY_CAST(CAST(CAST($1 * 1e6 AS BIGINT) AS DECIMAL(13, 0)) * 0.000001 AS $type)";
        return NativeForm.unlessNull("CASE" + fewPlaces
                        + " WHEN abs($a) < 1e12 AND abs($a - round($a)) < 0.499 THEN TRY_CAST($1 AS $type) WHEN "
                        + fits + " AND " + PLAIN_DOUBLE + " THEN TRY_CAST(CAST(" + AS_TEXT
                        + " AS DECIMAL(38, 18)) AS $type) END")
                .withSteps("$1 * 1e" + Types.scale(to));
    }

    private static @Nullable NativeForm numberToText(TypeInfo from) {
        if (from.equals(Types.DOUBLE)) {
            return NativeForm.when(PLAIN_DOUBLE, "$1");
        }
        // Without whole digits, DuckDB leaves out the zero before the point.
        return Types.isDecimal(from) && Types.precision(from) > Types.scale(from)
                ? NativeForm.always(Types.scale(from) == 0 ? "$1" : "regexp_replace(" + AS_TEXT + ", '\\.?0+$$', '')")
                : null;
    }
}
