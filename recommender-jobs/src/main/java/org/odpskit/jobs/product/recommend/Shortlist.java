package org.odpskit.jobs.product.recommend;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Scored;

/** One user's candidates. An item's score is the sum of all that speaks for it, and its reason is the largest part. */
final class Shortlist {
    private static final Reason[] REASONS = Reason.values();

    private final RecommendSettings options;
    private final Map<Long, double[]> partsByItem = new HashMap<>();

    Shortlist(RecommendSettings options) {
        this.options = options;
    }

    @SuppressWarnings("EnumOrdinal") // An array for each candidate is far lighter than a map.
    void add(long item, Reason reason, double score) {
        if (score > 0 && options.uses(reason.signal)) {
            partsByItem.computeIfAbsent(item, id -> new double[REASONS.length])[reason.ordinal()] +=
                    reason.weight * score;
        }
    }

    void addAll(List<Scored> items, Reason reason, double weight) {
        for (Scored item : items) {
            add(item.id, reason, weight * item.score);
        }
    }

    void remove(long item) {
        partsByItem.remove(item);
    }

    List<Choice> best() {
        Best<Choice> best = new Best<>(options.top);
        partsByItem.forEach((item, parts) -> {
            double score = 0;
            int largest = 0;
            for (int i = 0; i < parts.length; i++) {
                score += parts[i];
                largest = parts[i] > parts[largest] ? i : largest;
            }
            best.offer(new Choice(item, score, REASONS[largest]));
        });
        return best.toList();
    }

    static final class Choice extends Scored {
        final Reason reason;

        Choice(long item, double score, Reason reason) {
            super(item, score);
            this.reason = reason;
        }
    }
}
