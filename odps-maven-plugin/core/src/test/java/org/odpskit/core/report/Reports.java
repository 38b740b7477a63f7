package org.odpskit.core.report;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.odpskit.engine.job.JobReport;
import org.odpskit.engine.job.JobReport.HotKey;
import org.odpskit.engine.job.JobReport.Output;
import org.odpskit.engine.job.JobReport.Stage;

/** Made-up jobs to report on. */
final class Reports {
    private Reports() {}

    /** Inputs and outputs are separated by spaces. */
    static JobReport job(String driver, String inputs, String outputs) {
        return job(driver, inputs, outputs, "茶馆", List.of(240_000L, 250_000L, 260_000L, 250_000L));
    }

    /** {@code text} stands wherever a report can hold the user's own text. */
    static JobReport job(String driver, String inputs, String outputs, String text, List<Long> reducers) {
        List<Stage> stages = List.of(
                new Stage(
                        "M1",
                        "shop." + driver + "$Split",
                        400,
                        50_000,
                        1_000_000,
                        12_345_678,
                        List.of(25_000L, 25_000L),
                        List.of()),
                new Stage(
                        "R2_1",
                        "shop." + driver + "$Sum",
                        1_000,
                        1_000_000,
                        7_000,
                        0,
                        reducers,
                        List.of(new HotKey(text, 125_000), new HotKey("rice", 30_000))));
        List<Output> tables = Arrays.stream(outputs.split(" "))
                .map(table -> new Output(
                        table, 7_000, List.of("word", "cnt"), List.of(List.of(text, "12"), Arrays.asList(null, "3"))))
                .toList();
        return new JobReport(
                stages.get(0).taskClass(),
                1_500,
                List.of(inputs.split(" ")),
                stages,
                tables,
                Map.of(text, Map.of(text, -4_200L)));
    }
}
