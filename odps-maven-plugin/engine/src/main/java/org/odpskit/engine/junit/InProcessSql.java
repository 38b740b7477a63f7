package org.odpskit.engine.junit;

import com.aliyun.odps.counter.Counters;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.console.Console;
import org.odpskit.engine.function.DeclaredFunction;
import org.odpskit.engine.function.FunctionHost;
import org.odpskit.engine.job.EngineOptions;
import org.odpskit.engine.sql.duckdb.DuckDbDriver;
import org.odpskit.engine.sql.function.udf.FunctionRules;
import org.odpskit.engine.sql.parse.LargeStack;
import org.odpskit.engine.sql.parse.SqlStatement;
import org.odpskit.engine.sql.session.LocalSql;
import org.odpskit.engine.sql.session.SqlOptions;
import org.odpskit.engine.sql.session.SqlResult;
import org.odpskit.engine.table.ProjectFiles;
import org.odpskit.engine.table.Resource;
import org.odpskit.engine.warehouse.Warehouse;

/** Runs scripts in the test's JVM, with the test's functions. */
final class InProcessSql {
    private final Map<String, Class<?>> functions = new HashMap<>();
    private final Counters counters = new Counters();

    void declare(String name, Class<?> type) {
        functions.put(DeclaredFunction.checkName(name), type);
    }

    long counter(String group, String name) {
        return counters.findCounter(group, name).getValue();
    }

    /** The rows of the last query. */
    List<List<@Nullable Object>> run(
            String script, Warehouse warehouse, EngineOptions engine, Map<String, String> settings) {
        List<String> resources = engine.resources().stream().map(Resource::name).toList();
        List<DeclaredFunction> declared = functions.entrySet().stream()
                .map(function -> new DeclaredFunction(
                        function.getKey(), function.getValue().getName(), resources))
                .toList();
        FunctionRules rules = new FunctionRules(new FunctionHost(declared, engine, warehouse, counters));
        SqlOptions options = new SqlOptions(rules, Optional.empty(), DuckDbDriver::requireInTest, engine.threads());
        LocalSql session = new LocalSql(warehouse, ProjectFiles.LOCAL_PROJECT, options, InProcessSql::showWarning);
        settings.forEach(session::set);
        List<List<@Nullable Object>> last = new ArrayList<>();
        TimeZone host = TimeZone.getDefault();
        // Functions see the project's zone, as on the cluster.
        TimeZone.setDefault(TimeZone.getTimeZone(warehouse.zone()));
        try {
            LargeStack.run(() ->
                    session.split(script).forEach(statement -> execute(statement, session, warehouse.zone(), last)));
            return last;
        } finally {
            TimeZone.setDefault(host);
        }
    }

    /** @param last takes the statement's rows, if it gives any, in place of those that it holds */
    private static void execute(
            SqlStatement statement, LocalSql session, ZoneId zone, List<List<@Nullable Object>> last) {
        if (statement.isQuery()) {
            last.clear();
            session.query(statement, (columns, rows) -> {
                PlainValues values = new PlainValues(columns, zone);
                rows.forEach(row -> last.add(values.fromRow(row, true)));
            });
        } else if (session.execute(statement) instanceof SqlResult.Rows listing) {
            last.clear();
            listing.rows().forEach(row -> last.add(new ArrayList<>(row)));
        }
    }

    /** A test hears only of warnings. */
    private static void showWarning(Console.Kind kind, String text) {
        if (kind == Console.Kind.WARNING) {
            System.err.println("WARNING: " + text);
        }
    }
}
