package org.odpskit.engine.sql.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A large INSERT, UPDATE, DELETE or MERGE leaves the same tables, whether DuckDB or our own printer writes them. */
class DirectWritesTest extends DirectAndJava {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE TABLE p PARTITION (dt) SELECT n, s, n % 3 FROM t",
                "INSERT OVERWRITE TABLE p PARTITION (dt) SELECT n, s, n % 20 FROM t",
                "INSERT OVERWRITE TABLE p PARTITION (dt) SELECT n, s, n DIV 600 FROM t",
                "INSERT OVERWRITE TABLE p PARTITION (dt) SELECT n, s, if(n = 7, NULL, 1) FROM t",
                "INSERT INTO p PARTITION (dt = 1) (n) SELECT n FROM t; INSERT INTO p PARTITION (dt = 1) SELECT * FROM t",
                "FROM t INSERT OVERWRITE TABLE p PARTITION (dt = 1) SELECT * INSERT INTO p PARTITION (dt = 2) SELECT n, concat(s, '\\n', s)",
                "INSERT INTO p PARTITION (dt = 1) SELECT if(n = 7, NULL, n), s FROM t",
                "INSERT INTO p PARTITION (dt = 1) SELECT if(n = 7, -9223372036854775807 - 1, n), s FROM t",
                "INSERT INTO p PARTITION (dt = 1) SELECT n, if(n = 7, repeat('x', 2000000), s) FROM t",
                "CREATE TABLE q AS SELECT if(n = 7, CAST('NaN' AS DOUBLE), n / 7) d FROM t; SELECT * FROM q",
                "CREATE TABLE q AS SELECT map('b', n, 'a', NULL) m, split(s, ' ') a, array(n / 7) d FROM t; SELECT map_keys(m), * FROM q",
                "CREATE TABLE q AS SELECT if(n % 2 = 0, '', s) s FROM t; SELECT * FROM q",
                "CREATE TABLE q AS SELECT if(n % 2 = 0, '', s) s, if(n = 7, ' ', NULL) blank FROM t; SELECT * FROM q",
                "CREATE TABLE q AS SELECT array(CAST(n / 7 AS DECIMAL(9, 2))) a, named_struct('at', from_unixtime(n)) st FROM t; SELECT * FROM q",
                "CREATE TABLE k (n BIGINT NOT NULL, s STRING, PRIMARY KEY (n)) TBLPROPERTIES ('transactional'='true'); INSERT INTO k SELECT n % 11000, s FROM t; SELECT * FROM k"
            })
    void writesGiveTheSameTablesAndErrors(String script) throws IOException {
        LocalSql[] sessions = sessions("UTC", "n BIGINT, s STRING", numberedRows(ROWS));
        String read = "; SELECT * FROM p; SELECT dt, count(*) FROM p WHERE dt > 0 GROUP BY dt ORDER BY dt LIMIT 99";

        assertSame(
                sessions, "CREATE TABLE p (n BIGINT NOT NULL, s STRING) PARTITIONED BY (dt BIGINT); " + script + read);
        touchAllFiles();
        assertSame(sessions, read);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE p SET s = 'new' WHERE n % 7 = 0 AND dt < 2",
                "DELETE FROM p WHERE dt = 1 OR n % 5 = 0",
                "UPDATE p SET n = NULL WHERE n = 7",
                "MERGE INTO p USING (SELECT n * 2 m FROM t) v ON n = m WHEN MATCHED AND n < 99 THEN DELETE WHEN MATCHED THEN UPDATE SET s = ' ' WHEN NOT MATCHED THEN INSERT VALUES (m, 'added', m % 4)"
            })
    void changesGiveTheSameTablesAndErrors(String change) throws IOException {
        LocalSql[] sessions = sessions("UTC", "n BIGINT, s STRING", numberedRows(2 * ROWS));
        String read = "; SELECT * FROM p ORDER BY n LIMIT 99999; SHOW PARTITIONS p";
        assertThat(assertSame(
                        sessions,
                        "CREATE TABLE p (n BIGINT NOT NULL, s STRING) PARTITIONED BY (dt BIGINT) TBLPROPERTIES ('transactional'='true');"
                                + " INSERT INTO p PARTITION (dt) SELECT n, s, n % 3 FROM t; " + change + read))
                .hasSizeGreaterThan(ROWS);
        touchAllFiles();
        assertSame(sessions, read);
    }

    @ParameterizedTest
    @ValueSource(strings = {"array(#)", "map(#, 1.5BD)", "named_struct('a', array(#), 'b', 1.5BD)"})
    void theSmallestLongIsRefusedAtAnyDepth(String value) throws IOException {
        String smallest = value.replace("#", "if(n = 7, -9223372036854775807 - 1, n)");

        for (LocalSql session : sessions("UTC", "n BIGINT, s STRING", numberedRows(ROWS))) {
            assertThat(run(session, "CREATE TABLE q AS SELECT " + smallest + " v FROM t; SELECT * FROM q"))
                    .hasSize(2)
                    .allMatch(line -> line.startsWith("ERROR"))
                    .first()
                    .asString()
                    .contains("from -9223372036854775807");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a-b", "a:int,b", "a\\\\b", "a\\nb", ""})
    void aFieldNameThatTheSchemaCannotHoldIsRefused(String name) throws IOException {
        LocalSql session = sessions("UTC", "n BIGINT", "1\n")[0];

        assertThat(run(session, "CREATE TABLE q AS SELECT named_struct('" + name + "', n) v FROM t")
                        .get(0))
                .contains("ERROR", "cannot have the column");
        assertThat(run(session, "CREATE TABLE q AS SELECT named_struct('a b', n, '中', 2) v FROM t; SELECT * FROM q"))
                .endsWith("[{\"a b\":1,\"中\":2}]");
    }

    /** So large a table is read with one scan of what was kept, whichever of its partitions are wanted. */
    @Test
    void keptPartitionsGiveTheRowsOfTheirFiles() throws IOException {
        LocalSql direct = sessions("UTC", "n BIGINT, s STRING", numberedRows(ROWS))[0];
        run(direct, """
                CREATE TABLE p (n BIGINT, s STRING) PARTITIONED BY (site STRING, dt STRING, hh BIGINT);
                INSERT INTO p PARTITION (site = 'a', dt, hh) SELECT n, repeat(s, 150), n % 3, n % 4 FROM t;
                ALTER TABLE p PARTITION (site = 'a', dt = '1', hh = 1) RENAME TO PARTITION (site = 'a', dt = '1', hh = 9)""");
        String read = Stream.of("true", "hh <> 2", "dt > '0' AND hh < 9 OR dt = '0' AND hh = 0")
                .map(condition -> "SELECT site, dt, hh, count(*), sum(n) FROM p WHERE " + condition
                        + " GROUP BY site, dt, hh ORDER BY dt, hh LIMIT 99;")
                .collect(joining());
        List<String> kept = run(direct, read);
        touchAllFiles();

        assertThat(kept)
                .hasSize(12 + 9 + 8)
                .contains("[a, 1, 9, 1000, 5995000]")
                .isEqualTo(run(direct, read));
    }

    @ParameterizedTest
    @CsvSource({"DATETIME, hour, 0", "TIMESTAMP, day, 0", "DATE, month, 0", "DATE, year, 0", "TIMESTAMP, year, 1969"})
    void rowsChooseTheSameAutomaticPartitions(String type, String unit, int oldYear) throws IOException {
        List<String> times = List.of(
                "\\N",
                "2024-01-01 07:59:59",
                "2024-01-01 08:00:00",
                (oldYear == 0 ? 2199 : oldYear) + "-12-31 23:00:00");
        String data = IntStream.range(0, ROWS)
                .mapToObj(n -> n + "," + StringUtils.left(times.get(n % 4), type.equals("DATE") ? 10 : 19) + "\n")
                .collect(joining());
        LocalSql[] sessions = sessions("Asia/Shanghai", "n BIGINT, seen " + type, data);
        String read = "SELECT pt, count(*), sum(n), max(seen) FROM a GROUP BY pt ORDER BY pt LIMIT 9;";

        List<String> lines = assertSame(sessions, """
                CREATE TABLE a (n BIGINT, seen %s) AUTO PARTITIONED BY (trunc_time(seen, '%s') AS pt);
                INSERT INTO a SELECT * FROM t;
                INSERT OVERWRITE TABLE a SELECT n + 1, seen FROM t;
                INSERT INTO a (seen) SELECT seen FROM t;
                SHOW PARTITIONS a;""".formatted(type, unit) + read);
        touchAllFiles();

        assertThat(lines).noneMatch(line -> line.startsWith("ERROR")).contains("[__NULL__, 6000, 17997000, null]");
        assertThat(lines).containsSequence(run(sessions[0], read));
    }

    private static String numberedRows(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> n + ",some longer text " + n + "\n")
                .collect(joining());
    }
}
