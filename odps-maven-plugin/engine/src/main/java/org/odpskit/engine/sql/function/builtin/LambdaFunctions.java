package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.elementType;
import static org.odpskit.engine.sql.function.builtin.Checks.mapType;
import static org.odpskit.engine.sql.function.builtin.Checks.wrongType;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.element;
import static org.odpskit.engine.value.Types.map;

import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.value.Casts;

/** Functions that take a lambda expression, such as {@code x -> x + 1}. A map goes through them as an array of pairs. */
final class LambdaFunctions {
    static final List<Rule> RULES = List.of(
            scalar("transform")
                    .takes(ANY, ANY)
                    .translate(call -> transform(call, arrayArgument(call), x -> call.lambda(1, x))),
            scalar("filter")
                    .takes(ANY, ANY)
                    .translate(call -> filter(call, arrayArgument(call), x -> call.lambda(1, x))),
            scalar("all_match").takes(ANY, ANY).translate(call -> match(call, false)),
            scalar("any_match").takes(ANY, ANY).translate(call -> match(call, true)),
            scalar("zip_with")
                    .takes(ANY, ANY, ANY)
                    .translate(call -> transform(call, ArrayFunctions.zip(call, 2), pair -> spread(call, pair))),
            scalar("array_reduce").takes(ANY, ANY, ANY, ANY).translate(LambdaFunctions::reduce),
            scalar("array_sort").takes(ANY, ANY).translate(LambdaFunctions::sort),
            scalar("map_filter")
                    .takes(ANY, ANY)
                    .translate(call -> MapBuilder.LAST_WIN.build(
                            call, filter(call, MapFunctions.entries(call, 0), pair -> spread(call, pair)))),
            scalar("transform_keys").takes(ANY, ANY).optional(ANY).translate(LambdaFunctions::transformKeys),
            scalar("transform_values")
                    .takes(ANY, ANY)
                    .translate(call -> withNewValues(call, MapFunctions.entries(call, 0))),
            scalar("map_zip_with").takes(ANY, ANY, ANY).translate(call -> withNewValues(call, zipMaps(call))));

    private LambdaFunctions() {}

    static Expr transform(Call call, Expr array, UnaryOperator<Expr> function) {
        Expr.Symbol element = call.variable(element(array.type()));
        Expr body = function.apply(element);
        return call.sql(array(body.type()), Expr.Native.TRANSFORM, array, new Expr.Lambda(List.of(element), body));
    }

    static Expr filter(Call call, Expr array, UnaryOperator<Expr> condition) {
        Expr.Symbol element = call.variable(element(array.type()));
        Expr body = call.coerce(condition.apply(element), BOOLEAN);
        return call.sql(array.type(), "list_filter($*)", array, new Expr.Lambda(List.of(element), body));
    }

    private static Expr let(Call call, Expr value, UnaryOperator<Expr> function) {
        return call.let(List.of(value), named -> function.apply(named.get(0)));
    }

    private static Expr arrayArgument(Call call) {
        elementType(call, 0);
        return call.arg(0);
    }

    /** Calls the last argument with the fields of a struct. */
    private static Expr spread(Call call, Expr struct) {
        return call.lambda(call.size() - 1, StructFunctions.fields(struct).toArray(Expr[]::new));
    }

    /** One deciding answer settles it. Without one, a NULL leaves it unknown. */
    private static Expr match(Call call, boolean deciding) {
        Expr answers = transform(call, arrayArgument(call), x -> call.coerce(call.lambda(1, x), BOOLEAN));
        return call.sql(
                BOOLEAN,
                "CASE WHEN list_contains($1, %1$s) THEN %1$s WHEN list_count($1) = len($1) THEN NOT %1$s END"
                        .formatted(deciding),
                answers);
    }

