package org.odpskit.engine.sql.session;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.RowText;
import org.odpskit.engine.sql.analyze.Analysis;
import org.odpskit.engine.sql.analyze.Destination;
import org.odpskit.engine.sql.analyze.Effects;
import org.odpskit.engine.sql.analyze.Fill;
import org.odpskit.engine.sql.analyze.Rows;
import org.odpskit.engine.sql.analyze.TypeLimits;
import org.odpskit.engine.sql.analyze.Work;
import org.odpskit.engine.sql.ast.Node;
import org.odpskit.engine.sql.ast.Statement;
import org.odpskit.engine.sql.duckdb.ResultRows;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.value.Cells;
import org.odpskit.engine.value.Types;

/** Runs the statements that hold a query. */
record QueryRunner(Context context) {
    /** @param consumer takes all rows of a query, as cells; without it, the first rows are returned as text */
    SqlResult run(List<Statement> statements, @Nullable BiConsumer<List<Column>, RowReader> consumer) {
        statements.forEach(statement -> TypeLimits.check(statement, context.settings));
        statements.forEach(this::prepareTables);
        Analysis analysis = context.newAnalysis();
        Work work = analysis.work(statements, value -> evaluate(value, analysis));
        List<Relation.Project> roots = new ArrayList<>(work.roots());
        if (roots.isEmpty()) {
            return new SqlResult.Done("Done.");
        }
        if (consumer == null && work.shown().isPresent()) {
            Relation.Project all = roots.remove(roots.size() - 1);
            roots.add(new Relation.Project(
                    new Relation.Sorted(all.input(), List.of(), OptionalLong.of(SqlResult.MOST_ROWS + 1), 0),
                    all.definitions()));
        }
        try (Execution execution = new Execution(context)) {
            List<ResultRows> results = execution.run(roots, analysis);
            context.options.functions().statementEnded(true);
            SqlResult written = work.fills().isEmpty()
                    ? new SqlResult.Done("Done.")
                    : write(statements, work.fills(), results, execution);
            if (work.shown().isEmpty()) {
                return written;
            }
            List<Column> columns = columns(work.shown().get());
            ResultRows rows = results.get(results.size() - 1);
            if (consumer == null) {
                return firstRows(columns, rows);
            }
            RowReader cells = cells(rows, columns, context.warehouse.zone());
            consumer.accept(
                    columns, new DirectTransfer(context.warehouse).copyable(cells, rows, columns, execution.copies()));
            return written;
        }
    }

    /** All rows of a query that is analyzed already, as cells. */
    void stream(Analysis analysis, Rows rows, Consumer<RowReader> consumer) {
        try (Execution execution = new Execution(context)) {
            ResultRows result = execution.run(List.of(rows.result()), analysis).get(0);
            context.options.functions().statementEnded(true);
            consumer.accept(cells(result, columns(rows), context.warehouse.zone()));
        }
    }

    private void prepareTables(Statement statement) {
        context.checkTables(statement);
        Effects.of(statement, context.catalog.namespace()).writes().stream()
                .filter(Effects.Write::fills)
                .forEach(write -> context.warehouse.find(write.ref().table()).ifPresent(context.warehouse::forWriting));
    }

    private Expr evaluate(Expr value, Analysis analysis) {
        try (Execution execution = new Execution(context)) {
            ResultRows result =
                    execution.run(List.of(analysis.select(value)), analysis).get(0);
            return Expr.constant(requireNonNull(result.next())[0], value.type());
        }
    }

    private SqlResult firstRows(List<Column> columns, ResultRows rows) {
        ZoneId zone = context.settings.zone();
        List<CellFormat> formats = CellFormat.of(columns, zone);
        List<List<@Nullable String>> texts = new ArrayList<>();
        cells(rows, columns, zone).forEach(row -> texts.add(RowText.whole(row, formats)));
        boolean cut = texts.size() > SqlResult.MOST_ROWS;
        return new SqlResult.Rows(
                TableDefinition.names(columns), cut ? texts.subList(0, SqlResult.MOST_ROWS) : texts, cut);
    }

    private SqlResult write(
            List<Statement> statements, List<Fill> fills, List<ResultRows> results, Execution execution) {
        ZoneId zone = context.warehouse.zone();
        int inserts =
                Node.findAll(statements, Statement.Insert.class, node -> false).size();
        try (Writes writes = new Writes(context, inserts > 1)) {
            for (int i = 0; i < fills.size(); i++) {
                Destination into = fills.get(i).into();
                List<Column> columns = fills.get(i).rows().columns().stream()
                        .map(column -> new Column("", column.type()))
                        .toList();
                ResultRows rows = results.get(i);
                if (fills.get(i).changesRows()) {
                    execution
                            .changesAsFiles(rows, into.table())
                            .ifPresentOrElse(
                                    files -> writes.change(into.table(), files, execution.snapshot()),
                                    () -> writes.change(
                                            into.table(), cells(rows, columns, zone), execution.snapshot()));
                } else {
                    execution
                            .asFiles(rows, into)
                            .ifPresentOrElse(
                                    files -> writes.write(into, files),
                                    () -> writes.write(
                                            into,
                                            rows.divide(into.isDynamic() ? 1 : context.options.threads()).stream()
                                                    .map(slice -> cells(slice, columns, zone))
                                                    .toList()));
                }
            }
            return writes.commit();
        }
    }

    private static List<Column> columns(Rows rows) {
        return rows.fields().stream()
                .map(field ->
                        new Column(field.name(), Types.storable(field.value().type())))
                .toList();
    }

    private static RowReader cells(ResultRows rows, List<Column> columns, ZoneId zone) {
        TypeInfo[] types = columns.stream().map(Column::getTypeInfo).toArray(TypeInfo[]::new);
        return new RowReader() {
            @Override
            public @Nullable Writable @Nullable [] next() {
                if (!rows.hasNext()) {
                    return null;
                }
                @Nullable Object[] values = requireNonNull(rows.next());
                @Nullable Writable[] cells = new Writable[values.length];
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = Cells.toCell(values[i], types[i], zone);
                }
                return cells;
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }
}
