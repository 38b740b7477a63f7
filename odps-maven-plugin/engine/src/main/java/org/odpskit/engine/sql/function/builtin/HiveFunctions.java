package org.odpskit.engine.sql.function.builtin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BINARY;
import static org.odpskit.engine.value.Types.DATETIME;
import static org.odpskit.engine.value.Types.DECIMAL;
import static org.odpskit.engine.value.Types.DOUBLE;
import static org.odpskit.engine.value.Types.INT;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.TIMESTAMP;
import static org.odpskit.engine.value.Types.array;

import com.google.common.base.Ascii;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.value.HiveConversions;
import org.odpskit.engine.value.Types;

/** The functions that odps.sql.hive.compatible=true changes. */
public final class HiveFunctions {
    private static final Set<String> GIVE_INT = Set.of("ascii", "find_in_set", "instr", "length", "lengthb", "locate");
    private static final String FULL_TIME = "yyyy-MM-dd HH:mm:ss";

    private static final Pattern USUAL_FORMAT =
            Pattern.compile("(?:yyyy(?!y)|MM(?!M)|dd(?!d)|HH(?!H)|mm(?!m)|ss(?!s)|SSS(?!S)|[-/ :._\\p{IsHan}])++");

    private static final List<Rule> RULES = List.of(
            scalar("concat_ws")
                    .takes(STRING, STRING)
                    .rest(STRING)
                    .returns(STRING)
                    .javaWithNulls(a -> join(a, Values.from(1, a)))
                    .withNative(call -> NativeForm.always(
                            "CASE WHEN $1 IS NOT NULL THEN concat_ws($1, " + NativeTexts.rest(call, ", ") + ") END")),
            scalar("concat_ws")
                    .takes(STRING, array(STRING))
                    .returns(STRING)
                    .javaWithNulls(a -> join(a, a.isNull(1) ? List.of() : a.list(1)))
                    .withNative(call -> call.arg(0).value() == null
                            ? null
                            : NativeForm.always("coalesce(list_aggr($2, 'string_agg', $1), '')")),
            scalar("substr", "substring")
                    .takes(STRING, BIGINT)
                    .optional(BIGINT)
                    .returns(STRING)
                    .java(a -> cut(a.string(0), a))
                    .withNative(call -> NativeTexts.substr(call, true)),
            scalar("substr", "substring")
                    .takes(BINARY, BIGINT)
                    .optional(BIGINT)
                    .returns(BINARY)
                    .java(a -> cut(new String(a.bytes(0), ISO_8859_1), a).getBytes(ISO_8859_1)),
            scalar("find_in_set")
                    .takes(STRING, STRING)
                    .optional(STRING)
                    .returns(BIGINT)
                    .java(a -> SubstringFunctions.split(a.string(1), a.size() > 2 ? a.string(2) : ",")
                                    .indexOf(a.string(0))
                            + 1L),
            scalar("regexp_replace")
                    .takes(STRING, STRING, STRING)
                    .returns(STRING)
                    .java(HiveFunctions::replace)
                    .withNative(NativeRegex::replaceAsHive),
            scalar("regexp_replace").takes(STRING, STRING, STRING, BIGINT).translate(call -> {
                throw call.refuse(
                        "regexp_replace with an occurrence does not run locally in the Hive-compatible mode.",
                        "Leave out the fourth argument, or run the statement on MaxCompute.");
            }),
            scalar("greatest").takes(ANY).rest(ANY).translate(HiveFunctions::greatest),
            scalar("trunc").takes(STRING, STRING).returns(STRING).java(HiveFunctions::firstDay),
            scalar("unix_timestamp")
                    .takes(STRING, STRING)
                    .returns(BIGINT)
                    .java(HiveFunctions::parsedSeconds)
                    .withNative(call -> NativeDates.lenient(call)
                            .parse(HiveFunctions::asDatePattern, millis -> NativeTimes.count(millis, 1000))),
            scalar("sign").takes(DECIMAL).returns(INT).sql("sign($1)"),
            scalar("asin").takes(DOUBLE).returns(DOUBLE).java(a -> Math.asin(a.real(0))),
            scalar("acos").takes(DOUBLE).returns(DOUBLE).java(a -> Math.acos(a.real(0))),
            scalar("cot").takes(DOUBLE).returns(DOUBLE).java(a -> 1 / Math.tan(a.real(0))),
            scalar("from_unixtime")
                    .takes(BIGINT)
                    .optional(STRING)
                    .returns(STRING)
                    .java(a -> format(
                            Times.inRange(Instant.ofEpochSecond(a.integer(0)).atZone(a.zone()))
                                    .toInstant(),
                            a))
                    .withNative(call -> NativeDates.lenient(call)
                            .formatSeconds(Optional.ofNullable(
                                            call.size() > 1
                                                    ? (String) call.arg(1).value()
                                                    : FULL_TIME)
                                    .map(HiveFunctions::asDatePattern))),
            scalar("date_format")
                    .takes(ANY, STRING)
                    .returns(STRING)
                    .java(a -> Times.lenient(a, 0)
                            .map(time -> format(time.toInstant(), a))
                            .orElse(null))
                    .withNative(call -> NativeDates.lenient(call).format(HiveFunctions::asDatePattern)),
            scalar("unix_timestamp").takes(ANY).translate(HiveFunctions::seconds));

