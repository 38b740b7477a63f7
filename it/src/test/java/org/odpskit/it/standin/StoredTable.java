package org.odpskit.it.standin;

import com.aliyun.odps.Column;
import com.aliyun.odps.TableSchema;
import com.aliyun.odps.data.ArrayRecord;
import com.aliyun.odps.data.Record;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;

/** A table of the stand-in. Its rows are kept as Tunnel's own records, so no conversion of ours hides behind itself. */
record StoredTable(TableDefinition definition, Map<Partition, List<Record>> partitions) {
    StoredTable(TableDefinition definition) {
        this(definition, new TreeMap<>(Comparator.comparing(Partition::toString)));
        if (definition.partitionColumns().isEmpty()) {
            partitions.put(Partition.NONE, List.of());
        }
    }

    List<Record> rows(Partition partition) {
        if (!partitions.containsKey(partition)) {
            throw new Refusal(404, "NoSuchPartition", "Partition " + partition + " not found");
        }
        return partitions.get(partition);
    }

    /** Puts a new list in place of the old, which a download may still be reading. */
    void write(Partition partition, List<Record> rows, boolean overwrite) {
        List<Record> kept = overwrite ? List.of() : partitions.getOrDefault(partition, List.of());
        partitions.put(partition, Stream.concat(kept.stream(), rows.stream()).toList());
    }

    Record record(List<?> cells) {
        return new ArrayRecord(definition.columns().toArray(Column[]::new), cells.toArray());
    }

    TableSchema schema() {
        TableSchema schema = new TableSchema();
        definition.columns().forEach(schema::addColumn);
        return schema;
    }

    Map<String, Object> schemaAsJson() {
        return Map.of("columns", asJson(definition.columns()), "partitionKeys", asJson(definition.partitionColumns()));
    }

    private static List<Map<String, String>> asJson(List<Column> columns) {
        return columns.stream()
                .map(column -> Map.of(
                        "name", column.getName(),
                        "type", column.getTypeInfo().getTypeName().toLowerCase(Locale.ROOT)))
                .toList();
    }
}
