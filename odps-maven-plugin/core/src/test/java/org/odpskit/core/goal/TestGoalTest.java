package org.odpskit.core.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** Many cases share each command, since a command starts a job JVM. */
class TestGoalTest {
    private static final String DAILY = "job=daily\nbizdate=20240301\n";
    private static final String ORDERS = "dt,shop,amount\n20240301,a,0.1\n20240301,a,0.2\n20240229,b,7\n";
    private static final String TOTALS = "shop,total\na,0.3\n";

    @TempDir
    Path root;

    private PomProject project;
    private final Map<String, String> verdicts = new TreeMap<>();

    @BeforeEach
    void declare() {
        project = new PomProject(root)
                .configuration("""
                        <jobs><job><name>flow</name><steps><step>daily</step><step>few</step></steps></job></jobs>
                        <sqlSettings><odps.sql.allow.fullscan>false</odps.sql.allow.fullscan></sqlSettings>""")
                .odps("tables.sql", """
                        CREATE TABLE orders (id BIGINT, shop STRING DEFAULT 'web', amount DOUBLE) PARTITIONED BY (dt STRING);
                        CREATE TABLE totals (shop STRING, total DOUBLE) PARTITIONED BY (dt STRING);
                        CREATE TABLE other.rates (rate DECIMAL(4,2)) PARTITIONED BY (hh BIGINT);
                        CREATE TABLE kinds (s STRING, n BIGINT, d DOUBLE, f FLOAT, m DECIMAL(9,2), b BOOLEAN, t DATETIME, day DATE,
                          ts TIMESTAMP, bin BINARY, a ARRAY<STRING>, p MAP<STRING,DOUBLE>, r STRUCT<x:INT>);""")
                .odps("samples/orders/dt=20240301.csv", "id,shop,amount\n1,sample,1\n")
                .odps("checks/few.sql", "SELECT shop FROM totals WHERE dt = '${bizdate}' AND total > 0")
                .odps("sql/made.sql", """
                        CREATE TABLE copied AS SELECT rate, hh FROM other.rates WHERE hh > 0;
                        CREATE VIEW doubled AS SELECT rate * 2 AS twice FROM other.rates;""")
                .odps("sql/daily.sql", """
                        INSERT INTO totals PARTITION (dt = '${bizdate}')
                        SELECT shop, sum(amount) FROM orders WHERE dt = '${bizdate}' GROUP BY shop;""");
    }

    @Test
    void casesPassOrFailByTheirRowsAlone() throws Exception {
        add("plain", "", DAILY, ORDERS, TOTALS);
        add("again", "", DAILY, ORDERS, "\uFEFFTotal;DT;shop\r\n0.30;20240301;a\r\n");
        add("no-samples", "", DAILY, "dt,id\n", "shop\n");
        add("defaults", "", DAILY, "dt\n20240301\n", "shop,total\nweb,\n");
        add("part", "", "job=flow\nexclude=few\nbizdate=20240301 \n", ORDERS, TOTALS);
        add("loose", "", DAILY + "tolerance=0.01", ORDERS, "shop,total\na,0.301\n");
        add("strict", "0.301", DAILY, ORDERS, "shop,total\na,0.301\n");
        add("twice", "totals.csv", DAILY, ORDERS, TOTALS + "a,0.3\n");
        add("none", "totals.csv", DAILY, ORDERS, "shop\n");
        add("other-partition", "20240302", DAILY, ORDERS, "dt,shop\n20240302,a\n");
        add("markup", "<&]]>", DAILY, ORDERS, "shop\n<&]]>\u0001\uFFFE\n");
        add("check", "Job few failed", "job=flow\nbizdate=20240301", ORDERS, TOTALS);
        project.odps(
                "sql/drop.sql",
                "DROP TABLE orders; ALTER TABLE totals RENAME TO gone; CREATE VIEW doubled AS SELECT 1 AS one;");
        verdicts.put("drops", "");
        file("drops/test.properties", "job=drop");
        file("drops/expect/gone.csv", "shop\n");
        verdicts.put("made", "");
        file("made/test.properties", "job=made");
        file("made/given/other.rates.csv", "hh,rate\n02,1.5\n");
        file("made/expect/copied.csv", "hh,rate\n2,1.50\n");
        file("made/expect/doubled.csv", "twice\n3\n");
        file("made/expect/other.rates.csv", "hh\n2\n");

        assertVerdicts();
        assertThat(project.said().lines().filter(line -> line.matches(".*\\d+/14 .*")))
                .hasSize(14);
        assertThat(root.resolve("warehouse")).doesNotExist();
    }

