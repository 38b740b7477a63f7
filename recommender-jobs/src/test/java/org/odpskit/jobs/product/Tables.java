package org.odpskit.jobs.product;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.List;
import org.odpskit.engine.junit.LocalOdps;

/** Shows tables in forms that are easy to compare. */
public final class Tables {
    private Tables() {}

    /** Each row's cells, joined by spaces. */
    public static List<String> lines(LocalOdps odps, String table) {
        return odps.rows(table).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining(" ")))
                .collect(toList());
    }
}
