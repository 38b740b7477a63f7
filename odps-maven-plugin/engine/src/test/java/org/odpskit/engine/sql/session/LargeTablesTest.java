package org.odpskit.engine.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.odps.io.LongWritable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.sql.TestSession;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableRef;

/** Large tables are read and written by several threads, and all statements share one DuckDB. */
class LargeTablesTest {
    private static final int ROWS = 300_000;

    @TempDir
    static Path folder;

    private static TestSession sql;

    /** Over 16 MB, with line breaks and quotes inside values, where no cut may fall. */
    @BeforeAll
    static void writeTable() throws IOException {
        sql = new TestSession(folder, SqlOptions.of(UserFunctions.NONE).with(UserFunctions.NONE, 2));
        sql.run("create table big (n bigint, bad bigint, s string)");
        try (BufferedWriter file = Files.newBufferedWriter(folder.resolve("local/__tables__/big/data"))) {
            for (int n = 0; n < ROWS; n++) {
                file.write(n + (n == ROWS - 1 ? ",x" : ",1") + ",\"7,1,\"\"\n" + "-".repeat(50) + "\n\"\n");
            }
        }
    }

    @Test
    void everyRowIsReadOnceAndCounted() {
        assertThat(sql.rows("select count(*), sum(n), min(length(s)), max(length(s)) from big"))
                .containsExactly(ROWS + "|" + (ROWS - 1L) * ROWS / 2 + "|57|57");
        assertThat(sql.session.rowsRead()).containsEntry(TableRef.parse("big", "local"), (long) ROWS);
    }

    @Test
    void aBadCellNamesItsPlace() {
        assertThatThrownBy(() -> sql.run("select sum(bad) from big"))
                .hasMessageContaining("data, line " + (3 * ROWS - 2) + ", column bad holds 'x'");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            copied   => select n from big
            sorted   => select 299999 - n n from big order by n
            filtered => select n from (select 299999 - n n, s from big order by n) t where s <> ''
            exploded => select m from (select 299999 - n n from big order by n) t lateral view explode(array(n)) e as m
            listed   => select explode(l) from (select collect_list(n) l from (select 299999 - n n from big order by n) t) u
            shared   => with t as (select 299999 - n n from big order by n) select n from t where n < 9 union all select n from t where n >= 9
            """)
    void aTableKeepsTheOrderOfItsQuery(String table, String query) {
        TableRef ref = TableRef.parse(table, "local");
        sql.run("create table " + table + " as " + query);

        LongStream.Builder stored = LongStream.builder();
        try (RowReader rows = sql.warehouse.read(ref)) {
            rows.forEach(row -> stored.add(((LongWritable) row[0]).get()));
        }
        assertThat(Arrays.mismatch(
                        stored.build().toArray(), LongStream.range(0, ROWS).toArray()))
                .isEqualTo(-1);
        assertThat(sql.session.rowsWritten()).containsEntry(ref, (long) ROWS);
    }

    @Test
    void aFailureInTheLastSliceLeavesTheTableAsItWas() {
        sql.run("create table kept as select 1L n");

        assertThatThrownBy(() ->
                        sql.run("insert overwrite table kept select if(n = 299999, -9223372036854775808L, n) from big"))
                .hasMessageContaining("a whole number from -9223372036854775807");
        assertThat(sql.rows("select n from kept")).containsExactly("1");
    }

    @Test
    void aStatementNeverCallsTheFunctionsOfTheOneBefore() {
        assertThat(sql.rows("select lpad(s, 3, '-') from values ('a') t(s)")).containsExactly("--a");
        assertThat(sql.rows("select rpad(s, 3, '-') from values ('a') t(s)")).containsExactly("a--");
        assertThat(sql.rows("select instr(s, 'a', 1) from values ('a') t(s)")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"link/new", "real/../real/it's"})
    void theWarehouseMayHaveAnyPath(String path, @TempDir Path parent) throws IOException {
        Files.createSymbolicLink(parent.resolve("link"), Files.createDirectory(parent.resolve("real")));
        TestSession other = new TestSession(parent.resolve(path), SqlOptions.of(UserFunctions.NONE));

        other.run(
                "SELECT 1; CREATE TABLE t AS SELECT n, repeat('x', 30) s FROM (SELECT explode(sequence(1, 20000)) AS (n)) numbers");
        other.run("INSERT INTO t SELECT 0, ''");

        assertThat(other.rows("INSERT INTO t SELECT * FROM t; SELECT count(*) FROM t"))
                .containsExactly("40002");
    }
}
