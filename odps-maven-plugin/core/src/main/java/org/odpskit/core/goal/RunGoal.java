package org.odpskit.core.goal;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.build.JobBuild;
import org.odpskit.core.build.classes.ClassIndex;
import org.odpskit.core.graph.Planner;
import org.odpskit.core.project.JobCatalog;
import org.odpskit.core.project.JobDeclaration;
import org.odpskit.core.report.RunReport;
import org.odpskit.core.run.DryRunPrinter;
import org.odpskit.core.run.PinnedFiles;
import org.odpskit.core.run.PlanCheck;
import org.odpskit.core.run.RunLog;
import org.odpskit.core.run.RunPrinter;
import org.odpskit.core.run.Runner;
import org.odpskit.core.run.StandingOutputs;
import org.odpskit.core.run.StepResult;
import org.odpskit.core.run.StepsToRun;
import org.odpskit.core.run.fork.LazyWorker;
import org.odpskit.core.run.fork.Worker;
import org.odpskit.core.run.resume.CodeDigests;
import org.odpskit.core.run.resume.Mode;
import org.odpskit.core.run.resume.Resumption;
import org.odpskit.core.run.resume.RunContext;
import org.odpskit.core.step.DriverStep;
import org.odpskit.core.step.Plan;
import org.odpskit.core.step.PlannedStep;
import org.odpskit.core.step.parameter.Secrets;
import org.odpskit.core.target.JobFiles;
import org.odpskit.engine.console.Console;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.job.JobReport;

/** odps:run. */
public final class RunGoal {
    private final GoalContext context;
    private final RunOptions options;
    private final RunLog log;
    private final Runner runner;
    private final Secrets secrets;
    private final Console console;
    private final WorkerSource workers;
    private List<StepResult> standing = List.of();
    private String title;

    /** Starts what carries out the steps. */
    public interface WorkerSource {
        Worker start(GoalContext context, JobBuild build, PinnedFiles pinned, boolean withDuckDb);
    }

    private RunGoal(GoalContext context, RunOptions options, WorkerSource workers, RunLog log, Secrets secrets) {
        this.context = context;
        this.options = options;
        this.workers = workers;
        this.log = log;
        this.secrets = secrets;
        this.console = secrets.around(context.console());
        this.title = options.job();
        // Only one job JVM can listen on the debugger's port.
        int parallel = options.jvm().debugPort() == null ? options.parallel() : 1;
        this.runner = new Runner(context.environment(), options.threads(), parallel, console, log);
    }

    public static void run(GoalContext context, RunOptions options) {
        run(context, options, options.jvm()::start);
    }

    public static void run(GoalContext context, RunOptions options, WorkerSource workers) {
        Background.start(context::declaredTables);
        Secrets secrets = new Secrets();
        secrets.learn(context.commandLine().parameters());
        // Runs for two dates may go on at once.
        String dates = Optional.ofNullable(options.backfill())
                .or(context.commandLine().parameters()::bizdate)
                .filter(text -> text.matches("[\\d.]{8,18}"))
                .map(text -> "-" + text)
                .orElse("");
        try (RunLog log = new RunLog(
                context.project().output().resolve((options.mode().dryRun() ? "dry-run" : "run") + dates + ".log"),
                secrets)) {
            new RunGoal(context, options, workers, log, secrets).run();
        } catch (UserException e) {
            throw secrets.mask(e);
        }
    }

    private void run() {
        RunPrinter printer = new RunPrinter(console);
        try {
            runSteps();
        } catch (UserException e) {
            printer.printKeptOutputs(standing);
            printer.printWarnedChecks(runner.warnedChecks());
            // Also when no job has started, so that the last run's page cannot pass for this one's.
            if (!options.mode().dryRun()) {
                writeReport(e.getMessage());
            }
            throw e;
        }
        if (runner.results().isEmpty()) {
            context.console()
                    .info(
                            options.mode().dryRun()
                                    ? "Dry run: nothing has run. The steps' SQL, parameters and settings are in "
                                            + log.file()
                                    : "Nothing was left to run.");
        } else {
            writeReport(null);
            printer.printResults(standing);
            printer.printWarnedChecks(runner.warnedChecks());
        }
    }

    private void runSteps() {
        try (PinnedFiles pinned = new PinnedFiles();
                JobBuild build = context.build()) {
            JobDeclaration job = requestedJob(build.classes());
            Planner planner = context.planner(build);
            warnIfAlone(job, planner);
            List<Plan> plans = DatedPlans.of(
                    planner,
                    options.backfill(),
                    dated -> dated.plan(job, options.part()).with(options.resources(), options.settings()));
            Plan first = plans.get(0);
            boolean localSql = context.environment().computesLocally()
                    && first.steps().stream().anyMatch(step -> step.step().isSql());
            try (Worker worker = options.mode().dryRun()
                    ? new LazyWorker(() -> workers.start(context, build, pinned, false))
                    : workers.start(context, build, pinned, localSql)) {
                JobFiles files = context.files(build, pinned);

                for (PlannedStep step : first.steps()) {
                    secrets.learn(step.parameters());
                    secrets.learn(step.settings());
                }
                context.commandLine().warnOfUnused(first.parameterNames(), context.console());
                if (!options.skipCheck()) {
                    build.check(first, log::add);
                }
                if (options.mode().dryRun() && options.mode().resume()) {
                    // What a resume decides depends on the declared tables and the samples, which it puts in place
                    // first.
                    context.environment()
                            .inDiscardedCopy(copy -> carryOut(context.in(copy), plans, build, files, worker));
                } else {
                    carryOut(context, plans, build, files, worker);
                }
            }
        }
    }

