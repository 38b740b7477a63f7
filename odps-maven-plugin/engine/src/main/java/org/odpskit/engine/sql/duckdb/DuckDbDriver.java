package org.odpskit.engine.sql.duckdb;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import java.io.File;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/** Loads DuckDB's driver, which may be absent, so this class does not link against it. */
public final class DuckDbDriver {
    /** At 80 MB the driver is no dependency of ours: whoever runs a query puts it on the class path. */
    public static final String ARTIFACT = "org.duckdb:duckdb_jdbc:2.0.0.1";

    /** The driver has long linked a library of this age, so only a killed process leaves one unused. */
    private static final Duration UNPACKING_TIME = Duration.ofMinutes(1);

    private static @Nullable Driver driver;

    private DuckDbDriver() {}

    /** In a test nothing can fetch the driver. */
    public static void requireInTest() {
        if (DuckDbDriver.class.getResource("/org/duckdb/DuckDBDriver.class") == null) {
            String[] parts = ARTIFACT.split(":");
            throw new UserException(
                    "A query needs DuckDB, which is not on the test's class path.",
                    "Add to the POM: <dependency><groupId>" + parts[0] + "</groupId><artifactId>" + parts[1]
                            + "</artifactId><version>" + parts[2] + "</version><scope>test</scope></dependency>");
        }
    }

    /** Unpacks the driver in the background, which takes as long as parsing and analysis. {@link #connect} reports a failure. */
    public static void preload() {
        new Thread(new FutureTask<>(DuckDbDriver::driver), "duckdb-driver").start();
    }

    /** Opens a new database in memory. */
    public static Connection connect(Properties settings) throws SQLException {
        return driver().connect("jdbc:duckdb:", settings);
    }

    private static synchronized Driver driver() {
        if (driver == null) {
            Set<File> before = unpackedLibraries();
            try {
                Class.forName("org.duckdb.DuckDBNative");
                driver = Class.forName("org.duckdb.DuckDBDriver")
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | LinkageError e) {
                throw new UserException(
                        "DuckDB cannot start here: " + Throwables.getRootCause(e),
                        "It needs a system that its driver supports, and a temporary folder from which it may run code.",
                        e);
            }
            // An UnpackedDriver holds no library, and so has unpacked none.
            boolean hasUnpacked = DuckDbDriver.class.getResource("/libduckdb_java.so_linux_amd64") != null;
            leftovers(before, unpackedLibraries(), hasUnpacked).forEach(FileUtils::deleteQuietly);
        }
        return driver;
    }

    /**
     * The driver unpacks 70 MB into the temporary folder and deletes them only on a clean exit. A linked library needs
     * its file no longer, except on Windows, which refuses to delete one that is in use.
     */
    static Stream<File> leftovers(Set<File> before, Set<File> after, boolean hasUnpacked) {
        Set<File> added = Sets.difference(after, before);
        long old = Instant.now().minus(UNPACKING_TIME).toEpochMilli();
        // Of two new files, one is another process's, which may not have linked it yet.
        return Stream.concat(
                hasUnpacked && added.size() == 1 ? added.stream() : Stream.empty(),
                before.stream().filter(file -> file.lastModified() < old));
    }

    private static Set<File> unpackedLibraries() {
        File[] files = new File(System.getProperty("java.io.tmpdir"))
                .listFiles((folder, name) -> name.matches("libduckdb_java\\d+\\.so"));
        return files == null ? Set.of() : Set.of(files);
    }
}
