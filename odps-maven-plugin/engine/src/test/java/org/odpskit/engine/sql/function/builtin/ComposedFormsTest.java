package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.odpskit.engine.sql.Sql;

/** Native forms whose operands are computed first, which {@link NativeFormsTest} therefore cannot reach. */
class ComposedFormsTest {
    private static final int ROWS = 200;

    private final Random random = new Random(23);
    private final StringJoiner rows = new StringJoiner(", ");
    private final List<String> expected = new ArrayList<>();

    private static String list(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(joining(","));
    }

    private List<String> select(String value, String columns) {
        return Sql.rows("select " + value + " from values " + rows + " t(k, " + columns + ") order by k limit " + ROWS);
    }

    @Test
    void aComparatorSortsStably() {
        for (int row = 0; row < ROWS; row++) {
            List<Integer> numbers = new ArrayList<>(
                    random.ints(1 + random.nextInt(12), 0, 50).boxed().toList());
            rows.add("(" + row + ", array(" + list(numbers) + "))");
            numbers.sort(Comparator.comparing(number -> -(number % 5)));
            expected.add("[" + list(numbers) + "]");
        }

        assertThat(select("array_sort(a, (l, r) -> r % 5 - l % 5)", "a")).isEqualTo(expected);
    }

    @Test
    void joinedMapsKeepTheFirstPlaceAndTheLastValueOfAKey() {
        for (int row = 0; row < ROWS; row++) {
            Map<Integer, Integer> joined = new LinkedHashMap<>();
            StringJoiner maps = new StringJoiner(", ");
            for (int i = 0; i < 3; i++) {
                List<Integer> keys = random.ints(0, 8)
                        .distinct()
                        .limit(1 + random.nextInt(4))
                        .boxed()
                        .toList();
                List<Integer> values = random.ints(keys.size(), 0, 99).boxed().toList();
                keys.forEach(key -> joined.put(key, values.get(keys.indexOf(key))));
                maps.add("map_from_arrays(array(" + list(keys) + "), array(" + list(values) + "))");
            }
            rows.add("(" + row + ", " + maps + ")");
            expected.add("[" + list(List.copyOf(joined.keySet())) + "]|[" + list(List.copyOf(joined.values())) + "]");
        }

        assertThat(select("map_keys(map_concat(a, b, c)), map_values(map_concat(a, b, c))", "a, b, c"))
                .isEqualTo(expected);
    }

    @Test
    void wholeNumbersAreJoinedAsTheirDigits() {
        for (int row = 0; row < ROWS; row++) {
            List<Integer> numbers = random.ints(1 + random.nextInt(5)).boxed().toList();
            rows.add("(" + row + ", array(null, " + list(numbers) + "))");
            expected.add(list(numbers));
        }

        assertThat(select("array_join(a, ',')", "a")).isEqualTo(expected);
    }
}
