package org.odpskit.engine.table;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;

/**
 * Writes a table, or partitions of it. Each row ends with a value for every partition column that the destination leaves
 * open, and only the partitions that get rows are touched.
 */
public final class TableWriter implements RowWriter {
    /** MaxCompute's limit for the dynamic partitions of one statement. */
    private static final int MOST_PARTITIONS = 10_000;

    private final TableDefinition table;
    private final Partition fixed;
    private final List<Column> open;
    private final Store store;
    private final Map<List<@Nullable Writable>, Consumer<@Nullable Writable[]>> partitions = new HashMap<>();
    private long rows;

    /** Takes the rows of one table, partition by partition. Closing without a commit discards them. */
    public interface Store {
        Consumer<@Nullable Writable[]> open(Partition partition);

        default RowPreparer preparer() {
            return RowPreparer.NONE;
        }

        void commit();

        void close();
    }

    public TableWriter(TableDefinition table, Partition partition, Supplier<Store> store) {
        this.table = table;
        this.fixed = table.filter(partition);
        this.open = table.openColumns(fixed);
        this.store = store.get();
    }

    /** The columns of the rows that it takes. */
    public List<Column> columns() {
        return table.columnsWithOpen(fixed);
    }

    public Partition fixed() {
        return fixed;
    }

    public List<Column> partitionColumns() {
        return table.partitionColumns();
    }

    public List<Column> openColumns() {
        return open;
    }

    public RowPreparer preparer() {
        return store.preparer();
    }

    @Override
    public void write(@Nullable Writable[] row) {
        int width = table.columns().size();
        if (open.isEmpty()) {
            sink(List.of()).accept(row);
        } else {
            sink(Arrays.asList(row).subList(width, row.length)).accept(Arrays.copyOf(row, width));
        }
        rows++;
    }

    private Consumer<@Nullable Writable[]> sink(List<@Nullable Writable> values) {
        Consumer<@Nullable Writable[]> sink = partitions.get(values);
        if (sink != null) {
            return sink;
        }
        if (partitions.size() == MOST_PARTITIONS) {
            throw new UserException(
                    "The rows name more than " + Wording.count(MOST_PARTITIONS, "partition") + ".",
                    "Check the values of " + TableDefinition.describe(open) + ", or write fewer partitions at a time.");
        }
        Map<String, String> named = new HashMap<>(fixed.values());
        List<@Nullable Writable> key = new ArrayList<>();
        for (int i = 0; i < open.size(); i++) {
            String value = Objects.toString(values.get(i), "");
            named.put(open.get(i).getName(), value);
            key.add(new Text(value));
        }
        sink = store.open(table.destination(new Partition(named)));
        partitions.put(key, sink);
        return sink;
    }

    @Override
    public void commit() {
        if (open.isEmpty()) {
            // A destination that is named in full is replaced even by no rows.
            sink(List.of());
        }
        store.commit();
    }

    public long rows() {
        return rows;
    }

    /** As in "12 rows", or "12 rows in 3 partitions". */
    public String describeRows() {
        return describe(rows, partitions.size());
    }

    /** The same for rows that have gone to its destination in another way. */
    public String describe(long rowCount, int partitionCount) {
        return describe(rowCount, partitionCount, open);
    }

    /** @param open the partition columns whose values the rows name */
    public static String describe(long rowCount, int partitionCount, List<Column> open) {
        return Wording.count(rowCount, "row")
                + (open.isEmpty() ? "" : " in " + Wording.count(partitionCount, "partition"));
    }

    @Override
    public void close() {
        store.close();
    }
}
