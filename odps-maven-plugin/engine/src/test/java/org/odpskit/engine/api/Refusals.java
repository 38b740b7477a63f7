package org.odpskit.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.junit.LocalOdps;

final class Refusals {
    private Refusals() {}

    /** The job fails with all these words, and the table "out" keeps its rows. */
    static void assertRefused(LocalOdps odps, Sketch job, String... words) {
        List<List<Object>> before = odps.rows("out");

        assertThatThrownBy(() -> job.runOn(odps))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll(words);
        assertThat(odps.rows("out")).isEqualTo(before);
    }
}
