package org.odpskit.engine.warehouse;

import com.aliyun.odps.Column;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Pattern;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.value.Types;

/** The vendor's {@code __schema__} file: lines of key=value, or the one line of older tools. */
final class SchemaFile {
    static final String NAME = "__schema__";

    private static final Pattern TYPE_WORD = Pattern.compile("\\b\\w+(?=\\s*([,<>(]|$))");

    /** As in "project.table,key:string,value:string". */
    private static final Pattern ONE_LINE = Pattern.compile("(?m)^\\h*\\w+(\\.\\w+)?\\h*,");

    private SchemaFile() {}

    static String print(TableDefinition table) {
        return "project=" + table.name().project() + "\ntable=" + table.name().name() + "\n"
                + line("columns", table.columns()) + line("partitions", table.partitionColumns());
    }

    private static String line(String key, List<Column> columns) {
        columns.stream().filter(column -> !readsBack(column)).findFirst().ifPresent(column -> {
            throw new UserException(
                    "A local table cannot have the column " + Wording.quote(TableDefinition.describe(List.of(column)))
                            + ".",
                    "Name it, and the fields of its structs, with letters, digits and underscores.");
        });
        return columns.isEmpty() ? "" : key + "=" + SchemaUtils.toString(columns.toArray(Column[]::new)) + "\n";
    }

    /** The format has no quotes, but named_struct takes any text as a name. */
    private static boolean readsBack(Column column) {
        try {
            List<Column> read = columns(lines("columns=" + SchemaUtils.toString(new Column[] {column})), "columns");
            return read.size() == 1
                    && TableDefinition.haveSameType(read.get(0), column)
                    && Types.parts(read.get(0).getTypeInfo()).count()
                            == Types.parts(column.getTypeInfo()).count();
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    private static Properties lines(String text) throws IOException {
        Properties lines = new Properties();
        lines.load(new StringReader(text));
        return lines;
    }

    static TableDefinition read(Path file, TableName name) throws IOException {
        try {
            String text = Files.readString(file).replaceFirst("^\uFEFF", "");
            Properties lines = lines(ONE_LINE.matcher(text).replaceFirst("columns="));
            List<Column> columns = columns(lines, "columns");
            if (columns.isEmpty()) {
                throw new IllegalArgumentException("it names no columns");
            }
            return new TableDefinition(name, columns, columns(lines, "partitions"));
        } catch (CharacterCodingException e) {
            throw new UserException(file + " is not UTF-8.", "Save it as UTF-8.", e);
        } catch (RuntimeException e) {
            // The SDK's parser fails in many ways.
            throw new UserException(
                    file + " cannot be read: " + e.getMessage() + ".",
                    "It needs a line such as columns=uid:STRING,cnt:BIGINT. To drop the table instead, delete its folder.",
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
