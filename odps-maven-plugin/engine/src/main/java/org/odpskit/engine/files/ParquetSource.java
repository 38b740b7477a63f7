package org.odpskit.engine.files;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/** A Parquet file. */
final class ParquetSource implements TypedSource {
    private static final Map<String, String> NAN = Map.of("nan", "NaN", "-nan", "NaN");

    private final FileDatabase database;
    private final ImportFile file;
    private final List<String> names;
    private final List<String> types;
    private final long rowCount;

    /** The columns with instants that DuckDB gives as times without a zone: by position, their physical type. */
    private final Map<Integer, String> instants = new HashMap<>();
    /** The positions of those with a DECIMAL that DuckDB gives as a DOUBLE. */
    private final Set<Integer> wideDecimals = new HashSet<>();

    private final List<ParquetColumn> selected = new ArrayList<>();

    private boolean[] strings = {};
    private String query = "";
    private @Nullable ResultSet rows;

    static ParquetSource open(ImportFile file, FileContext context) {
        try {
            FileDatabase database = new FileDatabase(context);
            try {
                return new ParquetSource(database, file);
            } catch (SQLException | RuntimeException e) {
                database.close();
                throw e;
            }
        } catch (SQLException e) {
            throw unreadable(file, e);
        }
    }

    private ParquetSource(FileDatabase database, ImportFile file) throws SQLException {
        this.database = database;
        this.file = file;
        String scan = "read_parquet(" + FileDatabase.only(file.file()) + ")";
        names = database.list("SELECT column_name FROM (DESCRIBE FROM " + scan + ")");
        types = database.list("SELECT column_type FROM (DESCRIBE FROM " + scan + ")");
        rowCount = Long.parseLong(database.list("SELECT count(*) FROM " + scan).get(0));
        readSchema();
    }

    /** The format defines INT96, and the older annotations without a logical type, as UTC. */
    private void readSchema() throws SQLException {
        try (ResultSet fields = database.query("SELECT num_children,"
                + " type = 'INT96' OR (converted_type LIKE 'TIMESTAMP%' AND logical_type IS NULL),"
                + " duckdb_type = 'DOUBLE' AND type <> 'DOUBLE', type"
                + " FROM parquet_schema(" + FileDatabase.pattern(file.file())
                + ") WHERE column_id > 0 ORDER BY column_id")) {
            // Each field is followed by its children.
            int position = 0;
            int unread = 1;
            while (fields.next()) {
                if (fields.getBoolean(2)) {
                    instants.put(position, fields.getString(4));
                }
                if (fields.getBoolean(3)) {
                    wideDecimals.add(position);
                }
                unread += fields.getInt(1) - 1;
                if (unread == 0) {
                    position++;
                    unread = 1;
                }
            }
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public long rowCount() {
        return rowCount;
    }

    @Override
    public String place(long row) {
        return "row " + row;
    }

    @Override
    public void select(int[] positions, List<Column> columns) {
        strings = new boolean[positions.length];
        StringJoiner texts = new StringJoiner(", ");
        for (int i = 0; i < positions.length; i++) {
            strings[i] = types.get(positions[i]).equals("VARCHAR");
            String text = "CAST(" + value(positions[i], columns.get(i)) + " AS VARCHAR)";
            texts.add("left(" + text + ", " + (CsvRows.CELL_CHARS + 1) + ")");
            selected.add(new ParquetColumn(
                    "#" + (positions[i] + 1), types.get(positions[i]), text, instants.get(positions[i])));
        }
        query = "SELECT " + texts + " FROM " + scan(List.of(file.file()));
    }

    static String scan(List<Path> files) {
        // As a time, INT96 would lose either its nanoseconds or its range.
        return files.stream()
                .map(FileDatabase::pattern)
                .collect(joining(", ", "read_parquet([", "], hive_partitioning = false, int96_as = 'struct')"));
    }

    /** DuckDB can read files with equal layouts in one scan. */
    record Layout(List<String> names, List<String> types, List<ParquetColumn> selected) {}

    Layout layout() {
        return new Layout(names, types, selected);
    }

    private String value(int position, Column column) {
        String value = "#" + (position + 1);
        String type = types.get(position);
        if (wideDecimals.contains(position)) {
            throw refuse(position, "declares a DECIMAL of more than 38 digits, which cannot be read exactly");
        }
        if (type.equals("BLOB")) {
            return (column.getTypeInfo().getOdpsType() == OdpsType.BINARY ? "to_base64(" : "decode(") + value + ")";
        }
        if (!type.endsWith("]") && !type.matches("(?s)(MAP|STRUCT).*")) {
            if ("INT96".equals(instants.get(position))) {
                return "(" + value + ").date || ' ' || (" + value + ").time || 'Z'";
            }
            return instants.containsKey(position) ? "CAST(" + value + " AS TIMESTAMPTZ)" : value;
        }
        if (type.matches("(?s).*\\bBLOB([,)\\[].*)") || instants.containsKey(position)) {
            throw refuse(position, "nests binary values, or times in an older encoding, which cannot be imported");
        }
        return "to_json(" + value + ")";
    }

    private UserException refuse(int position, String problem) {
        return new UserException(
                "Column " + names.get(position) + " of " + file.name() + " " + problem + ".",
                "Write the file with such values as strings, or leave the column out with -Dcolumns.");
    }

    @Override
    public @Nullable Batch next() {
        try {
            rows = rows == null ? database.query(query) : rows;
            List<@Nullable Value[]> batch = new ArrayList<>();
            long bytes = 0;
            while (bytes < OrderedWork.TASK_BYTES && rows.next()) {
                @Nullable Value[] values = new Value[strings.length];
                for (int i = 0; i < values.length; i++) {
                    String text = rows.getString(i + 1);
                    values[i] = text == null
                            ? null
                            : Value.of(strings[i] ? text : NAN.getOrDefault(text, text), strings[i]);
                    bytes += Long.BYTES + (text == null ? 0 : text.length());
                }
                batch.add(values);
            }
            return batch.isEmpty() ? null : new Batch(bytes, batch::forEach);
        } catch (SQLException e) {
            throw unreadable(file, e);
        }
    }

    private static UserException unreadable(ImportFile file, SQLException cause) {
        return new UserException(
                "Cannot read " + file.name() + ": " + FileDatabase.reason(cause),
                "Check that the file is Parquet, and whole.",
                cause);
    }

    @Override
    public void close() {
        database.close();
    }
}
