package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.plan.NativeForm.literal;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;

/** The native forms of the functions that cut, search and join strings. */
final class NativeTexts {
    /** DuckDB refuses a position or a length far beyond this. */
    private static final String MOST = "1000000000";

    /** A URL without a user or an IPv6 address, whose parts end at the first separator. */
    private static final String PLAIN_URL =
            "coalesce(CASE WHEN (prefix($1, 'https://') OR prefix($1, 'http://')) AND NOT contains($1, '@')"
                    + " AND NOT contains($1, '[') THEN true ELSE regexp_matches($1, '^[A-Za-z][A-Za-z0-9+.-]*://[^/?#@\\[]*(?:[/?#]|$$)') END, false)";

    /** The value of the key in $3, if that stands once in the URL, and there at the start of a pair. */
    private static final String ONLY_VALUE =
            "invoke(lambda p: CASE WHEN len(p) = 2 AND NOT contains($1, '#') AND (instr(p[1], '?') = greatest(1, length(p[1]))"
                    + " OR (suffix(p[1], '&') AND contains(p[1], '?'))) THEN split_part(p[2], '&', 1) END, string_split($1, $3 || '='))";

    static final NativeForm URL_ENCODE =
            NativeForm.always("replace(replace(replace(url_encode($1), '%20', '+'), '%2A', '*'), '~', '%7E')");

    static final NativeForm URL_DECODE = NativeForm.unlessNull(
            "CASE WHEN regexp_full_match($1, '(?:[^%]|%[[:xdigit:]]{2})*') THEN try(url_decode(replace($1, '+', ' '))) END");

    private NativeTexts() {}

    /** @param fromZero whether 0 means the first character, as in Hive */
    static NativeForm substr(Call call, boolean fromZero) {
        String start = fromZero ? "CASE WHEN $2 = 0 THEN 1 ELSE $2 END" : "$2";
        boolean hasLength = call.size() > 2;
        return NativeForm.when(
                "$1 IS NOT NULL AND $2 BETWEEN -" + MOST + " AND " + MOST
                        + (hasLength ? " AND $3 BETWEEN 0 AND " + MOST : ""),
                "CASE WHEN %1$s > 0 OR ($2 < 0 AND -$2 <= length($1)) THEN substr($1, %1$s%2$s) ELSE '' END"
                        .formatted(start, hasLength ? ", $3" : ""));
    }

    static @Nullable NativeForm splitPart(Call call) {
        String guard = "$1 IS NOT NULL AND $2 <> '' AND $3 BETWEEN 1 AND " + MOST;
        if (call.size() == 3) {
            return NativeForm.when(guard, "split_part($1, $2, $3)");
        }
        return call.arg(1).value() == null
                ? null
                : NativeForm.when(
                        guard + " AND $4 BETWEEN $3 AND " + MOST,
                        "coalesce(" + joined("string_split($1, $2)[$3 : $4]", "$2") + ", '')");
    }

    static @Nullable NativeForm substringIndex(Call call) {
        return call.arg(1).value() instanceof String separator
                        && !separator.isEmpty()
                        && call.arg(2).value() instanceof Long count
                        && count != 0
                        && count == count.intValue()
                ? NativeForm.always(
                        joined("string_split($1, $2)" + (count > 0 ? "[1:" + count + "]" : "[" + count + ":]"), "$2"))
                : null;
    }

    /** The first place of a part from the position in $3 on. */
    static NativeForm position(String text, String part) {
        return NativeForm.when(
                "%s <> '' AND %s IS NOT NULL AND $3 BETWEEN 1 AND %s".formatted(part, text, MOST),
                "coalesce(nullif(instr(substr(%s, $3), %s), 0) + $3 - 1, 0)".formatted(text, part));
    }

