package org.odpskit.plugin;

import java.net.MalformedURLException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.duckdb.DuckDbDriver;
import org.odpskit.engine.sql.duckdb.UnpackedDriver;

/** A goal that may need DuckDB, which is fetched when it first does. */
abstract class DuckDbMojo extends TargetMojo {
    /** A system property. Only one class loader of a JVM can link a library's file, and a build may load the plugin twice. */
    private static final String LINKED = "org.odpskit.duckdb.linked";

    private static final AtomicBoolean LOADED = new AtomicBoolean();

    /** Adds the driver to the plugin's own class path. */
    final void loadDuckDb() {
        synchronized (LOADED) {
            if (!LOADED.get()) {
                Path jar = fetchJar();
                addToClassPath(System.setProperty(LINKED, "true") == null ? UnpackedDriver.of(jar) : jar);
                LOADED.set(true);
            }
        }
    }

    private void addToClassPath(Path jar) {
        try {
            execution
                    .getMojoDescriptor()
                    .getPluginDescriptor()
                    .getClassRealm()
                    .addURL(jar.toUri().toURL());
        } catch (MalformedURLException e) {
            throw UserException.cannot("load " + jar, e);
        }
    }

    /** For another JVM. */
    final Path fetchDuckDb() {
        return UnpackedDriver.of(fetchJar());
    }

    private Path fetchJar() {
        return fetch(
                DuckDbDriver.ARTIFACT, "Local queries need DuckDB, a download of 80 MB, as do Parquet and JSON lines");
    }
}