    private HiveFunctions() {}

    /** The rules of a built-in function in this mode. Its own come first, and so win over the usual ones. */
    public static List<Rule> rules(String name, List<Rule> usual) {
        return Stream.concat(RULES.stream().filter(rule -> rule.names().contains(name)), usual.stream())
                .map(rule -> GIVE_INT.contains(name) ? givingInt(rule) : rule)
                .toList();
    }

    private static Rule givingInt(Rule rule) {
        return new Rule(rule.kind(), rule.names(), rule.parameters(), rule.required(), rule.repeated(), call -> {
            Expr count = rule.translation().apply(call);
            return count.isConstant() ? call.cast(count, INT) : call.sql(INT, "$1", count);
        });
    }

    private static @Nullable String join(Arguments a, List<@Nullable Object> parts) {
        return a.isNull(0)
                ? null
                : parts.stream().filter(Objects::nonNull).map(String::valueOf).collect(joining(a.string(0)));
    }

    private static String cut(String text, Arguments a) {
        @Nullable Object[] values = a.values().clone();
        values[1] = a.integer(1) == 0 ? 1L : a.integer(1);
        return SubstringFunctions.cut(text, new Arguments(values, a.zone()));
    }

    private static String replace(Arguments a) {
        try {
            return Pattern.compile(a.string(1)).matcher(a.string(0)).replaceAll(a.string(2));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | StackOverflowError e) {
            throw new UserException(
                    "Java cannot replace " + Wording.quote(a.string(1)) + " by " + Wording.quote(a.string(2)) + ".",
                    "In the Hive-compatible mode, write the pattern as in Java, and a group as $1.",
                    e);
        }
    }

    private static Expr greatest(Call call) {
        Expr values = ArrayFunctions.of(call, ConditionalFunctions.comparable(call, call.args()));
        return call.sql(Types.members(values.type()).get(0), "list_sort($1, 'DESC', 'NULLS FIRST')[1]", values);
    }

    private static @Nullable String firstDay(Arguments a) {
        DateUnit unit = switch (Ascii.toLowerCase(a.string(1))) {
            case "year", "yyyy", "yy" -> DateUnit.YEAR;
            case "quarter", "q" -> DateUnit.QUARTER;
            case "month", "mon", "mm" -> DateUnit.MONTH;
            default ->
                throw new UserException(Wording.quote(a.string(1)) + " is no unit of trunc.", "Give YYYY, Q or MM.");
        };
        return Times.lenient(a, 0)
                .map(time -> unit.truncate(time).toLocalDate().toString())
                .orElse(null);
    }

    @SuppressWarnings("JavaUtilDate")
    private static @Nullable Long parsedSeconds(Arguments a) {
        Date time = pattern(a).parse(a.string(0), new ParsePosition(0));
        return time == null ? null : time.toInstant().getEpochSecond();
    }

    @SuppressWarnings("JavaUtilDate")
    private static String format(Instant time, Arguments a) {
        return pattern(a).format(Date.from(time));
    }

    /** Hive's patterns are those of SimpleDateFormat. */
    private static SimpleDateFormat pattern(Arguments a) {
        String pattern = a.size() > 1 ? a.string(1) : FULL_TIME;
        try {
            SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
            format.setTimeZone(TimeZone.getTimeZone(a.zone()));
            return format;
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    Wording.quote(pattern) + " is no format of the Hive-compatible mode.",
                    "Write it as in Java: " + FULL_TIME + ".",
                    e);
        }
    }

    /** Null unless the format has only the usual fields. */
    private static @Nullable DatePattern asDatePattern(String format) {
        return USUAL_FORMAT.matcher(format).matches()
                ? DatePattern.of(format.replace("mm", "mi").replace("SSS", "ff3"))
                : null;
    }

    private static Expr seconds(Call call) {
        Expr time = call.arg(0);
        if (Types.isText(time.type())) {
            time = call.java(
                            TIMESTAMP,
                            call.args(),
                            a -> a.string(0).contains(":")
                                    ? HiveConversions.convert(a.get(0), STRING, TIMESTAMP, a.zone())
                                    : null)
                    .withNative(NativeDates.lenient(call).withClock());
        }
        return call.java(
                        BIGINT,
                        List.of(Types.isTime(time.type()) ? time : call.coerce(time, DATETIME)),
                        a -> a.time(0).toEpochSecond())
                .withNative(NativeDates.seconds(call, Types.isTime(time.type()) ? time.type() : DATETIME));
    }
}
