package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.JsonTypeFunctions.json;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.JSON;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.array;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.JsonText;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;

/** Functions that give a changed copy of a value of the JSON type. */
final class JsonChangeFunctions {
    static final List<Rule> RULES = List.of(
            scalar("json_set")
                    .takes(JSON, array(STRING), JSON)
                    .optional(BOOLEAN)
                    .returns(JSON)
                    .java(a -> change(a, false)),
            scalar("json_insert")
                    .takes(JSON, array(STRING), JSON)
                    .optional(BOOLEAN)
                    .returns(JSON)
                    .java(a -> change(a, true)),
            scalar("json_strip_nulls")
                    .takes(JSON)
                    .optional(BOOLEAN, BOOLEAN, STRING)
                    .returns(JSON)
                    .javaWithNulls(JsonChangeFunctions::stripNulls));

    private JsonChangeFunctions() {}

    /** The last argument lets json_set add what is missing, and json_insert go behind the element. */
    private static String change(Arguments a, boolean inserts) {
        JsonElement root = json(a, 0);
        List<@Nullable Object> path = a.list(1);
        if (root.isJsonPrimitive() || root.isJsonNull() || path.stream().anyMatch(Objects::isNull)) {
            throw new UserException(
                    "The JSON has no members, or the path holds NULL.",
                    "Give an array or an object, and a whole path.");
        }
        JsonElement parent = path.isEmpty() ? null : root;
        for (int i = 0; i < path.size() - 1 && parent != null; i++) {
            parent = child(parent, String.valueOf(path.get(i)));
        }
        String last = String.valueOf(Iterables.getLast(path, ""));
        boolean flag = a.size() > 3 && a.bool(3);
        if (parent instanceof JsonObject object) {
            if (inserts && object.has(last)) {
                throw new UserException(
                        "The object has the key " + Wording.quote(last) + " already.",
                        "Replace its value with json_set.");
            }
            if (inserts || flag || object.has(last)) {
                object.add(last, json(a, 2));
            }
        } else if (parent instanceof JsonArray array) {
            int index = index(array, last);
            if (!inserts && index >= 0 && index < array.size()) {
                array.set(index, json(a, 2));
            } else if (inserts || flag) {
                insert(array, inserts && flag ? index + 1L : index, json(a, 2));
            }
        }
        return JsonText.normalize(root.toString());
    }

    /** A place beyond either end means that end. */
    private static void insert(JsonArray array, long place, JsonElement value) {
        array.add(value);
        for (int i = array.size() - 1; i > Math.max(0, place); i--) {
            array.set(i, array.set(i - 1, value));
        }
    }

    private static @Nullable JsonElement child(JsonElement parent, String step) {
        if (parent instanceof JsonArray array) {
            int index = index(array, step);
            return index >= 0 && index < array.size() ? array.get(index) : null;
        }
        return parent instanceof JsonObject object ? object.get(step) : null;
    }

    /** A negative one counts from the end. */
    private static int index(JsonArray array, String step) {
        Integer index = Ints.tryParse(step);
        if (index == null) {
            throw new UserException(
                    Wording.quote(step) + " is no position in an array.", "Give a whole number in the path.");
        }
        return index < 0 ? array.size() + index : index;
    }

    private static @Nullable String stripNulls(Arguments a) {
        if (IntStream.range(0, Math.min(3, a.size())).anyMatch(a::isNull)) {
            return null;
        }
        JsonElement root = json(a, 0);
        Stripper stripper = new Stripper(a.size() < 2 || a.bool(1), a.size() > 2 && a.bool(2));
        if (a.size() < 4) {
            return stripper.strip(root) ? "null" : root.toString();
        }
        Optional.ofNullable((String) a.get(3))
                .flatMap(SqlJsonPath::parse)
                .ifPresent(path -> path.findAll(root).forEach(stripper::strip));
        return root.toString();
    }

    private record Stripper(boolean inArrays, boolean removesEmpty) {
        /** Removes the nulls within the value, and tells whether it should go itself. */
        boolean strip(JsonElement json) {
            if (json instanceof JsonObject object) {
                object.entrySet().removeIf(member -> strip(member.getValue()));
                return removesEmpty && object.size() == 0;
            }
            if (json instanceof JsonArray array) {
                Iterables.removeIf(array, element -> strip(element) && inArrays);
                return removesEmpty && inArrays && array.isEmpty();
            }
            return json.isJsonNull();
        }
    }
}
