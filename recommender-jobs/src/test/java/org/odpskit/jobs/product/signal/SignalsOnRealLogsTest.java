package org.odpskit.jobs.product.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.jobs.support.RealData;

class SignalsOnRealLogsTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @Test
    void theTianchiSampleGivesTheKnownTables() {
        assertThat(Signals.runAll(odps.load("train_user", RealData.file("tianchi_sample.csv"))))
                .isEmpty();

        assertThat(odps.rows(Signals.SEQUENCES)).hasSize(34);
        assertRowsAndSum(Signals.EDGES, 1_338, 1_965);
        assertRowsAndSum(Signals.POINTS, 456, 1_965);
        assertRowsAndSum(Signals.ITEM_SCORES, 1_689, 261.2);
        assertRowsAndSum(Signals.USER_SCORES, 656, 261.2);
        assertRowsAndSum(Signals.CATEGORY_SCORES, 464, 261.2);
        assertRowsAndSum(Signals.HOBBIES, 656, 464);
    }

    @Test
    void theTaobaoLogGivesTheKnownTables() {
        assertThat(Signals.runAll(odps.load("train_user", RealData.file("taobao_log.csv.gz"))))
                .isEmpty();

        assertThat(odps.rows(Signals.SEQUENCES)).hasSize(983);
        assertRowsAndSum(Signals.EDGES, 31_412, 99_018);
        assertRowsAndSum(Signals.POINTS, 3_107, 99_018);
        assertRowsAndSum(Signals.ITEM_SCORES, 64_468, 14_343.8);
        assertRowsAndSum(Signals.USER_SCORES, 23_939, 14_343.8);
        assertRowsAndSum(Signals.CATEGORY_SCORES, 3_128, 14_343.8);
        assertRowsAndSum(Signals.HOBBIES, 23_939, 3_128);
    }

    private void assertRowsAndSum(String table, int count, double sumOfLastColumn) {
        List<List<Object>> rows = odps.rows(table);
        assertThat(rows.size()).as(table).isEqualTo(count);
        assertThat(rows.stream()
                        .mapToDouble(row -> ((Number) row.get(row.size() - 1)).doubleValue())
                        .sum())
                .as(table)
                .isCloseTo(sumOfLastColumn, within(1e-6));
    }
}
