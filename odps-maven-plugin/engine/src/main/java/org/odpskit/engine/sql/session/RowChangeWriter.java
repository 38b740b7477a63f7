package org.odpskit.engine.sql.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Writable;
import com.google.common.collect.Sets;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.sql.analyze.RowChanges.Change;
import org.odpskit.engine.sql.duckdb.ResultFiles;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.value.Types;
import org.odpskit.engine.warehouse.Snapshot;
import org.odpskit.engine.warehouse.StagedFile;
import org.odpskit.engine.warehouse.Transaction;
import org.odpskit.engine.warehouse.WarehouseWriter;

/**
 * Takes the result of an UPDATE, DELETE or MERGE to its partitions. Each row ends with the values of its partition columns, and
 * then the ordinal of its {@link Change}.
 */
final class RowChangeWriter {
    private final Transaction transaction;
    private final TableDefinition table;
    private final Snapshot read;
    private final Function<Partition, LongAdder> counts;
    private final WarehouseWriter replacing;
    private final WarehouseWriter adding;
    private final Map<List<String>, Partition> partitions = new HashMap<>();
    private final Map<Change, Long> changes = new EnumMap<>(Change.class);

    /** @param counts gives the counter of a partition's changed rows */
    RowChangeWriter(
            Transaction transaction,
            TableDefinition table,
            List<Partition> existing,
            Snapshot read,
            Function<Partition, LongAdder> counts) {
        this.transaction = transaction;
        this.table = table;
        this.read = read;
        this.counts = counts;
        replacing = new WarehouseWriter(transaction, table, existing, WriteMode.REPLACE);
        adding = new WarehouseWriter(transaction, table, existing, WriteMode.APPEND);
    }

    /** Those of its rows. To {@link ResultFiles}, the change is one more partition column. */
    static List<Column> columns(TableDefinition table) {
        return Stream.concat(table.columnsWithOpen(Partition.NONE).stream(), Stream.of(new Column("", Types.BIGINT)))
                .toList();
    }

    void write(@Nullable Writable[] row) {
        Change change = Change.ALL.get((int) ((LongWritable) requireNonNull(row[row.length - 1])).get());
        boolean isAuto = table.traits().autoPartition().isPresent();
        Partition partition = isAuto && change == Change.INSERT
                ? Partition.NONE
                : partition(Arrays.stream(row, table.columns().size(), row.length - 1)
                        .map(value -> Objects.toString(value, ""))
                        .toList());
        // Opening a partition empties it, also if all its rows are deleted. A changed time may move a row.
        Consumer<@Nullable Writable[]> sink = writer(change).open(partition);
        if (change != Change.DELETE) {
            (isAuto && change == Change.UPDATE ? adding.open(Partition.NONE) : sink).accept(row);
        }
        count(change, partition, 1);
    }

    /** A file for each part whose rows stay. */
    Map<ResultFiles.Part, StagedFile> stage(List<ResultFiles.Part> parts) {
        Map<ResultFiles.Part, StagedFile> files = new LinkedHashMap<>();
        Set<Partition> emptied = new HashSet<>();
        Set<Partition> replaced = new HashSet<>();
        for (ResultFiles.Part part : parts) {
            Change change = change(part);
            Partition partition =
                    partition(part.partition().subList(0, part.partition().size() - 1));
            if (change == Change.DELETE) {
                emptied.add(partition);
            } else {
                files.put(part, writer(change).newFile(partition));
                if (change != Change.INSERT) {
                    replaced.add(partition);
                }
            }
            count(change, partition, part.rows());
        }
        Sets.difference(emptied, replaced).forEach(replacing::open);
        return files;
    }

    private static Change change(ResultFiles.Part part) {
        return Change.ALL.get(
                Integer.parseInt(part.partition().get(part.partition().size() - 1)));
    }

    private WarehouseWriter writer(Change change) {
        return change == Change.INSERT ? adding : replacing;
    }

    private Partition partition(List<String> values) {
        return partitions.computeIfAbsent(values, key -> {
            TableRef ref =
                    new TableRef(table.name(), replacing.stored(Writes.partitionOf(values, table, Partition.NONE)));
            transaction.expect(read, ref);
            return ref.partition();
        });
    }

    private void count(Change change, Partition partition, long rows) {
        changes.merge(change, rows, Long::sum);
        counts.apply(partition).add(change == Change.KEEP ? 0 : rows);
    }

    /** As in "2 rows updated, 1 row inserted". */
    String describe() {
        String done = changes.entrySet().stream()
                .filter(change -> change.getKey() != Change.KEEP)
                .map(change -> Wording.count(change.getValue(), "row") + " "
                        + change.getKey().name().toLowerCase(Locale.ROOT).replaceFirst("e?$", "ed"))
                .collect(joining(", "));
        return done.isEmpty() ? "no row changed" : done;
    }
}
