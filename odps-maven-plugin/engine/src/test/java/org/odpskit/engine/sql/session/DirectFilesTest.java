package org.odpskit.engine.sql.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.RowText;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.parse.SqlStatement;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.warehouse.Snapshot;
import org.odpskit.engine.warehouse.Warehouse;

/** DuckDB reads and writes large tables itself. It must give what our own reader and printer give. */
class DirectFilesTest {
    private static final int ROWS = 12_000;
    private static final String FILE = "local/__tables__/t/data";

    private static final Map<String, List<String>> STORED = ImmutableMap.<String, List<String>>builder()
            .put("BIGINT", List.of("0", "-7", "007", "9223372036854775807", "-9223372036854775807"))
            .put("INT", List.of("1", "-2147483647", "2147483647"))
            .put("TINYINT", List.of("-127", "127"))
            .put("DOUBLE", List.of("0.1", "-0.0", "1.0E22", "1.5e-7", "123456789.12345679", "5", "0.30000000000000004"))
            .put("FLOAT", List.of("0.1", "16777217", "3.3333333", "1.0E-5"))
            .put("BOOLEAN", List.of("true", "false"))
            .put("DECIMAL(12,2)", List.of("1.5", "-0.01", "9999999999.99", "100"))
            .put("DECIMAL(38,18)", List.of("1.000000000000000001", "100", "0", "-12.5"))
            .put(
                    "STRING",
                    List.of(
                            "a",
                            "",
                            "\"\"",
                            "\" a\"",
                            "\"a\t\"",
                            "\"\\N\"",
                            "\"a,b\"",
                            "\"say \"\"hi\"\"\"",
                            "#x",
                            "a\\",
                            "中文 😀",
                            "'q'",
                            "a\0b",
                            "\"\uFEFFa\"",
                            "NULL"))
            .put("VARCHAR(3)", List.of("中文字", "\"a \"", "abc"))
            .put("CHAR(3)", List.of("a", "\"a \"", "abc"))
            .put("DATE", List.of("2024-02-29", "0001-01-01", "9999-12-31", "1582-10-10", "1988-07-01"))
            .put(
                    "DATETIME",
                    List.of(
                            "2024-02-29 23:59:59 999",
                            "2024-01-01 00:00:00",
                            "1988-07-01 12:00:00 001",
                            "1900-01-01 00:00:00 000",
                            "9999-12-31 00:00:00 000",
                            "2023-11-05 01:30:00 000"))
            .put(
                    "TIMESTAMP",
                    List.of(
                            "2024-02-29 23:59:59.123456789",
                            "2024-01-01 00:00:00",
                            "1969-12-31 23:59:59.5",
                            "2300-01-01 00:00:00.000000001"))
            .build();

    private static final Map<String, List<String>> RARE = ImmutableMap.of(
            "BINARY",
            List.of("AAE=", "\"\""),
            "ARRAY<BIGINT>",
            List.of("[1]", "\"[-5,null,9223372036854775807]\"", "\"[\"\"7\"\"]\""),
            "ARRAY<DOUBLE>",
            List.of("[0.1]", "[-0.0]", "[1.0E22]", "[-0]", "\"[\"\"NaN\"\",0.30000000000000004]\""),
            "MAP<STRING,STRING>",
            List.of(
                    "{}",
                    "\"{\"\"b\"\":\"\"\"\",\"\"B\"\":null,\"\"中\"\":\"\" ,\"\"}\"",
                    "\"{\"\"a\"\":\"\"1\"\",\"\"a\"\":\"\"2\"\"}\""),
            "ARRAY<STRING>",
            List.of("[]", "[1]", "\"[\"\"\\n\\u0001\\\\ \\\"\"\"\",\"\"null\"\"]\"", "\"[\"\"a\"\",null]\""),
            "MAP<STRING,DOUBLE>",
            List.of("\"{\"\"b\"\":1.5,\"\"a\"\":null}\""),
            "STRUCT<name:STRING,n:BIGINT,ok:BOOLEAN>",
            List.of(
                    "\"{\"\"name\"\":\"\"a\"\",\"\"n\"\":1,\"\"ok\"\":true}\"",
                    "\"{\"\"n\"\":null,\"\"name\"\":\"\"\\t\"\"}\"",
                    "{}"),
            "ARRAY<STRUCT<f1:DOUBLE,f0:ARRAY<INT>>>",
            List.of(
                    "\"[{\"\"f1\"\":1.5,\"\"f0\"\":[1,null]},null,{\"\"f1\"\":null,\"\"f0\"\":null}]\"",
                    "[]",
                    "\"[{\"\"f1\"\":1e30}]\""),
            "JSON",
            List.of("\"{\"\"a\"\":[1]}\"", "1"),
            "DECIMAL(2,2)",
            List.of("\\N"));

