package org.odpskit.engine.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.error.UserException;

/** Lines that are split straight from bytes, against the same lines in a charset that only FastCSV reads. */
class FlatCsvTest {
    private static final String[] CELLS =
            ("1|1|1|-20|007|1.5|12.0|| |\u3000|\"\"|\"1\"|\"a\"\"\"\"b\"\"\"|\"a,;\t\"|\"a\nb\"| \"1\"|\"1\" "
                            + "|\"1\"x|\"|5\"| 5|a|b|\"a\"|米|\\N|\"\\N\"|NULL|null|1.2E+11|'1|\uFEFF1|#")
                    .split("\\|");
    private static final String[] BREAKS = {"\n", "\n", "\r\n", "\r", "\n\n"};

    @TempDir
    Path folder;

    private String outcome(String text, String charset, String columns, String option) throws IOException {
        Path file = Files.writeString(folder.resolve("rows.csv"), text, Charset.forName(charset));
        try {
            return Imports.read(file, columns, "charset=" + charset, option).toString();
        } catch (UserException e) {
            return e.problem() + e.nextStep();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a string; b string | ',' | delimiter=comma",
                "a bigint; bid string | ';' | keepEmptyRows",
                "a string; b double | '\t' | nullText=1",
                "a string; b string | ',' | noQuotes",
                "a string; b string | ',' | spreadsheet",
                "a string; b bigint | ',' | tunnel",
                "a string; b string | ' ' | delimiter=space",
                "a string | ',' | tunnel",
                "a string | ',' | delimiter=none"
            })
    void bothGiveTheSameRowsNotesAndRefusals(String columns, String delimiter, String option) throws IOException {
        Random random = new Random(23);
        String header = columns.replaceAll(" \\w+(; |$)", delimiter).replaceAll(".$", "\n");
        Multiset<Boolean> refused = HashMultiset.create();
        for (int round = 0; round < 300; round++) {
            StringBuilder text = new StringBuilder(round % 3 == 0 ? "" : header);
            for (int line = random.nextInt(1, 4); line > 0; line--) {
                text.append(Stream.generate(() -> CELLS[random.nextInt(CELLS.length)])
                        .limit(columns.split(";").length + (random.nextInt(12) == 0 ? 1 : 0))
                        .collect(joining(delimiter)));
                text.append(line == 1 && random.nextBoolean() ? "" : BREAKS[random.nextInt(BREAKS.length)]);
            }
            String flat = outcome(text.toString(), "UTF-8", columns, option);

            assertThat(flat).as(text.toString()).isEqualTo(outcome(text.toString(), "UTF-16LE", columns, option));
            refused.add(flat.contains("rows.csv"));
        }
        assertThat(List.of(refused.count(true), refused.count(false))).allMatch(count -> count > 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void aLongFileGoesOnAfterACellThatSpansLines(String lineBreak) throws IOException {
        String good = ("1234567,\"some \"\"text\"\"\"" + lineBreak).repeat(30_000);
        String text = "a,b" + lineBreak + good + "2,\"x" + lineBreak + "y\"" + lineBreak + good;
        Path file = Files.writeString(folder.resolve("rows.csv"), text);

        Multiset<List<String>> rows =
                HashMultiset.create(Imports.read(file, "a bigint; b string").rows());

        assertThat(rows.count(List.of("1234567", "some \"text\""))).isEqualTo(60_000);
        assertThat(rows).hasSize(60_001).contains(List.of("2", "x" + lineBreak + "y"));
        assertThat(outcome(text + "x,y", "UTF-8", "a bigint; b string", "headerLine=1"))
                .contains("line 60004, column 1");
    }
}
