package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.atLeast;
import static org.odpskit.engine.sql.function.builtin.Checks.elementType;
import static org.odpskit.engine.sql.function.builtin.Checks.wrongType;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.DOUBLE;
import static org.odpskit.engine.value.Types.INT;
import static org.odpskit.engine.value.Types.STRING;
import static org.odpskit.engine.value.Types.VOID;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.isNumber;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.value.Casts;
import org.odpskit.engine.value.Types;

/** Functions that build, measure and rearrange arrays. */
final class ArrayFunctions {
    static final List<Rule> RULES = List.of(
            scalar("array").rest(ANY).translate(call -> of(call, call.args())),
            scalar("size").takes(ANY).translate(ArrayFunctions::size),
            scalar("array_max")
                    .takes(ANY)
                    .translate(call -> call.sql(elementType(call, 0), "list_max($1)", call.arg(0))),
            scalar("array_min")
                    .takes(ANY)
                    .translate(call -> call.sql(elementType(call, 0), "list_min($1)", call.arg(0))),
            scalar("array_join").takes(ANY, STRING).optional(STRING).translate(ArrayFunctions::join),
            scalar("sort_array")
                    .takes(ANY)
                    .optional(BOOLEAN)
                    .translate(call -> rearranged(call, ArrayFunctions::sort))
                    .withNative(NativeArrays::sort),
            scalar("slice")
                    .takes(ANY, BIGINT, BIGINT)
                    .translate(call -> rearranged(call, ArrayFunctions::slice))
                    .withNative(NativeForm.when(
                                    "$a > 0 AND $a < 1000000000 AND $3 BETWEEN 1 AND 1000000000",
                                    "list_slice($1, $a, $a + $3 - 1)")
                            .withSteps("CASE WHEN $2 < 0 THEN len($1) + $2 + 1 ELSE $2 END")),
            scalar("shuffle")
                    .takes(ANY)
                    .translate(call -> call.javaVolatile(arrayType(call), call.args(), ArrayFunctions::shuffle)),
            scalar("flatten").takes(ANY).translate(ArrayFunctions::flatten),
            scalar("arrays_zip").takes(ANY).rest(ANY).translate(ArrayFunctions::zip),
            scalar("array_normalize").takes(ANY, DOUBLE).translate(ArrayFunctions::normalize));

    private ArrayFunctions() {}

    static Expr of(Call call, List<Expr> values) {
        if (values.isEmpty()) {
            return Expr.constant(List.of(), array(VOID));
        }
        List<Expr> elements = call.unify(values);
        TypeInfo type = array(elements.get(0).type());
        return elements.stream().allMatch(Expr::isConstant)
                ? call.javaWithNulls(type, elements, a -> Values.from(0, a))
                : call.sql(type, "[$*]", elements.toArray(Expr[]::new));
    }

    static Expr concat(Call call) {
        List<Expr> arrays = call.unify(call.args());
        return call.java(arrays.get(0).type(), arrays, a -> flat(Values.from(0, a)))
                .withNative(NativeForm.always(arrays.size() == 1 ? "$1" : "$1 || " + NativeTexts.rest(call, " || ")));
    }

    /** Pairs the elements of the first arguments by position, in structs. A shorter array is filled with NULL. */
    static Expr zip(Call call, int arrays) {
        List<TypeInfo> types =
                IntStream.range(0, arrays).mapToObj(i -> elementType(call, i)).toList();
        TypeInfo row = StructFunctions.numbered("", 0, types);
        return call.java(
                        array(row),
                        call.args().subList(0, arrays),
                        a -> zip(IntStream.range(0, arrays)
                                .<List<?>>mapToObj(a::list)
                                .toList()))
                .withNative(NativeArrays.zip(arrays));
    }

    static List<List<?>> zip(List<List<?>> arrays) {
        return IntStream.range(0, arrays.stream().mapToInt(List::size).max().orElse(0))
                .<List<?>>mapToObj(i -> arrays.stream()
                        .map(array -> i < array.size() ? array.get(i) : null)
                        .toList())
                .toList();
    }

