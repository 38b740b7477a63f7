package org.odpskit.core.report;

import static java.util.Objects.requireNonNullElse;
import static org.odpskit.core.report.Figures.count;
import static org.odpskit.core.report.Figures.percent;
import static org.odpskit.core.report.Html.element;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.job.JobReport;
import org.odpskit.engine.job.JobReport.HotKey;
import org.odpskit.engine.job.JobReport.Output;
import org.odpskit.engine.job.JobReport.Stage;

/** All about one job: its stages, the load on its reducers, its outputs and its counters. */
final class JobSection {
    private static final int LONGEST_CELL = 200;
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?(E-?[0-9]+)?");

    /** Uneven load is worth a warning when the busiest reducer has this many times the average, and real work. */
    private static final double SKEWED = 2;

    private static final long REAL_WORK = 10_000;

    private JobSection() {}

    static String anchor(int index) {
        return "job-" + (index + 1);
    }

    /** The style of a stage wherever it is drawn. */
    static String colour(int stage) {
        return stage == 0 ? "map" : stage % 2 == 1 ? "reduce" : "reduce.later";
    }

    static Html of(JobReport job, int index) {
        Html section = element("section.card").with("id", anchor(index));
        section.add(element(
                "header",
                element("h2", element("span.index", index + 1), Figures.title(job)),
                element("p.muted", job.inputs().isEmpty() ? "No input" : "Reads " + String.join(", ", job.inputs())),
                element("b", Figures.duration(job.millis()))));
        if (!job.stages().isEmpty()) {
            section.add(stages(job.stages()));
        }
        job.stages().stream()
                .skip(1)
                .filter(stage ->
                        stage.recordsPerTask().size() > 1 || !stage.hotKeys().isEmpty())
                .forEach(stage -> section.add(element("div.pair", load(stage), hotKeys(stage))));
        section.add(job.outputs().stream().map(JobSection::output));
        return job.counters().isEmpty() ? section : section.add(counters(job.counters()));
    }

    private static Html stages(List<Stage> stages) {
        long longest = stages.stream().mapToLong(Stage::millis).max().orElse(0);
        Html table = element(
                "table.stages",
                element(
                        "tr",
                        element("th", "Stage"),
                        element("th", "Class"),
                        element("th", "Time").with("colspan", 2),
                        Stream.of("Tasks", "Records in", "Records out", "Shuffled")
                                .map(name -> element("th.number", name))));
        for (int i = 0; i < stages.size(); i++) {
            Stage stage = stages.get(i);
            int tasks = stage.recordsPerTask().size();
            table.add(element(
                    "tr",
                    element("td", element("span.tag." + colour(i), stage.id())),
                    element(
                            "td",
                            element("code", Figures.withoutPackage(stage.taskClass()))
                                    .with("title", stage.taskClass())),
                    element("td.share", bar(colour(i), stage.millis(), longest)),
                    element("td.number", Figures.duration(stage.millis())),
                    element("td.number", count(tasks == 0 ? JobReport.UNKNOWN : tasks)),
                    element("td.number", count(stage.recordsIn())),
                    element("td.number", count(stage.recordsOut())),
                    element("td.number", i == stages.size() - 1 ? "" : Figures.bytes(stage.shuffleBytesOut()))));
        }
        return element("div.scroll", table);
    }

    private static Html bar(String style, long part, long whole) {
        return element("span.bar." + style).with("style", "width:" + percent(part, whole));
    }

    private static Html load(Stage stage) {
        List<Long> records = stage.recordsPerTask();
        Html panel = element("div.load", element("h3", "Reducers of " + stage.id()));
        if (records.size() < 2) {
            return panel.add(element(
                    "p.muted", records.isEmpty() ? "Their load is not known." : "One reducer took all records."));
        }
        long most = Collections.max(records);
        double average = records.stream().mapToLong(Long::longValue).average().orElse(0);
        boolean skewed = most >= REAL_WORK && most >= SKEWED * average;
        Html chart = element(records.size() > 100 ? "div.columns.dense" : "div.columns");
        for (int task = 0; task < records.size(); task++) {
            long taken = records.get(task);
            chart.add(element(skewed && taken >= SKEWED * average ? "span.hot" : "span.reduce")
                    .with("style", "height:" + percent(taken, most))
                    .with("title", "Reducer " + task + ": " + Wording.count(taken, "record")));
        }
        String verdict = most == 0
                ? "No records reached them."
                : "The busiest of " + count(records.size()) + " took " + Wording.count(most, "record") + ", "
                        + Figures.decimal(most / average) + "× the average.";
        return panel.add(chart, skewed ? element("p.warning", "Uneven. " + verdict) : element("p.muted", verdict));
    }

    private static Html hotKeys(Stage stage) {
        if (stage.hotKeys().isEmpty()) {
            return element("div");
        }
        long most = stage.hotKeys().stream().mapToLong(HotKey::records).max().orElse(0);
        Stream<Html> rows = stage.hotKeys().stream()
                .map(key -> element(
                        "tr",
                        element("td.key", element("code", Wording.oneLine(key.key(), LONGEST_CELL))),
                        element("td.share", bar("reduce", key.records(), most)),
                        element("td.number", count(key.records())),
                        element(
                                "td.number.muted",
                                stage.recordsIn() > 0
                                        ? Figures.decimal(100.0 * key.records() / stage.recordsIn()) + "%"
                                        : "")));
        return element("div", element("h3", "Hottest keys of " + stage.id()), element("table.keys", rows));
    }

    private static Html output(Output output) {
        int shown = output.firstRows().size();
        String size = output.rows() < 0 ? "" : Wording.count(output.rows(), "row");
        Html part = element(
                "div.output",
                element(
                        "h3",
                        "Output",
                        element("code", output.table()),
                        element(
                                "span.muted",
                                shown > 0 && shown < output.rows() ? "first " + shown + " of " + size : size)));
        if (shown == 0) {
            return part;
        }
        List<String> styles = IntStream.range(0, output.columns().size())
                .mapToObj(column -> output.firstRows().stream()
                                .map(row -> requireNonNullElse(row.get(column), "0"))
                                .allMatch(NUMBER.asMatchPredicate())
                        ? ".number"
                        : "")
                .toList();
        Html table = element(
                "table.rows",
                element(
                        "tr",
                        IntStream.range(0, styles.size())
                                .mapToObj(column -> element(
                                        "th" + styles.get(column),
                                        output.columns().get(column)))));
        for (List<@Nullable String> row : output.firstRows()) {
            table.add(element("tr", IntStream.range(0, styles.size()).mapToObj(column -> {
                String cell = row.get(column);
                return element(
                        "td" + styles.get(column),
                        cell == null ? element("i.muted", "null") : Wording.oneLine(cell, LONGEST_CELL));
            })));
        }
        return part.add(element("div.scroll", table));
    }

    private static Html counters(Map<String, Map<String, Long>> groups) {
        Stream<Html> tables = groups.entrySet().stream()
                .map(group -> element(
                        "table",
                        element("caption", group.getKey()),
                        group.getValue().entrySet().stream()
                                .map(counter -> element(
                                        "tr",
                                        element("td", counter.getKey()),
                                        element("td.number", Wording.number(counter.getValue()))))));
        return element("div", element("h3", "Counters"), element("div.counters", tables));
    }
}
