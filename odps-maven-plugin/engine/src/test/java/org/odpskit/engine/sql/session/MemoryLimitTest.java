package org.odpskit.engine.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.engine.sql.TestSession;

/** Work on more data than {@code odps.sqlMemory} holds. */
class MemoryLimitTest {
    @TempDir
    Path folder;

    @Test
    void anApproximatePercentileHoldsOnlyItsBins() {
        TestSession sql = new TestSession(folder, new SqlOptions(Optional.of("64MB"), () -> {}));

        assertThat(
                        sql.rows(
                                "SELECT percentile_approx((i + j) % 100, 0.5) FROM (SELECT explode(sequence(1, 3000)) AS (i)) t LATERAL VIEW explode(sequence(1, 4000)) u AS j"))
                .containsExactly("49.0");
    }

    @Test
    void aTableLargerThanTheMemoryLimitPasses() {
        TestSession sql = new TestSession(folder, new SqlOptions(Optional.of("128MB"), () -> {}));

        sql.run(
                "CREATE TABLE t AS SELECT n, repeat(CAST(n AS STRING), 200) s FROM (SELECT explode(sequence(1, 200000)) AS (n)) numbers");

        assertThat(sql.rows("CREATE TABLE u AS SELECT * FROM t; SELECT count(*), sum(length(s)) FROM u"))
                .containsExactly("200000|217779000");
        assertThat(sql.rows("""
                        CREATE TABLE v TBLPROPERTIES ('transactional'='true') AS SELECT * FROM t;
                        MERGE INTO v USING (SELECT n * 100 AS n FROM t WHERE n <= 2001) w ON v.n = w.n
                        WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (w.n, '');
                        SELECT count(*), max(n) FROM v""")).containsExactly("198001|200100");
    }
}
