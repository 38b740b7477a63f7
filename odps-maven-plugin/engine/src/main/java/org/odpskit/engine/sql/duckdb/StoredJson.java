package org.odpskit.engine.sql.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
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
            "-?(0|[1-9][0-9]{0,17})\\.[0-9]+");

    private static final int LONGEST = 1 << 16;

    private static final int LONGEST_PATTERN = 2000;

    private StoredJson() {}

    /** Arrays and structs of those members and of each other, or a map from STRING to such a member or array. */
    static boolean takes(TypeInfo type) {
        List<TypeInfo> members = Types.members(type);
        return Types.isComplex(type)
                && (!(type instanceof MapTypeInfo) || members.get(0).equals(Types.STRING))
                && FieldNames.arePlain(type)
                && members.stream()
                        .flatMap(Types::parts)
                        .allMatch(part ->
                                MEMBERS.containsKey(part) || (Types.isComplex(part) && !(part instanceof MapTypeInfo)))
                && pattern(type).length() <= LONGEST_PATTERN;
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
            return "\\{(?:%1$s(?:,%1$s)*)?\\}".formatted(STRING + ":" + members.get(1));
        }
        return type instanceof ArrayTypeInfo
                ? "\\[(?:%1$s(?:,%1$s)*)?\\]".formatted(members.get(0))
                : requireNonNull(MEMBERS.get(type));
    }

    static String parse(String field, TypeInfo type) {
        String named = DuckTypes.cast(DuckTypes.cast(field, "JSON"), DuckTypes.withRealNames(type));
        String value = FieldNames.hasStruct(type)
                ? "invoke(lambda j: " + FieldNames.numbered("j", type) + ", " + named + ")"
                : asRead(named, type);
        // A map with a repeated key is an error here.
        return "CASE WHEN regexp_full_match(" + field + ", " + DuckTypes.quote(pattern(type)) + ") THEN TRY(" + value
                + ") END";
    }

    /** @param value with the keys of a map in order already. {@link ResultFiles} sees to that, through {@link #asRead} */
    static String print(String value, TypeInfo type) {
        // JSON has no spelling for NaN and Infinity.
        String finite = Types.parts(type).anyMatch(Types.DOUBLE::equals)
                ? " AND NOT contains(j, 'NaN') AND NOT contains(j, 'Infinity')"
                : "";
        return "list_transform([CAST(to_json(" + FieldNames.real(value, type, name -> name)
                + ") AS VARCHAR)], lambda j: CASE WHEN strlen(j) <= " + LONGEST + finite + " THEN j END)[1]";
    }

    /** The value as it comes back from a file, where a map has its keys in order. */
    static String asRead(String value, TypeInfo type) {
        return type instanceof MapTypeInfo ? "map_from_entries(list_sort(map_entries(" + value + ")))" : value;
    }
}
