package org.odpskit.engine.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.error.UserException;

/** Lines that are read straight from bytes, against the same lines through Gson. */
class FlatJsonTest {
    private static final String[] VALUES = {
        "1",
        "-0",
        "0.10",
        "1e5",
        "-1.5E-3",
        "9223372036854775808",
        "01",
        "1.",
        ".5",
        "+1",
        "1e",
        "-",
        "NaN",
        "true",
        "tru",
        "False",
        "null",
        "nullx",
        "\"\"",
        "\" a,b \"",
        "\"米😀\"",
        "\"\\u7c73\\ud83d\\ude00\\n\\\"\\\\\\/\"",
        "\"\\ud800\"",
        "\"\\x\"",
        "\"\\u12\"",
        "\"\t\"",
        "\"a",
        "'a'",
        "\"a\"b",
        "",
        "1,",
        "[1]"
    };
    private static final String[] KEYS = {"\"a\"", "\"b\"", "\"j\"", "\"\\u0061\"", "\"other\"", "\"\""};

    @TempDir
    Path folder;

    private String outcome(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("rows.jsonl"), text);
        try {
            return Imports.read(file, "a string; b string; j json").toString();
        } catch (UserException e) {
            return e.problem();
        }
    }

    @Test
    void bothGiveTheSameRowsAndRefusals() throws IOException {
        Random random = new Random(23);
        Multiset<Boolean> refused = HashMultiset.create();
        for (int i = 0; i < 600; i++) {
            String members = Stream.generate(() -> KEYS[random.nextInt(KEYS.length)]
                            + (random.nextBoolean() ? ":" : " : ")
                            + VALUES[random.nextInt(VALUES.length)])
                    .limit(random.nextInt(1, 4))
                    .collect(joining(","));
            String first = "{\"a\":1,\"b\":2,\"j\":3}\r\n\n";
            String flat = outcome(first + "{" + members + "}");

            // Only Gson reads a line that begins with a tab.
            assertThat(flat).as(members).isEqualTo(outcome(first + "\t{" + members + "}"));
            refused.add(flat.contains("rows.jsonl"));
        }
        assertThat(List.of(refused.count(true), refused.count(false))).allMatch(count -> count > 100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void theFirstFaultOfALongFileIsNamedByItsLine(String lineBreak) throws IOException {
        String good = ("{\"a\":1,\"b\":22,\"j\":3}" + lineBreak + lineBreak).repeat(40_000);

        assertThat(outcome(good + "{" + lineBreak + good + "[")).contains("line 80001: Malformed");
        assertThat(outcome(good + "7" + lineBreak + good + "{")).contains("line 80001: it is not a JSON object");
        Path file = Files.writeString(
                folder.resolve("rows.jsonl"), good + "{\"a\":0.5}" + lineBreak + good + "{\"a\":true}");
        assertThatThrownBy(() -> Imports.read(file, "a bigint")).hasMessageContaining("line 80001: in column a, '0.5'");
    }
}
