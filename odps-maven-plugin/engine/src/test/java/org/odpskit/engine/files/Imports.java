package org.odpskit.engine.files;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfoParser;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.Partition;

/** Imports files for tests, with rows as text and options as they are typed. */
final class Imports {
    static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    static final FileContext CONTEXT = context(ZONE);

    static FileContext context(ZoneId zone) {
        return new FileContext(zone, settings -> DriverManager.getConnection("jdbc:duckdb:", settings));
    }

    private Imports() {}

    /** Reads "name type; name type". */
    static List<Column> columns(String declaration) {
        return Arrays.stream(declaration.split("; "))
                .map(column -> column.split(" ", 2))
                .map(parts -> new Column(parts[0], TypeInfoParser.getTypeInfoFromTypeString(parts[1])))
                .toList();
    }

    /** Reads "delimiter=tab" or "keepEmptyRows". */
    static ImportOptions options(String... typed) {
        Map<String, String> given = new HashMap<>();
        for (String option : typed) {
            String[] parts = option.split("=", 2);
            given.put(parts[0], parts[parts.length - 1]);
        }
        return new ImportOptions(
                given.get("delimiter"),
                given.get("charset"),
                given.containsKey("headerLine") ? Integer.valueOf(given.get("headerLine")) : null,
                given.containsKey("skipLines") ? Integer.valueOf(given.get("skipLines")) : null,
                given.get("columns"),
                given.get("datePattern"),
                given.get("decimalMark"),
                given.get("nullText"),
                given.containsKey("scientific"),
                given.containsKey("noQuotes") ? !given.get("noQuotes").equals("false") : null,
                given.containsKey("keepEmptyRows"),
                given.containsKey("spreadsheet"),
                given.containsKey("tunnel"),
                false);
    }

    static Result read(Path file, String declaration, String... options) {
        List<Column> columns = columns(declaration);
        List<CellFormat> formats = columns.stream()
                .map(column -> CellFormat.of(column.getTypeInfo(), ZONE))
                .toList();
        List<List<String>> rows = new ArrayList<>();
        try (FileImport reader = new FileImport(file, columns, Partition.NONE, List.of(), options(options), CONTEXT)) {
            for (Writable[] row = reader.next(); row != null; row = reader.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 0; i < row.length; i++) {
                    cells.add(row[i] == null ? null : formats.get(i).format(row[i]));
                }
                rows.add(cells);
            }
            return new Result(rows, reader.notes());
        }
    }

    static List<String> row(String... cells) {
        return Arrays.asList(cells);
    }

    record Result(List<List<String>> rows, List<String> notes) {}
}
