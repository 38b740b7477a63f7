package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.odpskit.engine.files.Imports.row;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.RandomCells;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.Partition;

/** Parquet and JSON lines. */
class TypedFileTest {
    private static final String EVERY_TYPE = "s string; n bigint; d double; b boolean; at datetime; i int; ti tinyint;"
            + " f float; price decimal(18,4); v varchar(99); bin binary; day date; ts timestamp; span interval_day_time;"
            + " list array<string>; dict map<string,array<double>>; ids map<bigint,datetime>;"
            + " pair struct<a:date,b:binary,c:timestamp,d:decimal(18,4)>";

    @TempDir
    Path folder;

    private void export(Path file, List<Column> columns, List<Writable[]> rows, FileContext context) {
        try (FileExport writer = FileExport.create(file, columns, false, context)) {
            rows.forEach(writer::write);
            writer.commit();
        }
    }

    private Path exportTexts(String name, String declaration, String... cells) {
        List<Column> columns = Imports.columns(declaration);
        List<CellFormat> formats = CellFormat.of(columns, Imports.ZONE);
        Writable[] row = new Writable[cells.length];
        Arrays.setAll(row, i -> cells[i] == null ? null : formats.get(i).parse(cells[i]));
        export(folder.resolve(name), columns, List.<Writable[]>of(row), Imports.CONTEXT);
        return folder.resolve(name);
    }

    /** A file as another program writes it. */
    private Path parquet(String name, String query, String options) throws SQLException {
        Path file = folder.resolve(name);
        try (FileDatabase database = new FileDatabase(Imports.CONTEXT)) {
            database.execute("COPY (" + query + ") TO " + FileDatabase.literal(file.toString()) + " (FORMAT parquet"
                    + options + ")");
        }
        return file;
    }

