package org.odpskit.core.goal;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.odpskit.core.target.Target;
import org.odpskit.core.target.transfer.DuckDbOnDemand;
import org.odpskit.core.target.transfer.TableImport;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.files.FileContext;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.files.ParquetQuery;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;

/** odps:import. */
public final class ImportGoal {
    private ImportGoal() {}

    public static void run(
            GoalContext context,
            TableRef destination,
            Path file,
            WriteMode mode,
            boolean allowEmpty,
            ImportOptions options,
            Runnable loadDuckDb) {
        long start = System.nanoTime();
        FileContext files = new FileContext(context.environment().zone(), new DuckDbOnDemand(loadDuckDb));
        if (ParquetQuery.isWorthTrying(file)) {
            // The driver loads on another core meanwhile.
            files.duckDb().prepare();
        }
        Target target = context.target(destination.table()::equals);
        String rows =
                new TableImport(file, files, options, context.console()).into(target, destination, mode, allowEmpty);
        context.console()
                .info((mode == WriteMode.APPEND ? "Added " : "Imported ") + rows + " to "
                        + destination.relativeTo(target.project())
                        + (mode == WriteMode.APPEND ? "" : ", in place of any earlier rows") + " ("
                        + Wording.seconds(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)) + ").");
    }
}
