package org.odpskit.core.target.transfer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.odps.Column;
import com.google.common.collect.Streams;
import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.core.target.Target;
import org.odpskit.core.target.local.LocalTarget;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.files.FileContext;
import org.odpskit.engine.files.FileImport;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.session.DirectTransfer;
import org.odpskit.engine.sql.session.SqlOptions;
import org.odpskit.engine.sql.session.SqlScript;
import org.odpskit.engine.sql.session.TableScript;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.warehouse.Snapshot;
import org.odpskit.engine.warehouse.Warehouse;

/** Rows that DuckDB carries alone, against the same rows through Java. */
class DirectTransferTest {
    private static final int ROWS = 12_000;
    private static final String TEXTS =
            "['', ' a', 'a ', '\\N', 'NULL', 'a,b', '\"', chr(9), chr(0), chr(65279) || 'x', '米饭😀', '#', '1.2E+11']";
    private static final String TIME = "make_timestamp(((h % 8000000000000)::BIGINT - 4000000000000) * 1000)";
    private static final String NUMBER = "((h % 2000001)::BIGINT - 1000000)";

    /** A type of the table, and values of the file that fill it. Each is a function of the seeded number h. */
    private static final List<List<String>> CONVERSIONS = List.of(
            List.of("string", TEXTS + "[1 + (h % 13)::INT]"),
            List.of("varchar(3)", "left(" + TEXTS + "[1 + (h % 13)::INT], 3)"),
            List.of("string", "h"),
            List.of("string", "encode('é' || h)"),
            List.of("string", "(" + NUMBER + " / 100)::DECIMAL(9, 2)"),
            List.of("string", "DATE '2000-01-01' + (h % 9999)::INT"),
            List.of("bigint", "[9223372036854775807, -9223372036854775807, " + NUMBER + "][1 + (h % 3)::INT]"),
            List.of("int", NUMBER + "::DOUBLE"),
            List.of("smallint", "(h % 200)::UTINYINT"),
            List.of("tinyint", "(h % 100)::DECIMAL(9, 3)"),
            List.of(
                    "double",
                    "[-0.0::DOUBLE, 5e-99, 1e23, " + NUMBER + " * pow(1.1, (h % 999)::INT - 500)][1 + (h % 4)::INT]"),
            List.of("double", "(" + NUMBER + " / 7)::FLOAT"),
            List.of("double", "h"),
            List.of("double", "(h::DECIMAL(38, 0) * 0.000000001)"),
            List.of("float", "(" + NUMBER + " / 7)::FLOAT"),
            List.of("float", NUMBER + " / 7"),
            List.of("decimal(18,2)", "(" + NUMBER + " / 100)::DECIMAL(9, 2)"),
            List.of("decimal(18,4)", "(" + NUMBER + " / 10)::DECIMAL(9, 1)"),
            List.of("decimal(38,10)", "(" + NUMBER + " / 100)::DECIMAL(30, 10)"),
            List.of("decimal", NUMBER),
            List.of("boolean", "h % 2 = 0"),
            List.of("date", "[DATE '0001-01-01', DATE '9999-12-31', " + TIME + "::DATE][1 + (h % 3)::INT]"),
            List.of("datetime", "[TIMESTAMPTZ '9999-12-31 01:00:00Z', " + TIME + "::TIMESTAMPTZ][1 + (h % 2)::INT]"),
            List.of(
                    "datetime",
                    "(date_trunc('day', " + TIME + ") + to_milliseconds(43200000 + (h % 3)::INT * 500))::TIMESTAMP_MS"),
            List.of("timestamp", TIME + "::TIMESTAMPTZ + to_microseconds((h % 1000)::INT)"),
            List.of("timestamp", "(date_trunc('day', " + TIME + ") + to_hours(12))::TIMESTAMP_NS"));

    private static final String EVERY_TYPE = Streams.mapWithIndex(
                    CONVERSIONS.stream(), (pair, i) -> name(i) + " " + pair.get(0))
            .collect(joining(", ", "(", ") partitioned by (dt string, hh bigint)"));

    @TempDir
    Path folder;

    private ZoneId zone = ZoneId.of("Asia/Shanghai");

    /** One warehouse. If it is not direct, it hides its files, as MaxCompute does. */
    private final class Side {
        final Transcript console = new Transcript();
        final Path root;
        final Warehouse warehouse;
        final Target target;

        Side(boolean direct, String table) throws IOException {
            root = Files.createTempDirectory(folder, "side");
            warehouse = new Warehouse(root.resolve("warehouse"), zone);
            warehouse.create(
                    TableScript.parse("create table t " + table, "local").get(0));
            Target local = new LocalTarget(warehouse, "local", console);
            target = direct
                    ? local
                    : Reflection.newProxy(
                            Target.class,
                            (proxy, method, arguments) -> method.getName().equals("directTransfer")
                                    ? Optional.empty()
                                    : method.invoke(local, arguments));
        }

        FileContext context() {
            return new FileContext(zone, new DuckDbOnDemand(() -> {}));
        }

