package org.odpskit.engine.table;

import static java.util.Objects.requireNonNullElse;

import com.aliyun.odps.data.TableInfo;
import java.util.LinkedHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table, or the partitions of it that {@code partition} covers. */
public record TableRef(TableName table, Partition partition) {
    private static final Pattern DASHED = Pattern.compile("(?:(\\w+)-)?(\\w+)(?:-(\\w+=.*))?");

    public TableRef(TableName table) {
        this(table, Partition.NONE);
    }

    /** Reads {@code [project.]table[/dt=1/hh=2]}, or the scheduler's {@code project-table-dt=2017-06-01}. */
    public static TableRef parse(String text, String defaultProject) {
        Matcher dashed = DASHED.matcher(text.strip());
        if (dashed.matches()) {
            return new TableRef(
                    new TableName(requireNonNullElse(dashed.group(1), defaultProject), dashed.group(2)),
                    Partition.parse(requireNonNullElse(dashed.group(3), "")));
        }
        String[] parts = text.strip().split("/", 2);
        return new TableRef(
                TableName.parse(parts[0], defaultProject), Partition.parse(parts.length == 2 ? parts[1] : ""));
    }

    /** What a driver named as an input or output. */
    public static TableRef of(TableInfo info, String defaultProject) {
        return new TableRef(
                new TableName(requireNonNullElse(info.getProjectName(), defaultProject), info.getTableName()),
                info.getPartSpec() == null ? Partition.NONE : new Partition(info.getPartSpec()));
    }

    /** The same as the SDK takes it, ready for a label or columns. */
    public TableInfo.TableInfoBuilder toTableInfo() {
        return TableInfo.builder()
                .projectName(table.project())
                .tableName(table.name())
                .partSpec(new LinkedHashMap<>(partition.values()));
    }

    /** The name as a user of {@code currentProject} would write it. */
    public String relativeTo(String currentProject) {
        return table.relativeTo(currentProject) + (partition.isEmpty() ? "" : "/" + partition);
    }

    @Override
    public String toString() {
        return table + (partition.isEmpty() ? "" : "/" + partition);
    }
}
