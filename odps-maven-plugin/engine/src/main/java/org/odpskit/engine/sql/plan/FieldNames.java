package org.odpskit.engine.sql.plan;

import static java.util.stream.Collectors.toSet;

import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.odpskit.engine.value.Types;

/** In DuckDB a struct's fields are named f0, f1 and so on. JSON needs their real names. */
public final class FieldNames {
    private final UnaryOperator<String> spelling;
    private final boolean toReal;
    private final Map<TypeInfo, UnaryOperator<String>> conversions;

    private FieldNames(
            UnaryOperator<String> spelling, boolean toReal, Map<TypeInfo, UnaryOperator<String>> conversions) {
        this.spelling = spelling;
        this.toReal = toReal;
        this.conversions = conversions;
    }

    /** Whether the type has no struct within a map, and no field whose name needs an escape or repeats another. */
    public static boolean arePlain(TypeInfo type) {
        if (type instanceof StructTypeInfo struct) {
            Set<String> names = struct.getFieldNames().stream()
                    .filter(name -> name.matches("\\w+"))
                    .map(Ascii::toLowerCase)
                    .collect(toSet());
            return names.size() == struct.getFieldCount()
                    && Types.members(type).stream().allMatch(FieldNames::arePlain);
        }
        return type instanceof MapTypeInfo
                ? !hasStruct(type)
                : Types.members(type).stream().allMatch(FieldNames::arePlain);
    }

    public static boolean hasStruct(TypeInfo type) {
        return Types.parts(type).anyMatch(StructTypeInfo.class::isInstance);
    }

    /** DuckDB's SQL for the value with the real names, which must be {@link #arePlain plain}. */
    public static String real(String value, TypeInfo type, UnaryOperator<String> spelling) {
        return new FieldNames(spelling, true, Map.of()).rename(value, type, 0);
    }

    /**
     * The reverse of {@link #real}.
     *
     * @param conversions for the members that JSON holds in another type. None of them may be in a map
     */
    public static String numbered(String value, TypeInfo type, Map<TypeInfo, UnaryOperator<String>> conversions) {
        return new FieldNames(name -> name, false, conversions).rename(value, type, 0);
    }

    private String rename(String value, TypeInfo type, int depth) {
        List<TypeInfo> members = Types.members(type);
        if (members.isEmpty()) {
            return conversions.getOrDefault(type, UnaryOperator.identity()).apply(value);
        }
        if (!hasStruct(type) && Types.parts(type).noneMatch(conversions::containsKey)) {
            return value;
        }
        if (!(type instanceof StructTypeInfo struct)) {
            return "list_transform(%s, lambda e%s: %s)"
                    .formatted(value, depth, rename("e" + depth, members.get(0), depth + 1));
        }
        StringJoiner fields = new StringJoiner(", ", "CASE WHEN " + value + " IS NOT NULL THEN {", "} END");
        for (int i = 0; i < members.size(); i++) {
            String real = spelling.apply(struct.getFieldNames().get(i));
            String field = "struct_extract(%s, '%s')".formatted(value, toReal ? "f" + i : real);
            fields.add("'" + (toReal ? real : "f" + i) + "': " + rename(field, members.get(i), depth));
        }
        return fields.toString();
    }
}
