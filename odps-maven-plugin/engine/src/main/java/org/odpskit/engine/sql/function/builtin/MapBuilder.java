package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.builtin.Checks.constant;
import static org.odpskit.engine.value.Types.element;
import static org.odpskit.engine.value.Types.map;
import static org.odpskit.engine.value.Types.members;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.plan.Expr;

/** Makes maps under a policy for a key that comes twice. */
enum MapBuilder {
    LAST_WIN,
    EXCEPTION;

    /** A function's first argument may name the policy, and otherwise a setting does. */
    static MapBuilder of(Call call, boolean namedByArgument) {
        String policy = namedByArgument
                ? (String) constant(call, 0)
                : call.setting("odps.sql.map.key.dedup.policy").orElse("last_win");
        return Enums.getIfPresent(MapBuilder.class, Ascii.toUpperCase(policy))
                .toJavaUtil()
                .orElseThrow(() ->
                        call.refuse("'" + policy + "' is no policy for equal keys.", "Give last_win or exception."));
    }

    /** Takes pairs as lists of a key and a value. */
    Map<Object, @Nullable Object> build(List<?> pairs) {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        group(pairs).forEach((key, values) -> {
            if (this == EXCEPTION && values.size() > 1) {
                throw new UserException("The key " + key + " comes twice.", "Remove one, or use the policy last_win.");
            }
            map.put(key, values.get(values.size() - 1));
        });
        return map;
    }

    /** Turns an ARRAY of structs with two fields into a MAP. */
    Expr build(Call call, Expr pairs) {
        List<TypeInfo> types = members(element(pairs.type()));
        return call.java(map(types.get(0), types.get(1)), List.of(pairs), a -> build(a.list(0)))
                .withNative(
                        NativeArrays.comparesAlike(types.get(0))
                                ? NativeArrays.map(
                                        "list_transform($1, lambda e: e.f0)",
                                        "list_transform($1, lambda e: e.f1)",
                                        this)
                                : null);
    }

    /** Gathers the values of each key, in the order in which the keys first come. */
    static Map<Object, List<@Nullable Object>> group(List<?> pairs) {
        Map<Object, List<@Nullable Object>> byKey = new TreeMap<>(Values.ORDER);
        Map<Object, List<@Nullable Object>> groups = new LinkedHashMap<>();
        for (Object pair : pairs) {
            if (!(pair instanceof List<?> keyAndValue) || keyAndValue.get(0) == null) {
                throw new UserException("A key of the map is NULL.", "Leave out such keys, or replace them with nvl.");
            }
            byKey.computeIfAbsent(keyAndValue.get(0), key -> groups.computeIfAbsent(key, first -> new ArrayList<>()))
                    .add(keyAndValue.get(1));
        }
        return groups;
    }
}
