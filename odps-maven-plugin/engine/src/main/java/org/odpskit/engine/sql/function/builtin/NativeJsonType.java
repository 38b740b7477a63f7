package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.plan.NativeForm.literal;

import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.JsonText;
import org.odpskit.engine.sql.function.NativeCasts;
import org.odpskit.engine.sql.plan.NativeForm;

/** The native forms of the functions on the JSON type. Its values are {@link JsonText}, so they need no check. */
final class NativeJsonType {
    /** DuckDB writes what it finds anew. It spells rare characters, and numbers such as 1.0E-4, 1.0E7 and 1.0E300, in another way. */
    private static final String RESPELT = "\\\\u|[\\x{2028}\\x{2029}]|\\de|0\\.000|\\d{8}\\.|\\.\\d{9}";

    private static final String SPELT_ALIKE =
            "CASE WHEN NOT regexp_matches(v, '" + RESPELT + "') THEN v ELSE $java END";

    static final NativeForm UNQUOTE = NativeForm.when("NOT contains($1, chr(92))", NativeCasts.WITHOUT_QUOTES);

    private NativeJsonType() {}

    static @Nullable NativeForm extract(@Nullable Object path) {
        return ofPath(path, SPELT_ALIKE, "NULL");
    }

    static @Nullable NativeForm exists(@Nullable Object path) {
        return ofPath(path, "true", "false");
    }

    static @Nullable NativeForm length(@Nullable Object path) {
        String length =
                "CASE %1$s[1] WHEN '[' THEN json_array_length(%1$s) WHEN '{' THEN len(json_keys(%1$s)) ELSE sign(strlen(%1$s)) END";
        return "$".equals(path)
                ? NativeForm.always(length.formatted("$1"))
                : ofPath(path, length.formatted("v"), "NULL");
    }

    /** @param step a constant key or index, or null */
    static @Nullable NativeForm member(@Nullable Object step) {
        Matcher path = NativeJson.PATH.matcher(step instanceof String ? "$." + step : "$[" + step + "]");
        return path.matches() && (step instanceof Long || String.valueOf(step).equals(path.group("key")))
                ? find(path.group(), "CASE WHEN v IS NOT NULL THEN " + SPELT_ALIKE + " END")
                : null;
    }

    /** A lax path may find more than DuckDB does. So Java looks again, unless the value lacks the path's last key. */
    private static @Nullable NativeForm ofPath(@Nullable Object given, String found, String missing) {
        Matcher path = NativeJson.PATH.matcher(String.valueOf(given));
        if (!path.matches()) {
            return null;
        }
        String key = path.group("key");
        String lacksKey = key == null ? "false" : "NOT contains($1, " + literal('"' + key + "\":") + ")";
        return find(
                path.group(),
                "CASE WHEN v IS NOT NULL THEN " + found + " WHEN " + lacksKey + " THEN " + missing + " ELSE $java END");
    }

    /** @param value in terms of v, the text of what is found */
    private static NativeForm find(String path, String value) {
        return NativeForm.always(
                "invoke(lambda v: " + value + ", CAST(json_extract($1, " + NativeJson.quoted(path) + ") AS VARCHAR))");
    }
}
