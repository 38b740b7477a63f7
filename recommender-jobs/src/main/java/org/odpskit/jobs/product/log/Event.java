package org.odpskit.jobs.product.log;

/** One usable row of the log. */
public final class Event {
    public final long user;
    public final long item;
    public final Behaviour behaviour;

    /** Null where the log names none. */
    public final Long category;

    /** Milliseconds since the epoch. */
    public final long time;

    public Event(long user, long item, Behaviour behaviour, Long category, long time) {
        this.user = user;
        this.item = item;
        this.behaviour = behaviour;
        this.category = category;
        this.time = time;
    }
}
