package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.scalar;
import static org.odpskit.engine.sql.function.builtin.Checks.atLeast;
import static org.odpskit.engine.sql.function.builtin.Checks.between;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.isInteger;

import com.google.common.math.LongMath;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;

/** Functions that generate arrays, which can be far larger than their arguments. */
final class SequenceFunctions {
    private static final int MOST_ELEMENTS = 10_000_000;
    private static final int MOST_COMBINATIONS = 100_000;

    static final List<Rule> RULES = List.of(
            scalar("array_repeat")
                    .takes(ANY, BIGINT)
                    .translate(call ->
                            call.javaWithNulls(array(call.arg(0).type()), call.args(), SequenceFunctions::repeat)),
            scalar("sequence").takes(ANY, ANY).optional(ANY).translate(SequenceFunctions::sequence),
            scalar("ngrams")
                    .takes(ANY, BIGINT)
                    .translate(call ->
                            call.java(array(ArrayFunctions.arrayType(call)), call.args(), SequenceFunctions::ngrams)),
            scalar("combinations")
                    .takes(ANY, BIGINT)
                    .translate(call -> call.java(
                            array(ArrayFunctions.arrayType(call)), call.args(), SequenceFunctions::combinations)));

    private SequenceFunctions() {}

    private static @Nullable List<?> repeat(Arguments a) {
        return a.isNull(1)
                ? null
                : Collections.nCopies(between(0, MOST_ELEMENTS, Math.max(0, a.integer(1)), "count"), a.get(0));
    }

    private static Expr sequence(Call call) {
        List<Expr> bounds = call.unify(call.args());
        if (!isInteger(bounds.get(0).type())) {
            throw call.refuse("Local SQL has sequence for integers only.", "Count with integers, and transform them.");
        }
        return call.java(array(bounds.get(0).type()), bounds, a -> {
                    long start = a.integer(0);
                    int direction = Long.compare(a.integer(1), start);
                    long step = a.size() > 2 ? a.integer(2) : direction;
                    if (direction != 0 && Long.signum(step) != direction) {
                        throw new UserException(
                                "Steps of " + step + " never lead from " + start + " to " + a.integer(1) + ".",
                                "Change the step.");
                    }
                    long steps = direction == 0 ? 0 : LongMath.saturatedSubtract(a.integer(1), start) / step;
                    return LongStream.rangeClosed(0, between(0, MOST_ELEMENTS, steps, "number of steps"))
                            .map(i -> start + i * step)
                            .boxed()
                            .toList();
                })
                .withNative(NativeForm.when(
                                "abs($a) <= " + MOST_ELEMENTS + " AND ($a = 0 OR $a * "
                                        + (call.size() > 2 ? "$3" : "$a") + " > 0)"
                                        + (call.size() > 2 ? " AND $3 IS NOT NULL" : ""),
                                "generate_series($1, $2, CASE WHEN $a = 0 THEN 1 ELSE "
                                        + (call.size() > 2 ? "$3" : "sign($a)") + " END)")
                        .withSteps("CAST(CAST($2 AS HUGEINT) - $1 AS DOUBLE)"));
    }

    private static List<?> ngrams(Arguments a) {
        List<?> values = a.list(0);
        int length = (int) Math.min(atLeast(1, a.integer(1), "length"), values.size());
        return IntStream.rangeClosed(0, values.size() - length)
                .mapToObj(i -> values.subList(i, i + length))
                .toList();
    }

    /** Ordered by their last elements. */
    private static List<?> combinations(Arguments a) {
        int size = between(0, 5, a.integer(1), "size of a combination");
        int count = a.list(0).size();
        between(0, MOST_COMBINATIONS, size > count ? 0 : LongMath.binomial(count, size), "number of combinations");
        return combinations(a.list(0), size).toList();
    }

    private static Stream<List<?>> combinations(List<?> values, int size) {
        if (size == 0) {
            return Stream.of(List.of());
        }
        return IntStream.range(0, values.size())
                .boxed()
                .flatMap(last -> combinations(values.subList(0, last), size - 1)
                        .map(start -> ArrayFunctions.flat(List.of(start, values.subList(last, last + 1)))));
    }
}
