package org.odpskit.engine.sql.session;

import com.aliyun.odps.Column;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.files.CopyableRows;
import org.odpskit.engine.files.DuckDbConnector;
import org.odpskit.engine.files.ParquetQuery;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.sql.duckdb.DuckDb;
import org.odpskit.engine.sql.duckdb.FileCopies;
import org.odpskit.engine.sql.duckdb.ResultFiles;
import org.odpskit.engine.sql.duckdb.ResultRows;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableReader;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.warehouse.Snapshot;
import org.odpskit.engine.warehouse.StagedFile;
import org.odpskit.engine.warehouse.TablePart;
import org.odpskit.engine.warehouse.Transaction;
import org.odpskit.engine.warehouse.Warehouse;
import org.odpskit.engine.warehouse.WarehouseWriter;

/**
 * Imports and exports in which DuckDB carries the rows between a user's file and the warehouse's, on all cores. It reports no
 * fault: it then changes nothing, and the caller goes through Java, which names the row and the column.
 */
public record DirectTransfer(Warehouse warehouse) {
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
    private static final Optional<String> MEMORY = Optional.of(256 * Math.max(3, THREADS) + "MB");

    /** Returns the number of partitions that it has written. */
    public OptionalInt store(ParquetQuery query, TableRef destination, WriteMode mode) {
        try (Transaction transaction = warehouse.begin()) {
            OptionalInt partitions = attempt(() -> stage(query, destination, mode, transaction), OptionalInt.empty());
            if (partitions.isPresent()) {
                transaction.dropSamples(destination.table());
                transaction.commit();
            }
            return partitions;
        }
    }

    private OptionalInt stage(ParquetQuery query, TableRef destination, WriteMode mode, Transaction transaction) {
        TableDefinition table = warehouse.table(destination.table());
        Partition fixed = table.filter(destination.partition());
        List<Column> columns = table.columnsWithOpen(fixed);
        if (table.traits().autoPartition().isPresent() || !query.fills(columns)) {
            return OptionalInt.empty();
        }
        try (DuckDb database = open(query.files(), THREADS)) {
            ResultFiles files =
                    new FileCopies(database).asFiles(query, table, columns).orElse(null);
            if (files == null
                    || files.parts().stream().mapToLong(ResultFiles.Part::rows).sum() != query.rows()) {
                return OptionalInt.empty();
            }
            WarehouseWriter store = new WarehouseWriter(transaction, table, warehouse.partitions(table.name()), mode);
            Set<Partition> written = new HashSet<>();
            BiPredicate<ResultFiles.Part, Path> writer = files.writer(true);
            for (ResultFiles.Part part : files.parts()) {
                Partition partition = Writes.partitionOf(part.partition(), table, fixed);
                // The rows of hh=2 and hh=02 would lose their order.
                if (!written.add(store.stored(partition))) {
                    return OptionalInt.empty();
                }
                StagedFile staged = store.newFile(partition);
                staged.adopt(part.rows(), writer.test(part, staged.path()));
            }
            return OptionalInt.of(written.size());
        }
    }

    /** @param rows what the source holds */
    public RowReader copyable(TableReader rows, TableRef source, DuckDbConnector duckDb) {
        return !FileCopies.canExport(rows.columns())
                ? rows
                : new CopyableRows(rows, (statement, file) -> {
                    duckDb.prepare();
                    return attempt(() -> export(source, rows.columns(), statement, file), OptionalLong.empty());
                });
    }

    private OptionalLong export(
            TableRef source,
            List<Column> columns,
            Function<CopyableRows.Values, CopyableRows.Copy> statement,
            Path file) {
        try (Snapshot snapshot = warehouse.snapshot(List.of(source))) {
            TableDefinition stored = snapshot.emptyPart(source).table();
            if (!TableDefinition.describe(stored.columnsWithOpen(source.partition()))
                    .equals(TableDefinition.describe(columns))) {
                return OptionalLong.empty();
            }
            // A file holds only the partition columns that are left open, as the text that they are.
            TableDefinition table =
                    new TableDefinition(stored.name(), stored.columns(), stored.openColumns(source.partition()));
            Set<String> fixed = stored.filter(source.partition()).values().keySet();
            List<TablePart> parts = snapshot.parts(source).stream()
                    .map(part -> new TablePart(
                            table,
                            new TableRef(
                                    table.name(),
                                    new Partition(Maps.filterKeys(
                                            part.ref().partition().values(), name -> !fixed.contains(name)))),
                            part.splits(),
                            part.origin()))
                    .toList();
            return export(table, parts, statement, file);
        }
    }

    private OptionalLong export(
            TableDefinition table,
            List<TablePart> parts,
            Function<CopyableRows.Values, CopyableRows.Copy> statement,
            Path file) {
        Map<TableRef, Long> rowsRead = new ConcurrentHashMap<>();
        TableSource source = new TableSource(table, parts, warehouse.zone(), rowsRead);
        // The files are checked while the driver loads.
        List<OptionalLong> counts =
                source.files().stream().map(each -> each.plainRows().get()).toList();
        boolean isPlain =
                FileCopies.reaches(warehouse.root()) && !counts.isEmpty() && !counts.contains(OptionalLong.empty());
        long rows = isPlain ? counts.stream().mapToLong(OptionalLong::getAsLong).sum() : source.estimatedRows();
        long bytes = parts.stream().mapToLong(TablePart::bytes).sum();
        try (DuckDb database = open(List.of(file), isPlain ? THREADS : 1)) {
            new FileCopies(database).export(source, bytes / (1 + rows), statement, file);
        }
        return OptionalLong.of(
                rowsRead.values().stream().mapToLong(Long::longValue).sum());
    }

    /** @param rows what the result holds. The database of a query can reach only the warehouse, so the file starts there */
    RowReader copyable(RowReader rows, ResultRows result, List<Column> columns, FileCopies copies) {
        return !FileCopies.canExport(columns)
                ? rows
                : new CopyableRows(
                        rows,
                        (statement, file) -> attempt(
                                () -> {
                                    try (Transaction scratch = warehouse.begin()) {
                                        Path written = scratch.newScratchFile();
                                        OptionalLong count = copies.export(result, columns, statement, written);
                                        if (count.isPresent()) {
                                            Files.copy(written, file);
                                        }
                                        return count;
                                    } catch (IOException e) {
                                        return OptionalLong.empty();
                                    }
                                },
                                OptionalLong.empty()));
    }

    private DuckDb open(List<Path> files, int threads) {
        return DuckDb.reaching(files, warehouse.root(), warehouse.zone(), MEMORY, threads);
    }

    private static <T> T attempt(Supplier<T> work, T failed) {
        try {
            return work.get();
        } catch (UserException | CellException leftToJava) {
            return failed;
        }
    }
}
