package org.odpskit.plugin;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.console.Console;
import org.odpskit.core.environment.Environment;
import org.odpskit.core.goal.GoalContext;
import org.odpskit.core.project.JobProject;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.ProjectFiles;
import org.odpskit.engine.table.TableName;

/** A goal that works on a target: the local warehouse, unless MaxCompute is named. */
abstract class TargetMojo extends JobModuleMojo {
    /** The local warehouse's folder. By default it is "warehouse" in the module, which mvn clean leaves alone. */
    @Parameter(property = "odps.warehouse")
    private @Nullable String warehouse;

    /** The project of tables that are named without one. Locally it is "local" by default. */
    @Parameter(property = "odps.project")
    private @Nullable String project;

    /** The zone of DATETIME text and of task code, which is never the host's. */
    @Parameter(property = "odps.timezone", defaultValue = ProjectFiles.DEFAULT_ZONE)
    private String timezone;

    abstract void run(GoalContext context) throws MojoFailureException;

    /** In a build with several job modules, whether the job or table that the goal names is this module's. */
    boolean concerns(JobProject jobProject) {
        return true;
    }

    @Override
    final void run(Console console) throws MojoFailureException {
        JobProject jobProject = jobProject();
        if (isThisModulesTurn(concerns(jobProject))) {
            run(GoalContext.open(jobProject, environment(), console, toolingClassPath()));
        }
    }

    /** When no module is concerned the last one runs the goal all the same, and so reports what is unknown. */
    private boolean isThisModulesTurn(boolean concerned) {
        Reactor reactor = new Reactor(session, execution);
        Map<String, Object> shared = session.getPluginContext(
                execution.getMojoDescriptor().getPluginDescriptor(), session.getTopLevelProject());
        if (concerned || !reactor.runsFromCommandLine()) {
            shared.put(execution.getGoal(), true);
            return true;
        }
        List<MavenProject> jobModules = reactor.jobModules();
        return !shared.containsKey(execution.getGoal()) && jobModules.indexOf(module) == jobModules.size() - 1;
    }

    private Environment environment() {
        String name = TableName.identifier(requireNonNullElse(project, ProjectFiles.LOCAL_PROJECT), "project");
        return new Environment(warehouseFolder(), zone(), name, null, null);
    }

    /** A path that was typed is relative to where it was typed, and one in the POM to the POM. */
    private Path warehouseFolder() {
        boolean typed = warehouse != null
                && warehouse.equals(session.getUserProperties().getProperty("odps.warehouse"));
        return (typed ? Path.of("") : module.getBasedir().toPath())
                .resolve(requireNonNullElse(warehouse, "warehouse"))
                .toAbsolutePath();
    }

    private ZoneId zone() {
        try {
            return ZoneId.of(timezone);
        } catch (DateTimeException e) {
            throw new UserException(
                    "odps.timezone is " + Wording.quote(timezone) + ", which is no time zone.",
                    "Name one such as Asia/Shanghai or UTC.",
                    e);
        }
    }

    /** Ours come first, because the engine replaces two classes of the SDK. */
    private List<Path> toolingClassPath() {
        List<Artifact> artifacts =
                execution.getMojoDescriptor().getPluginDescriptor().getArtifacts();
        return artifacts.stream()
                .sorted(Comparator.comparing(artifact -> !artifact.getGroupId().equals(execution.getGroupId())))
                .map(artifact -> artifact.getFile().toPath())
                .toList();
    }
}
