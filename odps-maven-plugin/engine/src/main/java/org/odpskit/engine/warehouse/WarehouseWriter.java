package org.odpskit.engine.warehouse;

import com.aliyun.odps.io.Writable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ByteSink;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.RowPreparer;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableWriter;
import org.odpskit.engine.table.WriteMode;

/** Writes all partitions in one transaction. */
public final class WarehouseWriter implements TableWriter.Store {

    private static final int BATCH_BYTES = 1 << 18;

    private final Transaction transaction;
    private final TableDefinition table;
    private final WriteMode mode;
    /** SQL reads the partition hh=02 of a BIGINT column as 2, and must not write those rows back beside it. */
    private final Map<Partition, Partition> spellings = new HashMap<>();

    private final Map<Partition, Consumer<@Nullable Writable[]>> files = new HashMap<>();

    public static TableWriter into(Warehouse warehouse, TableDefinition table, Partition partition, WriteMode mode) {
        TableDefinition ready = warehouse.forWriting(table);
        List<Partition> existing = warehouse.partitions(table.name());
        return new TableWriter(
                table.asWritten(), partition, () -> new WarehouseWriter(warehouse.begin(), ready, existing, mode));
    }

    /** The table appears together with its rows. */
    public static TableWriter.Store creatingStore(Warehouse warehouse, TableDefinition table) {
        Transaction transaction = warehouse.begin();
        transaction.create(table);
        return new WarehouseWriter(transaction, table, List.of(), WriteMode.REPLACE);
    }

    public WarehouseWriter(Transaction transaction, TableDefinition table, List<Partition> existing, WriteMode mode) {
        this.transaction = transaction;
        this.table = table;
        this.mode = mode;
        existing.forEach(partition -> spellings.putIfAbsent(table.withPlainNumbers(partition), partition));
        existing.forEach(partition -> spellings.put(partition, partition));
    }

    @Override
    public Consumer<@Nullable Writable[]> open(Partition partition) {
        return files.computeIfAbsent(stored(partition), stored -> transaction.rows(table, stored, mode, Origin.USER));
    }

    @Override
    public RowPreparer preparer() {
        // An AUTO PARTITIONED table needs the row's cells to choose its partition.
        return table.traits().autoPartition().isPresent()
                ? RowPreparer.NONE
                : () -> {
                    LinePrinter printer = new LinePrinter(table, transaction.zone());
                    ByteSink lines = new ByteSink(BATCH_BYTES);
                    return row -> printer.printAhead(row, lines);
                };
    }

    /** A further file of the partition, for rows that another writer prints. */
    public StagedFile newFile(Partition partition) {
        return transaction.write(table, stored(partition), mode, Origin.USER).newFile();
    }

    /** The partition in the spelling in which it is stored. */
    public Partition stored(Partition partition) {
        return spellings.containsKey(partition)
                ? spellings.get(partition)
                : spellings.computeIfAbsent(table.withPlainNumbers(partition), plain -> partition);
    }

    @Override
    public void commit() {
        transaction.dropSamples(table.name());
        transaction.commit();
    }

    @Override
    public void close() {
        transaction.close();
    }
}
