package org.odpskit.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.it.support.Maven;
import org.odpskit.it.support.Repository;
import org.odpskit.it.support.UserProject;

/** Import, export and SQL on the local warehouse, as they are typed. */
class FilesAndSqlIT {
    private UserProject project;

    @BeforeEach
    void declareATable(@TempDir Path folder) {
        project = new UserProject(folder)
                .pom(UserProject.SDK, "")
                .tables(
                        "CREATE TABLE orders (id BIGINT, shop STRING, price DOUBLE, paid DATETIME) PARTITIONED BY (dt STRING);");
    }

    @Test
    void millionsOfEmptyRowsNeedLittleHeap() {
        project.file("sheet.csv", "id,shop,price,paid\n" + ("1,,,\n" + "\n".repeat(999)).repeat(3000));

        project.maven()
                .env("MAVEN_OPTS", "-Xmx128m -XX:ActiveProcessorCount=4")
                .run("odps:import", "-Dtable=orders/dt=1", "-Dfile=sheet.csv")
                .assertSucceeded()
                .assertSays("Dropped 2,997,000 empty rows", "Imported 3,000 rows");
    }

    @Test
    void aSpreadsheetsFileIsRefusedUntilItsOptionsAreGivenAndThenTravelsBothWays() throws IOException {
        Files.writeString(
                project.path("订单.csv"),
                "Orders;;;\r\nShop;ID;Price;Paid\r\n茶馆;1;4,5;03/04/2014\r\n;;;\r\n=1+1;2;NA;\r\n",
                Charset.forName("GBK"));

        project.mvn("odps:import", "-Dtable=orders/dt=1", "-Dfile=订单.csv")
                .assertFailed()
                .assertSays("订单.csv, line 3, column 1 (shop): these bytes are not UTF-8.", "-Dcharset=GBK")
                .assertNeverSays("\tat ");
        assertThat(project.rows("orders")).isEmpty();

        project.mvn(
                        "odps:import",
                        "-Dtable=orders/dt=1",
                        "-Dfile=订单.csv",
                        "-Dcharset=GBK",
                        "-DdecimalMark=comma",
                        "-DdatePattern=d/M/yyyy",
                        "-DnullText=NA")
                .assertSucceeded()
                .assertSays(
                        "Target: local warehouse warehouse", "Dropped 1 empty row", "Imported 2 rows to orders/dt=1");
        List<String> rows = List.of("1,茶馆,4.5,2014-04-03 00:00:00", "2,=1+1,null,null");
        assertThat(project.rows("orders/dt=1")).isEqualTo(rows);

        project.mvn("odps:export", "odps:import", "-Dtable=orders", "-Dfile=out/all.csv", "-Dspreadsheet", "-Dappend")
                .assertSucceeded()
                .assertSays("Exported 2 rows of orders to out/all.csv.", "Added 2 rows in 1 partition to orders");
        assertThat(Files.readString(project.path("out/all.csv")))
                .startsWith("\uFEFFid,shop,price,paid,dt\n")
                .contains("\"'=1+1\"");
        assertThat(project.rows("orders/dt=1"))
                .isEqualTo(Stream.concat(rows.stream(), rows.stream()).toList());
    }

    @Test
    void aScriptFillsATableAndAQueryPrintsIt() {
        project.file("fill.sql", """
                -- Two days; one shop each.
                INSERT INTO orders PARTITION (dt) VALUES (1, '茶馆', 4.5, NULL, '1'), (2, 'Deli', 12, NULL, '2');
                CREATE TABLE takings AS SELECT shop, sum(price) AS total FROM orders GROUP BY shop;
                """);

        project.mvn("odps:sql", "-Dfile=fill.sql")
                .assertSucceeded()
                .assertSays("Added 2 rows in 2 partitions to orders.");

        project.mvn(
                        "odps:sql",
                        "-Dsql=SELECT * FROM takings WHERE total>2 order by total desc limit 100; SELECT '$${user.home} $$' AS t")
                .assertSucceeded()
                .assertSays(
                        "[INFO] shop  total\n[INFO] ----  -----\n[INFO] Deli   12.0\n[INFO] 茶馆    4.5\n[INFO] 2 rows.",
                        "[INFO] ${user.home} $$\n");
    }

    @Test
    void aFolderOfOtherColumnsIsImportedAndAQueryOfItTravelsAsParquet() {
        project.file("parts/a.csv", "# made today\nNumber,Store\n1,Deli\n")
                .file("parts/b.csv", "# made today\nNumber,Store\n2,NULL\n");

        project.mvn(
                        "odps:import",
                        "-Dtable=orders/dt=1",
                        "-Dfile=parts",
                        "-DskipLines=1",
                        "-Dcolumns=id=Number,shop=2",
                        "-DnullText=")
                .assertSucceeded()
                .assertSays("Read 2 files", "Imported 2 rows");
        project.mvn("odps:export", "-Dsql=SELECT * FROM orders", "-Dtable=orders", "-Dfile=out.parquet")
                .assertFailed()
                .assertSays("Both -Dtable and -Dsql are given.");
        project.mvn("odps:export", "-Dsql=SELECT id + 10 AS id, shop FROM orders WHERE id = 1", "-Dfile=out.parquet")
                .assertSucceeded()
                .assertSays("Exported 1 row of the query to out.parquet.");
        project.mvn("odps:import", "-Dtable=orders/dt=2", "-Dfile=out.parquet", "-Dcolumns=id,shop")
                .assertSucceeded();

        assertThat(project.rows("orders")).containsExactly("1,Deli,null,null", "2,NULL,null,null", "11,Deli,null,null");
    }

    @Test
    void onlyAQueryNeedsDuckDb() throws IOException {
        Path folder = Files.createTempDirectory(Repository.ROOT.resolve("it/target"), "without-duckdb");
        project.mvn("odps:sql", "-Dsql=SHOW TABLES").assertSucceeded().assertSays("orders");
        Repository withoutDuckDb = Repository.withOurArtifacts().without("duckdb", folder);

        new Maven(project.path(""), withoutDuckDb)
                .run("--offline", "odps:sql", "-Dsql=CREATE TABLE t (n BIGINT); SELECT * FROM t")
                .assertFailed()
                .assertSays("Created t.", "Local queries need DuckDB", "without --offline");
    }
}
