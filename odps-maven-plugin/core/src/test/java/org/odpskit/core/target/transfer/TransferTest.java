package org.odpskit.core.target.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.core.target.Target;
import org.odpskit.core.target.local.LocalTarget;
import org.odpskit.engine.files.FileContext;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.session.SqlOptions;
import org.odpskit.engine.sql.session.SqlScript;
import org.odpskit.engine.sql.session.TableScript;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.RowWriter;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.warehouse.Origin;
import org.odpskit.engine.warehouse.Warehouse;

class TransferTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
    private static final FileContext FILES = new FileContext(ZONE, new DuckDbOnDemand(() -> {}));
    private static final String THREE_PARTITIONS = "name,price,dt,hh\ntea,1.5,1,02\n,,1,03\n\"\",2.0,2,02\n";

    private static final ImportOptions TUNNEL =
            new ImportOptions(null, null, null, null, null, null, null, null, false, null, false, false, true, false);

    @TempDir
    Path folder;

    private final Transcript console = new Transcript();
    private final TableDefinition table = TableScript.parse(
                    "create table items (name string, price double) partitioned by (dt string, hh bigint)", "local")
            .get(0);
    private Warehouse warehouse;

    @BeforeEach
    void createTable() {
        warehouse = new Warehouse(folder.resolve("warehouse"), ZONE);
        warehouse.create(table);
    }

    private Target target() {
        return new LocalTarget(warehouse, "local", console);
    }

    private String load(String partition, WriteMode mode, String text) throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), text);
        return load(partition, mode, file, ImportOptions.DEFAULT, false);
    }

    private String load(String partition, WriteMode mode, Path file, ImportOptions options, boolean allowEmpty) {
        return new TableImport(file, FILES, options, console)
                .into(target(), new TableRef(table.name(), Partition.parse(partition)), mode, allowEmpty);
    }

    private String export(String partition) throws IOException {
        Path file = folder.resolve("out.csv");
        new TableExport(file, FILES, false, false, console)
                .from(target(), new TableRef(table.name(), Partition.parse(partition)));
        return Files.readString(file);
    }

    private String exportQuery(String sql) throws IOException {
        Path file = folder.resolve("query.csv");
        new TableExport(file, FILES, false, false, console)
                .from(target().sql(SqlOptions.of(UserFunctions.NONE)), new SqlScript(sql));
        return Files.readString(file);
    }

    @Test
    void aQueryIsExportedWholeAndInItsOrder() throws IOException {
        load("", WriteMode.REPLACE, THREE_PARTITIONS);

        assertThat(exportQuery(
                        "SET a.b=c; SELECT name, price * 2 AS twice, TIMESTAMP '2014-12-01 10:00:00.000001' AS t,"
                                + " map('k', 1) AS m FROM items WHERE price > 0 ORDER BY price DESC;"))
                .isEqualTo("""
                        name,twice,t,m
                        "",4.0,2014-12-01 10:00:00.000001,"{""k"":1}"
                        tea,3.0,2014-12-01 10:00:00.000001,"{""k"":1}"
                        """);
        assertThat(exportQuery("SELECT explode(sequence(0, 24999)) AS n").lines())
                .hasSize(25_001)
                .endsWith("24999");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "DROP TABLE items",
                "DROP TABLE items; SELECT 1",
                "SELECT 1; SELECT 2",
                "WITH a AS (SELECT 1) INSERT INTO items FROM a"
            })
    void anExportRunsNothingButOneQuery(String sql) {
        assertThatThrownBy(() -> exportQuery(sql)).hasMessageContaining("An export takes one query");
        assertThat(warehouse.find(table.name())).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.parquet", "out.jsonl"})
    void partitionsTravelInEveryFormat(String name) throws IOException {
        load("", WriteMode.REPLACE, THREE_PARTITIONS);
        new TableExport(folder.resolve(name), FILES, false, false, console).from(target(), new TableRef(table.name()));
        warehouse.drop(table.name());
        warehouse.create(table);

        load("", WriteMode.REPLACE, folder.resolve(name), ImportOptions.DEFAULT, false);

        assertThat(export("")).isEqualTo(THREE_PARTITIONS);
    }

    @Test
    void aPartitionValueThatTheDiskCannotHoldChangesNothing() throws IOException {
        load("", WriteMode.REPLACE, THREE_PARTITIONS);

        assertThatThrownBy(() ->
                        load("", WriteMode.REPLACE, "name,price,dt,hh\nnew,1,1,02\nnew,1," + "x".repeat(255) + ",1\n"))
                .hasMessageContainingAll("in.csv, line 3", "cannot be a folder");
        assertThat(export("")).isEqualTo(THREE_PARTITIONS);
    }

    @Test
    void anUnreadableTableHidesNoOther() throws IOException {
        Files.writeString(warehouse.root().resolve("local/__tables__/items/__schema__"), "nonsense");
        LocalTarget target = new LocalTarget(warehouse, "local", console);

        target.createMissing(List.of(
                table,
                TableScript.parse("create table other (s string)", "local").get(0)));

        assertThat(target.tables().stream().map(target::describe))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("items: ").contains("cannot be read"),
                        line -> assertThat(line).isEqualTo("other (s STRING)"));
    }

    @Test
    void aWholePartitionedTableTravelsAsOneFile() throws IOException {
        assertThat(load("", WriteMode.REPLACE, THREE_PARTITIONS)).isEqualTo("3 rows in 3 partitions");

        assertThat(export("")).isEqualTo(THREE_PARTITIONS);
        assertThat(export("dt=1")).isEqualTo("name,price,hh\ntea,1.5,02\n,,03\n");
        assertThat(export("dt=1/hh=02")).isEqualTo("name,price\ntea,1.5\n");
    }

    @Test
    void onlyThePartitionsInTheFileAreReplaced() throws IOException {
        load("", WriteMode.REPLACE, THREE_PARTITIONS);

        load("dt=1", WriteMode.REPLACE, "rice,3,03\n");
        load("dt=1/hh=02", WriteMode.APPEND, "salt,4\n");
        load(
                "dt=2/hh=02",
                WriteMode.REPLACE,
                Files.writeString(folder.resolve("none.csv"), "name,price\n"),
                ImportOptions.DEFAULT,
                true);

        assertThat(export("")).isEqualTo("name,price,dt,hh\ntea,1.5,1,02\nsalt,4.0,1,02\nrice,3.0,1,03\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b,dear,2,02", "b,1,../..,02", "b,1,,02", "b,1,2,noon"})
    void aBadRowLeavesEveryPartitionAsItWas(String row) throws IOException {
        load("", WriteMode.REPLACE, THREE_PARTITIONS);

        assertThatThrownBy(() -> load("", WriteMode.REPLACE, "a,1,1,02\na,1,9,02\n" + row))
                .hasMessageContaining("in.csv, line 3");
        assertThat(export("")).isEqualTo(THREE_PARTITIONS);
    }

    @Test
    void aFileWithoutPartitionColumnsAsksForThePartition() {
        assertThatThrownBy(() -> load("", WriteMode.REPLACE, "name,price\ntea,1\n"))
                .hasMessageContaining("end -Dtable with /dt=VALUE/hh=VALUE");
    }

    @Test
    void anImportReplacesSampleRowsEvenWhenAppending() throws IOException {
        try (RowWriter sample =
                warehouse.write(TableRef.parse("items/dt=1/hh=1", "local"), WriteMode.REPLACE, Origin.SAMPLE)) {
            sample.write(new Writable[] {new Text("sample"), null});
            sample.commit();
        }

        load("dt=2/hh=1", WriteMode.APPEND, "tea,1\n");

        assertThat(export("")).isEqualTo("name,price,dt,hh\ntea,1.0,2,1\n");
    }

    @Test
    void aLongImportSaysHowFarItIs() throws IOException {
        load("dt=1/hh=1", WriteMode.REPLACE, "tea,1\n".repeat(33_000));

        assertThat(console.progress).first().asString().matches("Importing: (49|5\\d)%, 16,384 rows");
    }

    @Test
    void anExportCannotLandAmongTheWarehousesFiles() {
        TableExport export =
                new TableExport(warehouse.root().resolve("local/__tables__/items/a.csv"), FILES, false, false, console);

        assertThatThrownBy(() -> export.from(target(), new TableRef(table.name())))
                .hasMessageContaining("lies in the warehouse");
    }

    @Test
    void aNumberNamesOnePartitionHoweverItIsSpelt() throws IOException {
        load("", WriteMode.REPLACE, "tea,1,01,02\n");

        load("", WriteMode.REPLACE, "rice,2,01,2\nsalt,3,01,002\noil,4,1,03\nsoy,5,1,3\n");

        assertThat(export(""))
                .isEqualTo("name,price,dt,hh\nrice,2.0,01,02\nsalt,3.0,01,02\noil,4.0,1,03\nsoy,5.0,1,03\n");
    }

    @Test
    void aFileThatRepeatsThePartitionMustAgreeWithIt() throws IOException {
        load("dt=1/hh=2", WriteMode.REPLACE, "name,DT,price\ntea,1,3\n");

        assertThatThrownBy(() -> load("dt=1/hh=2", WriteMode.REPLACE, "name,DT,price\nrice,1,4\nsalt,2,5\n"))
                .hasMessageContaining("line 3: dt is '2', but the import goes to dt=1/hh=2");
        assertThat(export("")).isEqualTo("name,price,dt,hh\ntea,3.0,1,2\n");
        assertThat(console.lines).isEmpty();
    }

    @Test
    void aHeaderAloneIsRefusedOnlyWhereItWouldRemoveRows() throws IOException {
        load("", WriteMode.REPLACE, THREE_PARTITIONS);

        assertThatThrownBy(() -> load("dt=1/hh=02", WriteMode.REPLACE, "name,price\n"))
                .hasMessageContaining("-DallowEmpty");
        assertThatThrownBy(() -> load("dt=1/hh=2", WriteMode.REPLACE, "name,price\n"))
                .hasMessageContaining("-DallowEmpty");
        load("dt=1/hh=02", WriteMode.APPEND, "name,price\n");
        load("dt=9/hh=02", WriteMode.REPLACE, "name,price\n");

        assertThat(export("")).isEqualTo(THREE_PARTITIONS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.csv.gz", "out.parquet", "out.jsonl", "out.jsonl.gz"})
    void noRowsReplaceAFileWithRowsOnlyWhenThatIsAllowed(String name) throws IOException {
        Path file = folder.resolve(name);
        TableRef items = new TableRef(table.name());
        TableExport export = new TableExport(file, FILES, false, false, console);
        load("", WriteMode.REPLACE, THREE_PARTITIONS);
        export.from(target(), items);
        byte[] full = Files.readAllBytes(file);
        warehouse.drop(table.name());
        warehouse.create(table);

        assertThatThrownBy(() -> export.from(target(), items)).hasMessageContaining("-DallowEmpty");
        assertThat(file).hasBinaryContent(full);
        new TableExport(file, FILES, false, true, console).from(target(), items);
        assertThat(Files.readAllBytes(file)).isNotEqualTo(full);
        assertThat(export.from(target(), items)).isZero();
    }

    private Path download(String... names) throws IOException {
        Path items = Files.createDirectory(folder.resolve("items"));
        for (int i = 0; i < names.length; i++) {
            Files.writeString(items.resolve(names[i]), "tea," + i + "\n");
        }
        return items;
    }

    @ParameterizedTest
    @ValueSource(strings = {".txt", ""})
    void aDownloadedFolderFillsThePartitionsThatItsFilesAreNamedAfter(String extension) throws IOException {
        Path items = download("items.1.02" + extension, "items.v1,5;a.03" + extension);

        assertThatThrownBy(() -> load("", WriteMode.REPLACE, items, ImportOptions.DEFAULT, false))
                .hasMessageContaining("-Dtunnel");
        assertThatThrownBy(() -> load("dt=1/hh=02", WriteMode.REPLACE, items, ImportOptions.DEFAULT, false))
                .hasMessageContainingAll("several partitions", "-Dtunnel");
        assertThatThrownBy(() -> load("dt=1", WriteMode.REPLACE, items, TUNNEL, false))
                .hasMessageContaining("is not named after dt=1");
        load("", WriteMode.REPLACE, items, TUNNEL, false);

        assertThat(export("")).isEqualTo("name,price,dt,hh\ntea,0.0,1,02\ntea,1.0,v1.5:a,03\n");
    }

    @Test
    void theSlicesOfOneDownloadGoToOnePartition() throws IOException {
        assertThat(load("dt=1/hh=2", WriteMode.REPLACE, download("items_0.txt", "items_1.txt"), TUNNEL, false))
                .isEqualTo("2 rows");
    }
}
