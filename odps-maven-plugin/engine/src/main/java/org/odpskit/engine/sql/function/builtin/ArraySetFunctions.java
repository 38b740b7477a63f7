package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.elementType;
import static org.odpskit.engine.sql.function.builtin.Checks.wrongType;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.array;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.JavaFunction;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;

/** Functions that compare the elements of arrays. A result keeps the order of the first array. */
final class ArraySetFunctions {
    static final List<Rule> RULES = List.of(
            scalar("array_contains")
                    .takes(ANY, ANY)
                    .translate(call -> call.sql(
                            BOOLEAN, "list_contains($1, $2)", withElement(call).toArray(Expr[]::new))),
            scalar("array_position")
                    .takes(ANY, ANY)
                    .translate(call ->
                            ofElement(call, BIGINT, ArraySetFunctions::position, "coalesce(list_position($1, $2), 0)")),
            scalar("array_remove")
                    .takes(ANY, ANY)
                    .translate(call -> ofElement(
                            call,
                            withElement(call).get(0).type(),
                            ArraySetFunctions::remove,
                            "list_filter($1, lambda e: e IS DISTINCT FROM $2)")),
            scalar("array_distinct")
                    .takes(ANY)
                    .translate(call -> distinct(call, arrays(call).get(0))),
            scalar("array_union")
                    .takes(ANY, ANY)
                    .translate(call -> ofFirstType(
                            call,
                            arrays(call),
                            ArraySetFunctions::union,
                            NativeArrays.distinct("$a", "true", 2).withSteps("$1 || $2"))),
            scalar("array_intersect")
                    .takes(ANY, ANY)
                    .translate(call -> ofFirstType(
                            call,
                            arrays(call),
                            a -> select(a, true),
                            NativeArrays.distinct("$1", "list_position($2, e) IS NOT NULL", 2))),
            scalar("array_except")
                    .takes(ANY, ANY)
                    .translate(call -> ofFirstType(
                            call,
                            arrays(call),
                            a -> select(a, false),
                            NativeArrays.distinct("$1", "list_position($2, e) IS NULL", 2))),
            scalar("arrays_overlap").takes(ANY, ANY).translate(ArraySetFunctions::overlapOf));

    private ArraySetFunctions() {}

    private static List<Expr> arrays(Call call) {
        List<Expr> arrays = call.unify(call.args());
        if (!(arrays.get(0).type() instanceof ArrayTypeInfo)) {
            throw wrongType(call, 0, "an ARRAY");
        }
        return arrays;
    }

    /** The array and the value, brought to one type of element. */
    private static List<Expr> withElement(Call call) {
        Expr value = call.unify(List.of(Expr.constant(null, elementType(call, 0)), call.arg(1)))
                .get(1);
        return List.of(call.coerce(call.arg(0), array(value.type())), value);
    }

    static Expr distinct(Call call, Expr array) {
        return ofFirstType(
                call, List.of(array), a -> Values.distinct(a.list(0).stream()), NativeArrays.distinct("$1", "true", 1));
    }

    private static Expr ofFirstType(
            Call call, List<Expr> arguments, Function<Arguments, List<?>> function, NativeForm form) {
        return call.java(arguments.get(0).type(), arguments, function::apply)
                .withNative(NativeArrays.comparing(arguments.get(0), form));
    }

    private static Expr ofElement(Call call, TypeInfo type, JavaFunction function, String inDuckDb) {
        List<Expr> arguments = withElement(call);
        return call.java(type, arguments, function)
                .withNative(NativeArrays.comparing(
                        arguments.get(0), NativeForm.when("$1 IS NOT NULL AND $2 IS NOT NULL", inDuckDb)));
    }

    private static Expr overlapOf(Call call) {
        List<Expr> arrays = arrays(call);
        return call.java(BOOLEAN, arrays, ArraySetFunctions::overlap)
                .withNative(NativeArrays.comparing(arrays.get(0), NativeArrays.overlap()));
    }

    private static long position(Arguments a) {
        return Iterables.indexOf(a.list(0), value -> Values.ORDER.compare(value, a.get(1)) == 0) + 1L;
    }

    private static List<?> remove(Arguments a) {
        return a.list(0).stream()
                .filter(value -> Values.ORDER.compare(value, a.get(1)) != 0)
                .toList();
    }

    private static List<?> union(Arguments a) {
        return Values.distinct(Stream.concat(a.list(0).stream(), a.list(1).stream()));
    }

    private static List<?> select(Arguments a, boolean inSecond) {
        Set<?> second = Values.setOf(a.list(1));
        return Values.distinct(a.list(0).stream().filter(value -> second.contains(value) == inSecond));
    }

    private static @Nullable Boolean overlap(Arguments a) {
        if (select(a, true).stream().anyMatch(Objects::nonNull)) {
            return true;
        }
        boolean unknown = !a.list(0).isEmpty()
                && !a.list(1).isEmpty()
                && union(a).stream().anyMatch(Objects::isNull);
        return unknown ? null : false;
    }
}