    @TempDir
    Path folder;

    /** DuckDB cannot name the files of a folder that looks like a pattern, so there every row goes through Java. */
    private LocalSql[] sessions(String zone, String columns, String data) throws IOException {
        LocalSql[] sessions = new LocalSql[2];
        for (int i = 0; i < 2; i++) {
            Path root = folder.resolve(i == 0 ? "direct" : "[java]");
            sessions[i] = new LocalSql(
                    new Warehouse(root, ZoneId.of(zone)),
                    "local",
                    SqlOptions.of(UserFunctions.NONE),
                    (kind, text) -> {});
            run(sessions[i], "CREATE TABLE t (" + columns + ")");
            Files.writeString(root.resolve(FILE), data);
        }
        return sessions;
    }

    /** All rows of each statement, or its summary, or its error. */
    private static List<String> run(LocalSql session, String script) {
        List<String> lines = new ArrayList<>();
        for (SqlStatement statement : session.split(script)) {
            try {
                if (statement.isQuery()) {
                    session.query(statement, (columns, rows) -> {
                        List<CellFormat> formats = CellFormat.of(columns, ZoneOffset.UTC);
                        rows.forEach(
                                row -> lines.add(RowText.whole(row, formats).toString()));
                    });
                } else {
                    lines.add(session.execute(statement).toString());
                }
            } catch (UserException e) {
                lines.add("ERROR " + e.getMessage().replace("[java]", "direct"));
            }
        }
        return lines;
    }

    private static List<String> assertSame(LocalSql[] sessions, String script) {
        List<String> direct = run(sessions[0], script);
        List<String> inJava = run(sessions[1], script);
        assertThat(direct).hasSameSizeAs(inJava);
        IntStream.range(0, direct.size()).forEach(i -> assertThat(direct.get(i)).isEqualTo(inJava.get(i)));
        return direct;
    }

    private boolean isPlain(String table) {
        try (Snapshot snapshot = new Warehouse(folder.resolve("direct"), ZoneOffset.UTC)
                .snapshot(List.of(TableRef.parse(table, "local")))) {
            return snapshot.parts(TableRef.parse(table, "local"))
                    .get(0)
                    .splits()
                    .get(0)
                    .file(ZoneOffset.UTC)
                    .orElseThrow()
                    .rows()
                    .isPresent();
        }
    }

    /** As another process finds them, which has kept no table. */
    private void touchAllFiles() throws IOException {
        for (File file : FileUtils.listFiles(folder.resolve("direct/local").toFile(), null, true)) {
            Files.setLastModifiedTime(file.toPath(), FileTime.fromMillis(file.lastModified() - 1000));
        }
    }

