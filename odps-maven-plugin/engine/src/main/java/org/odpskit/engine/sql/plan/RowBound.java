package org.odpskit.engine.sql.plan;

import java.util.IdentityHashMap;
import java.util.function.ToLongFunction;

/** The most rows that a relation can have, whatever its tables hold. */
public final class RowBound {
    private final ToLongFunction<Relation.Scan> ofScan;
    private final IdentityHashMap<Relation, Double> known = new IdentityHashMap<>();

    public RowBound(ToLongFunction<Relation.Scan> ofScan) {
        this.ofScan = ofScan;
    }

    /** Infinite if there is no limit. */
    public double of(Relation node) {
        Double bound = known.get(node);
        if (bound == null) {
            bound = compute(node);
            known.put(node, bound);
        }
        return bound;
    }

    private double compute(Relation node) {
        if (node instanceof Relation.Scan scan) {
            return ofScan.applyAsLong(scan);
        } else if (node instanceof Relation.Values values) {
            return values.rows().size();
        } else if (node instanceof Relation.Unnest
                || node instanceof Relation.Recursive
                || node instanceof Relation.PreviousRound) {
            return Double.POSITIVE_INFINITY;
        } else if (node instanceof Relation.Join join) {
            return (of(join.left()) + 1) * (of(join.right()) + 1);
        } else if (node instanceof Relation.Grouped grouped) {
            return grouped.sets().stream()
                    .mapToDouble(keys -> keys.isEmpty() ? 1 : of(grouped.input()))
                    .sum();
        }
        double inputs = node.inputs().stream().mapToDouble(this::of).sum();
        return node instanceof Relation.Sorted sorted && sorted.limit().isPresent()
                ? Math.min(inputs, (double) sorted.limit().getAsLong())
                : inputs;
    }
}
