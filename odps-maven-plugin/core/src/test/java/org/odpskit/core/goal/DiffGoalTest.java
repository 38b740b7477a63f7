package org.odpskit.core.goal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.odpskit.core.target.transfer.Transcript;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.session.SqlOptions;
import org.odpskit.engine.sql.session.SqlSession;

class DiffGoalTest {
    private static final SqlOptions OPTIONS = SqlOptions.of(UserFunctions.NONE);

    private PomProject project;

    @BeforeEach
    void createTables(@TempDir Path folder) {
        project = new PomProject(folder)
                .configuration("<sqlSettings><odps.sql.allow.fullscan>false</odps.sql.allow.fullscan></sqlSettings>");
        sql("""
                CREATE TABLE sales (id BIGINT, total DOUBLE) PARTITIONED BY (dt STRING, hh BIGINT);
                INSERT INTO sales PARTITION (dt, hh) VALUES (1, 2.5, '1', 2), (1, 2.5, '2', 2), (1, 3.5, '3', 2);
                CREATE VIEW first_day AS SELECT id, total, hh FROM sales WHERE dt = '1';""");
    }

    private void sql(String script) {
        SqlSession session =
                project.environment.open(List.of(), new Transcript()).sql(OPTIONS);
        session.split(script).forEach(session::execute);
    }

    private String diff(String table, String against, String file, String key) {
        new DiffGoal(table, against, file == null ? null : project.root.resolve(file), key, ImportOptions.DEFAULT)
                .run(project.context(), OPTIONS);
        return project.said();
    }

    @Test
    void partitionsDoNotDifferByTheirNames() {
        project.typed.put("day", "2");

        assertThat(diff("sales/dt=1", "sales/dt=${day}", null, null))
                .isEqualTo("sales/dt=1 and sales/dt=2 are equal. Each has 1 row.");
        assertThat(diff("sales/dt=2/hh=02", "first_day", null, "id")).contains("are equal");
    }

    @Test
    void aKeyShowsWhatChanged() {
        assertThatThrownBy(() -> diff("sales/dt=1", "sales/dt=3", null, "id"))
                .hasMessageContaining("sales/dt=1 and sales/dt=3 differ: 1 changed row.");
        assertThat(project.said()).isEqualTo("""
                sales/dt=1 has 1 row, and sales/dt=3 has 1.
                1 changed row, by column:
                  column  rows
                  ------  ----
                  total      1
                The changes:
                  row   column  sales/dt=1  sales/dt=3
                  ----  ------  ----------  ----------
                  id=1  total          2.5         3.5""");
    }

    @Test
    void aTableOfAnotherSchemaIsComparedByItsCommonColumns() {
        sql("""
                SET odps.namespace.schema=true;
                CREATE SCHEMA old;
                CREATE TABLE old.sales AS SELECT total, id, dt, 'x' AS note FROM sales WHERE dt < '3';""");

        assertThatThrownBy(() -> diff("sales", "local.old.sales", null, null))
                .hasMessageContaining("3 differences of schema, 1 row only in sales.");
        assertThat(project.said())
                .contains(
                        "Column hh (BIGINT) is only in sales.",
                        "Column note (STRING) is only in local.old.sales.",
                        "Column id stands before total in sales, and after it in local.old.sales.")
                .doesNotContain("all rows are equal");
    }

    @Test
    void aNewColumnLeavesNoDoubtAboutTheOthers() {
        sql("CREATE TABLE wider AS SELECT *, 1 AS n FROM first_day;");

        assertThatThrownBy(() -> diff("wider", "first_day", null, null))
                .hasMessageContaining("1 difference of schema.");
        assertThat(project.said()).contains("In the columns that both have, all rows are equal.");
    }

    @Test
    void aFileIsReadAsAnImportReadsItAndLeavesNothing() {
        project.file("day.csv", "Total;ID;hh\r\n2.5;1;2\r\n").file("bad.csv", "id,total,hh\nx,1,2\n");
        Map<String, List<String>> before = project.tables();

        assertThat(diff("sales/dt=1", null, "day.csv", null)).contains("sales/dt=1 and day.csv are equal");
        assertThat(diff("first_day", null, "day.csv", "id")).contains("are equal");
        assertThatThrownBy(() -> diff("sales/dt=3", null, "day.csv", "id")).hasMessageContaining("1 changed row");
        assertThatThrownBy(() -> diff("sales/dt=1", null, "bad.csv", null)).hasMessageContaining("bad.csv, line 2");
        assertThat(project.tables()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DECIMAL(4,2)                       | 1.23BD                      | %s
            ARRAY<DECIMAL(4,2)>                | array(1.23BD)               | [%s]
            MAP<STRING,DECIMAL(4,2)>           | map('a', 1.23BD)            | {"a":%s}
            STRUCT<p:DECIMAL(4,2)>             | named_struct('p', 1.23BD)   | {"p":%s}
            DECIMAL(38,2)                      | 1.23BD                      | %s
            """)
    void aDecimalOfAFileIsNeverRoundedIntoAgreement(String type, String value, String cell) {
        sql("CREATE TABLE rates AS SELECT CAST(" + value + " AS " + type + ") AS rate;");
        String csv = "rate\n\"" + cell.replace("\"", "\"\"") + "\"\n";
        String json = "{\"rate\":" + cell + "}\n";

        Map.of("rates.csv", csv, "rates.jsonl", json).forEach((name, text) -> {
            project.file(name, text.formatted("1.2300"));
            assertThat(diff("rates", null, name, null)).contains("are equal");
            project.file(name, text.formatted("1.234"));
            assertThatThrownBy(() -> diff("rates", null, name, null))
                    .hasMessageContainingAll(name + ", line", "at most 2 digits after the point");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "sales, , , , Nothing is named to compare with",
        "sales, first_day, a.csv, , Both -Dagainst and -DagainstFile",
        "sales, SALES, , , Both -Dtable and -Dagainst name local.sales",
        "sales, sale, , , There is no table sale",
        "sales/dt=1, sales/dt=9, , , has no partition dt=9",
        "sales/dt=1, first_day/dt=1, , , has no partitions",
        "sales/dt=1, sales/dt=2, , idd, There is no column 'idd' in sales/dt=1",
        "sales/dt=1, sales/dt=2, , dt, which has one value",
        "sales/dt=1, sales/dt=2, , '', -Dkey lacks"
    })
    void aMistakeIsNamed(String table, String against, String file, String key, String message) {
        assertThatThrownBy(() -> diff(table, against, file, key))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(message);
    }
}