    @ParameterizedTest
    @CsvSource({"Asia/Shanghai, false", "America/New_York, false", "UTC, true"})
    void everyTypeIsReadKeptAndWrittenAlike(String zone, boolean withRareTypes) throws IOException {
        Map<String, List<String>> types = new LinkedHashMap<>(STORED);
        types.putAll(withRareTypes ? RARE : Map.of());
        Random random = new Random(23);
        String data = Stream.generate(() -> types.values().stream()
                        .map(cells -> random.nextInt(9) == 0 ? "\\N" : cells.get(random.nextInt(cells.size())))
                        .collect(joining(",", "", "\n")))
                .limit(ROWS)
                .collect(joining());
        String columns = Streams.mapWithIndex(types.keySet().stream(), (type, i) -> "c" + i + " " + type)
                .collect(joining(", "));
        LocalSql[] sessions = sessions(zone, columns, data);

        assertThat(isPlain("t")).isTrue();
        assertThat(assertSame(
                        sessions,
                        "SELECT * FROM t; CREATE TABLE u AS SELECT * FROM t; SELECT * FROM u; SELECT * FROM t"))
                .hasSize(3 * ROWS + 1);
        touchAllFiles();
        List<String> readAgain = assertSame(sessions, "SELECT * FROM u");

        // The spelling of a large DOUBLE shows who wrote the file. A DECIMAL has no added zeros, since task code would
        // see them.
        Path written = folder.resolve("direct/local/__tables__/u");
        assertThat(Files.readString(written.resolve("part-000000")))
                .contains(",1e+22,")
                .doesNotContain(",100.0");
        PathUtils.copyDirectory(
                written, folder.resolve("[java]/local/__tables__/u"), StandardCopyOption.REPLACE_EXISTING);
        assertThat(run(sessions[1], "SELECT * FROM u")).isEqualTo(readAgain);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', ignoreLeadingAndTrailingWhitespace = false, textBlock = """
            STRING| padded\s
            STRING|a"b
            STRING|"two<LF>lines"
            STRING|a<CR>
            STRING|a<LF>
            STRING|"a"b
            STRING|a,b
            BIGINT|1.5
            BIGINT|0x10
            BIGINT|1_000
            BIGINT|+1
            BIGINT|``
            BIGINT|-9223372036854775808
            INT|3000000000
            DOUBLE|nan
            DOUBLE|NaN
            DOUBLE|1e999
            FLOAT|1e39
            BOOLEAN|t
            DECIMAL(4,2)|1.005
            DECIMAL(4,2)|100
            VARCHAR(2)|abc
            DATE|2023-02-29
            DATE|epoch
            DATETIME|2024-01-01 24:00:00 000
            DATETIME|2024-01-01T10:00:00+02:00
            TIMESTAMP|2024-01-01 10:00:00Z
            """)
    void aFileWithAnOddCellIsLeftToOurReader(String type, String cell) throws IOException {
        String filler = ("x".repeat(300) + ",\\N\n").repeat(1000);
        LocalSql[] sessions = sessions(
                "Asia/Shanghai",
                "s STRING, v " + type,
                filler + "odd," + cell.replace("<LF>", "\n").replace("<CR>", "\r") + "\n" + filler);

        assertThat(isPlain("t")).isFalse();
        assertSame(sessions, "SELECT v FROM t WHERE s = 'odd'; SELECT count(s) FROM t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ARRAY<DECIMAL(38,18)> | [12345678901234567890.123456789012345678,0.00000001,null,100] / [] / [1.50,-0] / [1e2] / [0.1234567890123456785]
            ARRAY<ARRAY<DECIMAL(3,3)>> | [[0,0.5],[],null] / [[-0.999]]
            ARRAY<DATE> | ['2024-02-29','0001-01-01',null] / ['1988-04-17','9999-12-31'] / ['2024/1/2']
            ARRAY<TIMESTAMP> | ['2024-02-29 23:59:59.123456789','2024-01-01 00:00:00.5'] / ['2300-01-01 00:00:00','1969-12-31']
            MAP<BIGINT,DOUBLE> | {'10':1.5,'9':null,'-1':0.25} / {} / {'1':1.5,'1':2.5} / {'007':1.5}
            MAP<INT,ARRAY<DECIMAL(9,1)>> | {'10':[1.5],'-9':null,'0':[]} / {}
            STRUCT<ok:BOOLEAN,n:INT,d:DATE> | {'ok':true,'n':-1,'d':'2024-01-01'} / {'ok':null,'n':null,'d':null}
            MAP<STRING,DECIMAL(9,0)> | {'b':1,'a':null} / {} / {'\\n':5.4}
            ARRAY<STRUCT<s:STRING,p:DECIMAL(10,2),x:DOUBLE,t:DATETIME>> | \
            [{'s':'a','p':1.5,'x':0.1,'t':'2024-01-01 10:00:00'},null,{'s':null,'p':null,'x':null,'t':null}] / \
            [{'s':'\\t','p':100,'x':'NaN','t':'2023-11-05 01:30:00.001'}] / [{'s':'','p':0,'x':1.0,'t':'1988-07-01 12:00:00'}]
            """)
    void nestedDecimalsAndTimesAreReadKeptAndWrittenAlike(String type, String cells) throws IOException {
        List<String> values = List.of(cells.replace("'", "\"\"").split(" +/ +"));
        String data = IntStream.range(0, ROWS)
                .mapToObj(i -> i + "," + (i % 7 == 0 ? "\\N" : '"' + values.get(i % values.size()) + '"') + "\n")
                .collect(joining());
        LocalSql[] sessions = sessions("Asia/Shanghai", "n BIGINT, v " + type, data);

        assertThat(isPlain("t")).isTrue();
        assertThat(assertSame(sessions, "SELECT * FROM t; CREATE TABLE u AS SELECT * FROM t; SELECT * FROM u"))
                .hasSize(2 * ROWS + 1);
        touchAllFiles();
        List<String> readAgain = assertSame(sessions, "SELECT * FROM u");
        PathUtils.copyDirectory(
                folder.resolve("direct/local/__tables__/u"),
                folder.resolve("[java]/local/__tables__/u"),
                StandardCopyOption.REPLACE_EXISTING);
        assertThat(run(sessions[1], "SELECT * FROM u")).isEqualTo(readAgain);
    }