    static @Nullable NativeForm instr(Call call) {
        if (call.size() > 3 && !Long.valueOf(1).equals(call.arg(3).value())) {
            return null;
        }
        // DuckDB reverses whole graphemes, such as a line break of two characters.
        return Long.valueOf(-1).equals(call.arg(2).value())
                ? NativeForm.when(
                        "$2 <> '' AND regexp_full_match($1 || $2, '[ -~]*')",
                        "coalesce(strlen($1) - strlen($2) + 2 - nullif(instr(reverse($1), reverse($2)), 0), 0)")
                : position("$1", "$2");
    }

    static @Nullable NativeForm keyValue(List<Expr> arguments) {
        return arguments.get(1).value() instanceof String betweenPairs
                        && arguments.get(2).value() instanceof String afterKey
                ? valueOfKey("$1", betweenPairs, afterKey, arguments.get(3).value())
                        .map(NativeForm::always)
                        .orElse(null)
                : null;
    }

    /** As {@link SubstringFunctions#valueOfKey}, for separators of one character that the key does not hold. */
    static Optional<String> valueOfKey(String text, String betweenPairs, String afterKey, @Nullable Object key) {
        return key instanceof String name
                        && betweenPairs.length() == 1
                        && afterKey.length() == 1
                        && !betweenPairs.equals(afterKey)
                        && !name.contains(betweenPairs)
                        && !name.contains(afterKey)
                ? Optional.of("split_part(string_split(%1$s || %2$s, %3$s)[2], %1$s, 1)"
                        .formatted(literal(betweenPairs), text, literal(betweenPairs + name + afterKey)))
                : Optional.empty();
    }

    /** @param arguments those of parse_url */
    static @Nullable NativeForm urlPart(List<Expr> arguments) {
        String part = Ascii.toUpperCase(String.valueOf(arguments.get(1).value()));
        String query = "invoke(lambda u: " + after("u", '?') + ", split_part($1, '#', 1))";
        Optional<String> value = arguments.size() > 2
                ? valueOfKey(query, "&", "=", arguments.get(2).value())
                        .filter(any -> part.equals("QUERY"))
                        .map(sql ->
                                "CASE WHEN contains($1, $3 || '=') THEN coalesce(" + ONLY_VALUE + ", " + sql + ") END")
                : Optional.ofNullable(
                        switch (part) {
                            case "PROTOCOL" -> "split_part($1, ':', 1)";
                            case "HOST" -> afterScheme("([^/?#:]*)");
                            case "AUTHORITY" -> afterScheme("([^/?#]*)");
                            case "PATH" -> afterScheme("[^/?#]*(/[^?#]*)?");
                            case "FILE" -> afterScheme("[^/?#]*([/?][^#]*)?");
                            case "QUERY" -> query;
                            case "REF" -> after("$1", '#');
                            default -> null;
                        });
        return value.map(sql -> NativeForm.when("$a", sql).withSteps(PLAIN_URL)).orElse(null);
    }

    private static String afterScheme(String pattern) {
        return "regexp_extract($1, '^[^:]*://" + pattern + "', 1)";
    }

    private static String after(String text, char separator) {
        return "substr(%1$s, nullif(instr(%1$s, '%2$s'), 0) + 1)".formatted(text, separator);
    }

    /** Joins the members of an array that are not NULL. DuckDB takes only a constant separator. */
    static @Nullable NativeForm joinArray(Call call, int array, int separator) {
        return call.arg(separator).value() == null
                ? null
                : NativeForm.always("CASE WHEN $%s IS NOT NULL THEN coalesce(%s, '') END"
                        .formatted(array + 1, joined("$" + (array + 1), "$" + (separator + 1))));
    }

    private static String joined(String list, String separator) {
        return "list_aggr(" + list + ", 'string_agg', " + separator + ")";
    }

    /** The placeholders of all arguments after the first. */
    static String rest(Call call, String between) {
        return IntStream.rangeClosed(2, call.size()).mapToObj(i -> "$" + i).collect(joining(between));
    }
}
