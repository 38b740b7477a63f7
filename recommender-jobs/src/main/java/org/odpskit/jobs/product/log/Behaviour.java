package org.odpskit.jobs.product.log;

/** What a user did with an item, from the weakest sign of interest to the strongest. */
public enum Behaviour {
    VIEW(1),
    FAVOURITE(2),
    CART(3),
    BUY(4);

    private static final Behaviour[] ALL = values();

    /** The value of {@code behavior_type}. */
    public final long code;

    Behaviour(long code) {
        this.code = code;
    }

    /** Null for an unknown code. */
    public static Behaviour of(Long code) {
        return code == null || code < VIEW.code || code > BUY.code ? null : ALL[(int) (code - VIEW.code)];
    }
}
