package org.odpskit.engine.warehouse;

import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Multimaps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.table.AutoPartition;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.temp.TempFolder;
import org.odpskit.engine.value.Cells;

/** Changes to any number of tables that appear together on {@link #commit}. Closing without a commit discards them. */
public final class Transaction implements AutoCloseable {
    /** Small, since thousands of partitions may be open at once. */
    private static final int PARTITION_BUFFER_BYTES = 1 << 13;

    private final Path root;
    private final ZoneId zone;
    private final WarehousePaths paths;
    private final WarehouseLock lock;
    private final TempFolder workspace;
    private final FolderNames names;
    private final AtomicInteger scratchFiles = new AtomicInteger();
    private final List<Destination> destinations = new ArrayList<>();
    private final List<TableDefinition> created = new ArrayList<>();
    private final Map<TableRef, String> expected = new HashMap<>();
    private final Map<TableName, String> materialized = new HashMap<>();
    private final Set<TableName> withoutSamples = new HashSet<>();

    Transaction(Path root, ZoneId zone, WarehousePaths paths, WarehouseLock lock) {
        this.root = root;
        this.zone = zone;
        this.paths = paths;
        this.lock = lock;
        this.workspace = lock.hold("write to " + root, lock::newWorkspace);
        this.names = new FolderNames(newScratchFile());
    }

    /** Creates the table with the commit, unless it exists by then. */
    public void create(TableDefinition table) {
        created.add(table);
    }

    /** Samples and downloads are written as one file, and never over rows of the user's. */
    public Destination write(TableDefinition table, Partition partition, WriteMode mode, Origin origin) {
        Destination destination = new Destination(table, partition, mode, origin, this, zone);
        names.check(destination.ref());
        destinations.add(destination);
        return destination;
    }

    /** Takes the rows of one partition, or of whichever partitions a table makes by itself. */
    public Consumer<@Nullable Writable[]> rows(
            TableDefinition table, Partition partition, WriteMode mode, Origin origin) {
        AutoPartition auto = table.traits().autoPartition().orElse(null);
        if (auto == null || !partition.isEmpty() || table.partitionColumns().isEmpty()) {
            StagedFile file = write(table, partition, mode, origin).newFile();
            if (!partition.isEmpty()) {
                file.flushAt(PARTITION_BUFFER_BYTES);
            }
            return row -> file.write(row, 0);
        }
        int source = table.places(List.of(auto.source()))[0];
        TypeInfo type = table.columns().get(source).getTypeInfo();
        Map<String, Consumer<@Nullable Writable[]>> partitions = new HashMap<>();
        return row -> partitions
                .computeIfAbsent(
                        auto.valueOf(Cells.toValue(row[source], type, zone)),
                        value -> rows(table, Partition.NONE.with(auto.column(), value), mode, origin))
                .accept(row);
    }

    /** Lets the commit fail if the partition of a transactional table is no longer as the snapshot has it. */
    public void expect(Snapshot snapshot, TableRef partition) {
        Optional.ofNullable(snapshot.versions.get(partition)).ifPresent(version -> expected.put(partition, version));
    }

    /** Makes the table a materialized view with the commit. No other transaction may write its rows. */
    public void materialize(TableName table, String definition) {
        materialized.put(table, definition);
    }

    /** Removes the table's sample rows with the commit, from every partition. */
    public void dropSamples(TableName table) {
        withoutSamples.add(table);
    }

    /** An unused path on the warehouse's disk, which is deleted with the transaction. */
    public Path newScratchFile() {
        return workspace.path().resolve("file-" + scratchFiles.getAndIncrement());
    }

    public void commit() {
        destinations.forEach(Destination::finish);
        commit(journal -> {
            CommitPlan plan = new CommitPlan(paths, journal);
            for (TableDefinition table : created) {
                plan.create(table);
            }
            for (Map.Entry<TableRef, String> read : expected.entrySet()) {
                plan.expect(read.getKey(), read.getValue());
            }
            for (Collection<Destination> writes :
                    Multimaps.index(destinations, Destination::ref).asMap().values()) {
                plan.write(List.copyOf(writes), zone);
            }
            MaterializedViewFile.plan(materialized, destinations, paths, journal);
            for (TableName table : withoutSamples) {
                plan.dropSamples(table);
            }
        });
    }

    /** Fills a journal while the warehouse's lock is held. */
    interface Change {
        void plan(Journal journal) throws IOException;
    }

    void commit(Change change) {
        lock.hold("update the tables in " + root, () -> {
            Journal journal = new Journal(root, workspace.path());
            change.plan(journal);
            journal.commit();
            return this;
        });
    }

    List<Destination> destinations() {
        return destinations;
    }

    ZoneId zone() {
        return zone;
    }

    FolderNames names() {
        return names;
    }

    @Override
    public void close() {
        lock.release(workspace);
    }
}
