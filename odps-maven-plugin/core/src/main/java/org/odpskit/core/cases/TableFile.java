package org.odpskit.core.cases;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Writable;
import com.google.common.collect.Ordering;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.target.transfer.DuckDbOnDemand;
import org.odpskit.engine.console.Console;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.files.FileContext;
import org.odpskit.engine.files.FileExport;
import org.odpskit.engine.files.FileImport;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.files.NamedColumns;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableName;

/** A file of given or expected rows, which names only the columns that matter. */
record TableFile(TableName table, Path file) {
    /** Those of the columns that the header names, in its order. */
    List<Column> named(List<Column> columns, String project) {
        return withoutOptions(() -> NamedColumns.of(file, table.relativeTo(project), columns));
    }

    /** Reads it as odps:import would, and says what that left out. */
    void read(
            List<Column> named,
            ImportOptions options,
            ZoneId zone,
            Console console,
            Consumer<@Nullable Writable[]> rows) {
        FileContext context = new FileContext(zone, new DuckDbOnDemand(() -> {}));
        withoutOptions(() -> {
            try (FileImport reader = new FileImport(file, named, Partition.NONE, List.of(), options, context)) {
                reader.forEach(row -> {
                    try {
                        rows.accept(row);
                    } catch (UserException e) {
                        throw reader.refuseRow(e.problem(), e.nextStep());
                    }
                });
                reader.notes()
                        .forEach(note -> console.verbatim(file.getFileName() + ": "
                                + note.replaceFirst("; -DkeepEmptyRows.*", ". Write \\\\N for a row of nulls.")));
                return reader;
            }
        });
    }

    /** Rows are sorted, so that the same result gives the same file. */
    void write(List<Column> columns, List<@Nullable Writable[]> rows, ZoneId zone) {
        List<Comparator<@Nullable Writable[]>> byColumn = new ArrayList<>();
        for (Column column : columns) {
            int place = byColumn.size();
            CellFormat format = CellFormat.of(column.getTypeInfo(), zone);
            byColumn.add((left, right) -> compare(left[place], right[place], format));
        }
        try (FileExport export =
                FileExport.create(file, columns, false, new FileContext(zone, new DuckDbOnDemand(() -> {})))) {
            export.markEmptyRows();
            rows.stream().sorted(Ordering.compound(byColumn)).forEach(export::write);
            export.commit();
        }
    }

    private static int compare(@Nullable Writable left, @Nullable Writable right, CellFormat format) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        }
        if (left instanceof LongWritable first && right instanceof LongWritable second) {
            return first.compareTo(second);
        }
        return format.format(left).compareTo(format.format(right));
    }

    /** An import advises its options, which a case does not have. */
    private static <T> T withoutOptions(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (UserException e) {
            throw !e.nextStep().contains(" -D")
                    ? e
                    : new UserException(
                            e.problem(),
                            "Save the file as CSV UTF-8, with the header in its first line. Write numbers as 1234.5, times as"
                                    + " 2024-03-01 12:00:00 and null as \\N, and put double quotes around text that could be mistaken.",
                            e);
        }
    }
}
