package org.odpskit.engine.sql.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.plan.FieldNames;
import org.odpskit.engine.value.Transport;
import org.odpskit.engine.value.Types;

/** MaxCompute's types and values in DuckDB's SQL. */
final class DuckTypes {
    private DuckTypes() {}

    /**
     * The type that holds the values in DuckDB. Times are counts from 1970, of days, milliseconds or nanoseconds: none of
     * DuckDB's own types spans the years 1 to 9999 in nanoseconds. A struct's fields are named f0, f1 and so on.
     */
    static String name(TypeInfo type) {
        return name(type, (struct, i) -> "f" + i);
    }

    /** As {@link #name}, for a type whose {@link FieldNames} are plain. */
    static String withRealNames(TypeInfo type) {
        return name(type, (struct, i) -> '"' + struct.getFieldNames().get(i) + '"');
    }

    private static String name(TypeInfo type, BiFunction<StructTypeInfo, Integer, String> fields) {
        List<String> members = Lists.transform(Types.members(type), member -> name(member, fields));
        return switch (type.getOdpsType()) {
            case ARRAY -> members.get(0) + "[]";
            case MAP -> "MAP(" + String.join(", ", members) + ")";
            case STRUCT ->
                IntStream.range(0, members.size())
                        .mapToObj(i -> fields.apply((StructTypeInfo) type, i) + " " + members.get(i))
                        .collect(joining(", ", "STRUCT(", ")"));
            case DECIMAL -> "DECIMAL(" + Types.precision(type) + ", " + Types.scale(type) + ")";
            case STRING, VARCHAR, CHAR, JSON -> "VARCHAR";
            case BINARY -> "BLOB";
            case VOID, DATE, INTERVAL_YEAR_MONTH -> "INTEGER";
            case DATETIME -> "BIGINT";
            case TIMESTAMP, INTERVAL_DAY_TIME -> "HUGEINT";
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE ->
                type.getOdpsType().name();
            default ->
                throw new UserException(
                        "Local SQL does not support the type " + type.getTypeName() + ".", "Use STRING instead.");
        };
    }

    /** SQL that puts a value into its {@link Transport.Carrier}. */
    static String pack(String sql, TypeInfo type) {
        return Types.isComplex(type)
                ? cast("to_json(" + cast(sql, name(withTextLeaves(type))) + ")", "VARCHAR")
                : castUnlessSame(sql, name(type), Transport.carrier(type).name());
    }

    /** SQL that takes a value out of its carrier. */
    static String unpack(String sql, TypeInfo type) {
        return Types.isComplex(type)
                ? cast(cast(cast(sql, "JSON"), name(withTextLeaves(type))), name(type))
                : castUnlessSame(sql, Transport.carrier(type).name(), name(type));
    }

    static String literal(@Nullable Object value, TypeInfo type) {
        if (value == null) {
            return cast("NULL", name(type));
        }
        return Types.isComplex(type)
                ? unpack(quote((String) Transport.pack(value, type)), type)
                : cast(quote(Transport.leafText(value, type)), name(type));
    }

    /** DuckDB's parser would stop at a NUL. */
    static String quote(String text) {
        return text.indexOf('\0') < 0
                ? "'" + text.replace("'", "''") + "'"
                : "decode(from_hex('" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'))";
    }

    static String cast(String sql, String duckType) {
        return "CAST(" + sql + " AS " + duckType + ")";
    }

    private static String castUnlessSame(String sql, String from, String to) {
        return from.equals(to) ? sql : cast(sql, to);
    }

    private static TypeInfo withTextLeaves(TypeInfo type) {
        return withTextLeaves(type, leaf -> true);
    }

    /** The type with STRING in place of the chosen ones, at any depth. */
    static TypeInfo withTextLeaves(TypeInfo type, Predicate<TypeInfo> chosen) {
        return Types.isComplex(type)
                ? Types.withMembers(
                        type,
                        Types.members(type).stream()
                                .map(member -> withTextLeaves(member, chosen))
                                .toList())
                : chosen.test(type) ? Types.STRING : type;
    }
}
