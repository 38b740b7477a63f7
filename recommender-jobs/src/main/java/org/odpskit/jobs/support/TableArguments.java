package org.odpskit.jobs.support;

import com.aliyun.odps.data.TableInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables of a job: its defaults, each replaced by the driver's argument in the same position, if there is one. */
public final class TableArguments {
    private static final String NAME = "[A-Za-z]\\w*";
    private static final Pattern TABLE = Pattern.compile("(?:(" + NAME + ")[.-])?(" + NAME + ")(?:[/-](\\w+=.*))?");
    private static final Pattern PARTITION_VALUE = Pattern.compile("(" + NAME + ")=(['\"]?)([^='\"]+)\\2");

    private final List<TableInfo> tables = new ArrayList<>();

    public TableArguments(String[] args, String... defaults) {
        if (args.length > defaults.length) {
            throw new IllegalArgumentException("This job takes at most " + defaults.length + " tables, but got "
                    + args.length + ": " + String.join(" ", args) + ". Name them in this order: "
                    + String.join(" ", defaults) + ".");
        }
        for (int i = 0; i < defaults.length; i++) {
            tables.add(parse(i < args.length ? args[i] : defaults[i]));
        }
    }

    public TableInfo get(int position) {
        return new TableInfo(tables.get(position));
    }

    /** An input whose records hold just these columns, in this order. */
    public TableInfo select(int position, String... columns) {
        TableInfo table = get(position);
        table.setCols(columns);
        return table;
    }

    public TableInfo labelled(int position, String label) {
        TableInfo table = get(position);
        table.setLable(label);
        return table;
    }

    /** Reads {@code [project.]table[/dt=1/hh=2]}, or the scheduler's {@code project-table-dt=2017-06-01}. */
    private static TableInfo parse(String text) {
        Matcher table = TABLE.matcher(text.trim());
        if (!table.matches()) {
            throw notATable(text);
        }
        LinkedHashMap<String, String> partition = new LinkedHashMap<>();
        if (table.group(3) != null) {
            for (String part : table.group(3).split("/|,(?=\\w+=)")) {
                Matcher pair = PARTITION_VALUE.matcher(part);
                if (!pair.matches() || partition.put(pair.group(1).toLowerCase(Locale.ROOT), pair.group(3)) != null) {
                    throw notATable(text);
                }
            }
        }
        return TableInfo.builder()
                .projectName(table.group(1))
                .tableName(table.group(2))
                .partSpec(partition)
                .build();
    }

    private static IllegalArgumentException notATable(String text) {
        return new IllegalArgumentException("\"" + text + "\" is not a table."
                + " Write [project.]table[/dt=1/hh=2], or project-table-dt=2017-06-01.");
    }
}
