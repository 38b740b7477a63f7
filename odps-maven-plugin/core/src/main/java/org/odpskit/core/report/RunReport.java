package org.odpskit.core.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.odpskit.core.report.Figures.percent;
import static org.odpskit.core.report.Html.element;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.job.JobReport;
import org.odpskit.engine.job.JobReport.Stage;

/** The report of one run. */
public final class RunReport {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            """;

    private static final DateTimeFormatter ENDED = DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm:ss", Locale.ENGLISH);

    private RunReport() {}

    /**
     * @param jobs those that finished, in order
     * @param failure what stopped the run, or null if nothing did
     */
    public static void write(Path file, String jobName, String target, List<JobReport> jobs, @Nullable String failure) {
        Html body = element("main", heading(jobName, target, failure == null));
        if (failure != null) {
            body.add(element(
                    "section.card.failure",
                    element("pre", failure),
                    element(
                            "p.muted",
                            jobs.isEmpty()
                                    ? "No job had finished."
                                    : "The jobs below had finished, and their outputs stay.")));
        }
        if (!jobs.isEmpty()) {
            body.add(totals(jobs));
            body.add(element(
                    "section.card", element("h2", "Flow"), element("div.scroll", FlowDiagram.of(new FlowGraph(jobs)))));
        }
        if (jobs.size() > 1) {
            body.add(timeline(jobs));
        }
        body.add(IntStream.range(0, jobs.size()).mapToObj(index -> JobSection.of(jobs.get(index), index)));
        try {
            String style = Resources.toString(Resources.getResource(RunReport.class, "report.css"), UTF_8);
            String page = HEAD + element("title", jobName + " · run report") + "\n<style>\n" + style + "</style>\n"
                    + body + "\n</html>\n";
            Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
            // Unlike writeString, this does not fail on half a surrogate pair in a key.
            Files.write(file, page.getBytes(UTF_8));
        } catch (IOException e) {
            throw UserException.cannot("write the report", e);
        }
    }

    private static Html heading(String jobName, String target, boolean succeeded) {
        return element(
                "header",
                element(
                        "h1",
                        jobName,
                        succeeded ? element("span.status.good", "Succeeded") : element("span.status.bad", "Failed")),
                element(
                        "p.muted",
                        "Run on the " + target + ". Ended " + ENDED.format(ZonedDateTime.now(ZoneId.systemDefault()))
                                + "."));
    }

    private static Html totals(List<JobReport> jobs) {
        long read = Figures.total(jobs.stream()
                .mapToLong(job -> job.stages().isEmpty()
                        ? JobReport.UNKNOWN
                        : job.stages().get(0).recordsIn()));
        long shuffled = Figures.total(jobs.stream().mapToLong(RunReport::shuffled));
        long written = Figures.total(
                jobs.stream().flatMap(job -> job.outputs().stream()).mapToLong(JobReport.Output::rows));
        return element(
                "dl.totals",
                total(
                        "Time in " + Wording.count(jobs.size(), "job"),
                        Figures.duration(Figures.total(jobs.stream().mapToLong(JobReport::millis)))),
                total("Rows read", Figures.count(read)),
                total("Shuffled", Figures.bytes(shuffled)),
                total("Rows written", Figures.count(written)));
    }

    private static long shuffled(JobReport job) {
        List<Stage> stages = job.stages();
        return stages.isEmpty()
                ? JobReport.UNKNOWN
                : Figures.total(stages.stream().limit(stages.size() - 1L).mapToLong(Stage::shuffleBytesOut));
    }

    private static Html total(String name, String value) {
        return element("div.card", element("dt.muted", name), element("dd", value));
    }

    /** The jobs end to end, each divided into its stages. */
    private static Html timeline(List<JobReport> jobs) {
        long whole = jobs.stream().mapToLong(job -> Math.max(0, job.millis())).sum();
        long elapsed = 0;
        Html table = element("table.timeline");
        for (int index = 0; index < jobs.size(); index++) {
            JobReport job = jobs.get(index);
            Html span = element("span.span")
                    .with("style", "margin-left:" + percent(elapsed, whole) + ";width:" + percent(job.millis(), whole));
            for (int i = 0; i < job.stages().size(); i++) {
                Stage stage = job.stages().get(i);
                span.add(element("span." + JobSection.colour(i))
                        .with("style", "width:" + percent(stage.millis(), job.millis()))
                        .with("title", stage.id() + ": " + Figures.duration(stage.millis())));
            }
            table.add(element(
                    "tr",
                    element(
                            "td",
                            element("a", element("span.index", index + 1), Figures.title(job))
                                    .with("href", "#" + JobSection.anchor(index))),
                    element("td.track", span),
                    element("td.number", Figures.duration(job.millis()))));
            elapsed += Math.max(0, job.millis());
        }
        return element(
                "section.card",
                element(
                        "header",
                        element("h2", "Time"),
                        element("p"),
                        element("span.tag.map", "map"),
                        element("span.tag.reduce", "reduce")),
                element("div.scroll", table));
    }
}
