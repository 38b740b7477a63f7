package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.elementType;
import static org.odpskit.engine.sql.function.builtin.Checks.mapType;
import static org.odpskit.engine.sql.function.builtin.Checks.wrongType;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.element;
import static org.odpskit.engine.value.Types.isText;
import static org.odpskit.engine.value.Types.map;
import static org.odpskit.engine.value.Types.members;
import static org.odpskit.engine.value.Types.struct;

import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Expr;

/** Functions that build maps or take them apart. */
final class MapFunctions {
    static final List<Rule> RULES = List.of(
            scalar("map").rest(ANY).translate(MapFunctions::of),
            scalar("map_keys")
                    .takes(ANY)
                    .translate(call -> call.sql(array(mapType(call, 0).getKeyTypeInfo()), "map_keys($1)", call.arg(0))),
            scalar("map_values")
                    .takes(ANY)
                    .translate(call ->
                            call.sql(array(mapType(call, 0).getValueTypeInfo()), "map_values($1)", call.arg(0))),
            scalar("map_entries").takes(ANY).translate(call -> entries(call, 0)),
            scalar("map_concat").takes(ANY).rest(ANY).translate(MapFunctions::concat),
            scalar("map_from_arrays").takes(ANY, ANY).optional(ANY).translate(MapFunctions::fromArrays),
            scalar("map_from_entries")
                    .takes(ANY)
                    .optional(ANY)
                    .translate(call -> MapBuilder.of(call, call.size() == 2).build(call, pairs(call, call.size() - 1))),
            scalar("multimap_from_entries").takes(ANY).translate(call -> multimap(call, pairs(call, 0))),
            scalar("str_to_map").takes(STRING).optional(STRING, STRING, STRING).translate(MapFunctions::fromString));

    private MapFunctions() {}

    /** A MAP argument as an ARRAY of structs. */
    static Expr entries(Call call, int index) {
        MapTypeInfo map = mapType(call, index);
        TypeInfo entry = struct(List.of("key", "value"), List.of(map.getKeyTypeInfo(), map.getValueTypeInfo()));
        return call.sql(
                array(entry), "list_transform(map_entries($1), lambda e: {f0: e.key, f1: e.value})", call.arg(index));
    }

    static Expr multimap(Call call, Expr pairs) {
        List<TypeInfo> types = members(element(pairs.type()));
        return call.java(map(types.get(0), array(types.get(1))), List.of(pairs), a -> MapBuilder.group(a.list(0)));
    }

    static List<?> pairsOf(List<?> maps) {
        return maps.stream()
                .flatMap(map -> ((Map<?, ?>) map).entrySet().stream())
                .map(entry -> Values.row(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static Expr pairs(Call call, int index) {
        if (!(elementType(call, index) instanceof StructTypeInfo pair) || pair.getFieldCount() != 2) {
            throw wrongType(call, index, "an ARRAY of structs with two fields");
        }
        return call.arg(index);
    }

    private static Expr of(Call call) {
        if (call.size() % 2 == 1) {
            throw call.refuse("The last key of map has no value.", "Give keys and values in turn.");
        }
        List<List<Expr>> pairs = Lists.partition(call.args(), 2);
        return fromArrays(
                call,
                MapBuilder.of(call, false),
                ArrayFunctions.of(call, Lists.transform(pairs, pair -> pair.get(0))),
                ArrayFunctions.of(call, Lists.transform(pairs, pair -> pair.get(1))));
    }

    private static Expr fromArrays(Call call) {
        int keys = call.size() - 2;
        elementType(call, keys);
        elementType(call, keys + 1);
        return fromArrays(call, MapBuilder.of(call, keys == 1), call.arg(keys), call.arg(keys + 1));
    }

    private static Expr fromArrays(Call call, MapBuilder builder, Expr keys, Expr values) {
        return call.java(map(element(keys.type()), element(values.type())), List.of(keys, values), a -> {
                    if (a.list(0).size() != a.list(1).size()) {
                        throw new UserException(
                                "There are " + a.list(0).size() + " keys and "
                                        + a.list(1).size() + " values.",
                                "Give a value for each key.");
                    }
                    return builder.build(ArrayFunctions.zip(List.of(a.list(0), a.list(1))));
                })
                .withNative(NativeArrays.comparing(keys, NativeArrays.map("$1", "$2", builder)));
    }

    private static Expr concat(Call call) {
        int first = call.size() > 1 && isText(call.arg(0).type()) ? 1 : 0;
        mapType(call, first);
        MapBuilder builder = MapBuilder.of(call, first == 1);
        List<Expr> maps = call.unify(call.args().subList(first, call.size()));
        TypeInfo type = maps.get(0).type();
        String all = "CASE WHEN list_count($1) = len($1) THEN flatten(list_transform($1, lambda m: %s(m))) END";
        return call.java(type, List.of(ArrayFunctions.of(call, maps)), a -> {
                    if (a.list(0).stream().anyMatch(Objects::isNull)) {
                        throw new UserException("A map is NULL.", "Leave out such rows.");
                    }
                    return builder.build(pairsOf(a.list(0)));
                })
                .withNative(
                        NativeArrays.comparesAlike(members(type).get(0))
                                ? NativeArrays.map(all.formatted("map_keys"), all.formatted("map_values"), builder)
                                : null);
    }

    /** Both delimiters are regular expressions. */
    private static Expr fromString(Call call) {
        Expr head = call.arg(0);
        boolean hasPolicy = call.size() == 4
                || (call.size() > 1
                        && head.isConstant()
                        && head.value() instanceof String word
                        && word.matches("(?i)last_win|exception"));
        MapBuilder builder = MapBuilder.of(call, hasPolicy);
        List<Expr> arguments = call.args().subList(hasPolicy ? 1 : 0, call.size());
        return call.java(map(STRING, STRING), arguments, a -> {
                    String afterKey = a.size() > 2 ? a.string(2) : "=";
                    return builder.build(Regex.split(a.string(0), a.size() > 1 ? a.string(1) : ",", 0).stream()
                            .filter(pair -> !pair.isEmpty())
                            .map(pair -> Regex.split(pair, afterKey, 2))
                            .map(pair -> Values.row(pair.get(0), Iterables.get(pair, 1, null)))
                            .toList());
                })
                .withNative(NativeArrays.splitToMap(arguments, builder));
    }
}