        /** What the user is told. */
        String load(Path file, String table, WriteMode mode, ImportOptions options) {
            console.progress.clear();
            try {
                return new TableImport(file, context(), options, console)
                                .into(target, TableRef.parse(table, "local"), mode, false)
                        + console.lines;
            } catch (UserException e) {
                return e.problem() + e.nextStep();
            }
        }

        String load(Path file) {
            return load(file, "t", WriteMode.REPLACE, ImportOptions.DEFAULT);
        }

        /** The export's own database converts the rows that went through Java. */
        Path export(String table, String name, boolean throughJava) {
            AtomicInteger databases = new AtomicInteger();
            FileContext counting = new FileContext(zone, settings -> {
                databases.incrementAndGet();
                return context().duckDb().connect(settings);
            });
            TableExport export = new TableExport(root.resolve(name), counting, false, false, console);
            long rows = table.startsWith("SELECT")
                    ? export.from(target.sql(SqlOptions.of(UserFunctions.NONE)), new SqlScript(table))
                    : export.from(target, TableRef.parse(table, "local"));
            console.info(rows + " rows");
            assertThat(databases).hasValue(throughJava ? 1 : 0);
            return root.resolve(name);
        }

        List<String> rows() throws IOException {
            return Files.readAllLines(export("t", "rows.csv", false));
        }
    }

