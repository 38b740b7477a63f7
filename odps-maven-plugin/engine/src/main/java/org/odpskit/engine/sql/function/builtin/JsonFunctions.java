package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.constant;
import static org.odpskit.engine.sql.function.builtin.Checks.wrongType;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.isComplex;

import com.aliyun.odps.type.TypeInfo;
import com.aliyun.odps.type.TypeInfoParser;
import java.util.List;
import java.util.regex.Pattern;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.value.Types;

/** Functions of JSON that is held in strings. */
final class JsonFunctions {
    private static final Pattern COMPLEX_TYPE = Pattern.compile("(?is)\\s*(array|map|struct)\\s*<.*");
    private static final Pattern COLUMN_NAME = Pattern.compile("(^|,)\\s*(`[^`]+`|\\w+)\\s+(?=[A-Za-z])");
    private static final Pattern FIELD_NAME = Pattern.compile("(?:`([^`]+)`|(\\w+))\\s*:");

    static final List<Rule> RULES = List.of(
            scalar("get_json_object").takes(STRING, STRING).translate(JsonFunctions::getObject),
            scalar("get_json_object").takes(Types.JSON, STRING).translate(JsonFunctions::getObject),
            scalar("from_json").takes(STRING, STRING).translate(JsonFunctions::fromJson),
            scalar("to_json").takes(ANY).translate(JsonFunctions::toJson));

    private JsonFunctions() {}

    private static Expr getObject(Call call) {
        return getObject(call, call.arg(0), call.arg(1));
    }

    static Expr getObject(Call call, Expr json, Expr path) {
        return call.java(STRING, List.of(json, path), a -> JsonPath.text(JsonPath.select(a.string(0), a.string(1))))
                .withNative(NativeJson.getObject(path.value()));
    }

    /** The names in the schema match keys in their exact case, which a type does not keep. */
    private static Expr fromJson(Call call) {
        String schema = (String) constant(call, 1);
        String typeName = COMPLEX_TYPE.matcher(schema).matches()
                ? schema
                : "struct<" + COLUMN_NAME.matcher(schema).replaceAll("$1$2:") + ">";
        List<String> keys = FIELD_NAME
                .matcher(typeName)
                .results()
                .map(name -> name.group(1) != null ? name.group(1) : name.group(2))
                .toList();
        TypeInfo type;
        try {
            type = TypeInfoParser.getTypeInfoFromTypeString(typeName.replaceAll("[`\\s]", ""));
        } catch (RuntimeException e) {
            throw call.refuse(
                    "'" + schema + "' is no type.", "Give one such as 'array<bigint>' or 'id bigint, name string'.");
        }
        JsonValues.Reader reader = JsonValues.reader(type, keys.iterator(), call.zone());
        return call.java(type, List.of(call.arg(0)), a -> reader.read(JsonPath.parse(a.string(0))))
                .withNative(NativeJson.fromJson(type, keys));
    }

    private static Expr toJson(Call call) {
        TypeInfo type = call.arg(0).type();
        if (!isComplex(type)) {
            throw wrongType(call, 0, "an ARRAY, a MAP or a STRUCT");
        }
        return call.java(
                        STRING,
                        call.args(),
                        a -> JsonValues.write(a.get(0), type, a.zone()).toString())
                .withNative(NativeJson.toJson(type));
    }
}
