package org.odpskit.engine.warehouse;

import com.aliyun.odps.Column;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Pattern;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;

/** The vendor's {@code __schema__} file: lines of key=value. */
final class SchemaFile {
    static final String NAME = "__schema__";

    private static final Pattern TYPE_WORD = Pattern.compile("\\b\\w+(?=\\s*([,<>(]|$))");

    private SchemaFile() {}

    static String print(TableDefinition table) {
        return "project=" + table.name().project() + "\ntable=" + table.name().name() + "\n"
                + line("columns", table.columns()) + line("partitions", table.partitionColumns());
    }

    private static String line(String key, List<Column> columns) {
        return columns.isEmpty() ? "" : key + "=" + SchemaUtils.toString(columns.toArray(Column[]::new)) + "\n";
    }

    static TableDefinition read(Path file, TableName name) throws IOException {
        Properties lines = new Properties();
        lines.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
        try {
            List<Column> columns = columns(lines, "columns");
            if (columns.isEmpty()) {
                throw new IllegalArgumentException("it names no columns");
            }
            return new TableDefinition(name, columns, columns(lines, "partitions"));
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    file + " cannot be read: " + e.getMessage() + ".",
                    "It needs a line such as columns=uid:STRING,cnt:BIGINT.",
                    e);
        }
    }

    private static List<Column> columns(Properties lines, String key) {
        // The SDK would do this in the host's locale, and in a Turkish one "bigint" is no type.
        String text = TYPE_WORD
                .matcher(lines.getProperty(key, "").strip())
                .replaceAll(type -> type.group().toUpperCase(Locale.ROOT));
        return List.of(SchemaUtils.fromString(text));
    }
}