    @Test
    void aDecimalWithoutWholeDigitsHoldsZero() throws IOException {
        LocalSql[] sessions = sessions("UTC", "x DECIMAL(3,3)", "0\n0.000\n0.5\n-0.999\n".repeat(ROWS / 4));
        String read = "SELECT x FROM u GROUP BY x ORDER BY x";

        assertThat(assertSame(sessions, "CREATE TABLE u AS SELECT * FROM t; " + read))
                .endsWith("[-0.999]", "[0]", "[0.5]");
        touchAllFiles();
        assertThat(assertSame(sessions, read)).containsExactly("[-0.999]", "[0]", "[0.5]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BIGINT          | [x
            DECIMAL(4,2)    | [100]
            DECIMAL(38,18)  | [123456789012345678901]
            DATE            | "[""2023-02-29""]"
            DATETIME        | "[""2024-01-01 24:00:00""]"
            DATETIME        | "[""2024-01-01 10:00:00.0001""]"
            TIMESTAMP       | "[""1988-04-17 02:30:00""]"
            MAP<INT,INT>    | "[{""x"":1}]"
            """)
    void aBadCellThatJavaConvertsIsNamedByFileLineAndColumn(String element, String cell) throws IOException {
        LocalSql[] sessions = sessions(
                "Asia/Shanghai",
                "s STRING, v ARRAY<" + element + ">",
                ("x".repeat(300) + ",[]\n").repeat(1000) + "odd," + cell + "\n");

        assertThat(isPlain("t")).isTrue();
        assertThat(assertSame(sessions, "SELECT sum(size(v)) FROM t").get(0)).contains("data, line 1001, column v");
    }

    @Test
    void anEditedFileIsCheckedAndReadAgain() throws IOException {
        String rows = ("x".repeat(300) + ",1\n").repeat(1000);
        LocalSql direct = sessions("UTC", "s STRING, n BIGINT", rows + "ab,1\n")[0];
        assertThat(run(direct, "SELECT min(s) FROM t;".repeat(4))).containsOnly("[ab]");

        Files.writeString(folder.resolve("direct").resolve(FILE), rows + " a,1\n");

        assertThat(run(direct, "SELECT min(s) FROM t")).containsExactly("[a]");
    }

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
