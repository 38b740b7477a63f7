package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.plan.NativeForm.literal;

import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.NativeForm;
import org.odpskit.engine.value.Types;

/** The native forms of the functions of arrays and maps. Through Java, such values travel as JSON. */
final class NativeArrays {
    /** DuckDB searches an array anew for each element. */
    private static final int LONGEST_SEARCHED = 100;

    private NativeArrays() {}

    /** The form, if DuckDB compares the array's elements as Java does. */
    static @Nullable NativeForm comparing(Expr array, NativeForm form) {
        return comparesAlike(Types.element(array.type())) ? form : null;
    }

    static boolean comparesAlike(TypeInfo type) {
        return Types.isText(type) || Types.isInteger(type) || Types.isTime(type) || Types.isDecimal(type);
    }

    /**
     * The first of each value that meets a condition.
     *
     * @param condition in terms of the element e
     */
    static NativeForm distinct(String array, String condition, int arrays) {
        return NativeForm.when(
                each(arrays, i -> "len($" + i + ") <= " + LONGEST_SEARCHED, " AND "),
                "list_filter(%1$s, lambda e, i: list_position(%1$s, e) = i AND %2$s)".formatted(array, condition));
    }

    static @Nullable NativeForm sort(Call call) {
        TypeInfo element = Types.element(call.arg(0).type());
        if (!((call.size() == 1 ? (Object) true : call.arg(1).value()) instanceof Boolean ascending)
                || !Types.parts(element).allMatch(NativeArrays::sortsAlike)) {
            return null;
        }
        if (comparesAlike(element)) {
            return NativeForm.always(
                    ascending ? "list_sort($1, 'ASC', 'NULLS FIRST')" : "list_sort($1, 'DESC', 'NULLS LAST')");
        }
        return NativeForm.always(sortedBy("$1", sortKeys("e", element), ascending));
    }

    private static boolean sortsAlike(TypeInfo type) {
        return comparesAlike(type)
                || Types.isFloatingPoint(type)
                || type.equals(Types.BOOLEAN)
                || type instanceof StructTypeInfo;
    }

    /** Within a struct DuckDB puts NULL last, so a flag goes before each value. */
    private static String sortKeys(String value, TypeInfo type) {
        List<TypeInfo> fields = Types.members(type);
        return value + " IS NOT NULL, "
                + (fields.isEmpty()
                        ? value
                        : IntStream.range(0, fields.size())
                                .mapToObj(i -> sortKeys(value + ".f" + i, fields.get(i)))
                                .collect(joining(", ")));
    }

    /** For array_sort, where $2 holds the comparator's answers for each element. */
    static NativeForm sortByAnswers() {
        return NativeForm.when(
                "list_count(flatten($2)) = len($2) * len($2)",
                sortedBy("$2", "len(list_filter(e, lambda answer: answer > 0))", true));
    }

    /**
     * A stable sort of $1.
     *
     * @param keys in terms of e, the element of that array which has the same place
     */
    private static String sortedBy(String array, String keys, boolean ascending) {
        return "list_select($1, list_grade_up(list_transform(%s, lambda e, i: row(%s, %s)), '%s'))"
                .formatted(array, keys, ascending ? "i" : "-i", ascending ? "ASC" : "DESC");
    }

    static NativeForm overlap() {
        return NativeForm.always(
                "CASE WHEN list_has_any($1, $2) THEN true WHEN least(len($1), len($2)) = 0"
                        + " AND $1 IS NOT NULL AND $2 IS NOT NULL OR list_count($1) + list_count($2) = len($1) + len($2) THEN false END");
    }

    static NativeForm zip(int arrays) {
        return NativeForm.always("CASE WHEN %s THEN list_transform(list_zip(%s), lambda e: {%s}) END"
                .formatted(
                        each(arrays, i -> "$" + i + " IS NOT NULL", " AND "),
                        each(arrays, i -> "$" + i, ", "),
                        each(arrays, i -> "f" + (i - 1) + ": e[" + i + "]", ", ")));
    }

    private static String each(int count, IntFunction<String> part, String between) {
        return IntStream.rangeClosed(1, count).mapToObj(part).collect(joining(between));
    }

    /** A map, where no key is NULL. Java takes one with very many keys if one of them comes twice. */
    static NativeForm map(String keys, String values, MapBuilder policy) {
        String firsts = "list_filter($a, lambda e, i: list_position($a, e) = i)";
        String lastWins = policy != MapBuilder.LAST_WIN
                ? ""
                : (" WHEN n <= %s THEN invoke(lambda k, a, b: map(k, list_transform(k, lambda e: b[list_position(a, e)])),"
                                + " %s, list_reverse($a), list_reverse($b))")
                        .formatted(LONGEST_SEARCHED, firsts);
        String distinctKeys =
                "CASE WHEN len($a) IS DISTINCT FROM len($b) OR list_count($a) < len($a) THEN NULL WHEN len($a) > "
                        + LONGEST_SEARCHED + " THEN list_unique($a) ELSE len(" + firsts + ") END";
        return NativeForm.always("invoke(lambda n: CASE WHEN n = len($a) THEN map($a, $b)" + lastWins
                        + " ELSE $java END, " + distinctKeys + ")")
                .withSteps(keys, values);
    }

    /** For str_to_map, with separators that are plain texts. */
    static @Nullable NativeForm splitToMap(List<Expr> arguments, MapBuilder policy) {
        Optional<String> betweenPairs =
                NativeRegex.plainText(arguments.size() > 1 ? arguments.get(1).value() : ",");
        Optional<String> afterKey =
                NativeRegex.plainText(arguments.size() > 2 ? arguments.get(2).value() : "=");
        if (betweenPairs.isEmpty() || afterKey.isEmpty()) {
            return null;
        }
        String each = "list_transform(list_filter(string_split($1, " + literal(betweenPairs.get())
                + "), lambda p: p <> ''), lambda p: ";
        String after = literal(afterKey.get());
        return map(
                        each + "split_part(p, " + after + ", 1))",
                        each + "substr(p, nullif(instr(p, %1$s), 0) + length(%1$s)))".formatted(after),
                        policy)
                .withMembers(key -> onlyValue(betweenPairs.get(), afterKey.get(), (String) key, policy));
    }

    /** Where a key stands at most once, str_to_map finds what keyvalue does. */
    private static @Nullable NativeForm onlyValue(String betweenPairs, String afterKey, String key, MapBuilder policy) {
        String start = literal(betweenPairs + key + afterKey);
        String alone = literal(betweenPairs + key + betweenPairs);
        return NativeTexts.valueOfKey("$1", betweenPairs, afterKey, key)
                .filter(value -> policy == MapBuilder.LAST_WIN)
                .map(value -> NativeForm.when(
                                "len(string_split($a, %s)) <= 2 AND NOT contains($a, %s)".formatted(start, alone),
                                value)
                        .withSteps("%1$s || $1 || %1$s".formatted(literal(betweenPairs))))
                .orElse(null);
    }
}
