package org.odpskit.engine.sql.duckdb;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a kept table, which gives the rows of some of its files.
 *
 * @param kept for each of those files, where its rows lie in the table
 */
record KeptScan(KeptTables.Table table, List<DataFile> files, List<WrittenFile> kept) {
    /**
     * The scans that give the rows of all the files, or none if one is not kept.
     *
     * @param mayReorder whether a scan may give the rows of several files, in the order in which they were computed
     */
    static List<KeptScan> of(List<DataFile> files, KeptTables tables, boolean mayReorder) {
        List<KeptScan> scans = new ArrayList<>();
        KeptScan last = null;
        for (DataFile file : files) {
            KeptTables.Rows rows = tables.find(file);
            if (rows == null) {
                return List.of();
            }
            if (!mayReorder || last == null || !last.canTake(file, rows)) {
                last = new KeptScan(rows.table(), new ArrayList<>(), new ArrayList<>());
                scans.add(last);
            }
            last.files.add(file);
            last.kept.add(rows.file());
        }
        return scans;
    }

    /** A partition may have been renamed since. The values that the table holds are then no longer its own. */
    private boolean canTake(DataFile file, KeptTables.Rows rows) {
        return rows.table().equals(table)
                && !table.partitionColumns().isEmpty()
                && isNamedAsKept(files.get(0), kept.get(0))
                && isNamedAsKept(file, rows.file())
                && fixedValues(file).equals(fixedValues(files.get(0)));
    }

    private static boolean isNamedAsKept(DataFile file, WrittenFile kept) {
        List<String> values = Lists.transform(file.partition(), String::valueOf);
        int first = values.size() - kept.partition().size();
        return first >= 0 && values.subList(first, values.size()).equals(kept.partition());
    }

    private List<@Nullable Object> fixedValues(DataFile file) {
        return file.partition()
                .subList(0, file.partition().size() - table.partitionColumns().size());
    }

    /** The SQL of the table's columns, and then of its partition columns, which have these types. */
    Stream<String> values(List<TypeInfo> partitionTypes) {
        int fixed = partitionTypes.size()
                - (files.size() == 1 ? 0 : table.partitionColumns().size());
        return Stream.concat(
                table.columns().stream(),
                IntStream.range(0, partitionTypes.size())
                        .mapToObj(i -> i < fixed
                                ? DuckTypes.literal(files.get(0).partition().get(i), partitionTypes.get(i))
                                : DuckTypes.cast(
                                        table.partitionColumns().get(i - fixed),
                                        DuckTypes.name(partitionTypes.get(i)))));
    }

    String from() {
        long rows = kept.stream().mapToLong(WrittenFile::rows).sum();
        if (rows == table.rows()) {
            return table.name();
        }
        long first = kept.stream().mapToLong(WrittenFile::first).min().orElseThrow();
        long last = kept.stream().mapToLong(WrittenFile::last).max().orElseThrow();
        return table.name() + " WHERE "
                + ResultFiles.condition(
                        table.partitionColumns(), Lists.transform(kept, WrittenFile::partition), rows, first, last);
    }
}
