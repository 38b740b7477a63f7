package org.odpskit.it.benchmark;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.it.support.Maven;
import org.odpskit.it.support.Repository;

/** A whole run on the project's sample, beside what Maven takes to find that nothing needs compiling. */
class StartUpBenchmark {
    @Test
    void startUp(@TempDir Path warehouse) throws Exception {
        Maven maven = Maven.in(Repository.ROOT.resolve("recommender-jobs")).env("MAVEN_OPTS", "");
        Measurement.Work run = () -> maven.run(
                        "odps:run", "-Djob=friend", "-Dodps.warehouse=" + warehouse, "-Dodps.jvmArgs=" + Bench.HEAP)
                .assertSays("friend_out: 31 rows");
        // The first run fills the caches.
        run.run();
        List<Measurement> times = Measurement.inTurns(
                run,
                () -> maven.run("compile").assertSucceeded(),
                () -> maven.run("compile", "odps:help").assertSucceeded());
        Table table = new Table("start-up", "Command", "Time", "`mvn compile`", "Ratio");
        table.row(
                "`mvn odps:run -Djob=friend`",
                times.get(0).seconds(),
                times.get(1).seconds(),
                times.get(0).over(times.get(1)));
        // A run cannot take less than this, which compiles and loads the plugin.
        table.row(
                "`mvn compile odps:help`",
                times.get(2).seconds(),
                times.get(1).seconds(),
                times.get(2).over(times.get(1)));
    }
}
