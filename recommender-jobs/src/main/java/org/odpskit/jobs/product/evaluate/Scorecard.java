package org.odpskit.jobs.product.evaluate;

import java.util.List;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Scored;

/** One method's list for one user, and how it fared. */
final class Scorecard {
    private final Best<Guess> best = new Best<>(ProductEvaluate.LIST_LENGTH);

    void offer(long item, double score, boolean bought) {
        if (score > 0) {
            best.offer(new Guess(item, score, bought));
        }
    }

    List<? extends Scored> list() {
        return best.toList();
    }

    long hits() {
        return best.toList().stream().filter(guess -> guess.bought).count();
    }

    /** With binary gains, against a list that starts with as many of the user's purchases as fit. */
    double ndcg(long purchases) {
        List<Guess> list = best.toList();
        double gained = 0;
        double ideal = 0;
        for (int i = 0; i < ProductEvaluate.LIST_LENGTH; i++) {
            double gain = StrictMath.log(2) / StrictMath.log(i + 2);
            gained += i < list.size() && list.get(i).bought ? gain : 0;
            ideal += i < purchases ? gain : 0;
        }
        return gained / ideal;
    }

    private static final class Guess extends Scored {
        final boolean bought;

        Guess(long item, double score, boolean bought) {
            super(item, score);
            this.bought = bought;
        }
    }
}
