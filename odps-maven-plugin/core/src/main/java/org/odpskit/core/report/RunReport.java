package org.odpskit.core.report;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.run.StepResult;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.job.JobReport;

/** The report of one run. The template escapes every value. */
public final class RunReport {
    private static final DateTimeFormatter ENDED = DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm:ss", Locale.ENGLISH);

    private static final Page PAGE = new Page("report", List.of());

    private RunReport() {}

    /** Does the part of {@link #write} that needs no result, so that it can be done while the jobs run. */
    public static void prepare() {
        PAGE.prepare();
    }

    /**
     * @param steps those of which a job has finished, in order
     * @param log the run's long output
     * @param failure what stopped the run, or null if nothing did
     */
    public static void write(
            Path file, String jobName, String target, List<StepResult> steps, String log, @Nullable String failure) {
        List<JobReport> jobs =
                steps.stream().flatMap(step -> step.jobs().stream()).toList();

        RunFlow flow = new RunFlow(steps);
        try {
            Map<String, Object> page = Map.of(
                    "name",
                    jobName,
                    "target",
                    target,
                    "ended",
                    ENDED.format(ZonedDateTime.now(ZoneId.systemDefault())),
                    "failure",
                    requireNonNullElse(failure, false),
                    "totals",
                    totals(steps, jobs),
                    "flow",
                    !jobs.isEmpty(),
                    "several",
                    jobs.size() > 1,
                    "steps",
                    sections(steps, jobs),
                    "log",
                    log.isEmpty() ? false : log);
            PAGE.write(file, page, Map.of("nodes", flow.nodes, "edges", flow.edges));
        } catch (IOException e) {
            throw UserException.cannot("write the report", e);
        }
    }

    private static List<StepSection> sections(List<StepResult> steps, List<JobReport> jobs) {
        List<StepSection> sections = new ArrayList<>();
        int index = 0;
        for (StepResult step : steps) {
            boolean folded = steps.size() > 1 && step.jobs().size() > 1;
            List<JobSection> own = new ArrayList<>();
            for (int position = 1; position <= step.jobs().size(); position++) {
                String number =
                        folded ? (sections.size() + 1) + "." + position : String.valueOf(sections.size() + position);
                own.add(new JobSection(jobs, index++, number));
            }
            sections.add(new StepSection(step, own, folded));
        }
        return sections;
    }

    /** Only those that the target told in full. */
    private static List<JobSection.Figure> totals(List<StepResult> steps, List<JobReport> jobs) {
        long millis = Figures.total(jobs.stream().mapToLong(JobReport::millis));
        long read = Figures.total(jobs.stream().mapToLong(JobReport::rowsRead));
        long shuffled = Figures.total(jobs.stream().mapToLong(RunReport::shuffled));
        long written = Figures.total(
                steps.stream().flatMap(step -> step.results().stream()).mapToLong(JobReport.Output::rows));
        return Stream.of(
                        new JobSection.Figure(
                                jobs.size() == 1
                                        ? "Time in 1 job"
                                        : "Times of " + Wording.count(jobs.size(), "job") + ", added up",
                                Figures.duration(millis)),
                        new JobSection.Figure("Rows read", Figures.count(read)),
                        new JobSection.Figure("Shuffled", Figures.bytes(shuffled)),
                        new JobSection.Figure("Rows written", Figures.count(written)))
                .filter(total -> !total.value().equals(Figures.UNKNOWN))
                .toList();
    }

    private static long shuffled(JobReport job) {
        List<JobReport.Stage> stages = job.stages();
        return stages.isEmpty()
                ? JobReport.UNKNOWN
                : Figures.total(stages.stream().limit(stages.size() - 1L).mapToLong(JobReport.Stage::shuffleBytesOut));
    }
}
