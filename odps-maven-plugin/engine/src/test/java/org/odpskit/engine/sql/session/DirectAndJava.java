package org.odpskit.engine.sql.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.RowText;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.parse.SqlStatement;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.warehouse.Snapshot;
import org.odpskit.engine.warehouse.Warehouse;

/** Runs scripts in two warehouses. In one DuckDB reads and writes the files itself, and in the other Java does. */
abstract class DirectAndJava {
    static final int ROWS = 12_000;
    static final String FILE = "local/__tables__/t/data";

    @TempDir
    Path folder;

    /** DuckDB cannot name the files of a folder that looks like a pattern, so there every row goes through Java. */
    LocalSql[] sessions(String zone, String columns, String data) throws IOException {
        LocalSql[] sessions = new LocalSql[2];
        for (int i = 0; i < 2; i++) {
            Path root = folder.resolve(i == 0 ? "direct" : "[java]");
            sessions[i] = new LocalSql(
                    new Warehouse(root, ZoneId.of(zone)),
                    "local",
                    SqlOptions.of(UserFunctions.NONE),
                    (kind, text) -> {});
            run(sessions[i], "CREATE TABLE t (" + columns + ")");
            Files.writeString(root.resolve(FILE), data);
        }
        return sessions;
    }

    /** All rows of each statement, or its summary, or its error. */
    static List<String> run(LocalSql session, String script) {
        List<String> lines = new ArrayList<>();
        for (SqlStatement statement : session.split(script)) {
            try {
                if (statement.isQuery()) {
                    session.query(statement, (columns, rows) -> {
                        List<CellFormat> formats = CellFormat.of(columns, ZoneOffset.UTC);
                        rows.forEach(
                                row -> lines.add(RowText.whole(row, formats).toString()));
                    });
                } else {
                    lines.add(session.execute(statement).toString());
                }
            } catch (UserException e) {
                lines.add("ERROR " + e.getMessage().replace("[java]", "direct"));
            }
        }
        return lines;
    }

    static List<String> assertSame(LocalSql[] sessions, String script) {
        List<String> direct = run(sessions[0], script);
        List<String> inJava = run(sessions[1], script);
        assertThat(direct).hasSameSizeAs(inJava);
        IntStream.range(0, direct.size()).forEach(i -> assertThat(direct.get(i)).isEqualTo(inJava.get(i)));
        return direct;
    }

    boolean isPlain(String table) {
        try (Snapshot snapshot = new Warehouse(folder.resolve("direct"), ZoneOffset.UTC)
                .snapshot(List.of(TableRef.parse(table, "local")))) {
            return snapshot.parts(TableRef.parse(table, "local"))
                    .get(0)
                    .splits()
                    .get(0)
                    .file(ZoneOffset.UTC)
                    .orElseThrow()
                    .rows()
                    .isPresent();
        }
    }

    /** As another process finds them, which has kept no table. */
    void touchAllFiles() throws IOException {
        for (File file : FileUtils.listFiles(folder.resolve("direct/local").toFile(), null, true)) {
            Files.setLastModifiedTime(file.toPath(), FileTime.fromMillis(file.lastModified() - 1000));
        }
    }
}
