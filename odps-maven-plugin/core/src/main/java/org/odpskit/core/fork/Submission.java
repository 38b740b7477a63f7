package org.odpskit.core.fork;

import java.util.List;
import org.odpskit.core.environment.Environment;
import org.odpskit.core.local.Samples;
import org.odpskit.engine.job.DriverSession;
import org.odpskit.engine.job.Engine;
import org.odpskit.engine.job.EngineOptions;
import org.odpskit.engine.job.JobListener;
import org.odpskit.engine.job.Submitter;
import org.odpskit.engine.warehouse.Warehouse;

/**
 * Connects the SDK's session to the run's target.
 *
 * @param cleanUp stops whatever still runs, and removes what was made for the run
 */
record Submission(DriverSession session, Runnable cleanUp) {

    static Submission open(RunRequest request, JobListener listener) {
        Environment environment = request.environment();
        Warehouse warehouse = environment.openWarehouse();
        int threads =
                request.threads() > 0 ? request.threads() : Runtime.getRuntime().availableProcessors();
        EngineOptions options = EngineOptions.of(
                environment.project(), List.of(request.jar().file()), request.availableResources(), threads);
        Submitter engine = new Engine(warehouse, options, listener);
        DriverSession.goLocal(environment.project());
        Samples samples = new Samples(warehouse, request.data(), environment.project(), listener);
        return new Submission(new DriverSession(samples.before(engine)), () -> {});
    }
}