    private void carryOut(GoalContext place, List<Plan> plans, JobBuild build, JobFiles files, Worker worker) {
        Mode mode = options.mode();
        Plan first = plans.get(0);
        DryRunPrinter printer = new DryRunPrinter(place.environment().project(), build.classes(), log, secrets);
        if (mode.dryRun()) {
            plans.forEach(printer::log);
        }
        Supplier<CodeDigests> digests = Suppliers.memoize(
                () -> new CodeDigests(files, build.jar(), place.project().jobs().steps()));
        if (!mode.dryRun()) {
            Background.start(digests::get);
        }
        // Opening the target creates the declared tables, and finds a missing key before any step starts.
        RunContext run = new RunContext(
                place.environment(), place.target(first, !mode.dryRun() || mode.resume()), files, digests, mode);
        new TableDifferences(place, run.target()).check(first, build);
        PlanCheck check =
                new PlanCheck(place.environment(), files, build.classes(), worker, console, log, mode.dryRun());
        if (!mode.resume()) {
            check.of(first, null);
        }
        try (Resumption resumption = new Resumption(place.warehouse(), plans, run)) {
            List<StepsToRun> dates = Lists.transform(
                    plans,
                    plan -> new StepsToRun(plan, resumption, mode.resume(), options.backfill() != null, console));
            if (mode.resume()) {
                dates.stream()
                        .filter(steps -> !steps.skipsAll())
                        .findFirst()
                        .ifPresent(steps -> check.of(steps.plan(), resumption));
            }
            if (mode.dryRun()) {
                printer.print(dates, check);
                return;
            }
            Background.start(Executors.callable(RunReport::prepare));
            try {
                runDates(dates, files, worker);
            } finally {
                standing = new StandingOutputs(
                                run.target(), resumption, place.environment().computesLocally())
                        .of(runner.results());
            }
        }
    }

    private void warnIfAlone(JobDeclaration job, Planner planner) {
        String date = options.backfill() != null
                ? " -Dbackfill=" + options.backfill()
                : planner.parameters().bizdate().map(day -> " -Dbizdate=" + day).orElse("");
        planner.flowsWithParametersFor(job)
                .asMap()
                .forEach((flow, names) -> console.warn(
                        "Job " + job.name() + " runs alone, without the value that flow " + flow + " gives "
                                + String.join(", ", names) + ". To run it as that flow does: mvn odps:run -Djob=" + flow
                                + " -Dselect=" + job.name() + date));
    }

    private void runDates(List<StepsToRun> dates, JobFiles files, Worker worker) {
        for (StepsToRun steps : dates) {
            Plan plan = steps.plan();
            title = options.job() + (plan.date().isEmpty() ? "" : " for " + plan.date());

            try {
                runner.run(steps, files, worker);
            } catch (UserException e) {
                // A script may have committed some of its statements, so even alone it is worth resuming.
                if (dates.size() == 1
                        && plan.steps().size() == 1
                        && !plan.steps().get(0).step().isSql()) {
                    throw e;
                }
                throw new UserException(
                        (dates.size() == 1 ? "" : "The backfill stopped at " + plan.date() + ". ") + e.problem(),
                        e.nextStep() + "\nThen go on with: "
                                + context.commandLine().resumeCommand(),
                        e);
            }
        }
    }

    private JobDeclaration requestedJob(ClassIndex classes) {
        JobCatalog catalog = context.project().jobs();
        String name = options.job();
        JobDeclaration job;
        if (catalog.find(name).isEmpty() && looksLikeAClass(name)) {
            DriverStep driver = new DriverStep(name, List.of()).resolve(classes);
            job = JobDeclaration.undeclared(driver.mainClass(), driver);
        } else {
            job = catalog.get(name);
        }
        List<String> arguments = options.arguments();
        return arguments == null ? job : job.withArguments(arguments);
    }

    private boolean looksLikeAClass(String name) {
        return name.contains(".")
                || name.contains("$")
                || Files.exists(context.project().classes().resolve(name + ".class"));
    }

    private List<StepResult> finishedSteps() {
        return runner.results().stream()
                .filter(step -> !step.jobs().isEmpty())
                .map(step -> new StepResult(
                        step.name(), step.jobs().stream().map(this::masked).toList()))
                .toList();
    }

    private JobReport masked(JobReport job) {
        return job.withOutputs(job.outputs().stream().map(secrets::mask).toList());
    }

    /** The outputs are committed by now, so a page that cannot be written is no reason to fail the build. */
    private void writeReport(@Nullable String failure) {
        Path file = context.project().output().resolve("report.html");
        try {
            RunReport.write(
                    file,
                    title,
                    context.environment().describe(),
                    finishedSteps(),
                    log.text(),
                    failure == null ? null : secrets.mask(failure));
            if (failure == null || !finishedSteps().isEmpty()) {
                context.console().info("Report: " + file);
            }
        } catch (UserException e) {
            context.console().warn(e.problem());
        }
    }
}
