package org.odpskit.engine.sql.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.sql.plan.FieldNames;
import org.odpskit.engine.value.Types;

/** The usual arrays, maps and structs as the JSON of a data file, in DuckDB's SQL. Each gives NULL for a value that only Java converts rightly. */
final class StoredJson {
    private static final String STRING = "\"[^\"\\\\\\x00-\\x1f]*\"";

    /** The spellings of a member on which DuckDB and our reader agree. */
    private static final Map<TypeInfo, String> MEMBERS = Map.of(
            Types.STRING,
            STRING,
            Types.BIGINT,
            "-?(0|[1-9][0-9]{0,17})",
            Types.BOOLEAN,
            "true|false",
            Types.INT,
            "-?(0|[1-9][0-9]{0,8})",
            Types.DOUBLE,
            "-?(0|[1-9][0-9]{0,17})\\.[0-9]+",
            Types.DATE,
            "\"[0-9-]{10}\"",
            Types.DATETIME,
            STRING,
            Types.TIMESTAMP,
            STRING);

    private static final Set<TypeInfo> KEYS = Set.of(Types.STRING, Types.BIGINT, Types.INT);

    private static final int LONGEST = 1 << 16;

    private static final int LONGEST_PATTERN = 2000;

    private StoredJson() {}

    /** Arrays and structs of the usual types and of each other, or a map from STRING or whole numbers to such a type or array. */
    static boolean takes(TypeInfo type) {
        List<TypeInfo> members = Types.members(type);
        return Types.isComplex(type)
                && (!(type instanceof MapTypeInfo)
                        || (KEYS.contains(members.get(0)) && Types.parts(type).noneMatch(Types::isTime)))
                && FieldNames.arePlain(type)
                && members.stream().flatMap(Types::parts).allMatch(StoredJson::takesAsMember)
                && pattern(type).length() <= LONGEST_PATTERN;
    }

    private static boolean takesAsMember(TypeInfo type) {
        return MEMBERS.containsKey(type)
                || Types.isDecimal(type)
                || (Types.isComplex(type) && !(type instanceof MapTypeInfo));
    }

    /** The JSON of a value as we write it. Each level of arrays doubles its length. */
    private static String pattern(TypeInfo type) {
        List<String> members = Lists.transform(Types.members(type), member -> "(?:null|" + pattern(member) + ")");
        if (type instanceof StructTypeInfo struct) {
            return Streams.zip(
                            struct.getFieldNames().stream(),
                            members.stream(),
                            (name, member) -> '"' + name + "\":" + member)
                    .collect(joining(",", "\\{", "\\}"));
        } else if (type instanceof MapTypeInfo) {
            return "\\{(?:%1$s(?:,%1$s)*)?\\}".formatted(key(Types.members(type).get(0)) + ":" + members.get(1));
        } else if (Types.isDecimal(type)) {
            return "-?(0|[1-9][0-9]*)" + (Types.scale(type) == 0 ? "" : "(\\.[0-9]{1," + Types.scale(type) + "})?");
        }
        return type instanceof ArrayTypeInfo
                ? "\\[(?:%1$s(?:,%1$s)*)?\\]".formatted(members.get(0))
                : requireNonNull(MEMBERS.get(type));
    }

    private static String key(TypeInfo type) {
        return type.equals(Types.STRING) ? STRING : '"' + pattern(type) + '"';
    }

    /** @param times gives the value of a time from its text */
    static String parse(String field, TypeInfo type, BiFunction<String, TypeInfo, String> times) {
        String named = DuckTypes.cast(
                DuckTypes.cast(field, "JSON"), DuckTypes.withRealNames(DuckTypes.withTextLeaves(type, Types::isTime)));
        Map<TypeInfo, UnaryOperator<String>> conversions =
                Maps.toMap(Types.parts(type).filter(Types::isTime).toList(), time -> text -> times.apply(text, time));
        // A map with a repeated key is an error here, and so is too large a DECIMAL.
        return "CASE WHEN regexp_full_match(%s, %s) THEN invoke(lambda j: %s, TRY(%s)) END"
                .formatted(
                        field,
                        DuckTypes.quote(pattern(type)),
                        FieldNames.numbered("j", type, conversions),
                        asRead(named, type));
    }

    /** @param value with the keys of a map in order already. {@link ResultFiles} sees to that, through {@link #asRead} */
    static String print(String value, TypeInfo type, StoredText text) {
        // JSON has no spelling for NaN and Infinity.
        String finite = Types.parts(type).anyMatch(Types.DOUBLE::equals)
                ? " AND NOT contains(j, 'NaN') AND NOT contains(j, 'Infinity')"
                : "";
        String inRange = Types.parts(type).anyMatch(Types.BIGINT::equals)
                ? " AND NOT contains(j, '" + CellFormat.SMALLEST_LONG + "')"
                : "";
        return "list_transform([" + json(value, type, text, 0) + "], lambda j: CASE WHEN strlen(j) <= " + LONGEST
                + finite + inRange + " THEN j END)[1]";
    }

    /** DuckDB's to_json would pass a DECIMAL through a DOUBLE, and takes our times for numbers. */
    private static String json(String value, TypeInfo type, StoredText text, int depth) {
        if (Types.parts(type).noneMatch(part -> Types.isDecimal(part) || Types.isTime(part))) {
            return DuckTypes.cast("to_json(" + FieldNames.real(value, type, name -> name) + ")", "VARCHAR");
        } else if (Types.isDecimal(type)) {
            return DuckTypes.cast(text.print(value, type), "VARCHAR");
        } else if (Types.isTime(type)) {
            return "'\"' || " + text.export(value, type) + " || '\"'";
        }
        List<TypeInfo> types = Types.members(type);
        BiFunction<String, Integer, String> member =
                (sql, i) -> "coalesce(" + json(sql, types.get(i), text, depth + 1) + ", 'null')";
        String each = "m" + depth;
        if (type instanceof StructTypeInfo struct) {
            return Streams.mapWithIndex(
                            struct.getFieldNames().stream(),
                            (name, i) -> "'%s\"%s\":', %s"
                                    .formatted(
                                            i == 0 ? "{" : ",", name, member.apply("(" + value + ").f" + i, (int) i)))
                    .collect(joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN concat(", ", '}') END"));
        }
        if (type instanceof ArrayTypeInfo) {
            return enclosed("[", value, each + ": " + member.apply(each, 0), "]");
        }
        String key = types.get(0).equals(Types.STRING) ? "to_json(%s.key)" : "'\"', %s.key, '\"'";
        String entry = "concat(" + key.formatted(each) + ", ':', " + member.apply(each + ".value", 1) + ")";
        return enclosed("{", "map_entries(" + value + ")", each + ": " + entry, "}");
    }

    private static String enclosed(String open, String list, String lambda, String close) {
        return "'%s' || array_to_string(list_transform(%s, lambda %s), ',') || '%s'"
                .formatted(open, list, lambda, close);
    }

    /** The value as it comes back from a file, where a map has its keys in order. */
    static String asRead(String value, TypeInfo type) {
        return type instanceof MapTypeInfo ? "map_from_entries(list_sort(map_entries(" + value + ")))" : value;
    }
}
