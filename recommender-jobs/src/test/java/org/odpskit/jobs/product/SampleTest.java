package org.odpskit.jobs.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.jobs.product.evaluate.ProductEvaluate;
import org.odpskit.jobs.product.recommend.Recommend;
import org.odpskit.jobs.product.signal.Signals;

/** The sample is what newcomers see first, so it must show what the jobs can do. */
class SampleTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps().load("train_user", Paths.get("src/main/odps/samples/train_user.csv"));

    @Test
    void theFlowRunsWithoutWarningsAndGivesEveryKindOfReason() {
        assertThat(Signals.runAll(odps)).isEmpty();
        assertThat(odps.run(Recommend.class).warnings()).isEmpty();

        List<List<Object>> recommendations = odps.rows("user_recommendation");
        assertThat(recommendations).hasSize(63 * 10);
        assertThat(recommendations.stream().map(row -> row.get(4)).distinct()).hasSize(9);
    }

    @Test
    void itHasStructureThatPopularityMisses() {
        odps.set("product.cutoff", "2024-11-22").run(ProductEvaluate.class);

        Map<Object, Double> ndcg = odps.rows("product_evaluation").stream()
                .collect(Collectors.toMap(row -> row.get(0), row -> (Double) row.get(5)));
        assertThat(ndcg.get("recommend")).isGreaterThan(1.5 * ndcg.get("popular"));
    }
}
