package org.odpskit.it.standin;

import java.util.Map;

/**
 * How an instance ends.
 *
 * @param counters by group, then by name
 */
public record Outcome(String status, String result, Map<String, Map<String, Long>> counters) {
    static final Outcome CANCELLED = new Outcome("Cancelled", "", Map.of());

    public static Outcome success(String result) {
        return new Outcome("Success", result, Map.of());
    }

    public static Outcome failure(String error) {
        return new Outcome("Failed", error, Map.of());
    }
}
