package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.plan.NativeForm.literal;

import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.plan.FieldNames;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.value.Types;

/** The native forms of the functions on JSON in a STRING, for constant paths of keys and indexes. */
final class NativeJson {
    static final Pattern PATH = Pattern.compile("\\$(?:\\.(?<key>[\\w\\p{L}-]++)|\\[(?:0|[1-9]\\d{0,8})])++");

    /** DuckDB also reads NaN, Infinity and a comma before a closing bracket. It changes -0, and Java refuses some long numbers. */
    private static final String ODD =
            "[:,\\[]\\s*(?:-?(?i:nan|inf)(?i:inity)?\\s*[,\\]}]|-0[^.]|-?\\d{20}|-?[\\d.]{64})|,\\s*[\\]}]";

    /** DuckDB writes such a number anew in another way: it has an exponent, a zero at its end, or too many digits. */
    private static final String REWRITTEN =
            "[:,\\[]\\s*-?(?:[\\d.]+[eE][-+\\d]|\\d+\\.\\d+0\\s*[,\\]}]|0\\.00000|[\\d.]{17})";

    /** Java reads no more levels than 255. */
    private static final String SHALLOW =
            "(strlen($1) < 500 OR strlen($1) - strlen(replace(replace($1, '{', ''), '[', '')) < 250)";

    private static final String FRACTION = "-?\\d+(?:\\.\\d+|(?:\\.\\d+)?[eE][-+]?\\d+)";

    /** An array that has neither fractions nor escapes nor objects, which both write alike. */
    private static final String PLAIN_ARRAY = "\\[(?:\"[^\"\\\\\\x{2028}\\x{2029}]*\"|[-\\d,\\[\\]]|true|false|null)*";

    /** The levels of {@link #AGREEMENT}, as the step $a. */
    private static final String READS_ALIKE = "$a > 0";

    private static final String KEEPS_NUMBERS = "$a = 2";

    /** Of a text in $1: 2 if DuckDB reads it as Java does and keeps its numbers, 1 if it only reads it so, and else 0. */
    private static final String AGREEMENT =
            "coalesce(CASE WHEN NOT (json_valid($1) AND " + SHALLOW + ") THEN 0 WHEN NOT regexp_matches($1, '" + ODD
                    + "|" + REWRITTEN + "') THEN 2 WHEN NOT regexp_matches($1, '" + ODD + "') THEN 1 END, 0)";

    /** The two escape rare characters differently. */
    private static final String ESCAPES_ALIKE =
            "NOT contains(v, chr(92) || 'u') AND NOT contains(v, chr(8232)) AND NOT contains(v, chr(8233))";

    /** Java keeps only the first of two equal keys. An object with many is left to it, since each key is searched for. */
    private static final String REPEATS_NO_KEY =
            "len(list_filter(json_keys('[' || v || ']', '$$.**'), lambda k: len(k) > 100"
                    + " OR len(list_filter(k, lambda e, i: list_position(k, e) < i)) > 0)) = 0";

    /** Only for an object or array, because {@link #ODD} finds a doubtful number by the sign that stands before it. */
    static final NativeForm VALID = NativeForm.when(KEEPS_NUMBERS + " AND (prefix($1, '{') OR prefix($1, '['))", "true")
            .withSteps(AGREEMENT);

    private NativeJson() {}

    /**
     * DuckDB converts whatever it can, where Java takes only what fits. So its value counts only if it gives the same JSON again.
     * Of a struct at the top, just the declared fields need do so.
     *
     * @param keys the names of all fields within the type, in their exact case
     */
    static @Nullable NativeForm fromJson(TypeInfo type, List<String> keys) {
        ListMultimap<String, String> spellings = Multimaps.index(Set.copyOf(keys), Ascii::toLowerCase);
        if (!isSpeltAlike(type) || spellings.size() > spellings.keySet().size()) {
            return null;
        }
        UnaryOperator<String> key =
                name -> spellings.get(Ascii.toLowerCase(name)).get(0);
        String isSame = type instanceof StructTypeInfo struct
                ? "prefix($1, '{') AND " + fieldsAreSame(Lists.transform(struct.getFieldNames(), key::apply))
                : "CAST(to_json(v) AS VARCHAR) = CAST(json($1) AS VARCHAR)";
        return NativeForm.unlessNull(
                        "CASE WHEN %s THEN invoke(lambda v: CASE WHEN %s THEN %s END, try(json_transform($1, '%s'))) END"
                                .formatted(
                                        READS_ALIKE,
                                        isSame,
                                        FieldNames.numbered("v", type, Map.of()),
                                        structure(type, key)))
                .withSteps(AGREEMENT);
    }

    private static String fieldsAreSame(List<String> keys) {
        String each = "list_transform(%s, lambda e: coalesce(CAST(e AS VARCHAR), 'null'))";
        return each.formatted(keys.stream()
                        .map(key -> "to_json(struct_extract(v, '" + key + "'))")
                        .collect(joining(", ", "[", "]")))
                + " = "
                + each.formatted(keys.stream()
                        .map(key -> "'$$.\"" + key + "\"'")
                        .collect(joining(", ", "json_extract($1, [", "])")));
    }

