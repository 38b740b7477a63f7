package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.Rule.table;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.JSON;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.struct;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.JsonText;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Operations;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.value.JsonCasts;

/** Functions that make and read values of the JSON type. */
public final class JsonTypeFunctions {
    private static final Gson PRETTY = new GsonBuilder()
            .setPrettyPrinting()
            .serializeNulls()
            .disableHtmlEscaping()
            .create();
    private static final Pattern LINE_START = Pattern.compile("(?m)^( +)(?:(\"(?:[^\"\\\\]++|\\\\.)*+\":) )?");

    static final List<Rule> RULES = List.of(
            scalar("json_parse").takes(STRING).returns(JSON).java(a -> JsonCasts.parse(a.string(0))),
            scalar("json_valid")
                    .takes(STRING)
                    .returns(BOOLEAN)
                    .java(a -> isValid(a.string(0)))
                    .withNative(NativeJson.VALID),
            scalar("json_format").takes(JSON).returns(STRING).sql("$1"),
            scalar("json_pretty").takes(JSON).returns(STRING).java(a -> pretty(json(a, 0))),
            scalar("json_unquote")
                    .takes(JSON)
                    .returns(STRING)
                    .java(a -> json(a, 0).isJsonPrimitive() ? json(a, 0).getAsString() : a.string(0))
                    .withNative(NativeJsonType.UNQUOTE),
            scalar("json_type").takes(JSON).returns(STRING).sql("""
                    CASE $1[1] WHEN '{' THEN 'object' WHEN '[' THEN 'array' WHEN '"' THEN 'string' WHEN 'n' THEN 'null' \
                    WHEN 't' THEN 'boolean' WHEN 'f' THEN 'boolean' ELSE if($1 IS NULL, NULL, 'number') END"""),
            scalar("json_array").rest(ANY).translate(JsonTypeFunctions::arrayOf),
            scalar("json_object").rest(ANY).translate(JsonTypeFunctions::objectOf),
            scalar("json_extract")
                    .takes(JSON, STRING)
                    .returns(JSON)
                    .java(a -> found(a).map(JsonElement::toString).orElse(null))
                    .withNative(call -> NativeJsonType.extract(call.arg(1).value())),
            scalar("json_exists")
                    .takes(JSON, STRING)
                    .returns(BOOLEAN)
                    .java(a -> found(a).isPresent())
                    .withNative(call -> NativeJsonType.exists(call.arg(1).value())),
            scalar("json_length")
                    .takes(JSON)
                    .optional(STRING)
                    .returns(BIGINT)
                    .java(a -> found(a).map(JsonTypeFunctions::length).orElse(null))
                    .withNative(call ->
                            NativeJsonType.length(call.size() > 1 ? call.arg(1).value() : "$")),
            scalar("json_contains")
                    .takes(JSON, JSON)
                    .optional(STRING)
                    .returns(BOOLEAN)
                    .java(a -> SqlJsonPath.parse(a.size() > 2 ? a.string(2) : "$")
                            .flatMap(path -> path.find(json(a, 0)))
                            .filter(whole -> contains(whole, json(a, 1)))
                            .isPresent()),
            table("json_explode")
                    .takes(JSON)
                    .returns(array(struct(List.of("key", "value"), List.of(STRING, JSON))))
                    .java(a -> explode(json(a, 0))));

    private JsonTypeFunctions() {}

    /** As in v['key'] and v[0]: a strict path of one step. */
    public static Expr subscript(Operations at, Expr whole, Expr step) {
        return at.java(JSON, List.of(whole, step), JsonTypeFunctions::member)
                .withNative(NativeJsonType.member(step.value()));
    }

    private static @Nullable String member(Arguments a) {
        JsonElement whole = json(a, 0);
        if (a.get(1) instanceof Long index) {
            return whole instanceof JsonArray array && index >= 0 && index < array.size()
                    ? array.get(index.intValue()).toString()
                    : null;
        }
        return whole instanceof JsonObject object ? Objects.toString(object.get(a.string(1)), null) : null;
    }

    /** NULL is JSON's null. */
    static JsonElement json(Arguments a, int index) {
        return a.isNull(index) ? JsonNull.INSTANCE : JsonParser.parseString(a.string(index));
    }

    private static Optional<JsonElement> found(Arguments a) {
        return SqlJsonPath.of(a.size() > 1 ? a.string(1) : "$").find(json(a, 0));
    }

