package org.odpskit.jobs.product.evaluate;

import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.ScoredList;
import org.odpskit.jobs.support.Settings;

/** Every method's {@link Scorecard} for one user. It keeps ten items for each, however many the user has. */
final class Hearing {
    private final Map<Method, Scorecard> cards = new EnumMap<>(Method.class);
    private final Map<Long, Double> popularNotYetMet = new HashMap<>();
    private final boolean excludeSeen;
    private boolean known;
    private long purchases;

    /** What is known of the user and one item. */
    static final class Evidence {
        final long item;
        boolean seen;
        boolean bought;
        long weight;
        double recentWeight;

        /** 0 unless it is recommended. */
        long rank;

        Evidence(long item) {
            this.item = item;
        }
    }

    Hearing(List<Scored> popular, boolean excludeSeen) {
        this.excludeSeen = excludeSeen;
        popular.forEach(item -> popularNotYetMet.put(item.id, item.score));
        for (Method method : Method.values()) {
            cards.put(method, new Scorecard());
        }
    }

    void add(Evidence evidence) {
        known |= evidence.seen;
        Double popularity = popularNotYetMet.remove(evidence.item);
        if (excludeSeen && evidence.seen) {
            return;
        }
        purchases += evidence.bought ? 1 : 0;
        offer(Method.RECOMMEND, evidence, evidence.rank == 0 ? 0 : 1.0 / evidence.rank);
        offer(Method.POPULAR, evidence, popularity == null ? 0 : popularity);
        offer(Method.OWN, evidence, (double) evidence.weight);
        offer(Method.OWN_RECENT, evidence, evidence.recentWeight);
    }

    private void offer(Method method, Evidence evidence, double score) {
        cards.get(method).offer(evidence.item, score, evidence.bought);
    }

    /** Whether the user was known at the cut-off, and bought something from then on. */
    boolean canJudge() {
        return known && purchases > 0;
    }

    void writeVerdicts(long user, Output verdicts) throws IOException {
        popularNotYetMet.forEach((item, popularity) -> cards.get(Method.POPULAR).offer(item, popularity, false));
        for (Method method : Method.all(excludeSeen)) {
            Scorecard card = cards.get(method);
            verdicts.write(
                    Settings.spelling(method),
                    user,
                    purchases,
                    card.hits(),
                    card.ndcg(purchases),
                    ScoredList.pack(card.list()));
        }
    }
}
