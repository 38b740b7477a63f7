package org.odpskit.engine.files;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.DecimalTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Streams;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.temp.ReplacedFile;

/** Writes Parquet or JSON lines. Unless DuckDB can copy the rows itself, they are spooled as text beside the file, and it converts them on commit. */
final class TypedFileWriter implements FileExport {
    private static final int MOST_DIGITS = 38;
    private static final long ROW_GROUP_BYTES = 64_000_000;
    private static final long ROW_GROUP_ROWS = 122_880;
    private static final Pattern NANOS = Pattern.compile(":\\d\\d\\.\\d{7}");

    private final Path file;
    private final ReplacedFile target;
    private final List<Column> columns;
    private final FileContext context;
    private final boolean parquet;
    private final List<CellFormat> formats;
    private final Path spool;
    private final Writer lines;

    /** DuckDB's type for nanoseconds spans few centuries, so a column gets it only if it needs it. */
    private final boolean[] hasNanos;

    private long rows;
    private boolean copied;

    TypedFileWriter(Path file, ReplacedFile target, List<Column> columns, FileContext context) throws IOException {
        this.file = file;
        this.target = target;
        this.columns = columns;
        this.context = context;
        parquet = FileFormat.of(file) == FileFormat.PARQUET;
        formats = columns.stream()
                .map(column -> parquet
                        ? CellFormat.withUtcTimes(column.getTypeInfo(), context.zone())
                        : CellFormat.of(column.getTypeInfo(), context.zone()))
                .toList();
        hasNanos = new boolean[columns.size()];
        spool = target.content().resolveSibling("rows.json");
        lines = Files.newBufferedWriter(spool);
    }

    @Override
    public void write(@Nullable Writable[] row) {
        rows++;
        try {
            JsonWriter json = new JsonWriter(lines).beginObject();
            for (int i = 0; i < columns.size(); i++) {
                Writable cell = row[i];
                if (cell != null) {
                    String text = FileExport.text(
                            cell, formats.get(i), rows, columns.get(i).getName());
                    hasNanos[i] |= !(cell instanceof Text)
                            && text.length() > 20
                            && NANOS.matcher(text).find();
                    json.name("c" + i).value(text);
                }
            }
            json.endObject();
            lines.write('\n');
        } catch (IOException e) {
            throw FileExport.unwritable(file, e);
        }
    }

    @Override
    public long writeAll(RowReader reader, LongConsumer progress) {
        OptionalLong count = reader instanceof CopyableRows copyable
                ? copyable.copier().copy(this::copy, target.content())
                : OptionalLong.empty();
        // Every export of no rows must have the same bytes, to be told from a file that holds some.
        copied = count.orElse(0) > 0;
        return copied ? count.getAsLong() : FileExport.super.writeAll(reader, progress);
    }

    private CopyableRows.Copy copy(CopyableRows.Values source) {
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            boolean isTime = CellReader.Kind.of(columns.get(i).getTypeInfo().getOdpsType()) == CellReader.Kind.TIME;
            values.add((isTime && !parquet ? source.text(i) : source.typed(i)) + " AS "
                    + FileDatabase.identifier(columns.get(i).getName()));
        }
        long groupRows = Math.min(ROW_GROUP_ROWS, 1 + ROW_GROUP_BYTES / (1 + source.bytesPerRow()));
        return new CopyableRows.Copy(values.toString(), format("ROW_GROUP_SIZE " + groupRows));
    }

    private String format(String rowGroups) {
        return parquet
                ? "FORMAT parquet, " + rowGroups
                : "FORMAT json, COMPRESSION " + (FileBytes.isGzip(file) ? "'gzip'" : "'none'");
    }

    @Override
    public void commit() {
        try {
            lines.close();
            if (!copied) {
                convertSpool();
            }
            target.commit();
        } catch (IOException e) {
            throw FileExport.unwritable(file, e);
        }
    }

    private void convertSpool() {
        StringJoiner fields = new StringJoiner(", ", "{", "}");
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            fields.add("c" + i + ": 'VARCHAR'");
            values.add(value("c" + i, columns.get(i).getTypeInfo(), hasNanos[i]) + " AS "
                    + FileDatabase.identifier(columns.get(i).getName()));
        }
        String format = format("ROW_GROUP_SIZE_BYTES " + FileDatabase.literal(ROW_GROUP_BYTES + "B"));
        try (FileDatabase database = new FileDatabase(context)) {
            // One thread keeps the order anyway, and DuckDB then agrees to limit a row group's bytes.
            database.execute("SET preserve_insertion_order = false");
            database.execute("COPY (SELECT " + values + " FROM read_ndjson(" + FileDatabase.only(spool) + ", columns = "
                    + fields + ", " + FileDatabase.LONGEST_LINE + ")) TO "
                    + FileDatabase.literal(target.content().toString()) + " (" + format + ")");
        } catch (SQLException e) {
            throw new UserException(
                    "Cannot write " + ImportFile.display(file) + ": " + FileDatabase.reason(e),
                    "Check the free space. If a value is at fault, export to CSV, which holds every value.",
                    e);
        }
    }

    private String value(String text, TypeInfo type, boolean nanos) {
        return switch (type.getOdpsType()) {
            case BINARY -> parquet ? "from_base64(" + text + ")" : text;
            case JSON -> parquet ? text : text + "::JSON";
            case ARRAY, MAP, STRUCT ->
                text + "::JSON::" + typeName(type, leaf -> leafName(leaf, nanos, false)) + "::"
                        + typeName(type, leaf -> leafName(leaf, nanos, parquet));
            default -> text + "::" + leafName(type, nanos, parquet);
        };
    }

    private static String typeName(TypeInfo type, Function<TypeInfo, String> leaves) {
        if (type instanceof ArrayTypeInfo array) {
            return typeName(array.getElementTypeInfo(), leaves) + "[]";
        }
        if (type instanceof MapTypeInfo map) {
            return "MAP(" + typeName(map.getKeyTypeInfo(), leaves) + ", " + typeName(map.getValueTypeInfo(), leaves)
                    + ")";
        }
        if (type instanceof StructTypeInfo struct) {
            return Streams.zip(
                            struct.getFieldNames().stream(),
                            struct.getFieldTypeInfos().stream(),
                            (name, field) -> FileDatabase.identifier(name) + " " + typeName(field, leaves))
                    .collect(joining(", ", "STRUCT(", ")"));
        }
        return leaves.apply(type);
    }

    /** What has no counterpart stays the text that it is in CSV. */
    private static String leafName(TypeInfo type, boolean nanos, boolean typedTimes) {
        if (type instanceof DecimalTypeInfo decimal) {
            return "DECIMAL(" + Math.min(MOST_DIGITS, decimal.getPrecision()) + ", " + decimal.getScale() + ")";
        }
        return switch (type.getOdpsType()) {
            case BIGINT, INT, SMALLINT, TINYINT, DOUBLE, FLOAT, BOOLEAN ->
                type.getOdpsType().name();
            case DATE -> typedTimes ? "DATE" : "VARCHAR";
            case DATETIME -> typedTimes ? "TIMESTAMPTZ" : "VARCHAR";
            case TIMESTAMP -> !typedTimes ? "VARCHAR" : nanos ? "TIMESTAMPTZ_NS" : "TIMESTAMPTZ";
            default -> "VARCHAR";
        };
    }

    @Override
    public List<String> notes() {
        return List.of();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(lines);
        target.close();
    }
}
