package org.odpskit.engine.sql.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.sql.plan.RowBound;
import org.odpskit.engine.table.TableDefinition;

/** The DuckDB of one statement. It can reach no network, and no files but those of the warehouse. */
public final class DuckDb implements AutoCloseable {
    /** A statement that takes longer may have grown DuckDB's memory, and gains nothing from a quick start. */
    private static final Duration SHORT_STATEMENT = Duration.ofSeconds(1);

    /** One of DuckDB's chunks. So few rows need neither a second thread nor a table. */
    private static final long FEW_ROWS = 2048;

    final StoredText text;
    private final Optional<String> memory;
    private final Path warehouse;
    private Instance instance;
    private final ZoneId zone;
    private final int threads;
    private final Stopwatch age = Stopwatch.createStarted();
    private final List<ResultRows> results = new CopyOnWriteArrayList<>();
    private int lastName;

    /**
     * @param zone that of the session
     * @param storedZone that of the times in data files
     * @param memory its limit, as in "2GB"
     */
    public DuckDb(Path warehouse, ZoneId zone, ZoneId storedZone, Optional<String> memory, int threads) {
        this(warehouse, zone, storedZone, memory, threads, Instance.take(memory, warehouse.toAbsolutePath()));
    }

    /** For an import or an export, which may open these files too. */
    public static DuckDb reaching(List<Path> files, Path warehouse, ZoneId zone, Optional<String> memory, int threads) {
        DuckDb database = new DuckDb(
                warehouse, zone, zone, memory, threads, new Instance(memory, warehouse.toAbsolutePath(), files));
        database.useAllThreads();
        return database;
    }

    private DuckDb(
            Path warehouse, ZoneId zone, ZoneId storedZone, Optional<String> memory, int threads, Instance instance) {
        this.warehouse = warehouse.toAbsolutePath();
        this.memory = memory;
        this.instance = instance;
        this.zone = zone;
        this.threads = threads;
        text = new StoredText(this, storedZone);
    }

    /** Computes all results to their end, and keeps them until it is closed. */
    public List<ResultRows> run(List<Relation.Project> roots, Function<Relation.Scan, RowSource> sources) {
        IdentityHashMap<Relation.Scan, RowSource> opened = new IdentityHashMap<>();
        List<Relation> nodes = Relation.walk(roots);
        nodes.forEach(node -> {
            if (node instanceof Relation.Scan scan) {
                opened.computeIfAbsent(scan, sources);
            }
        });
        boolean readsFiles =
                opened.values().stream().anyMatch(source -> !source.files().isEmpty());
        if (readsFiles && !instance.reaches(warehouse) && Instance.canReach(warehouse)) {
            results.forEach(ResultRows::close);
            instance.close();
            instance = new Instance(memory, warehouse);
        }
        // A table that is to be loaded is then loaded for the first of its scans.
        opened.values().forEach(source -> source.files().forEach(instance.kept::countScan));
        RowBound bound = new RowBound(scan -> requireNonNull(opened.get(scan)).mostRows());
        Predicate<Relation> isFew = node -> bound.of(node) <= FEW_ROWS;
        // On one thread, results that depend on the order of the rows can be repeated.
        // Also, a thread of DuckDB's without work spins, on a core that a costly Java function could use.
        boolean isSmall = opened.values().stream().noneMatch(RowSource::isLarge)
                && (readsFiles
                        || nodes.stream().allMatch(isFew)
                        || nodes.stream().anyMatch(DuckDb::mayCallUserFunction));
        useThreads(isSmall || PlanWriter.dependsOnRowOrder(roots) ? 1 : threads);
        PlanWriter writer = new PlanWriter(this, roots, scan -> requireNonNull(opened.get(scan)));
        return roots.stream()
                .map(root -> {
                    String select = writer.select(root.input(), root.expressions());
                    List<TypeInfo> types = Lists.transform(root.expressions(), Expr::type);
                    return isFew.test(root) ? queryFew(select, types) : query(select, types);
                })
                .toList();
    }

    private static boolean mayCallUserFunction(Relation node) {
        return node.expressions().stream()
                .flatMap(Expr::walk)
                .anyMatch(
                        part -> part instanceof Expr.JavaRows || (part instanceof Expr.JavaCall && part.isVolatile()));
    }

