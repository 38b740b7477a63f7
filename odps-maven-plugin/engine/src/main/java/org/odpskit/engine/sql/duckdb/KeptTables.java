package org.odpskit.engine.sql.duckdb;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of data files that DuckDB has just written or often read, kept in its tables for later statements. */
final class KeptTables {
    private final Map<String, Rows> byFile = new LinkedHashMap<>(16, 0.75f, true);
    private final Multiset<String> scans = HashMultiset.create();
    private final long mostBytes;
    private long bytes;

    /** A table of DuckDB. Its columns, and the partition columns that tell its files apart, are given as SQL. */
    record Table(String name, long rows, List<String> columns, List<String> partitionColumns) {}

    /** The rows of one file. */
    record Rows(Table table, WrittenFile file) {}

    /** @param mostBytes of files. Their tables take about twice as much */
    KeptTables(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    @Nullable
    Rows find(DataFile file) {
        return byFile.get(file.identity());
    }

    void countScan(DataFile file) {
        scans.add(file.identity());
    }

    /** So far, with all of the current statement. */
    int scans(DataFile file) {
        return scans.count(file.identity());
    }

    boolean hasRoomFor(long more) {
        return more <= mostBytes / 2 && bytes <= mostBytes;
    }

    void add(Table table, WrittenFile file) {
        byFile.put(file.identity(), new Rows(table, file));
        bytes += file.bytes();
    }

    /** Forgets the least recently used tables that are too many, or all. Gives the names of the others. */
    Set<String> trim(boolean all) {
        while (!byFile.isEmpty() && (all || bytes > mostBytes)) {
            Table table = byFile.values().iterator().next().table;
            byFile.values().removeIf(rows -> rows.table.equals(table));
            bytes = byFile.values().stream()
                    .mapToLong(rows -> rows.file.bytes())
                    .sum();
        }
        return byFile.values().stream().map(rows -> rows.table.name).collect(toSet());
    }
}