    /** MaxCompute indents twice as far as Gson, and has no space after a key. */
    private static String pretty(JsonElement json) {
        return LINE_START.matcher(PRETTY.toJson(json)).replaceAll("$1$1$2");
    }

    private static boolean isValid(String text) {
        try {
            JsonText.normalize(text);
            return true;
        } catch (CellException e) {
            return false;
        }
    }

    private static String kind(JsonElement json) {
        if (json instanceof JsonPrimitive value) {
            return value.isString() ? "string" : value.isNumber() ? "number" : "boolean";
        }
        return json.isJsonObject() ? "object" : json.isJsonArray() ? "array" : "null";
    }

    private static long length(JsonElement json) {
        return json instanceof JsonObject object ? object.size() : json instanceof JsonArray array ? array.size() : 1;
    }

    private static Expr arrayOf(Call call) {
        List<Expr> values =
                call.args().stream().map(value -> call.cast(value, JSON)).toList();
        return joined(call, "[", Collections.nCopies(values.size(), ""), values, "]");
    }

    private static Expr objectOf(Call call) {
        if (call.size() % 2 != 0) {
            throw call.refuse("The last key of json_object has no value.", "Give keys and values in pairs.");
        }
        List<Expr> pairs = IntStream.range(0, call.size())
                .mapToObj(i -> i % 2 == 0 ? call.coerce(call.arg(i), STRING) : call.cast(call.arg(i), JSON))
                .toList();
        Map<String, Expr> members = new TreeMap<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            if (!(pairs.get(i).value() instanceof String key)) {
                return withComputedKeys(call, pairs);
            }
            members.put(key, pairs.get(i + 1));
        }
        return joined(
                call,
                "{",
                members.keySet().stream().map(key -> JsonText.quote(key) + ":").toList(),
                List.copyOf(members.values()),
                "}");
    }

    /** Each value is JSON already, and follows its prefix. */
    private static Expr joined(Call call, String open, List<String> prefixes, List<Expr> values, String close) {
        List<Expr> parts = new ArrayList<>(List.of(Expr.constant(open, STRING)));
        for (int i = 0; i < values.size(); i++) {
            parts.add(Expr.constant((i == 0 ? "" : ",") + prefixes.get(i), STRING));
            parts.add(call.sql(STRING, "coalesce($1, 'null')", values.get(i)));
        }
        parts.add(Expr.constant(close, STRING));
        return call.sql(JSON, "concat($*)", parts.toArray(Expr[]::new));
    }

    private static Expr withComputedKeys(Call call, List<Expr> pairs) {
        return call.javaWithNulls(JSON, pairs, a -> {
            JsonObject object = new JsonObject();
            for (int i = 0; i < a.size(); i += 2) {
                if (a.isNull(i)) {
                    throw new UserException("A JSON object cannot have NULL as a key.", "Leave out such keys.");
                }
                object.add(a.string(i), json(a, i + 1));
            }
            return JsonText.normalize(object.toString());
        });
    }

    private static boolean contains(JsonElement whole, JsonElement part) {
        if (whole instanceof JsonArray array) {
            List<JsonElement> wanted =
                    part instanceof JsonArray several ? ImmutableList.copyOf(several) : List.of(part);
            return wanted.stream().allMatch(one -> Streams.stream(array).anyMatch(element -> contains(element, one)));
        }
        if (whole instanceof JsonObject object && part instanceof JsonObject members) {
            return members.keySet().stream()
                    .allMatch(key -> object.has(key) && contains(object.get(key), members.get(key)));
        }
        // Gson would compare long whole numbers as doubles.
        return (kind(whole).equals("number") && kind(part).equals("number"))
                ? whole.getAsBigDecimal().compareTo(part.getAsBigDecimal()) == 0
                : whole.equals(part);
    }

    private static List<?> explode(JsonElement json) {
        if (json instanceof JsonArray array) {
            return Streams.stream(array)
                    .map(element -> Values.row(null, element.toString()))
                    .toList();
        }
        if (json instanceof JsonObject object) {
            return object.entrySet().stream()
                    .map(member -> Values.row(member.getKey(), member.getValue().toString()))
                    .toList();
        }
        throw new UserException(
                "A JSON " + kind(json) + " has no rows.", "Keep only arrays and objects, with json_type.");
    }
}
