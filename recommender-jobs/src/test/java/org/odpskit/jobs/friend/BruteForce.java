package org.odpskit.jobs.friend;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;

import com.aliyun.odps.io.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The friend jobs' results, computed in memory straight from their definitions. */
final class BruteForce {
    private static final Comparator<String> AS_STRINGS = Comparator.comparing(id -> new Text(id));

    private final Map<String, Set<String>> friends = new HashMap<>();
    private final int maxDegree;

    BruteForce(int maxDegree) {
        this.maxDegree = maxDegree;
    }

    void tie(String a, String b) {
        if (!a.equals(b)) {
            friends.computeIfAbsent(a, id -> new HashSet<>()).add(b);
            friends.computeIfAbsent(b, id -> new HashSet<>()).add(a);
        }
    }

    Set<List<Object>> pairs() {
        Set<List<Object>> pairs = new HashSet<>();
        for (String a : friends.keySet()) {
            for (String b : friends.keySet()) {
                if (AS_STRINGS.compare(a, b) < 0 && !common(a, b).isEmpty()) {
                    pairs.add(asList(a, b, (long) common(a, b).size()));
                }
            }
        }
        return pairs;
    }

    /** Rows of user, rank, candidate and score, the last to six decimals. */
    Set<List<Object>> top(String method, int top) {
        Set<List<Object>> rows = new HashSet<>();
        for (String user : friends.keySet()) {
            Map<String, Double> scores = new HashMap<>();
            for (String other : friends.keySet()) {
                if (!common(user, other).isEmpty()) {
                    scores.put(other, Math.rint(1e9 * score(method, user, other)) / 1e9);
                }
            }
            List<String> ranked = new ArrayList<>(scores.keySet());
            ranked.sort(Comparator.<String, Double>comparing(scores::get, Comparator.reverseOrder())
                    .thenComparing(BruteForce::number, Comparator.nullsLast(Comparator.naturalOrder()))
                    .thenComparing(AS_STRINGS));
            for (int i = 0; i < Math.min(top, ranked.size()); i++) {
                rows.add(asList(user, i + 1L, ranked.get(i), sixDecimals(scores.get(ranked.get(i)))));
            }
        }
        return rows;
    }

    static double sixDecimals(double score) {
        return Math.rint(score * 1e6) / 1e6;
    }

    /** The common friends that count, if the two are strangers. */
    private List<String> common(String a, String b) {
        if (a.equals(b) || friends.get(a).contains(b)) {
            return Collections.emptyList();
        }
        return friends.get(a).stream()
                .filter(friend -> friends.get(b).contains(friend) && degree(friend) <= maxDegree)
                .collect(toList());
    }

    private double score(String method, String a, String b) {
        List<String> common = common(a, b);
        switch (method) {
            case "adamic-adar":
                return common.stream()
                        .mapToDouble(friend -> 1 / Math.log(degree(friend)))
                        .sum();
            case "resource-allocation":
                return common.stream()
                        .mapToDouble(friend -> 1.0 / degree(friend))
                        .sum();
            case "jaccard":
                return (double) common.size() / (degree(a) + degree(b) - common.size());
            default:
                return common.size();
        }
    }

    private int degree(String user) {
        return friends.get(user).size();
    }

    private static BigInteger number(String id) {
        return id.matches("-?[0-9]+") ? new BigInteger(id) : null;
    }
}