    private Path jsonLines(String text) throws IOException {
        return Files.writeString(folder.resolve("rows.jsonl"), text.replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.parquet", "out.jsonl", "it's [1]*.JSONL.gz"})
    void everyValueOfEveryTypeImportsBackTheSame(String name) {
        List<Column> columns = Imports.columns(EVERY_TYPE);
        RandomCells cells = new RandomCells(3);
        List<Writable[]> rows =
                Stream.generate(() -> cells.row(columns)).limit(300).toList();
        FileContext context = Imports.context(RandomCells.ZONE);
        Path file = folder.resolve(name);

        export(file, columns, rows, context);

        try (FileImport reader =
                new FileImport(file, columns, Partition.NONE, List.of(), ImportOptions.DEFAULT, context)) {
            rows.forEach(
                    row -> assertThat(RandomCells.comparable(reader.next())).isEqualTo(RandomCells.comparable(row)));
            assertThat(reader.next()).isNull();
        }
        assertThat(folder.toFile().list()).containsExactly(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.parquet", "out.jsonl"})
    void extremeValuesImportBackTheSame(String name) {
        String table =
                "a decimal(38,18); b array<decimal(38,18)>; c double; d double; e date; f datetime; g timestamp; h decimal; i string";
        String digits = "12345678901234567890.123456789012345678";
        String[] cells = {
            digits,
            "[" + digits + "]",
            "NaN",
            "-0.0",
            "0001-01-01",
            "9999-12-31 23:59:59.999",
            "1800-01-01 00:00:00.000001",
            digits,
            null
        };

        assertThat(Imports.read(exportTexts(name, table, cells), table).rows()).containsExactly(row(cells));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Asia/Shanghai", "America/Los_Angeles"})
    void theFirstAndLastTimesOfAZoneImportBackFromParquet(ZoneId zone) {
        List<Column> columns = Imports.columns("a datetime; b timestamp; c array<datetime>");
        List<CellFormat> formats = CellFormat.of(columns, zone);
        FileContext context = Imports.context(zone);
        List<Writable[]> rows = Stream.of("0001-01-01 00:00:00", "9999-12-31 23:59:59")
                .map(time -> new Writable[] {
                    formats.get(0).parse(time),
                    formats.get(1).parse(time),
                    formats.get(2).parse("[\"" + time + "\"]")
                })
                .toList();
        Path file = folder.resolve("out.parquet");

        export(file, columns, rows, context);

        try (FileImport reader =
                new FileImport(file, columns, Partition.NONE, List.of(), ImportOptions.DEFAULT, context)) {
            rows.forEach(
                    row -> assertThat(RandomCells.comparable(reader.next())).isEqualTo(RandomCells.comparable(row)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.parquet", "out.jsonl", "out.csv"})
    void jsonColumnsImportBackTheSame(String name) {
        String table = "a json; b json; c json; d json";
        String[] cells = {"{\"k\":[1,\"x\"]}", "\"12\"", "12", null};

        assertThat(Imports.read(exportTexts(name, table, cells), table).rows()).containsExactly(row(cells));
    }

    @Test
    void otherProgramsSeeTypedColumns() throws Exception {
        String table = "n bigint; at datetime; tags array<int>; s string";
        String[] cells = {"7", "2014-12-01 10:00:00", "[1]", null};

        assertThat(exportTexts("out.jsonl", table, cells))
                .hasContent("{\"n\":7,\"at\":\"2014-12-01 10:00:00\",\"tags\":[1],\"s\":null}\n");
        String file =
                FileDatabase.literal(exportTexts("out.parquet", table, cells).toString());
        try (FileDatabase database = new FileDatabase(Imports.CONTEXT)) {
            assertThat(database.list("SELECT concat_ws(' ', typeof(n), \"at\", typeof(tags)) FROM " + file))
                    .containsExactly("BIGINT 2014-12-01 02:00:00+00 INTEGER[]");
        }
    }

    @Test
    void parquetColumnsAreFoundByNameAndConverted() throws SQLException {
        Path file = parquet(
                "rows.parquet",
                "SELECT 1 AS extra, 12.0::DOUBLE AS \"User ID\", TIMESTAMP '2014-12-01 10:00:00' AS naive,"
                        + " TIMESTAMPTZ '2014-12-01 10:00:00Z' AS instant, 'tea'::BLOB AS word",
                "");

        Imports.Result result = Imports.read(file, "word string; user_id bigint; naive datetime; instant datetime");

        assertThat(result.rows()).containsExactly(row("tea", "12", "2014-12-01 10:00:00", "2014-12-01 18:00:00"));
        assertThat(result.notes()).singleElement().asString().contains("'extra'");
        assertThat(Imports.read(file, "a string; b bigint", "columns=b=1").rows())
                .containsExactly(row(null, "1"));
    }

    @Test
    void aParquetFileThatIsDamagedNearItsEndIsRefused() throws Exception {
        Path file = parquet(
                "rows.parquet",
                "SELECT md5(range::VARCHAR) AS s FROM range(30000)",
                ", ROW_GROUP_SIZE 2048, COMPRESSION zstd");
        assertThat(Imports.read(file, "s string").rows()).hasSize(30_000);
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, bytes.length / 10 * 8, bytes.length / 100 * 95, (byte) 0xFF);
        Files.write(file, bytes);

        assertThatThrownBy(() -> Imports.read(file, "s string"))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("rows.parquet");
    }

    @Test
    void jsonKeepsItsDigitsAndKeysThatOnlyLateLinesHave() throws IOException {
        Path file = jsonLines("\uFEFF" + "{'id':1}\r\n\r\n".repeat(25_000)
                + "{'id':12345678901234567890123,'at':1511544070,'late':{'a':[1]}}");

        assertThat(Imports.read(file, "id string; at datetime; late string", "datePattern=epochSeconds")
                        .rows())
                .hasSize(25_001)
                .startsWith(row("1", null, null))
                .endsWith(row("12345678901234567890123", "2017-11-25 01:21:10", "{\"a\":[1]}"));
    }

    @Test
    void jsonTakesLongNumbersAndThoseThatPythonWrites() throws IOException {
        Path file = jsonLines("{'x':NaN,'a nan':184467440737095516160}\n{'x':-Infinity,'a nan':0.1234567890123456789}");

        assertThat(Imports.read(file, "x double").rows()).containsExactly(row("NaN"), row("-Infinity"));
        assertThat(Imports.read(file, "s string", "columns=s=a nan").rows())
                .containsExactly(row("184467440737095516160"), row("0.1234567890123456789"));
    }

    @Test
    void jsonThatIsNotUtf8OrHasALineOfMoreThan64MegabytesIsRefused() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.jsonl"), "{\"n\":1,\"s\":\"é\"}", ISO_8859_1);
        Path endless = jsonLines("{'n':1" + " ".repeat(65 << 20) + "}");

        assertThatThrownBy(() -> Imports.read(latin, "n bigint")).hasMessageContainingAll("line 1", "UTF-8");
        assertThatThrownBy(() -> Imports.read(endless, "n bigint")).hasMessageContaining("more than 64 MB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'n':1}/{'n':1.5}     |               | line 2: in column n, '1.5' does not fit
            {'n':1}///{'n':1.5}   |               | line 4: in column n, '1.5' does not fit
            {'n':1}/[2]           |               | line 2: it is not a JSON object
            {'n':1}/{'n':         |               | one whole JSON object on each line
            {'n':1}/# note        |               | Malformed JSON
            {'n':1}/{'n':[1,]}    |               | line 2: Malformed JSON
            {'n':1,'m':word}      |               | Malformed JSON
            {'n':NaN,m:1}         |               | Malformed JSON
            {'n':1}{'n':2}        |               | Malformed JSON
            {'n':'\\ud800'}       |               | Malformed JSON
            [{'n':1}]             |               | one object on each line
            {'n':1}/{'N':2}       |               | several keys look like n
            {'count':1}           |               | -Dcolumns=n=NAME
            {'n':1}               | columns=n=1   | JSON has keys
            {'n':1}               | delimiter=tab | -Ddelimiter is for CSV
            {'n':1}               | skipLines=1   | -DskipLines is for CSV
            {'n':1}               | charset=GBK   | -Dcharset is for CSV
            /                     |               | is empty
            """)
    void whatDoesNotFitIsRefused(String text, String option, String cause) throws IOException {
        Path file = jsonLines(text.replace('/', '\n'));

        assertThatThrownBy(() -> Imports.read(file, "n bigint", String.valueOf(option)))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void namesAndOptionsThatContradictTheFormatAreRefused() throws SQLException {
        Path misnamed = parquet("part-00000", "SELECT 1 AS n", "");

        assertThatThrownBy(() -> Imports.read(misnamed, "n bigint")).hasMessageContaining("End its name in .parquet");
        assertThatThrownBy(() -> FileExport.check(folder.resolve("a.jsonl"), true))
                .hasMessageContaining("-Dspreadsheet is for CSV");
        assertThatThrownBy(() -> FileExport.check(folder.resolve("a.parquet.gz"), false))
                .hasMessageContaining("cannot be gzipped");
    }

    /** Changes bytes in a file's schema, to get what DuckDB cannot write. */
    private static Path patched(Path file, String from, String to) throws IOException {
        String bytes = Files.readString(file, ISO_8859_1);
        assertThat(bytes).contains(from);
        return Files.writeString(file, bytes.replace(from, to), ISO_8859_1);
    }

    @Test
    void timesWithOnlyTheOlderAnnotationAreInUtc() throws Exception {
        String time = "TIMESTAMP '2024-01-01 02:00:00'";
        Path file = parquet(
                "rows.parquet", "SELECT [" + time + "] AS l, " + time + "::TIMESTAMP_MS AS a, " + time + " AS b", "");
        // The logical type gets a field number that readers skip.
        patched(file, "L\214", "l\214");

        assertThat(Imports.read(file, "a datetime; b timestamp").rows())
                .containsExactly(row("2024-01-01 10:00:00", "2024-01-01 10:00:00"));
        assertThat(queried(file, "a datetime; b timestamp")).containsExactly("1704074400000 1704074400000000000");
        assertThatThrownBy(() -> Imports.read(file, "l array<datetime>")).hasMessageContaining("older encoding");
    }

    @Test
    void aDecimalThatWouldPassThroughADoubleIsRefused() throws Exception {
        Path file = parquet("rows.parquet", "SELECT 1.5::DECIMAL(38, 18) AS amount", "");
        // After the scale 18, the precision 38 becomes 40.
        patched(file, "\25$\25L", "\25$\25P");

        assertThatThrownBy(() -> Imports.read(file, "amount decimal(38,18)"))
                .hasMessageContainingAll("Column amount", "more than 38 digits");
    }

    @Test
    void aValuePastTheLimitIsRefusedByThatLimit() throws Exception {
        Path lines = jsonLines("{'s':'a'}\n{'s':'" + "x".repeat(12 << 20) + "'}");
        Path parquet = parquet("rows.parquet", "SELECT repeat('x', 12000000)::BLOB AS s", "");

        assertThatThrownBy(() -> Imports.read(lines, "s string")).hasMessageContaining("limit of 8 MB, or a row");
        assertThatThrownBy(() -> Imports.read(parquet, "s binary")).hasMessageContaining("limit of 8 MB, or a row");
    }

    @Test
    void aLongLineOfValuesWithinTheLimitIsImported() throws IOException {
        String value = "x".repeat(6 << 20);

        assertThat(Imports.read(jsonLines("{'a':'" + value + "','b':'" + value + "','c':null}"), "b string")
                        .rows())
                .containsExactly(row(value));
    }

    /** The file is from pyarrow, with use_deprecated_int96_timestamps. */
    @Test
    void int96TimesKeepTheirNanosecondsAndTheirRange() throws Exception {
        Path file = Path.of(TypedFileTest.class.getResource("int96.parquet").toURI());

        assertThat(Imports.read(file, "t timestamp; u datetime").rows())
                .containsExactly(row("2024-01-01 10:00:00.123456789", "9999-12-31 09:00:00"), row(null, null));
        assertThat(queried(file, "t timestamp; u datetime")).containsExactly("1704074400123456789 253402218000000", "");
    }

    /** The rows as DuckDB alone converts them, without a call of Java. */
    private static List<String> queried(Path file, String declaration) throws SQLException {
        try (FileImport reader = new FileImport(
                        file,
                        Imports.columns(declaration),
                        Partition.NONE,
                        List.of(),
                        ImportOptions.DEFAULT,
                        Imports.CONTEXT);
                FileDatabase database = new FileDatabase(Imports.CONTEXT)) {
            ParquetQuery query = reader.asQuery().orElseThrow();
            String values = String.join(", ", query.values().apply((text, type) -> "NULL"));
            return database.list("SELECT concat_ws(' ', " + values + ") FROM " + query.scan());
        }
    }
}
