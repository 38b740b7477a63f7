package org.odpskit.it.standin;

import static java.util.stream.Collectors.joining;
import static org.odpskit.it.standin.Reply.element;
import static org.odpskit.it.standin.Reply.leaf;

import com.google.common.xml.XmlEscapers;
import com.google.gson.Gson;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;

/** The tables of all projects, and the requests about them. */
final class Tables {
    /** Tiny, so that any listing takes several requests. */
    private static final int PAGE = 2;

    private final Map<TableName, StoredTable> tables = new TreeMap<>(Comparator.comparing(TableName::toString));

    void create(TableDefinition definition) {
        tables.putIfAbsent(definition.name(), new StoredTable(definition));
    }

    Set<TableName> names() {
        return tables.keySet();
    }

    StoredTable get(TableName name) {
        if (!tables.containsKey(name)) {
            throw Refusal.missing("ODPS-0130131: Table " + name);
        }
        return tables.get(name);
    }

    Reply answer(Call call) {
        if (call.part(2).isEmpty()) {
            return page(
                    "Tables",
                    call,
                    names().stream()
                            .filter(name -> name.project().equals(call.part(0)))
                            .map(name -> element("Table", leaf("Name", name.name())))
                            .toList());
        }
        StoredTable table = get(new TableName(call.part(0), call.part(2)));
        if (call.has("partitions")) {
            return page(
                    "Partitions",
                    call,
                    table.partitions().keySet().stream().map(Tables::asXml).toList());
        }
        if (call.has("partition")) {
            int rows =
                    table.rows(Partition.parse(call.query().get("partition"))).size();
            return Reply.text(element("Partition", leaf("Schema", "{\"partitionSize\":" + rows + "}")));
        }
        return Reply.text(element(
                "Table",
                leaf("Name", call.part(2)),
                leaf("Project", call.part(0)),
                leaf("Schema", new Gson().toJson(table.schemaAsJson()))));
    }

    static Reply page(String name, Call call, List<String> items) {
        int from = Integer.parseInt(call.query().getOrDefault("marker", "0"));
        int to = Math.min(from + PAGE, items.size());
        return Reply.text(
                element(name, leaf("Marker", to < items.size() ? to : ""), String.join("", items.subList(from, to))));
    }

    private static String asXml(Partition partition) {
        return element(
                "Partition",
                partition.values().entrySet().stream()
                        .map(pair -> "<Column Name=\"" + pair.getKey() + "\" Value=\""
                                + XmlEscapers.xmlAttributeEscaper().escape(pair.getValue()) + "\"/>")
                        .collect(joining()));
    }
}
