package org.odpskit.jobs.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.odps.mapred.conf.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private final JobConf job = new JobConf(false);
    private final Settings settings = new Settings(job);

    enum Pace {
        SLOW,
        VERY_FAST
    }

    @Test
    void absentAndBlankValuesGiveTheDefault() {
        job.set("blank", " ");

        assertThat(settings.positiveInt("absent", 7)).isEqualTo(7);
        assertThat(settings.choice("blank", Pace.SLOW)).isEqualTo(Pace.SLOW);
    }

    @Test
    void edgeSpacesAndLetterCaseDoNotMatter() {
        job.set("top", " 12 ");
        job.set("pace", "Very-Fast");

        assertThat(settings.positiveInt("top", 7)).isEqualTo(12);
        assertThat(settings.choice("pace", Pace.SLOW)).isEqualTo(Pace.VERY_FAST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ten", "0", "-1", "2.5", "5,000", "99999999999"})
    void aBadNumberIsRefusedRatherThanIgnored(String value) {
        job.set("top", value);

        assertThatThrownBy(() -> settings.positiveInt("top", 7))
                .hasMessage("The setting top is \"" + value + "\". Set it to a whole number from 1 to 2147483647.");
    }

    @Test
    void aBadChoiceListsTheGoodOnes() {
        job.set("pace", "brisk");

        assertThatThrownBy(() -> settings.choice("pace", Pace.SLOW)).hasMessageContaining("one of slow, very-fast");
    }
}
