package org.odpskit.it.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.it.support.RealData;
import org.odpskit.jobs.product.recommend.Recommend;

/** Prints the Gowalla figures of docs/products-method.md, and the time of that run. */
class RecommendBenchmark {
    private static final String DRIVER = Recommend.class.getName();
    private static final int TOP = 20;
    private static final List<String> GOWALLA_SETTINGS = List.of("product.top=" + TOP, "product.exclude=seen");

    @TempDir
    Path folder;

    @Test
    void qualityOnGowalla() throws Exception {
        Map<String, Set<String>> wanted = pairs("gowalla_test.csv.gz").stream()
                .map(pair -> pair.split(","))
                .collect(groupingBy(pair -> pair[0], mapping(pair -> pair[1], toSet())));
        TimedRun.Result run =
                new TimedRun(DRIVER, "train_user", gowallaLog(), "user_recommendation", GOWALLA_SETTINGS).run(folder);
        new Table("recommend", "Work", "Time").row("`recommend` on Gowalla", new Series(List.of(run.seconds())));

        Map<String, Double> recalls = new HashMap<>();
        Map<String, Double> ndcgs = new HashMap<>();
        for (String line : Files.readAllLines(run.rows())) {
            String[] userRankItem = line.split(",");
            Set<String> items = wanted.getOrDefault(userRankItem[0], Set.of());
            if (items.contains(userRankItem[2])) {
                double ideal = IntStream.rangeClosed(1, Math.min(TOP, items.size()))
                        .mapToDouble(RecommendBenchmark::gain)
                        .sum();
                recalls.merge(userRankItem[0], 1.0 / items.size(), Double::sum);
                ndcgs.merge(userRankItem[0], gain(Integer.parseInt(userRankItem[1])) / ideal, Double::sum);
            }
        }
        double recall = printMean("recall", recalls, wanted.size());
        double ndcg = printMean("NDCG", ndcgs, wanted.size());

        assertThat(recall).isGreaterThan(0.190);
        assertThat(ndcg).isGreaterThan(0.153);
    }

    /** As purchases of one day, since the data has neither behaviours nor times. */
    private Path gowallaLog() throws IOException {
        return Files.write(
                folder.resolve("gowalla.csv"),
                pairs("gowalla_train.csv.gz").stream()
                        .map(pair -> pair + ",4,,,2010-01-01")
                        .toList());
    }

    private static List<String> pairs(String name) throws IOException {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(new GZIPInputStream(Files.newInputStream(RealData.file(name))), UTF_8))) {
            return lines.lines().skip(1).toList();
        }
    }

    private static double gain(int rank) {
        return Math.log(2) / Math.log(rank + 1.0);
    }

    /** Prints it with half of its 95% interval. A user without a hit has no entry, and counts 0. */
    private static double printMean(String metric, Map<String, Double> byUser, int users) {
        double mean = byUser.values().stream().mapToDouble(x -> x).sum() / users;
        double meanSquare = byUser.values().stream().mapToDouble(x -> x * x).sum() / users;
        double margin = 1.96 * Math.sqrt((meanSquare - mean * mean) / (users - 1));
        System.out.printf(Locale.ROOT, "Gowalla, %d users: %s@%d %.4f +- %.4f%n", users, metric, TOP, mean, margin);
        return mean;
    }
}
