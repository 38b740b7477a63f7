package org.odpskit.engine.sql.function.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.between;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BINARY;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.isTime;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.codec.language.Soundex;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;

/** Functions that join, measure and change strings. */
final class StringFunctions {
    /** MaxCompute's limit for a string that a function makes up. */
    private static final int MOST_CHARACTERS = 2 << 20;

    private static final String CAPITALS = "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'";
    private static final String SMALL_LETTERS = Ascii.toLowerCase(CAPITALS);
    /** Any character but ASCII, common signs, Chinese, Japanese, Korean and emoji. */
    private static final String MAY_HAVE_CASE =
            "[^\\x00-\\xb4\\xb7\\x{2000}-\\x{20ff}\\x{2500}-\\x{2bff}\\x{3000}-\\x{9fff}\\x{ac00}-\\x{d7ff}\\x{fe00}-\\x{ff20}\\x{ff5b}-\\x{ffff}\\x{1f000}-\\x{3ffff}]";

    private static final String PADS = "$2 BETWEEN 0 AND " + MOST_CHARACTERS + " AND $3 <> ''";
    private static final Pattern WORD = Pattern.compile("\\S+");

    static final List<Rule> RULES = List.of(
            scalar("concat").rest(ANY).translate(StringFunctions::concat),
            scalar("concat_ws")
                    .takes(STRING, STRING)
                    .rest(STRING)
                    .returns(STRING)
                    .java(StringFunctions::joinStrings)
                    .withNative(
                            call -> call.size() > 2 ? NativeForm.always(NativeTexts.rest(call, " || $1 || ")) : null),
            scalar("concat_ws")
                    .takes(STRING, array(STRING))
                    .returns(STRING)
                    .java(StringFunctions::joinArray)
                    .withNative(call -> NativeTexts.joinArray(call, 1, 0)),
            scalar("length").takes(STRING).returns(BIGINT).sql("length($1)"),
            scalar("lengthb").takes(STRING).returns(BIGINT).sql("strlen($1)"),
            scalar("length", "lengthb").takes(BINARY).returns(BIGINT).sql("octet_length($1)"),
            scalar("tolower", "lower").takes(STRING).returns(STRING).sql(changeCase("lower", CAPITALS, SMALL_LETTERS)),
            scalar("toupper", "upper").takes(STRING).returns(STRING).sql(changeCase("upper", SMALL_LETTERS, CAPITALS)),
            scalar("initcap").takes(STRING).returns(STRING).java(a -> capitalize(a.string(0))),
            scalar("trim").takes(STRING).returns(STRING).sql(withoutSpaces("trim")),
            scalar("trim").takes(STRING, STRING).returns(STRING).sql("trim($1, $2)"),
            scalar("ltrim").takes(STRING).returns(STRING).sql(withoutSpaces("ltrim")),
            scalar("ltrim").takes(STRING, STRING).returns(STRING).sql("ltrim($1, $2)"),
            scalar("rtrim").takes(STRING).returns(STRING).sql(withoutSpaces("rtrim")),
            scalar("rtrim").takes(STRING, STRING).returns(STRING).sql("rtrim($1, $2)"),
            scalar("lpad")
                    .takes(STRING, BIGINT, STRING)
                    .returns(STRING)
                    .java(a -> pad(a, true))
                    .withNative(NativeForm.when(PADS, "lpad($1, CAST($2 AS INTEGER), $3)")),
            scalar("rpad")
                    .takes(STRING, BIGINT, STRING)
                    .returns(STRING)
                    .java(a -> pad(a, false))
                    .withNative(NativeForm.when(PADS, "rpad($1, CAST($2 AS INTEGER), $3)")),
            scalar("replace").takes(STRING, STRING, STRING).returns(STRING).sql("replace($1, $2, $3)"),
            scalar("translate").takes(STRING, STRING, STRING).returns(STRING).sql("translate($1, $2, $3)"),
            scalar("reverse").takes(ANY).translate(StringFunctions::reverse),
            scalar("repeat")
                    .takes(STRING, BIGINT)
                    .returns(STRING)
                    .java(a -> repeat(a.string(0), a.integer(1)))
                    .withNative(NativeForm.when("$2 BETWEEN 0 AND 1000 AND strlen($1) <= 1000", "repeat($1, $2)")),
            scalar("space").takes(BIGINT).returns(STRING).java(a -> repeat(" ", a.integer(0))),
            scalar("ascii")
                    .takes(STRING)
                    .returns(BIGINT)
                    .java(a -> firstByte(a.string(0)))
                    .withNative(NativeForm.when("ascii($1) < 128", "ascii($1)")),
            scalar("chr")
                    .takes(BIGINT)
                    .returns(STRING)
                    .java(a -> Character.toString(between(0, 127, a.integer(0), "code")))
                    .withNative(NativeForm.when("$1 BETWEEN 0 AND 127", "chr(CAST($1 AS INTEGER))")),
            scalar("char_matchcount").takes(STRING, STRING).returns(BIGINT).java(StringFunctions::countShared),
            scalar("soundex").takes(STRING).returns(STRING).java(a -> soundex(a.string(0))),
            scalar("to_char").takes(ANY).translate(StringFunctions::toChar));

