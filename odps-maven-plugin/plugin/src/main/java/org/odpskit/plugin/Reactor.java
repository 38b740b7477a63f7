package org.odpskit.plugin;

import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.model.Dependency;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;

/**
 * The build's modules as a goal sees them. Maven's own way to compile before a goal would do so in every module of the
 * build; this compiles just the job modules and the modules whose classes they need.
 */
final class Reactor {
    private static final String LAST_PHASE = "process-classes";

    private final MavenSession session;
    private final MojoExecution execution;

    Reactor(MavenSession session, MojoExecution execution) {
        this.session = session;
        this.execution = execution;
    }

    /** The modules that list the plugin; a parent that lists it does so for its children. */
    List<MavenProject> jobModules() {
        String plugin = execution.getPlugin().getKey();
        return session.getProjects().stream()
                .filter(module ->
                        module.getPlugin(plugin) != null && module.getModules().isEmpty())
                .toList();
    }

    boolean feedsAJobModule(MavenProject module) {
        return session.getProjectDependencyGraph().getDownstreamProjects(module, false).stream()
                .filter(user -> user.getDependencies().stream().anyMatch(dependency -> needs(dependency, module)))
                .anyMatch(user -> jobModules().contains(user) || feedsAJobModule(user));
    }

    private static boolean needs(Dependency dependency, MavenProject module) {
        return !"test".equals(dependency.getScope())
                && dependency.getGroupId().equals(module.getGroupId())
                && dependency.getArtifactId().equals(module.getArtifactId());
    }

    /** Whether the goal was typed, rather than bound to a phase that has the compiler before it. */
    boolean runsFromCommandLine() {
        return execution.getLifecyclePhase() == null;
    }

    void compile(MavenProject module, LifecycleExecutor lifecycle) throws MojoFailureException {
        MojoDescriptor descriptor =
                (MojoDescriptor) execution.getMojoDescriptor().clone();
        descriptor.setExecutePhase(LAST_PHASE);
        MojoExecution fork = new MojoExecution(descriptor, execution.getExecutionId());
        try {
            lifecycle.calculateForkedExecutions(fork, session);
            lifecycle.executeForkedExecutions(fork, session);
        } catch (Exception e) {
            throw new MojoFailureException(e.getMessage(), e);
        }
        // A fork works on a copy. This makes later modules take these classes, and not an installed jar.
        module.addLifecyclePhase("compile");
    }
}
