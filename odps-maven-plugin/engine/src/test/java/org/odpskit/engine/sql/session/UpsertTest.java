package org.odpskit.engine.sql.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.sql.TestSession;
import org.odpskit.engine.sql.function.UserFunctions;

/** A new row replaces the stored row of its primary key, however a file spells either. */
class UpsertTest {
    @TempDir
    Path folder;

    private TestSession sql;

    @BeforeEach
    void open() {
        sql = new TestSession(folder, SqlOptions.of(UserFunctions.NONE));
    }

    private void store(String keyType, String text) throws IOException {
        sql.run("create table t (id " + keyType
                + " not null, v string, primary key (id)) tblproperties ('transactional'='true')");
        Files.writeString(sql.warehouse.root().resolve("local/__tables__/t/data"), text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            decimal(10,2) | 1.50                | 1.5BD
            decimal(10,2) | 100.00              | 100
            char(4)       | "a  "               | 'a'
            double        | -0.0                | 0.0
            bigint        | +07                 | 7
            string        | "a""b"              | 'a"b'
            datetime      | 2024/3/1 8:00       | datetime '2024-03-01 08:00:00'
            """)
    void equalKeysAreOneKey(String type, String stored, String value) throws IOException {
        store(type, stored + ",old\n");

        sql.run("insert into t select cast(" + value + " as " + type + "), 'new'");

        assertThat(sql.rows("select v from t")).containsExactly("new");
    }

    @Test
    void aKeyThatComesToTheStartOfItsFileStaysWhole() throws IOException {
        store("string", "a,1\n\uFEFFb,2\nb,3\n");

        sql.run("insert into t values ('a', '9')");

        assertThat(sql.rows("select length(id), v from t order by v")).containsExactly("2|2", "1|3", "1|9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", "\n\n"})
    void theLastRowOfEachKeyStays(String lineEnd) throws IOException {
        Random random = new Random(lineEnd.hashCode());
        Map<Integer, String> expected = new TreeMap<>();
        for (int id = 0; id < 60; id++) {
            expected.put(id, id % 7 == 0 ? "two\nlines" : "old");
        }
        store(
                "bigint",
                expected.entrySet().stream()
                        .map(row -> row.getKey() + ",\"" + row.getValue() + '"')
                        .collect(joining(lineEnd, "\uFEFF", "")));

        for (int round = 0; round < 8; round++) {
            List<String> rows = new ArrayList<>();
            for (int i = random.nextInt(30); i >= 0; i--) {
                int id = i == 0 ? List.of(0, 59).get(round % 2) : random.nextInt(90);
                expected.put(id, round + "-" + i);
                rows.add("(" + id + ", '" + expected.get(id) + "')");
            }
            sql.run("insert into t values " + String.join(", ", rows));

            assertThat(sql.rows("select id, replace(v, '\\n', '/') from t order by id"))
                    .containsExactlyElementsOf(expected.entrySet().stream()
                            .map(row -> row.getKey() + "|" + row.getValue().replace('\n', '/'))
                            .toList());
        }
    }
}
