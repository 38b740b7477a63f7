package org.odpskit.jobs.friend;

/** How strongly the friends that two strangers share suggest that they know each other. */
enum Score {
    /** Each common friend counts 1. */
    COMMON,
    /** Each counts 1 / ln(its degree). */
    ADAMIC_ADAR,
    /** Each counts 1 / its degree. */
    RESOURCE_ALLOCATION,
    /** The common friends as a share of everyone who is a friend of either. */
    JACCARD;

    /** Weights are multiples of this, so that adding them loses nothing and their order does not matter. */
    private static final double QUANTUM = 0x1p-40;

    /** Scores keep nine decimals, so that 1/2 ties with 1/3 + 1/6. */
    private static final double PRECISION = 1e9;

    /** What one common friend of this degree adds. */
    double weight(long degree) {
        switch (this) {
            case ADAMIC_ADAR:
                return quantize(1 / StrictMath.log((double) degree));
            case RESOURCE_ALLOCATION:
                return quantize(1.0 / degree);
            default:
                return 1;
        }
    }

    /** Whether {@link #of} reads its degrees. They cost a record per tie, so the other scores go without. */
    boolean needsDegrees() {
        return this == JACCARD;
    }

    double of(double weights, long degreeOfUser, long degreeOfCandidate) {
        double score = this == JACCARD ? weights / (degreeOfUser + degreeOfCandidate - weights) : weights;
        return Math.rint(score * PRECISION) / PRECISION;
    }

    private static double quantize(double weight) {
        return Math.rint(weight / QUANTUM) * QUANTUM;
    }
}
