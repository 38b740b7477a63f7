package org.odpskit.engine.sql.duckdb;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.StringUtils;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.temp.TempFolder;

/**
 * A DuckDB in memory, which can reach only the files of one warehouse, and downloads no extension. Starting one takes ten
 * times as long as a small query, so one waits for the next statement, with nothing but its {@link KeptTables}.
 */
final class Instance {
    private static final long MOST_KEPT_BYTES = 1L << 30;
    private static final int KEPT_SHARE_OF_MEMORY = 8;

    private static final int MOST_FUNCTIONS = 2000;
    private static final AtomicReference<@Nullable Instance> IDLE = new AtomicReference<>();

    final Failures failures = new Failures();
    final DuckDBConnection connection;
    final ScanFunction scans;
    final ScalarCallbacks scalars;
    final KeptTables kept;

    /** How many DuckDB is set to use, or 0 at first. */
    int threads;

    private final Optional<String> memory;
    private final Path warehouse;
    private final List<Path> files;
    private final Set<String> tables = new LinkedHashSet<>();
    private long lastTable;

    /** Its path cannot change, but it exists only while a statement runs. */
    private TempFolder spillFolder;

    /** @param memory its limit, as in "2GB"; by default most of the machine's */
    Instance(Optional<String> memory, Path warehouse) {
        this(memory, warehouse, List.of());
    }

    /** @param files those outside the warehouse that it may open too. It then serves one statement only */
    Instance(Optional<String> memory, Path warehouse, List<Path> files) {
        this.files = files;
        this.memory = memory;
        this.warehouse = warehouse;
        spillFolder = TempFolder.create();
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("enable_external_file_cache", "false");
        settings.setProperty("temp_directory", spillFolder.path().toString());
        settings.setProperty("jdbc_stream_results", "true");
        // MaxCompute counts null as the smallest value.
        settings.setProperty("default_null_order", "nulls_first_on_asc_last_on_desc");
        // The parser limits the nesting, and the translation of each level takes several.
        settings.setProperty("max_expression_depth", "100000");
        memory.ifPresent(limit -> settings.setProperty("memory_limit", limit));
        try {
            connection = (DuckDBConnection) DuckDbDriver.connect(settings);
            scans = new ScanFunction(connection, failures);
            OffsetFunction.register(connection);
            kept = new KeptTables(Math.min(MOST_KEPT_BYTES, confine() / KEPT_SHARE_OF_MEMORY));
        } catch (SQLException | UserException e) {
            spillFolder.close();
            throw e instanceof SQLException failure ? failures.explain(failure) : (UserException) e;
        }
        scalars = new ScalarCallbacks(connection, failures);
    }

    /** Shuts it off from all other files for good, and gives its limit of memory. */
    private long confine() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String allowed = canReach(warehouse) ? DuckTypes.quote(warehouse.toString()) : "";
            ResultSet limit = statement.executeQuery("SET allowed_directories = [" + allowed
                    + "]; SET allowed_paths = ["
                    + files.stream()
                            .map(file -> DuckTypes.quote(file.toAbsolutePath().toString()))
                            .collect(joining(", "))
                    + "]; SET enable_external_access = false;"
                    + " SELECT CAST(parse_formatted_bytes(current_setting('memory_limit')) AS BIGINT)");
            limit.next();
            return limit.getLong(1);
        }
    }

    /** DuckDB takes every name for a glob pattern, and in UTF-8 whatever the locale says. */
    static boolean canReach(Path folder) {
        String name = folder.toString();
        return !StringUtils.containsAny(name, "*?[")
                && (CharMatcher.ascii().matchesAllOf(name) || "UTF-8".equals(System.getProperty("sun.jnu.encoding")));
    }

    boolean reaches(Path folder) {
        return folder.startsWith(warehouse) && canReach(folder);
    }

    /** The name for a table that lasts until the statement ends, unless it is kept. */
    synchronized String newTable() {
        String table = "t" + ++lastTable;
        tables.add(table);
        return table;
    }

    /** The idle one if it has that limit, or else a new one. The idle one may be that of another warehouse. */
    static Instance take(Optional<String> memory, Path warehouse) {
        Instance idle = IDLE.getAndSet(null);
        if (idle != null) {
            Optional<TempFolder> folder = idle.memory.equals(memory) ? idle.spillFolder.reopen() : Optional.empty();
            if (folder.isPresent()) {
                idle.spillFolder = folder.get();
                return idle;
            }
            idle.disconnect();
        }
        return new Instance(memory, warehouse);
    }

    /** Forgets the statement, and waits for the next unless it is worn, is not worth its memory, or another does. */
    void release(boolean wasShort) {
        scans.clear();
        scalars.clear();
        boolean hasFailed = failures.clear();
        // The folder is about to go, and a kept table may have spilled into it.
        boolean hasSpilled = requireNonNullElse(spillFolder.path().toFile().list(), new String[0]).length > 1;
        Set<String> staying = kept.trim(hasSpilled);
        boolean waits = files.isEmpty()
                && (wasShort || !staying.isEmpty())
                && scalars.size() <= MOST_FUNCTIONS
                && dropTablesBut(staying, hasFailed);
        if (waits) {
            spillFolder.close();
        }
        if (!waits || !IDLE.compareAndSet(null, this)) {
            close();
        }
    }

    private boolean dropTablesBut(Set<String> staying, boolean hasFailed) {
        String drops = Sets.difference(tables, staying).stream()
                .map(table -> "DROP TABLE IF EXISTS " + table + ";")
                .collect(joining());
        tables.retainAll(staying);
        if (drops.isEmpty() && !hasFailed) {
            return true;
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute(drops.isEmpty() ? "SELECT 1" : drops);
            return true;
        } catch (SQLException e) {
            // After an internal error DuckDB refuses everything.
            return false;
        }
    }

    void close() {
        try {
            disconnect();
        } finally {
            spillFolder.close();
        }
    }

    private void disconnect() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failures.explain(e);
        }
    }
}
