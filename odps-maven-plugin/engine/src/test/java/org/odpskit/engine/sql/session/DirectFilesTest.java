package org.odpskit.engine.sql.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.odpskit.engine.format.TimeText;

/** DuckDB reads and writes large tables itself. It must give what our own reader and printer give. */
class DirectFilesTest extends DirectAndJava {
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
    @CsvSource({"Asia/Shanghai", "Australia/Lord_Howe"})
    void timesAroundAChangeOfTheClocksAreReadAndWrittenAlike(ZoneId zone) throws IOException {
        Random random = new Random(23);
        List<ZoneOffsetTransition> changes = zone.getRules().getTransitions();
        String data = Stream.generate(() -> changes.get(random.nextInt(changes.size()))
                        .getInstant()
                        .plusSeconds(900L * random.nextInt(-200, 200))
                        .atZone(zone)
                        .format(TimeText.SECONDS))
                .map(time -> time + " 250," + time + ".0000005\n")
                .limit(ROWS)
                .collect(joining());
        LocalSql[] sessions = sessions(zone.getId(), "dt DATETIME, ts TIMESTAMP", data);

        assertThat(isPlain("t")).isTrue();
        assertSame(sessions, "CREATE TABLE u AS SELECT dateadd(dt, 1, 'hh') dt, dateadd(ts, 1, 'hh') ts FROM t");
        touchAllFiles();

        assertThat(assertSame(sessions, "SELECT dt, ts, to_millis(dt), to_millis(ts) FROM u"))
                .hasSize(ROWS);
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
            JSON|[1.50]
            JSON|"{""b"":1,""a"":2}"
            JSON|[1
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
}