    /**
     * Empty if our own printer must write the result.
     *
     * @param columns those of the table, then the partition columns that the rows name
     * @param places for each column of the result, its place among those
     */
    public Optional<ResultFiles> asFiles(
            ResultRows result, TableDefinition into, List<Column> columns, List<Integer> places) {
        if (!instance.reaches(warehouse) || result.isHeld() || result.count() < ResultFiles.FEWEST_ROWS) {
            return Optional.empty();
        }
        useAllThreads();
        return ResultFiles.of(this, result, into, columns, places);
    }

    void useAllThreads() {
        useThreads(threads);
    }

    synchronized void useThreads(int count) {
        if (instance.threads != count) {
            execute("SET threads = " + count);
            instance.threads = count;
        }
    }

    KeptTables kept() {
        return instance.kept;
    }

    String newName() {
        return "n" + ++lastName;
    }

    /** Gives the name under which DuckDB calls it. */
    String register(Expr.JavaCall call) {
        try {
            return instance.scalars.add(newName(), call, zone);
        } catch (SQLException e) {
            throw instance.failures.explain(e);
        }
    }

    /** A query that reads the source, with these names for its columns. */
    String select(List<Expr.Symbol> columns, RowSource source) {
        Optional<String> direct = !source.files().isEmpty() && instance.reaches(warehouse)
                ? new FileScans(this, instance.kept, text).select(Lists.transform(columns, ExprWriter::name), source)
                : Optional.empty();
        return direct.orElseGet(() -> throughJava(columns, source));
    }

    private String throughJava(List<Expr.Symbol> columns, RowSource source) {
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        DuckTypes.unpack("c" + i, columns.get(i).type()) + " AS " + ExprWriter.name(columns.get(i)))
                .collect(joining(", ", "SELECT ", " FROM " + instance.scans.add(source)));
    }

    /** Gives the name of the new table. The rows may come from an open {@link #query}. */
    String createTable(List<Expr.Symbol> columns, Iterator<@Nullable Object[]> rows) {
        return createTable(select(columns, RowSource.of(Lists.transform(columns, Expr::type), rows)));
    }

    String createTable(String select) {
        String table = instance.newTable();
        execute("CREATE TABLE " + table + " AS " + select);
        return table;
    }

    /** Runs the query into a table, which may spill to disk. Streamed directly, a late failure would lose its message. */
    ResultRows query(String select, List<TypeInfo> types) {
        String table = instance.newTable();
        results.add(rowsOf(table, execute("CREATE TABLE " + table + " AS " + select), types));
        return results.get(results.size() - 1);
    }

    private ResultRows queryFew(String select, List<TypeInfo> types) {
        results.add(ResultRows.held(instance.connection, select, List.copyOf(types), instance.failures));
        return results.get(results.size() - 1);
    }

    ResultRows rowsOf(String table, long count, List<TypeInfo> types) {
        return new ResultRows(instance.connection, table, 0, count, List.copyOf(types), instance.failures);
    }

    long count(String table) {
        return (Long)
                requireNonNull(rows("SELECT count(*) FROM " + table).get(0).get(0));
    }

    /** Of a query with a small result. */
    List<List<@Nullable Object>> rows(String select) {
        try (Statement statement = instance.connection.createStatement()) {
            ResultSet result = statement.executeQuery(select);
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw instance.failures.explain(e);
        }
    }

    /** Gives the number of rows. Any thread may call it. Several of DuckDB's threads each hold the text of a whole row group, while one alone streams it. */
    long copy(String sql) {
        try (Connection own = instance.connection.duplicate();
                Statement statement = own.createStatement()) {
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            if (!Failures.isOutOfMemory(e)) {
                throw instance.failures.explain(e);
            }
            useThreads(1);
            return execute(sql);
        }
    }

    /** Gives the number of rows that it has stored. */
    private long execute(String sql) {
        try (Statement statement = instance.connection.createStatement()) {
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw instance.failures.explain(e);
        }
    }

    @Override
    public void close() {
        try {
            results.forEach(ResultRows::close);
        } finally {
            instance.release(age.elapsed().compareTo(SHORT_STATEMENT) < 0);
        }
    }
}
