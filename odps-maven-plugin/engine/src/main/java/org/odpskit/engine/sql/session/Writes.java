package org.odpskit.engine.sql.session;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.sql.analyze.Destination;
import org.odpskit.engine.sql.duckdb.ResultFiles;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.TableWriter;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.warehouse.PlainFile;
import org.odpskit.engine.warehouse.Snapshot;
import org.odpskit.engine.warehouse.StagedFile;
import org.odpskit.engine.warehouse.Transaction;
import org.odpskit.engine.warehouse.WarehouseWriter;

/** The rows that one statement writes, to any number of tables. They appear together. */
final class Writes implements AutoCloseable {
    private static final int ROWS_PER_REPORT = 1 << 14;

    private final Context context;
    private final Transaction transaction;
    private final Map<TableRef, Count> counts = new LinkedHashMap<>();
    private final boolean hasSeveralInserts;

    /** The partitions to which a later INSERT INTO of a script may still add rows. */
    private final Set<TableRef> appendable = ConcurrentHashMap.newKeySet();

    private final List<String> summaries = new ArrayList<>();
    private final List<String> emptied = new ArrayList<>();

    /** @param hasSeveralInserts false for one multi-insert, whose branches may not share a partition */
    Writes(Context context, boolean hasSeveralInserts) {
        this.context = context;
        this.hasSeveralInserts = hasSeveralInserts;
        transaction = context.warehouse.begin();
    }

    /** @param slices the rows in order, each with a thread and a file of its own; just one for dynamic partitions */
    void write(Destination into, List<RowReader> slices) {
        List<Partition> existing = prepare(into);
        List<TableWriter> writers = slices.stream()
                .map(slice ->
                        new TableWriter(into.table().asWritten(), into.partition(), () -> new Store(into, existing)))
                .toList();
        Supplier<String> rows = () -> into.isDynamic()
                ? writers.get(0).describeRows()
                : Wording.count(writers.stream().mapToLong(TableWriter::rows).sum(), "row");
        Runnable progress = () -> context.console.progress("Writing: " + rows.get());
        runTogether(IntStream.range(0, slices.size())
                .<Runnable>mapToObj(
                        i -> () -> copy(slices.get(i), into.places(), writers.get(i), i == 0 ? progress : () -> {}))
                .toList());
        writers.forEach(TableWriter::commit);

        summarize(into, rows.get());
        if (writers.get(0).rows() == 0
                && into.mode() == WriteMode.REPLACE
                && !into.isDynamic()
                && existing.contains(into.partition())
                && WarehouseCatalog.holdsRows(context.warehouse, into.ref())) {
            emptied.add(into.ref().relativeTo(context.catalog.project()));
        }
    }

    /** For rows that DuckDB prints. */
    void write(Destination into, ResultFiles result) {
        List<Partition> existing = prepare(into);
        WarehouseWriter store = new WarehouseWriter(transaction, into.table(), existing, into.mode());

        List<ResultFiles.Part> parts = result.parts();
        List<Column> open = into.table().asWritten().openColumns(into.partition());
        Map<ResultFiles.Part, StagedFile> staged = new LinkedHashMap<>();
        for (ResultFiles.Part part : parts) {
            Partition partition = partitionOf(part.partition(), into.table(), into.partition());
            count(into, open.isEmpty() ? into.table().asWritten().destination(into.partition()) : partition)
                    .add(part.rows());
            staged.put(part, store.newFile(partition));
        }
        long rows = parts.stream().mapToLong(ResultFiles.Part::rows).sum();
        context.console.progress("Writing " + Wording.count(rows, "row"));

        store(result, staged);
        transaction.dropSamples(into.table().name());
        summarize(into, TableWriter.describe(rows, parts.size(), open));
    }

    private void store(ResultFiles result, Map<ResultFiles.Part, StagedFile> staged) {
        BiPredicate<ResultFiles.Part, Path> writer = result.writer(false);
        Queue<Map.Entry<ResultFiles.Part, StagedFile>> pending = new ConcurrentLinkedQueue<>(staged.entrySet());
        Map<ResultFiles.Part, PlainFile> files = new ConcurrentHashMap<>();
        runTogether(Collections.<Runnable>nCopies(result.prepareWriters(context.options.threads()), () -> {
            for (var next = pending.poll(); next != null; next = pending.poll()) {
                ResultFiles.Part part = next.getKey();
                boolean isPlain = writer.test(part, next.getValue().path());
                files.put(part, next.getValue().adopt(part.rows(), isPlain));
            }
        }));
        files.forEach((part, file) -> result.keep(part, file.identity(), file.bytes()));
    }

    /** @param values those of the partition columns that are not fixed */
    static Partition partitionOf(List<String> values, TableDefinition table, Partition fixed) {
        Map<String, String> named = new HashMap<>(fixed.values());
        Streams.forEachPair(TableDefinition.names(table.openColumns(fixed)).stream(), values.stream(), named::put);
        return table.destination(new Partition(named));
    }

