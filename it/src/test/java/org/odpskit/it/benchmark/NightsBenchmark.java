package org.odpskit.it.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.RowText;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.session.LocalSql;
import org.odpskit.engine.sql.session.SqlOptions;
import org.odpskit.engine.warehouse.Warehouse;

/**
 * Five nights of SQL against the same work in DuckDB's own functions and tables. Both start from one CSV file, in this
 * JVM. {@code -Dnights.rows} sets its size.
 */
class NightsBenchmark {
    private static final int ROWS = Integer.getInteger("nights.rows", 3_000_000);
    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    /** In a generator, pick(k, n) is the row's k-th number from 0 to n - 1. */
    private record Night(String name, String columns, String generator) {}

    private static final List<Night> NIGHTS = List.of(
            new Night("web-log", "user_id BIGINT, happened STRING, url STRING, payload STRING, agent STRING", """
                    pick(1, 100000), TIMESTAMP '2024-03-01' + to_seconds(pick(2, 14 * 86400)),
                    'https://shop' || pick(3, 20) || '.example.com/' || ['item', 'item', 'list'][1 + pick(4, 3)] || '/' || pick(5, 5000)
                        || '?from=home' || if(pick(6, 3) = 0, '&utm=spring' || pick(7, 12), '') || '&page=' || pick(8, 9),
                    json_object('action', ['view', 'view', 'cart', 'buy'][1 + pick(9, 4)], 'version', 3, 'screen', '1170x2532',
                        'cart', json_object('price', pick(10, 50000) / 100, 'count', 1 + pick(11, 5))),
                    'Mozilla/5.0 (' || ['iPhone; CPU OS 17_1', 'Linux; Android 14', 'Windows NT 10.0', 'Macintosh', 'SearchBot'][1 + pick(12, 5)] || ')'"""),
            new Night(
                    "orders",
                    "id BIGINT, buyer BIGINT, shop BIGINT, ordered DATETIME, settled DATETIME, price DECIMAL(10,2), quantity INT, discount STRING",
                    """
                    i, pick(1, 150000), pick(2, 2000), strftime(placed, '%Y-%m-%d %H:%M:%S 000'),
                    if(pick(3, 10) > 0, strftime(placed + to_seconds(pick(4, 100000)), '%Y-%m-%d %H:%M:%S 000'), NULL),
                    CAST(pick(5, 100000) / 100 AS DECIMAL(10, 2)), 1 + pick(6, 5), '0.' || pick(7, 4) || '5'"""),
            new Night(
                    "tags", "id BIGINT, author BIGINT, title STRING, tags STRING, properties STRING, mail STRING", """
                    i, pick(1, 50000),
                    concat_ws(' ', 'The', 'Word' || pick(2, 20000) || ',', 'and', 'term' || pick(3, 300), pick(4, 2030), if(pick(5, 2) = 0, '#topic' || pick(6, 99), 'again!')),
                    concat_ws('|', 'tag' || pick(7, 30), 'tag' || pick(8, 30), if(pick(9, 2) = 0, 'tag' || pick(10, 30), NULL)),
                    'source:app;lang:' || ['en', 'zh', 'fr', 'de'][1 + pick(11, 4)] || ';likes:' || pick(12, 500),
                    'reader' || pick(13, 400000) || '@mail' || pick(14, 40) || '.example'"""),
            new Night(
                    "baskets",
                    "id BIGINT, buyer BIGINT, item BIGINT, bought DATETIME, price DECIMAL(10,2), seen STRING",
                    """
                    i, pick(1, 200000), pick(2, 5000), strftime(placed, '%Y-%m-%d %H:%M:%S 000'),
                    CAST(pick(3, 100000) / 100 AS DECIMAL(10, 2)), concat_ws(';', pick(4, 5000), pick(5, 5000), pick(6, 5000))"""),
            new Night("members", "id BIGINT, born DATETIME, profile STRING, earned BIGINT", """
                    i, strftime(TIMESTAMP '1950-01-01 12:00:00' + to_days(CAST(pick(1, 20000) AS INTEGER)), '%Y-%m-%d %H:%M:%S 000'),
                    json_object('points', pick(2, 9000), 'address', json_object('street', 'Road ' || pick(3, 900), 'city', 'City ' || pick(4, 300))),
                    pick(5, 100)"""));

    @TempDir
    Path folder;

    @Test
    void nights() throws Exception {
        Table table = new Table(
                "nights",
                "A night over " + Wording.number(ROWS) + " rows",
                "Ours",
                "DuckDB",
                "Ours / DuckDB",
                "The same in CPU time",
                "DuckDB, writing its tables as CSV too",
                "Ours / that");
        for (Night night : NIGHTS) {
            Path input = generate(night);
            List<List<Double>> ours = new ArrayList<>();
            List<List<Double>> theirs = new ArrayList<>();
            List<Double> withFiles = new ArrayList<>();
            for (int turn = 0; turn < Measurement.TURNS; turn++) {
                Path root = folder.resolve(night.name() + turn);
                LocalSql sql = warehouse(night, input, root);
                try (Connection connection = connect();
                        Statement plain = connection.createStatement()) {
                    plain.execute(view(night, input));
                    String script = script(night.name() + ".sql");
                    String inDuckDb = script(night.name() + ".duckdb.sql");
                    ours.add(timed(() -> sql.split(script).forEach(sql::execute)));
                    theirs.add(timed(() -> plain.execute(inDuckDb)));
                    withFiles.add(theirs.get(turn).get(0)
                            + timed(() -> writeTables(plain, inDuckDb, root)).get(0));
                    if (turn == 0) {
                        assertEqualTables(sql, plain, inDuckDb);
                    }
                }
                PathUtils.deleteDirectory(root);
            }
            table.row(
                    night.name(),
                    series(ours, 0),
                    series(theirs, 0),
                    series(ours, 0).over(series(theirs, 0)),
                    series(ours, 1).over(series(theirs, 1)),
                    new Series(withFiles),
                    series(ours, 0).over(new Series(withFiles)));
        }
    }