    /** The type as json_transform takes it. */
    private static String structure(TypeInfo type, UnaryOperator<String> key) {
        List<String> members = Lists.transform(Types.members(type), member -> structure(member, key));
        if (type instanceof StructTypeInfo struct) {
            return Streams.zip(
                            struct.getFieldNames().stream(),
                            members.stream(),
                            (name, member) -> '"' + key.apply(name) + "\":" + member)
                    .collect(joining(",", "{", "}"));
        }
        return FieldNames.hasStruct(type) ? "[" + members.get(0) + "]" : '"' + nameOf(type) + '"';
    }

    private static String nameOf(TypeInfo type) {
        List<String> members = Lists.transform(Types.members(type), NativeJson::nameOf);
        return type instanceof MapTypeInfo
                ? "MAP(" + String.join(", ", members) + ")"
                : members.isEmpty() ? type.getTypeName() : members.get(0) + "[]";
    }

    /** Java leaves out a field that is NULL, and spells a DOUBLE alike only if it is short and has no exponent. */
    static @Nullable NativeForm toJson(TypeInfo type) {
        if (!isSpeltAlike(type)) {
            return null;
        }
        String odd = "\\\\u|[\\x{2028}\\x{2029}]" + (FieldNames.hasStruct(type) ? "|\":null" : "")
                + (Types.parts(type).anyMatch(Types.DOUBLE::equals)
                        ? "|NaN|Infinity|\\de|0\\.000|\\d{8}\\.|[\\d.]{17}"
                        : "");
        return NativeForm.when("NOT regexp_matches($a, '" + odd + "')", "$a")
                .withSteps("CAST(to_json(" + FieldNames.real("$1", type, Ascii::toLowerCase) + ") AS VARCHAR)");
    }

    private static boolean isSpeltAlike(TypeInfo type) {
        return FieldNames.arePlain(type) && Types.parts(type).noneMatch(NativeJson::isSpeltOtherwise);
    }

    private static boolean isSpeltOtherwise(TypeInfo type) {
        return type instanceof MapTypeInfo map
                ? !map.getKeyTypeInfo().equals(Types.STRING) && !Types.isInteger(map.getKeyTypeInfo())
                : !(Types.isComplex(type)
                        || Types.isInteger(type)
                        || List.of(Types.STRING, Types.BOOLEAN, Types.DOUBLE).contains(type));
    }

    static String quoted(String path) {
        return literal(path.replaceAll("\\.([^.\\[]+)", ".\"$1\""));
    }

    /** DuckDB writes a number or an object anew, where Java keeps its digits. So a fraction is cut from the text. */
    static @Nullable NativeForm getObject(@Nullable Object given) {
        Matcher path = PATH.matcher(String.valueOf(given));
        if (!path.matches()) {
            return getAll(String.valueOf(given));
        }
        String quoted = quoted(path.group());
        String fraction = "$java";
        if (!path.group().endsWith("]")) {
            // A key that stands once in the text, and cannot hide behind an escape, is the one that was found.
            fraction = "invoke(lambda p: CASE WHEN len(p) = 2 AND NOT contains($1, chr(92) || 'u')"
                    + " THEN regexp_extract(p[2], '^\\s*:\\s*\"?([-+.\\deE]+)', 1) ELSE $java END,"
                    + " string_split($1, " + literal('"' + path.group("key") + '"') + "))";
        }
        String value =
                "CASE WHEN v IS NULL OR (" + KEEPS_NUMBERS + " AND NOT prefix(v, '[') AND NOT prefix(v, '{')) THEN v"
                        + " WHEN v < ':' AND NOT contains(v, '.') AND NOT contains(v, 'e') THEN v"
                        + " WHEN v < ':' THEN CASE WHEN regexp_full_match(v, '" + FRACTION + "') THEN " + fraction
                        + " ELSE v END"
                        + " WHEN NOT prefix(v, '[') AND NOT prefix(v, '{') THEN v"
                        + " WHEN regexp_full_match(v, '" + PLAIN_ARRAY + "') OR json_type($1, " + quoted
                        + ") = 'VARCHAR' THEN v"
                        + " WHEN " + KEEPS_NUMBERS + " AND " + ESCAPES_ALIKE + " AND " + REPEATS_NO_KEY
                        + " THEN v ELSE $java END";
        return NativeForm.when(READS_ALIKE, "invoke(lambda v: " + value + ", json_extract_string($1, " + quoted + "))")
                .withSteps(AGREEMENT);
    }

    /** For a path with [*], which gives an array of all that it finds. */
    private static @Nullable NativeForm getAll(String path) {
        if (!PATH.matcher(path.replace("[*]", "[0]")).matches()) {
            return null;
        }
        String value = "CASE WHEN v = '[]' THEN NULL WHEN " + ESCAPES_ALIKE + " AND NOT contains(v, '{') THEN v WHEN "
                + ESCAPES_ALIKE + " AND " + REPEATS_NO_KEY + " THEN v ELSE $java END";
        return NativeForm.when(
                        KEEPS_NUMBERS,
                        "invoke(lambda v: " + value + ", CAST(to_json(json_extract($1, " + quoted(path)
                                + ")) AS VARCHAR))")
                .withSteps(AGREEMENT);
    }
}