    /** DuckDB wants one type for the buffer and the elements, so each goes in a struct with room for both. */
    private static Expr reduce(Call call) {
        Expr start = call.arg(1);
        Expr noElement = Expr.constant(null, elementType(call, 0));
        Expr first = StructFunctions.of(List.of(start, noElement));
        Expr steps =
                transform(call, call.arg(0), x -> StructFunctions.of(List.of(Expr.constant(null, start.type()), x)));
        Expr.Symbol before = call.variable(first.type());
        Expr.Symbol step = call.variable(first.type());
        Expr merged = call.lambda(2, before.field(0), step.field(1));
        if (Casts.cost(merged.type(), start.type()) >= Casts.LOSSY) {
            throw wrongType(
                    call,
                    1,
                    "of the type that the first lambda returns, "
                            + merged.type().getTypeName());
        }
        Expr after = StructFunctions.of(List.of(call.coerce(merged, start.type()), noElement));
        Expr last =
                call.sql(first.type(), "list_reduce($*)", steps, new Expr.Lambda(List.of(before, step), after), first);
        return let(call, last, end -> {
            Expr result = call.lambda(3, end.field(0));
            return call.sql(result.type(), "CASE WHEN $1 IS NOT NULL THEN $2 END", end, result);
        });
    }

    /** DuckDB sorts by no comparator, so it compares each element with all, and Java sorts by those answers. */
    private static Expr sort(Call call) {
        return let(call, arrayArgument(call), values -> {
            Expr answers = transform(
                    call, values, x -> transform(call, values, y -> call.coerce(call.lambda(1, x, y), BIGINT)));
            return call.java(
                            values.type(),
                            List.of(values, answers),
                            a -> IntStream.range(0, a.list(0).size())
                                    .boxed()
                                    .sorted(Comparator.comparingLong(
                                            i -> rank((List<?>) a.list(1).get(i))))
                                    .map(a.list(0)::get)
                                    .toList())
                    .withNative(NativeArrays.sortByAnswers());
        });
    }

    private static long rank(List<?> answers) {
        if (answers.stream().anyMatch(Objects::isNull)) {
            throw new UserException("The comparator returned NULL.", "Make it return a number for NULL elements too.");
        }
        return answers.stream().filter(answer -> (Long) answer > 0).count();
    }

    private static Expr transformKeys(Call call) {
        Expr pairs = transform(
                call,
                MapFunctions.entries(call, call.size() - 2),
                pair -> StructFunctions.of(List.of(spread(call, pair), pair.field(1))));
        return MapBuilder.of(call, call.size() == 3).build(call, pairs);
    }

    private static Expr withNewValues(Call call, Expr rows) {
        Expr pairs = transform(call, rows, row -> StructFunctions.of(List.of(row.field(0), spread(call, row))));
        return MapBuilder.LAST_WIN.build(call, pairs);
    }

    /** For each key of either map: the key, its first value and its second. */
    private static Expr zipMaps(Call call) {
        List<MapTypeInfo> types = List.of(mapType(call, 0), mapType(call, 1));
        TypeInfo key = call.unify(types.stream()
                        .map(type -> Expr.constant(null, type.getKeyTypeInfo()))
                        .toList())
                .get(0)
                .type();
        List<Expr> maps = IntStream.of(0, 1)
                .mapToObj(i -> call.coerce(call.arg(i), map(key, types.get(i).getValueTypeInfo())))
                .toList();
        TypeInfo row = StructFunctions.numbered(
                "col",
                0,
                List.of(key, types.get(0).getValueTypeInfo(), types.get(1).getValueTypeInfo()));
        return call.java(array(row), maps, a -> {
            Map<Object, List<@Nullable Object>> rows = new TreeMap<>(Values.ORDER);
            for (int i = 0; i < 2; i++) {
                for (Map.Entry<?, ?> entry : a.map(i).entrySet()) {
                    rows.computeIfAbsent(entry.getKey(), first -> Values.row(first, null, null))
                            .set(i + 1, entry.getValue());
                }
            }
            return List.copyOf(rows.values());
        });
    }
}
