package org.odpskit.jobs.support;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.counter.Counter;
import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.TaskContext;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;

/**
 * Counts the rows that one mapper used and skipped, and fails a job that skipped them all.
 *
 * <p>A driver sees counters only after the output has been replaced, which is too late. So each mapper also sends its
 * tally through the shuffle under a key of nulls, and the one reducer that receives all the tallies fails the job. For
 * this, the mapper's value schema must come from {@link #valueSchema}, and no other record's key may start with null.
 */
public final class RowTally {
    private static final String COUNTER_GROUP = "Skipped rows";
    private static final String COLUMN = "tally";
    private static final String SOME_USED = "used";

    private final Map<String, Long> skipped = new TreeMap<>();
    private boolean someUsed;

    /** The given columns, and one more that only tallies fill. */
    public static Column[] valueSchema(String columns) {
        return SchemaUtils.fromString(columns + "," + COLUMN + ":string");
    }

    /** Notes a usable row, even one that yields no record. */
    public void use() {
        someUsed = true;
    }

    /** Notes an unusable row. The reason completes "3 rows ...", as "without a uid" does, and becomes a counter. */
    public void skip(String reason) {
        skipped.merge(reason, 1L, Long::sum);
    }

    /** For the mapper's {@code cleanup}. */
    public void send(TaskContext context) throws IOException {
        skipped.forEach(
                (reason, rows) -> context.getCounter(COUNTER_GROUP, reason).increment(rows));
        if (someUsed) {
            send(SOME_USED, context);
        } else {
            for (Map.Entry<String, Long> reason : skipped.entrySet()) {
                send(reason.getValue() + " " + reason.getKey(), context);
            }
        }
    }

    private static void send(String tally, TaskContext context) throws IOException {
        Record value = context.createMapOutputValueRecord();
        value.setString(COLUMN, tally);
        context.write(context.createMapOutputKeyRecord(), value);
    }

    /** Whether a group holds tallies, which a combiner must {@link #forward} and a reducer must {@link #check}. */
    public static boolean isTally(Record key) {
        return key.isNull(0);
    }

    public static void forward(Iterator<Record> tallies, TaskContext context) throws IOException {
        while (tallies.hasNext()) {
            send(tallies.next().getString(COLUMN), context);
        }
    }

    /** Fails unless some mapper used a row. An empty input sends no tallies, and so passes. */
    public static void check(Iterator<Record> tallies) throws IOException {
        Map<String, Long> skipped = new TreeMap<>();
        while (tallies.hasNext()) {
            String tally = tallies.next().getString(COLUMN);
            if (tally.equals(SOME_USED)) {
                return;
            }
            String[] rowsAndReason = tally.split(" ", 2);
            skipped.merge(rowsAndReason[1], Long.valueOf(rowsAndReason[0]), Long::sum);
        }
        throw new IOException("Every input row was skipped: " + describe(skipped)
                + ". Check that the input is the right table, with its values in the right columns.");
    }

    static Map<String, Long> skippedRows(Counters counters) {
        Map<String, Long> skipped = new TreeMap<>();
        for (Counter reason : counters.getGroup(COUNTER_GROUP)) {
            skipped.put(reason.getName(), reason.getValue());
        }
        return skipped;
    }

    static String describe(Map<String, Long> skipped) {
        return skipped.entrySet().stream()
                .map(reason -> reason.getValue() + " " + reason.getKey())
                .collect(joining(", "));
    }
}
