package org.odpskit.engine.sql.session;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.Column;
import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.analyze.Analysis;
import org.odpskit.engine.sql.analyze.Destination;
import org.odpskit.engine.sql.analyze.TypeLimits;
import org.odpskit.engine.sql.duckdb.DuckDb;
import org.odpskit.engine.sql.duckdb.FileCopies;
import org.odpskit.engine.sql.duckdb.ResultFiles;
import org.odpskit.engine.sql.duckdb.ResultRows;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Pruning;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.value.Types;
import org.odpskit.engine.warehouse.Snapshot;

/** The DuckDB of one statement, over a snapshot of just the partitions that the statement can need. */
final class Execution implements AutoCloseable {
    private final Context context;
    private final DuckDb database;
    private @Nullable Snapshot snapshot;

    Execution(Context context) {
        this.context = context;
        context.options.loadDuckDb().run();
        database = new DuckDb(
                context.warehouse.root(),
                context.settings.zone(),
                context.warehouse.zone(),
                context.options.memory(),
                context.options.threads());
    }

    /** The queries run to their end before a row is used. */
    List<ResultRows> run(List<Relation.Project> roots, Analysis analysis) {
        TypeLimits.check(roots);
        analysis.guards().check(roots).ifPresent(context::noteGuards);
        analysis.warnings().forEach(context.console::warn);
        IdentityHashMap<Relation.Scan, List<TableRef>> wanted = new IdentityHashMap<>();
        Map<TableRef, Long> rowsRead = new ConcurrentSkipListMap<>(Comparator.comparing(TableRef::toString));
        try {
            Pruning.of(roots).forEach((scan, ways) -> wanted.put(scan, partitions(scan, ways)));
            Snapshot tables = context.warehouse.snapshot(
                    wanted.values().stream().flatMap(List::stream).toList());
            snapshot = tables;
            List<ResultRows> results = database.run(
                    roots,
                    scan -> new TableSource(
                            scan.table(),
                            requireNonNull(wanted.get(scan)).stream()
                                    .flatMap(ref -> tables.parts(ref).stream())
                                    .toList(),
                            context.warehouse.zone(),
                            rowsRead));

            rowsRead.forEach((ref, count) -> context.rowsRead.merge(ref, count, Math::max));
            return results;
        } catch (UserException e) {
            throw Suspects.explain(e, analysis.operations());
        }
    }

    /** Empty if our own printer must write the result. */
    Optional<ResultFiles> asFiles(ResultRows result, Destination into) {
        return database.asFiles(
                result, into.table(), into.table().asWritten().columnsWithOpen(into.partition()), into.places());
    }

    /** As {@link #asFiles}, for the result of an UPDATE, DELETE or MERGE. */
    Optional<ResultFiles> changesAsFiles(ResultRows result, TableDefinition table) {
        List<Column> columns = RowChangeWriter.columns(table);
        return database.asFiles(
                result,
                table,
                columns,
                IntStream.range(0, columns.size()).boxed().toList());
    }

    FileCopies copies() {
        return new FileCopies(database);
    }

    /** The tables as the queries have read them. */
    Snapshot snapshot() {
        return requireNonNull(snapshot);
    }

    private List<TableRef> partitions(Relation.Scan scan, List<List<Expr>> ways) {
        TableName table = scan.table().name();
        List<List<Expr>> usable =
                Lists.transform(ways, way -> way.stream().filter(Expr::isPure).toList());
        if (usable.stream().anyMatch(List::isEmpty)) {
            return List.of(new TableRef(table));
        }
        List<Partition> all = context.warehouse.partitions(table);
        Set<Partition> needed = new HashSet<>();
        for (List<Expr> conditions : usable) {
            // One at a time, so that none is tried on a partition that an earlier one has ruled out.
            List<Partition> left = all;
            for (Expr condition : conditions) {
                left = left.isEmpty() ? left : passing(left, condition, scan);
            }
            needed.addAll(left);
        }
        return all.stream()
                .filter(needed::contains)
                .map(partition -> new TableRef(table, partition))
                .toList();
    }

    private List<Partition> passing(List<Partition> partitions, Expr condition, Relation.Scan scan) {
        List<Expr.Symbol> columns = scan.partitionColumns();
        List<List<Expr>> rows = partitions.stream()
                .map(partition -> TableSource.values(scan.table(), partition, context.warehouse.zone()))
                .map(values -> IntStream.range(0, values.length)
                        .mapToObj(i -> Expr.constant(values[i], columns.get(i).type()))
                        .toList())
                .toList();
        Relation.Project answers = new Relation.Project(
                new Relation.Values(columns, rows),
                List.of(new Relation.Definition(new Expr.Symbol(0, Types.BOOLEAN), condition)));
        try (ResultRows passes = database.run(List.of(answers), none -> {
                    throw new IllegalStateException();
                })
                .get(0)) {
            return partitions.stream()
                    .filter(partition -> Boolean.TRUE.equals(requireNonNull(passes.next())[0]))
                    .toList();
        }
    }

    @Override
    public void close() {
        try (Snapshot tables = snapshot) {
            database.close();
        }
    }
}
