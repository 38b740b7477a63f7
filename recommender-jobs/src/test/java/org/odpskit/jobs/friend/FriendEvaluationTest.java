package org.odpskit.jobs.friend;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.odpskit.engine.junit.LocalOdps.row;

import com.aliyun.odps.io.Text;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.jobs.support.RealData;

class FriendEvaluationTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    /**
     * The ties 3-11 and 10-20 are hidden. Users 3 and 11 share friend 1 with 2, who outranks both; 10 has a kept tie but
     * no candidate; 20 has no kept tie and is not judged.
     */
    @Test
    void aSmallGraphGivesTheFiguresWorkedOutByHand() {
        odps.insert("friend_in", row(1, "2 3 11"), row(3, "11"), row(11, "3"), row(10, "20 21"))
                .set("friend.top", "2");

        odps.run(FriendEvaluation.class);

        assertThat(odps.rows("friend_evaluation"))
                .hasSize(4)
                .contains(asList("common", 3L, 0.3333, 0.6667, 0.4444, 0.4206, 0.6667));
    }

    @Test
    void hiddenTiesChangeNoRecommendationAndTheRealOutputsStay() {
        odps.insert("friend_top", row("old", 1, "row", 1)).insert("friend_in", row(1, "2 3 11"), row(2, "5"));
        assertThat(odps.run(FriendEvaluation.class).warnings())
                .singleElement()
                .asString()
                .contains("nothing to judge");
        List<List<Object>> before = odps.rows("friend_evaluation_top");

        odps.insert("friend_in", row(3, "11"), row(5, "15"), row(1, "7")).run(FriendEvaluation.class);

        assertThat(odps.rows("friend_evaluation_top")).isNotEmpty().containsExactlyInAnyOrderElementsOf(before);
        assertThat(odps.rows("friend_top")).containsExactly(asList("old", 1L, "row", 1.0));
    }

    @Test
    void aboutATenthOfTheTiesBetweenNamesIsHiddenFromEitherSide() {
        int hidden = 0;
        for (int i = 0; i < 2000; i++) {
            Text a = new Text("user" + i / 40);
            Text b = new Text("friend" + i % 40);
            assertThat(HiddenTies.contains(a, b)).isEqualTo(HiddenTies.contains(b, a));
            hidden += HiddenTies.contains(a, b) ? 1 : 0;
        }
        assertThat(hidden).isBetween(150, 250);
    }

    @Test
    void liveJournalGivesTheKnownRecalls() {
        odps.load("friend_in", RealData.file("livejournal_friends.tsv"));

        odps.run(FriendEvaluation.class);

        assertThat(odps.rows("friend_evaluation"))
                .map(row -> String.format(Locale.ROOT, "%s %d %.3f", row.get(0), row.get(1), row.get(3)))
                .containsExactlyInAnyOrder(
                        "common 27113 0.338",
                        "adamic-adar 27113 0.357",
                        "resource-allocation 27113 0.348",
                        "jaccard 27113 0.289");
    }
}
