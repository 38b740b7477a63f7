package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.odpskit.engine.sql.Sql;

/** Functions that have no form in Java, against plain statements of what they mean. */
class OnlyInDuckDbTest {
    private final Random random = new Random(23);

    /** Each bin spreads evenly down to the one before. */
    private static double interpolate(SortedMultiset<Double> bins, double fraction) {
        double below = 0;
        double previous = 0;
        for (double value : bins.elementSet()) {
            double count = bins.count(value);
            if ((below + count) / bins.size() >= fraction) {
                return below == 0 ? value : previous + (fraction * bins.size() - below) * (value - previous) / count;
            }
            below += count;
            previous = value;
        }
        throw new AssertionError();
    }

    @Test
    void anApproximatePercentileInterpolatesBetweenBins() {
        List<Double> fractions = List.of(0.0, 0.07, 0.1, 0.28, 0.3, 0.5, 0.55, 0.7, 0.9, 0.99, 1.0);
        StringJoiner rows = new StringJoiner(", ");
        List<String> expected = new ArrayList<>();
        for (int size = 1; size <= 100; size++) {
            SortedMultiset<Double> bins = TreeMultiset.create();
            random.ints(size, 0, 1 + random.nextInt(60)).forEach(number -> bins.add(number / 10.0 - 2));
            for (double value : bins) {
                rows.add("(" + size + ", " + value + ")");
            }
            rows.add("(" + size + ", null)");
            expected.add(
                    fractions.stream()
                                    .map(fraction -> interpolate(bins, fraction))
                                    .toList()
                                    .toString()
                                    .replace(" ", "") + "|" + interpolate(bins, 0.25));
        }
        String array = fractions.toString().replace("[", "array(").replace("]", ")");

        assertThat(Sql.rows("select percentile_approx(x, " + array
                        + "), percentile_approx(x, 0.25) from (select k, cast(x as double) x from values " + rows
                        + " t(k, x)) t group by k order by k limit 100"))
                .isEqualTo(expected);
    }

    @Test
    void noValuesHaveNoPercentile() {
        assertThat(
                        Sql.rows(
                                "select percentile_approx(x, 0.5), percentile_approx(x, array(0.5)) from values (cast(null as double)) t(x)"))
                .containsExactly("NULL|NULL");
    }

    @Test
    void ofAllCharactersOnlyEnglishLettersChangeTheirCase() {
        String characters = IntStream.rangeClosed(0x80, 0x1FFFF)
                .filter(c -> Character.getType(c) != Character.SURROGATE)
                .mapToObj(Character::toString)
                .collect(joining(","));

        assertThat(Sql.rows(
                        "select count(*), count_if(upper(concat('a', c)) <> concat('A', c) or lower(concat('A', c)) <> concat('a', c))"
                                + " from (select explode(split('" + characters + "', ',')) as (c)) t"))
                .containsExactly(0x20000 - 0x80 - 0x800 + "|0");
    }

    @Test
    void transArrayRepeatsItsKeysAndPadsShortColumns() {
        String from = " from values (1, 'a--b--', 'x'), (2, null, ''), (3, null, null) t(id, s, u)";

        assertThat(Sql.rows("select trans_array(1, '--', id, s, u) as (id, s, u)" + from))
                .containsExactly("1|a|x", "1|b|NULL", "1||NULL", "2|NULL|", "3|NULL|NULL");
        assertThat(Sql.rows("select count(distinct k), count(*) from (select trans_array(1, '--', uuid(), s) as (k, s)"
                        + from + ") v"))
                .containsExactly("3|5");
    }

    @Test
    void anExplodedArrayIsComputedEvenIfNoColumnUsesIt() {
        assertThatThrownBy(
                        () -> Sql.rows(
                                "select k from values (1, array(1L, 2L)) t(k, a) lateral view explode(transform(a, v -> v * 9223372036854775807L)) x as e"))
                .hasMessageContaining("overflow");
    }
}
