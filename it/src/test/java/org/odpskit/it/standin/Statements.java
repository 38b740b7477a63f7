package org.odpskit.it.standin;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import com.alibaba.druid.sql.ast.SQLStatement;
import com.alibaba.druid.sql.ast.statement.SQLCreateTableStatement;
import com.alibaba.druid.sql.ast.statement.SQLDropTableStatement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableScript;

/** The little SQL that the stand-in knows: creating and dropping tables and partitions. */
final class Statements {
    private static final Pattern ALTER =
            Pattern.compile("ALTER TABLE (\\S+) (ADD IF NOT|DROP IF) EXISTS PARTITION \\((.*)\\);");

    private Statements() {}

    static Outcome run(String sql, Tables tables) {
        try {
            List<SQLStatement> statements = SQLUtils.parseStatements(sql, DbType.odps);
            Refusal.unless(statements.size() == 1, "ODPS-0130161: Parse exception - please submit one statement");
            Matcher alter = ALTER.matcher(sql.replace("`", ""));
            if (alter.matches()) {
                var partitions = tables.get(TableName.parse(alter.group(1), StandIn.PROJECT))
                        .partitions();
                if (alter.group(2).startsWith("ADD")) {
                    partitions.putIfAbsent(Partition.parse(alter.group(3)), List.of());
                } else {
                    partitions.remove(Partition.parse(alter.group(3)));
                }
            } else if (statements.get(0) instanceof SQLDropTableStatement drop) {
                tables.names()
                        .remove(TableName.parse(drop.getTableSources().get(0).toString(), StandIn.PROJECT));
            } else {
                Refusal.unless(
                        statements.get(0) instanceof SQLCreateTableStatement, "The stand-in does not know " + sql);
                TableScript.parse(sql, StandIn.PROJECT).forEach(tables::create);
            }
            return Outcome.success("");
        } catch (RuntimeException e) {
            return Outcome.failure(e.getMessage());
        }
    }
}