    private static Expr zip(Call call) {
        return zip(call, call.size());
    }

    static TypeInfo arrayType(Call call) {
        return array(elementType(call, 0));
    }

    private static Expr rearranged(Call call, Function<Arguments, List<?>> function) {
        return call.java(arrayType(call), call.args(), function::apply);
    }

    private static Expr size(Call call) {
        TypeInfo type = call.arg(0).type();
        if (!(type instanceof ArrayTypeInfo || type instanceof MapTypeInfo)) {
            throw wrongType(call, 0, "an ARRAY or a MAP");
        }
        return call.sql(
                INT,
                type instanceof MapTypeInfo ? "coalesce(cardinality($1), -1)" : "coalesce(len($1), -1)",
                call.arg(0));
    }

    private static Expr join(Call call) {
        TypeInfo element = isNumber(elementType(call, 0)) ? STRING : elementType(call, 0);
        List<Expr> arguments = new ArrayList<>(call.args());
        arguments.set(0, call.cast(call.arg(0), array(element)));
        return call.java(
                        STRING,
                        arguments,
                        a -> a.list(0).stream()
                                .filter(value -> value != null || a.size() > 2)
                                .map(value -> value == null ? a.string(2) : Casts.text(value, element, a.zone()))
                                .collect(joining(a.string(1))))
                .withNative(call.size() == 2 && Types.isText(element) ? NativeTexts.joinArray(call, 0, 1) : null);
    }

    private static List<?> sort(Arguments a) {
        return a.list(0).stream()
                .sorted(a.size() == 1 || a.bool(1) ? Values.ORDER : Values.ORDER.reversed())
                .toList();
    }

    private static List<?> slice(Arguments a) {
        if (a.integer(1) == 0) {
            throw new UserException("The start is 0.", "Count from 1, or from -1 for the last element.");
        }
        long first = a.integer(1) < 0 ? a.list(0).size() + a.integer(1) : a.integer(1) - 1;
        long length = atLeast(0, a.integer(2), "length");
        return first < 0
                ? List.of()
                : a.list(0).stream().skip(first).limit(length).toList();
    }

    private static @Nullable List<?> shuffle(Arguments a) {
        if (a.isNull(0)) {
            return null;
        }
        List<?> shuffled = new ArrayList<>(a.list(0));
        Collections.shuffle(shuffled);
        return shuffled;
    }

    private static Expr flatten(Call call) {
        if (!(elementType(call, 0) instanceof ArrayTypeInfo inner)) {
            throw wrongType(call, 0, "an ARRAY of arrays");
        }
        return call.java(inner, call.args(), a -> a.list(0).stream().anyMatch(Objects::isNull) ? null : flat(a.list(0)))
                .withNative(NativeForm.always("CASE WHEN list_count($1) = len($1) THEN flatten($1) END"));
    }

    static List<?> flat(List<?> arrays) {
        return arrays.stream().flatMap(array -> ((List<?>) array).stream()).toList();
    }

    private static Expr normalize(Call call) {
        if (!isNumber(elementType(call, 0))) {
            throw wrongType(call, 0, "an ARRAY of numbers");
        }
        return call.java(array(DOUBLE), call.args(), a -> {
            double p = a.real(1);
            if (p < 0) {
                throw new UserException("The order of the norm is " + p + ".", "Give 0 or more.");
            }
            if (a.list(0).stream().anyMatch(Objects::isNull)) {
                return null;
            }
            List<Double> values = a.list(0).stream()
                    .map(value -> ((Number) value).doubleValue())
                    .toList();
            double norm = Math.pow(
                    values.stream()
                            .mapToDouble(value -> Math.pow(Math.abs(value), p))
                            .sum(),
                    1 / p);
            return p == 0 || norm == 0
                    ? values
                    : values.stream().map(value -> value / norm).toList();
        });
    }
}