    private Path parquet(String name, String values) throws SQLException, IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        duckDb("COPY (SELECT " + values + " FROM (SELECT range AS i, hash(range, 23) AS h FROM range(" + ROWS
                + "))) TO '" + file + "' (FORMAT parquet, ROW_GROUP_SIZE 2048, COMPRESSION uncompressed); SELECT 1");
        return file;
    }

    /** The names that DuckDB's columns have too, in another order. */
    private static String name(long column) {
        return "r" + (CONVERSIONS.size() - 1 - column);
    }

    private Path everyType() throws SQLException, IOException {
        return parquet(
                "in.parquet",
                Streams.mapWithIndex(
                                CONVERSIONS.stream(),
                                (pair, i) -> "CASE WHEN hash(h, " + i + ") % 9 > 0 THEN " + pair.get(1) + " END AS "
                                        + name(i))
                        .collect(joining(", ", "1 AS extra, h % 2 AS dt, '0' || h % 3 AS hh, ", "")));
    }

    private static List<String> duckDb(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            for (ResultSet rows = statement.executeQuery("SET TimeZone = 'UTC'; " + sql); rows.next(); ) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    private static List<String> contents(Path file) throws SQLException, IOException {
        return file.toString().endsWith(".jsonl")
                ? Files.readAllLines(file)
                : duckDb("SELECT column_name || column_type FROM (DESCRIBE FROM '" + file
                        + "') UNION ALL SELECT r::VARCHAR FROM '" + file + "' r");
    }

    private static void assertSame(List<String> direct, List<String> throughJava) {
        Streams.forEachPair(
                direct.stream(),
                throughJava.stream(),
                (one, other) -> assertThat(one).isEqualTo(other));
        assertThat(direct).hasSameSizeAs(throughJava);
    }

    private static boolean isStoredByDuckDb(Side side, Path file) {
        List<Column> columns =
                side.warehouse.table(TableRef.parse("t", "local").table()).columnsWithOpen(Partition.NONE);
        try (FileImport reader =
                new FileImport(file, columns, Partition.NONE, List.of(), ImportOptions.DEFAULT, side.context())) {
            return reader.asQuery()
                    .filter(query -> new DirectTransfer(side.warehouse)
                            .store(query, TableRef.parse("t", "local"), WriteMode.REPLACE)
                            .isPresent())
                    .isPresent();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Asia/Shanghai", "America/New_York"})
    void bothWaysGiveTheSameRowsOfEveryType(String zoneName) throws Exception {
        zone = ZoneId.of(zoneName);
        Path file = everyType();
        Side direct = new Side(true, EVERY_TYPE);
        Side java = new Side(false, EVERY_TYPE);

        assertThat(isStoredByDuckDb(direct, file)).isTrue();
        assertThat(direct.load(file))
                .startsWith("12,000 rows in 6 partitions")
                .contains("extra")
                .isEqualTo(java.load(file));
        assertSame(direct.rows(), java.rows());
    }

    @ParameterizedTest
    // New York's repeated hours make its files ones that only our own reader may read.
    @CsvSource({"Asia/Shanghai, t, out.parquet", "Asia/Shanghai, t/dt=1, out.jsonl", "America/New_York, t, out.jsonl"})
    void bothWaysExportTheSameFile(String zoneName, String source, String name) throws Exception {
        zone = ZoneId.of(zoneName);
        Path file = everyType();
        Side direct = new Side(true, EVERY_TYPE);
        Side java = new Side(false, EVERY_TYPE);
        direct.load(file);
        java.load(file);

        assertSame(contents(direct.export(source, name, false)), contents(java.export(source, name, true)));
        assertThat(direct.console.lines).isEqualTo(java.console.lines);
        assertSame(
                contents(direct.export(
                        "SELECT * EXCEPT (dt, hh) FROM t WHERE dt = '1' AND hh = 2", "query" + name, false)),
                contents(java.export("t/dt=1/hh=02", "query" + name, true)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bigint          | 1::BIGINT                   | -9223372036854775808              | row 11001
            int             | 1::BIGINT                   | 2147483648                        | row 11001
            bigint          | 1::DOUBLE                   | 1.5                               | row 11001
            bigint          | 1::DOUBLE                   | 1e17                              | 12,000 rows
            float           | 1::DOUBLE                   | 1e39                              | row 11001
            double          | 1::DOUBLE                   | 'nan'                             | 12,000 rows
            decimal(4,2)    | 1.00                        | 100.00                            | row 11001
            decimal(4,2)    | 1.000                       | 1.005                             | 12,000 rows
            varchar(2)      | 'a'                         | 'abc'                             | row 11001
            string          | 'a'                         | e'a\\r\\nb'                       | 12,000 rows
            string          | 'a'::BLOB                   | '\\xFF'                           | Cannot read
            string not null | 'a'                         | NULL                              | row 11001
            char(3)         | 'a'                         | 'b '                              | 12,000 rows
            date            | DATE '2024-01-01'           | 'infinity'                        | row 11001
            datetime        | TIMESTAMP '2024-01-01'      | '2024-01-01 00:00:00.0001'        | row 11001
            datetime        | TIMESTAMP '2024-01-01'      | '1988-04-17 02:30:00'             | row 11001
            datetime        | TIMESTAMPTZ '2024-01-01'    | 'infinity'                        | row 11001
            datetime        | TIMESTAMPTZ '2024-01-01'    | '9999-12-31 23:59:59Z'            | 12,000 rows
            timestamp       | '2024-01-01'::TIMESTAMP_NS  | '2024-01-01 00:00:00.000000001'   | 12,000 rows
            """)
    void oneOddValueHasTheSameOutcome(String type, String usual, String odd, String outcome) throws Exception {
        Path file = parquet("in.parquet", "h, CASE i WHEN 11000 THEN " + odd + " ELSE " + usual + " END AS v");
        Side direct = new Side(true, "(h string, v " + type + ")");
        Side java = new Side(false, "(h string, v " + type + ")");

        assertThat(direct.load(file)).contains(outcome).isEqualTo(java.load(file));
        assertSame(direct.rows(), java.rows());
    }

    @ParameterizedTest
    @CsvSource({"32, true", "10, false", "13, false"})
    void aStoredFileIsMarkedAsPlainUnlessATextBreaksItsLine(int character, boolean isPlain) throws Exception {
        Path file = parquet("in.parquet", "h || CASE i WHEN 11000 THEN chr(" + character + ") ELSE '' END AS s");
        Side direct = new Side(true, "(s string)");
        TableRef table = TableRef.parse("t", "local");

        assertThat(isStoredByDuckDb(direct, file)).isTrue();

        try (Snapshot stored = direct.warehouse.snapshot(List.of(table))) {
            assertThat(stored.parts(table)
                            .get(0)
                            .splits()
                            .get(0)
                            .file(zone)
                            .orElseThrow()
                            .rows()
                            .isPresent())
                    .isEqualTo(isPlain);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ['1', '2']   | 12,000 rows in 2 partitions
            ['2', '02']  | 12,000 rows in 2 partitions
            ['1', 'x']   | takes a whole number
            ['1', '']    | row
            ['1', NULL]  | row
            """)
    void partitionsFromAColumnHaveTheSameOutcome(String values, String outcome) throws Exception {
        Path file = parquet("in.parquet", "h, " + values + "[1 + (h % 2)::INT] AS hh");
        Side direct = new Side(true, "(h string) partitioned by (hh bigint)");
        Side java = new Side(false, "(h string) partitioned by (hh bigint)");

        assertThat(direct.load(file)).contains(outcome).isEqualTo(java.load(file));
        assertSame(direct.rows(), java.rows());
    }

    @Test
    void partsAreAddedInOrderAndOptionsHold() throws Exception {
        parquet("parts/b.parquet", "h::VARCHAR AS name, i AS n");
        Path parts = parquet("parts/a.parquet", "i::VARCHAR AS name, -i AS n").getParent();
        Side direct = new Side(true, "(n bigint, name string) partitioned by (dt string)");
        Side java = new Side(false, "(n bigint, name string) partitioned by (dt string)");

        assertThat(isStoredByDuckDb(new Side(true, "(n bigint, name string)"), parts))
                .isTrue();
        for (ImportOptions options : List.of(
                ImportOptions.DEFAULT,
                new ImportOptions(
                        null, null, null, null, "name=2", null, null, null, false, null, false, false, false, false),
                new ImportOptions(
                        null, null, null, null, null, null, null, "7", false, null, false, false, false, false))) {
            assertThat(direct.load(parts, "t/dt=1", WriteMode.APPEND, options))
                    .startsWith("24,000 rows")
                    .isEqualTo(java.load(parts, "t/dt=1", WriteMode.APPEND, options));
        }
        assertSame(direct.rows(), java.rows());
    }
}
