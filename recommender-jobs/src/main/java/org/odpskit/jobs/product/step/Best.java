package org.odpskit.jobs.product.step;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the few best of however many entries it is offered. Of equal scores the smaller id wins. */
public final class Best<T extends Scored> {
    private static final Comparator<Scored> WORST_FIRST =
            (a, b) -> a.score == b.score ? Long.compare(b.id, a.id) : Double.compare(a.score, b.score);

    private final int limit;
    private final PriorityQueue<T> kept = new PriorityQueue<>(WORST_FIRST);

    public Best(int limit) {
        this.limit = limit;
    }

    public void offer(T entry) {
        if (kept.size() < limit) {
            kept.add(entry);
        } else if (WORST_FIRST.compare(entry, kept.peek()) > 0) {
            kept.poll();
            kept.add(entry);
        }
    }

    /** The best first. */
    public List<T> toList() {
        List<T> list = new ArrayList<>(kept);
        list.sort(WORST_FIRST.reversed());
        return list;
    }
}
