package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class DigitWordsTest {
    @Test
    void readsEveryLengthAsTheJdkDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String digits =
                    random.ints(1 + i % 18, 0, 10).mapToObj(Integer::toString).collect(joining());

            assertThat(parse(digits)).as(digits).isEqualTo(Long.parseLong(digits));
        }
    }

    @Test
    void refusesAnyOtherByteInAnyPlace() {
        for (char other = 0; other < 256; other++) {
            for (int place = 0; place < 18 && (other < '0' || other > '9'); place++) {
                String text = "9".repeat(place) + other + "0".repeat(17 - place);

                assertThat(parse(text)).as(text).isEqualTo(-1);
            }
        }
    }

    @Test
    void leavesNothingAndWhatMightOverflowToTheSlowWay() {
        assertThat(parse("")).isEqualTo(-1);
        assertThat(parse("1".repeat(19))).isEqualTo(-1);
    }

    /** Between other digits, which must not count. */
    private static long parse(String text) {
        byte[] bytes = ("7" + text + "7".repeat(ByteSearch.PADDING)).getBytes(ISO_8859_1);
        return DigitWords.parse(bytes, 1, 1 + text.length());
    }
}
