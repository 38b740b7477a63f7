package org.odpskit.it.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.core.graph.Part;
import org.odpskit.core.run.resume.Mode;

/** -Dselect and -Dexclude share the record of runs with the whole flow. */
class PartOfFlowIT {
    private static final Mode REPEAT = new Mode(false, true, false);
    private static final String TODAY = " WHERE dt = '${bizdate}'";
    private Nights nights;

    @BeforeEach
    void tables(@TempDir Path folder) {
        nights = new Nights(folder, false, ModelFlow.TABLES);
        nights.put("raw/dt=20240101", 1);
        nights.put("raw/dt=20240102", 2);
    }

    private String run(@Nullable String select, int day, Mode mode) {
        nights.part = Part.parse(select, null);
        return nights.run("night", "2024010" + day + "..2024010" + day, mode);
    }

    private void twoAppends() {
        nights.step("first", "INSERT INTO TABLE hist PARTITION (dt = '${bizdate}') SELECT n FROM raw" + TODAY)
                .step("second", "INSERT INTO TABLE log SELECT n FROM raw" + TODAY);
    }

    @Test
    void partsAddUpToTheWholeFlow() {
        twoAppends();

        run("second", 1, Nights.PLAIN);
        run("first", 1, Nights.PLAIN);

        assertThat(run(null, 1, Nights.RESUME)).contains("Nothing was left to run.");
        assertThatThrownBy(() -> run("second", 1, Nights.PLAIN))
                .hasMessageContaining("Step second for 20240101 has already added")
                .hasMessageNotContaining("first");
        assertThat(nights.rows("log")).containsExactly(1L);
    }

    @Test
    void repeatConcernsOnlyThePart() {
        twoAppends();
        run(null, 1, Nights.PLAIN);

        run("first", 1, REPEAT);
        run("first", 1, new Mode(true, true, false));
        run(null, 1, Nights.RESUME);

        assertThat(nights.rows("hist")).containsExactly(1L, 1L);
        assertThat(nights.rows("log")).containsExactly(1L);
    }

    @Test
    void aPartDoesNotAnswerForARemovedAppendToAnotherTable() {
        twoAppends();
        run(null, 1, Nights.PLAIN);
        nights.step("copy", "INSERT OVERWRITE TABLE work SELECT n FROM raw" + TODAY);
        nights.forgetJobs();
        nights.job("{name: night, steps: [first, copy]}");

        run("copy", 1, Nights.RESUME);
        run("copy", 1, new Mode(true, true, false));

        assertThatThrownBy(() -> run(null, 1, Nights.RESUME))
                .hasMessageContaining("Step second for 20240101 has already added");
    }

    @ParameterizedTest
    @CsvSource({
        "second, 20240102, 1, ''",
        "second, 20240101, ${bizdate}, ''",
        "second, 20240102, ${bizdate}, ' AND n > 0'",
        "second, 20240102, ${missing}, ''",
        "first, 20240102, 1, ''",
        ", 20240102, 1, ''"
    })
    void anAppendThatHasMovedToAnotherStepDoesNotAddItsRowsAgain(String select, String from, String rest, String edit) {
        String copy = "INSERT OVERWRITE TABLE day PARTITION (dt = '${bizdate}') SELECT n FROM raw" + TODAY + ";";
        String append = "INSERT INTO TABLE log SELECT n FROM raw" + TODAY;
        nights.step("first", "SELECT 1;" + append).step("second", copy);
        run(null, 2, Nights.PLAIN);
        nights.step("first", "SELECT " + rest).step("second", copy + append + edit);
        nights.part = Part.parse(select, null);

        for (Mode mode : List.of(Nights.PLAIN, Nights.RESUME)) {
            assertThatThrownBy(() -> nights.run("night", from + "..20240102", mode))
                    .hasMessageContaining("Step first for 20240102 has already added its rows to log");
        }
        assertThat(nights.rows("log")).containsExactly(2L);

        run("second", 2, REPEAT);
        assertThat(nights.rows("log")).containsExactly(2L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "${least}"})
    void partsMayAppendToOneTableWhileTheOtherIsEdited(String least) {
        String append = "INSERT INTO TABLE log SELECT n FROM raw" + TODAY;
        String own = append + " AND n > " + least;
        nights.step("first", own).step("second", append);
        nights.parameters.put("least", "0");
        run("first", 2, Nights.PLAIN);
        nights.step("first", "SELECT 1;" + own);

        nights.parameters.clear();
        run("second", 2, Nights.PLAIN);
        nights.parameters.put("least", "0");
        run(null, 2, Nights.RESUME);

        assertThat(nights.rows("log")).containsExactly(2L, 2L);
    }

    @Test
    void anAppendThatWasEditedInItsOwnStepDoesNotStopAnotherPart() {
        String append = "INSERT INTO TABLE log SELECT n FROM raw" + TODAY;
        nights.step("first", append + " AND n > 0").step("second", append);
        run("first", 2, Nights.PLAIN);
        nights.step("first", append + " AND n >= 1");

        run("second", 2, Nights.PLAIN);

        assertThat(nights.rows("log")).containsExactly(2L, 2L);
    }

    @Test
    void aPartWhoseStepsUseNoDateIsRecordedUnderTheFlowsDate() {
        nights.step("fill", "INSERT OVERWRITE TABLE work SELECT n FROM raw" + TODAY)
                .step("add", "INSERT INTO TABLE log SELECT n FROM work");

        run("fill", 1, Nights.PLAIN);
        run("add", 1, Nights.PLAIN);

        assertThat(run(null, 1, Nights.RESUME)).contains("Nothing was left to run.");
        assertThat(nights.rows("log")).containsExactly(1L);
    }

    @Test
    void aPartIsRefusedAWorkTableOfAnotherDateAndAWholeRunMendsWhatRepeatMadeOfIt() {
        nights.step("fill", "INSERT OVERWRITE TABLE work SELECT n FROM raw" + TODAY)
                .step("keep", "INSERT OVERWRITE TABLE day PARTITION (dt = '${bizdate}') SELECT n FROM work");
        nights.run(2, Nights.PLAIN);

        assertThat(run("keep", 1, Nights.RESUME)).contains("Nothing was left to run.");
        assertThatThrownBy(() -> run("keep", 1, Nights.PLAIN))
                .hasMessageContainingAll(
                        "Step keep for 20240101 needs work as fill leaves it, but fill for 20240102 has changed it since.",
                        "Select fill too.");
        run("keep", 1, REPEAT);
        assertThat(nights.rows("day/dt=20240101")).containsExactly(2L);

        run(null, 1, Nights.RESUME);
        assertThat(nights.rows("day/dt=20240101")).containsExactly(1L);
    }
}