    private StringFunctions() {}

    private static Expr concat(Call call) {
        if (call.size() == 0) {
            return Expr.constant(null, STRING);
        }
        if (call.args().stream().anyMatch(arg -> arg.type() instanceof ArrayTypeInfo)) {
            return ArrayFunctions.concat(call);
        }
        List<Expr> parts =
                call.args().stream().map(arg -> call.coerce(arg, STRING)).toList();
        if (parts.stream().allMatch(Expr::isConstant)) {
            return call.java(
                    STRING,
                    parts,
                    a -> IntStream.range(0, a.size()).mapToObj(a::string).collect(joining()));
        }
        return new Expr.Native(
                IntStream.rangeClosed(1, parts.size()).mapToObj(i -> "$" + i).collect(joining(" || ")), parts, STRING);
    }

    private static String joinStrings(Arguments a) {
        return IntStream.range(1, a.size()).mapToObj(a::string).collect(joining(a.string(0)));
    }

    private static String joinArray(Arguments a) {
        return a.list(1).stream()
                .filter(Objects::nonNull)
                .map(String.class::cast)
                .collect(joining(a.string(0)));
    }

    /** MaxCompute changes English letters only, so DuckDB's function serves where no other letter has a case. */
    private static String changeCase(String function, String from, String to) {
        return ("invoke(lambda s: CASE WHEN strlen(s) = length(s) THEN %1$s(s) WHEN NOT regexp_matches(s, '%2$s') THEN %1$s(s)"
                        + " ELSE translate(s, %3$s, %4$s) END, $1)")
                .formatted(function, MAY_HAVE_CASE, from, to);
    }

    /** DuckDB is slow to trim given characters, and most texts have none to lose. */
    private static String withoutSpaces(String function) {
        return "invoke(lambda s: CASE WHEN prefix(s, ' ') OR suffix(s, ' ') THEN " + function
                + "(s, ' ') ELSE s END, $1)";
    }

    private static String capitalize(String text) {
        return WORD.matcher(text)
                .replaceAll(word ->
                        Matcher.quoteReplacement(Ascii.toUpperCase(word.group().substring(0, 1))
                                + Ascii.toLowerCase(word.group().substring(1))));
    }

    private static @Nullable String pad(Arguments a, boolean left) {
        String text = a.string(0);
        int length = between(0, MOST_CHARACTERS, a.integer(1), "length");
        int missing = length - text.codePointCount(0, text.length());
        if (missing <= 0) {
            return text.substring(0, text.offsetByCodePoints(0, length));
        }
        int[] filler = a.string(2).codePoints().toArray();
        if (filler.length == 0) {
            return null;
        }
        String padding = new String(
                IntStream.range(0, missing).map(i -> filler[i % filler.length]).toArray(), 0, missing);
        return left ? padding + text : text + padding;
    }

    private static Expr reverse(Call call) {
        Expr value = call.arg(0);
        return value.type() instanceof ArrayTypeInfo
                ? call.java(value.type(), call.args(), a -> Lists.reverse(a.list(0)))
                        .withNative(NativeForm.always("list_reverse($1)"))
                : call.java(
                                STRING,
                                List.of(call.coerce(value, STRING)),
                                a -> new StringBuilder(a.string(0)).reverse().toString())
                        .withNative(NativeForm.when("regexp_full_match($1, '[ -~]*')", "reverse($1)"));
    }

    private static String repeat(String text, long times) {
        return text.repeat(between(0, MOST_CHARACTERS / Math.max(1, text.length()), Math.max(0, times), "count"));
    }

    private static long firstByte(String text) {
        return text.isEmpty() ? 0 : text.getBytes(UTF_8)[0];
    }

    private static long countShared(Arguments a) {
        return a.string(0).codePoints().filter(c -> a.string(1).indexOf(c) >= 0).count();
    }

    private static @Nullable String soundex(String text) {
        boolean english = text.codePoints().allMatch(c -> c < 128 || !Character.isLetter(c));
        return english ? Soundex.US_ENGLISH.soundex(text) : null;
    }

    private static Expr toChar(Call call) {
        TypeInfo type = call.arg(0).type();
        if (type.equals(BOOLEAN)) {
            return call.cast(call.arg(0), STRING);
        }
        if (isTime(type)) {
            throw call.refuse("to_char needs a format for a time.", "Add one, such as 'yyyy-mm-dd'.");
        }
        return call.coerce(call.arg(0), STRING);
    }
}