    @Test
    void whateverACaseHoldsIsUsedOrRefused() throws Exception {
        add("parameter", "Did you mean bizdate?", DAILY + "bizdat=1", ORDERS, TOTALS);
        add("no-date", "bizdate=20171203 in ", "job=daily", ORDERS, TOTALS);
        add("key-twice", "gives 'job' twice", DAILY + "job=made", ORDERS, TOTALS);
        add("no-job", "names no job", "bizdate=20240301", ORDERS, TOTALS);
        add("no-flow", "is no flow", DAILY + "select=daily", ORDERS, TOTALS);
        add("tolerance", "gives the tolerance '1%'", DAILY + "tolerance=1%", ORDERS, TOTALS);
        add("no-partition", "lacks the partition column dt", DAILY, "shop\na\n", TOTALS);
        add("given-column", "has no column 'shp'", DAILY, "dt,shp\n1,a\n", TOTALS);
        add("expected-column", "has no column 'totl'", DAILY, ORDERS, "shop,totl\na,1\n");
        add("no-header", "Start the file with a header", DAILY, ORDERS, "a,0.3\n");
        add("empty", "is empty", DAILY, ORDERS, "");
        add("cell", "line 2, column 2 (total)", DAILY, ORDERS, "shop,total\na,much\n");
        Map.of(
                        "expected/totals.csv", "has no use for",
                        "expect/total.csv", "There is no table total in the warehouse of the case",
                        "given/order.csv", "Did you mean orders?",
                        "given/orders/dt=1.csv", "is no CSV file with the name of a table",
                        "expect/totals.tsv", "are for the same table")
                .forEach((path, verdict) -> {
                    String name = path.replaceAll("\\W", "-");
                    add(name, verdict, DAILY, ORDERS, TOTALS);
                    file(name + "/" + path, TOTALS);
                });
        verdicts.put("rounded", "'1.234' does not fit the column, which takes at most 2 digits after the point");
        file("rounded/test.properties", "job=made");
        file("rounded/given/other.rates.csv", "hh,rate\n2,1.23\n");
        file("rounded/expect/copied.csv", "rate\n1.234\n");
        verdicts.put("nothing", "expects nothing");
        file("nothing/test.properties", DAILY);

        assertVerdicts();
    }

    @Test
    void anUpdateWritesWhatReadsBackEqual() {
        String passing = "Total;shop\r\n0.3;a\r\n";
        add("passing", "", DAILY, ORDERS, passing);
        add(
                "stale",
                "",
                DAILY,
                "dt,shop\n20240301,b\n20240301,\n20240301,a\n20240301,\"\"\n20240301,shop\n",
                "shop\nold\n");
        project.odps("sql/kinds.sql", """
                INSERT INTO kinds SELECT ' NULL,"\\n', -1L, 1.0 / 3, CAST(0.1 AS FLOAT), 1.5BD, true, DATETIME '2024-03-01 12:00:00',
                  DATE '2024-03-01', TIMESTAMP '2024-03-01 12:00:00.123456789', CAST('x' AS BINARY), array('', NULL), map('k', 0.5), named_struct('x', 1);
                INSERT INTO kinds (s, d) VALUES (NULL, NULL), ('', CAST('NaN' AS DOUBLE)), ('\\\\N', 1e300), ('NULL', NULL);
                CREATE VIEW texts AS SELECT s FROM kinds;""");
        file("new/test.properties", "job=kinds");

        assertThat(project.test(true)).isEmpty();
        assertThat(project.said())
                .contains("Created ", "kinds.csv with 5 rows", "texts.csv with 5 rows", "Rewrote ")
                .doesNotContain("passing/");
        assertThat(project.text("src/test/odps/passing/expect/totals.csv")).isEqualTo(passing);
        assertThat(project.text("src/test/odps/stale/expect/totals.csv"))
                .isEqualTo("shop\n\\N\n\"\"\na\nb\n\"shop\"\n");
        assertThat(project.test(false)).isEmpty();
    }

    /** @param verdict a part of its failure, or empty if it must pass */
    private void add(String name, String verdict, String properties, String orders, String totals) {
        verdicts.put(name, verdict);
        file(name + "/test.properties", properties);
        file(name + "/given/orders.csv", orders);
        file(name + "/expect/totals.csv", totals);
    }

    private void file(String path, String text) {
        project.file("src/test/odps/" + path, text);
    }

    private void assertVerdicts() throws Exception {
        String failure = project.test(false);
        Document report = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(root.resolve("target/reports/TEST-odps.job.xml").toFile());
        SoftAssertions softly = new SoftAssertions();
        for (Map.Entry<String, String> verdict : verdicts.entrySet()) {
            String reported = XPathFactory.newInstance()
                    .newXPath()
                    .evaluate("//testcase[@name='" + verdict.getKey() + "']/*[@message]", report);
            if (verdict.getValue().isEmpty()) {
                softly.assertThat(reported).as(verdict.getKey()).isEmpty();
                softly.assertThat(project.said()).contains(" " + verdict.getKey() + ": passed");
            } else {
                softly.assertThat(reported).as(verdict.getKey()).contains(verdict.getValue());
                softly.assertThat(failure).contains("Case " + verdict.getKey() + ": ");
            }
        }
        softly.assertAll();
    }
}
