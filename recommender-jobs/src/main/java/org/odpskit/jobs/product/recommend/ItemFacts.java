package org.odpskit.jobs.product.recommend;

/** What all users' histories say about one item. */
final class ItemFacts {
    /** An item starts as if this much affinity had shown no trend, so that a single click is no fashion. */
    private static final double TREND_PRIOR = 3;

    /** Likewise, as if this many buyers had repeated their order as often as is usual in the log. */
    private static final double REPEAT_PRIOR = 10;

    private static final double FAME_POWER = 0.15;

    Long category;
    long users;

    /** The squared length of the item's vector of affinities. */
    double mass;

    private final Averages averages;
    private double affinity;
    private double buzz;
    private long buyers;
    private long repeatBuyers;

    ItemFacts(Averages averages) {
        this.averages = averages;
    }

    void add(Long usersCategory, double usersAffinity, double usersBuzz, long orders) {
        if (category == null) {
            category = usersCategory;
        }
        users++;
        mass += usersAffinity * usersAffinity;
        affinity += usersAffinity;
        buzz += usersBuzz;
        buyers += orders > 0 ? 1 : 0;
        repeatBuyers += orders > 1 ? 1 : 0;
    }

    /** Everyone's affinity added up. */
    double affinity() {
        return affinity;
    }

    /** Above 1 for an item that is coming into season, and near 0 for one that has left the shelves. */
    double trend() {
        return (buzz / averages.buzzPerAffinity() + TREND_PRIOR) / (affinity + TREND_PRIOR);
    }

    /** A slight edge for what many want now. */
    double fame() {
        return StrictMath.pow(1 + buzz, FAME_POWER);
    }

    /** High for coffee, low for a coffee machine. */
    double repeatRate() {
        return (repeatBuyers + REPEAT_PRIOR * averages.repeatRate()) / (buyers + REPEAT_PRIOR);
    }
}
