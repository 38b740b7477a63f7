package org.odpskit.jobs.product.step;

/** An item or a category, with a number that says how good it is. */
public class Scored {
    public final long id;
    public final double score;

    public Scored(long id, double score) {
        this.id = id;
        this.score = score;
    }
}