    /** Gives the partitions that exist. */
    private List<Partition> prepare(Destination into) {
        if (into.isNew()) {
            transaction.create(into.table());
        }
        return into.isNew()
                ? List.of()
                : context.warehouse.partitions(into.table().name());
    }

    private void summarize(Destination into, String rows) {
        String name = into.ref().relativeTo(context.catalog.project());
        summaries.add(
                into.isNew()
                        ? "Created " + name + " ("
                                + TableDefinition.describe(into.table().columns()) + ") with " + rows + "."
                        : (into.mode() == WriteMode.APPEND ? "Added " : "Wrote ") + rows + " to " + name + ".");
    }

    private LongAdder count(Destination into, Partition partition) {
        TableRef ref = new TableRef(into.table().name(), partition);
        LongAdder rows = count(ref, into.mode() == WriteMode.APPEND);
        if (hasSeveralInserts
                && into.mode() == WriteMode.APPEND
                && !into.table().traits().transactional()) {
            appendable.add(ref);
        }
        return rows;
    }

    void change(TableDefinition table, RowReader rows, Snapshot read) {
        change(table, read, writer -> rows.forEach(writer::write));
    }

    /** For rows that DuckDB prints. */
    void change(TableDefinition table, ResultFiles result, Snapshot read) {
        change(table, read, writer -> store(result, writer.stage(result.parts())));
    }

    private void change(TableDefinition table, Snapshot read, Consumer<RowChangeWriter> work) {
        RowChangeWriter writer = new RowChangeWriter(
                transaction,
                table,
                context.warehouse.partitions(table.name()),
                read,
                partition -> count(new TableRef(table.name(), partition), false));
        work.accept(writer);
        counts.keySet().stream().filter(ref -> ref.table().equals(table.name())).forEach(appendable::add);
        summaries.add(context.show(table.name()) + ": " + writer.describe() + ".");
    }

    /** @param appends true for INSERT INTO */
    private LongAdder count(TableRef ref, boolean appends) {
        Count count = counts.computeIfAbsent(ref, key -> new Count(summaries.size(), new LongAdder()));
        if (count.write() != summaries.size() && !(appends && appendable.contains(ref))) {
            throw new UserException(
                    "The statement writes twice to " + ref.relativeTo(context.catalog.project()) + ".",
                    "Combine those queries with UNION ALL.");
        }
        return count.rows();
    }

    private static void copy(RowReader rows, List<Integer> places, TableWriter writer, Runnable progress) {
        int[] targets = Ints.toArray(places);
        @Nullable Writable[] row = new Writable[writer.columns().size()];
        try (rows) {
            rows.forEach(cells -> {
                for (int i = 0; i < cells.length; i++) {
                    row[targets[i]] = cells[i];
                }
                writer.write(row);
                if (writer.rows() % ROWS_PER_REPORT == 0) {
                    progress.run();
                }
            });
        }
    }

    /** Waits for all even if one fails, since their files and their database are closed next. */
    private static void runTogether(List<Runnable> tasks) {
        if (tasks.size() == 1) {
            tasks.get(0).run();
            return;
        }
        try {
            CompletableFuture.allOf(tasks.stream()
                            .map(task -> CompletableFuture.runAsync(
                                    task, work -> new Thread(work, "odps-sql-writer").start()))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }

    /** Counts the rows of each partition, and leaves the commit to {@link Writes#commit}. */
    private final class Store implements TableWriter.Store {
        private final Destination into;
        private final TableWriter.Store files;

        Store(Destination into, List<Partition> existing) {
            this.into = into;
            files = new WarehouseWriter(transaction, into.table(), existing, into.mode());
            if (!into.isDynamic()) {
                // Files are stored in the order in which they are opened, so no thread may open its own.
                open(into.table().destination(into.partition()));
            }
        }

        @Override
        public Consumer<@Nullable Writable[]> open(Partition partition) {
            LongAdder rows = count(into, partition);
            return files.open(partition).andThen(row -> rows.increment());
        }

        @Override
        public void commit() {
            transaction.dropSamples(into.table().name());
        }

        @Override
        public void close() {}
    }

    /** @param write which of the statement's INSERTs fills the partition */
    private record Count(int write, LongAdder rows) {}

    SqlResult commit() {
        transaction.commit();
        counts.forEach(
                (ref, count) -> context.rowsWritten.merge(ref, count.rows().sum(), Long::sum));
        emptied.forEach(name -> context.console.warn(
                name + " held rows, and is now empty: the query gave none. Check its conditions."));
        return new SqlResult.Done(String.join(" ", summaries));
    }

    @Override
    public void close() {
        transaction.close();
    }
}