    private Path generate(Night night) throws SQLException {
        Path file = folder.resolve(night.name() + ".csv");
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "COPY (SELECT %s FROM (SELECT i, TIMESTAMP '2024-03-01' + to_seconds(i * 30 * 86400 // %s) AS placed FROM range(%2$s) r(i))) TO %s (FORMAT csv, HEADER false, NULLSTR '\\N')"
                            .formatted(
                                    night.generator()
                                            .replaceAll(
                                                    "pick\\((\\d+), ([^)]+)\\)",
                                                    "CAST(hash(i * 16 + $1) % ($2) AS BIGINT)"),
                                    ROWS,
                                    quoted(file)));
        }
        return file;
    }

    private static LocalSql warehouse(Night night, Path input, Path root) throws IOException {
        LocalSql sql =
                new LocalSql(new Warehouse(root, ZONE), "local", SqlOptions.of(UserFunctions.NONE), (kind, text) -> {});
        sql.split("CREATE TABLE input (" + night.columns() + ")").forEach(sql::execute);
        Files.copy(input, root.resolve("local/__tables__/input/data"), StandardCopyOption.REPLACE_EXISTING);
        // This starts DuckDB, and marks the file as plain, as an import would have.
        sql.split("SELECT * FROM input LIMIT 1").forEach(sql::execute);
        return sql;
    }

    private static String view(Night night, Path input) {
        return "CREATE VIEW input AS FROM read_csv(%s, auto_detect = false, quote = '\"', escape = '\"', nullstr = '\\N', timestampformat = '%%Y-%%m-%%d %%H:%%M:%%S %%g', columns = {%s})"
                .formatted(quoted(input), night.columns().replaceAll("(\\w+) (\\w+(?:\\(.*?\\))?)", "$1: '$2'"));
    }

    /** @param creation a pattern for the words before a table's name */
    private static List<String> tables(String script, String creation) {
        return Pattern.compile(creation + " (\\w+)")
                .matcher(script)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static void writeTables(Statement plain, String script, Path into) throws SQLException {
        for (String name : tables(script, "CREATE (?:TEMP )?TABLE")) {
            plain.execute("COPY " + name + " TO " + quoted(into.resolve(name + ".csv")));
        }
    }

    /** A TEMP table holds structs or JSON, which the two spell differently. The tables that are made from it are compared. */
    private static void assertEqualTables(LocalSql sql, Statement plain, String script) throws SQLException {
        for (String name : tables(script, "CREATE TABLE")) {
            LongSummaryStatistics ours = new LongSummaryStatistics();
            sql.query(sql.split("SELECT * FROM " + name).get(0), (columns, rows) -> {
                List<CellFormat> formats = CellFormat.of(columns, ZONE);
                rows.forEach(row -> ours.accept(hash(RowText.whole(row, formats))));
            });
            LongSummaryStatistics theirs = new LongSummaryStatistics();
            try (ResultSet rows = plain.executeQuery("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM " + name)) {
                String[] row = new String[rows.getMetaData().getColumnCount()];
                while (rows.next()) {
                    for (int i = 0; i < row.length; i++) {
                        row[i] = rows.getString(i + 1);
                    }
                    theirs.accept(hash(Arrays.asList(row)));
                }
            }
            assertThat(ours.getCount()).as(name).isPositive().isEqualTo(theirs.getCount());
            assertThat(ours.getSum()).as("the rows of " + name).isEqualTo(theirs.getSum());
        }
    }

    /** The two spell arrays and the last zeros of a DECIMAL differently. */
    private static long hash(List<String> row) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (String cell : row) {
            String text = String.valueOf(cell);
            if (text.startsWith("[")) {
                text = StringUtils.replaceChars(text, "\" ", "");
            } else if (text.contains(".") && NumberUtils.isParsable(text)) {
                text = new BigDecimal(text).stripTrailingZeros().toPlainString();
            }
            hasher.putUnencodedChars(text).putInt(text.length());
        }
        return hasher.hash().asLong();
    }

    /** Elapsed seconds, then CPU seconds. */
    private static List<Double> timed(Measurement.Work work) throws Exception {
        long cpu = cpuNanos();
        long start = System.nanoTime();
        work.run();
        return List.of((System.nanoTime() - start) / 1e9, (cpuNanos() - cpu) / 1e9);
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    private static Series series(List<List<Double>> turns, int index) {
        return new Series(turns.stream().map(turn -> turn.get(index)).toList());
    }

    private static Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    private static String script(String name) throws IOException {
        return Resources.toString(Resources.getResource(NightsBenchmark.class, name), UTF_8);
    }

    private static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }
}
