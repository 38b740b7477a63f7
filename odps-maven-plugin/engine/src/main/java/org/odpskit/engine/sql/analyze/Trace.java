package org.odpskit.engine.sql.analyze;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.odpskit.engine.sql.ast.Expression;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.table.TableName;

/** What an analysis notes for {@link Lineage}, since the plan does not keep it. Values are told apart by identity. */
final class Trace {
    /**
     * How the user wrote a value.
     *
     * @param pieces texts, and expressions that stand for their own text
     * @param isColumn whether it only names a column
     */
    record Formula(String name, List<Object> pieces, boolean isColumn) {}

    /** What a value depends on, where its operands in the plan say more than that. */
    record Dependencies(List<Expr> values, List<Expr> conditions) {}

    final IdentityHashMap<Expr, List<Formula>> formulas = new IdentityHashMap<>();
    final IdentityHashMap<Expr, Dependencies> dependencies = new IdentityHashMap<>();
    final IdentityHashMap<Expr, Lineage.Column> viewColumns = new IdentityHashMap<>();
    final Set<Relation> views = Sets.newIdentityHashSet();

    /** The text of a view or a SQL function is not that of the statement, so it gives no formula. */
    void formula(Queries where, Field column, Object... pieces) {
        add(where, column.value(), new Formula(column.name(), List.of(pieces), false));
    }

    private void add(Queries where, Expr value, Formula formula) {
        if (where.views().isEmpty()) {
            formulas.computeIfAbsent(value, key -> new ArrayList<>()).add(formula);
        }
    }

    Rows selected(Queries where, List<Selected> columns, Rows from, Rows result) {
        for (int i = 0; i < columns.size(); i++) {
            Selected column = columns.get(i);
            Field field = column.field();
            add(
                    where,
                    result.values().get(i),
                    field != null
                            ? new Formula(column.name(), List.of(field.name()), true)
                            : new Formula(column.name(), List.of(column.written()), isColumn(column.written(), from)));
        }
        return result;
    }

    private static boolean isColumn(Expression written, Rows from) {
        return written instanceof Expression.Name
                || (written instanceof Expression.Member member
                        && member.whole() instanceof Expression.Name table
                        && !from.visible(table.name()).isEmpty());
    }

    /** A column of UPDATE or MERGE. Its old value, which the other rows keep, is no source. */
    void assigned(Queries where, Field column, List<Map.Entry<Expression, Expr>> values) {
        depends(column.value(), Lists.transform(values, Map.Entry::getValue), List.of());
        values.forEach(value -> formula(where, column, value.getKey()));
    }

    void depends(Expr value, List<Expr> values, List<Expr> conditions) {
        dependencies.put(value, new Dependencies(values, conditions));
    }

    /** Its FILTER, its window and its order only choose and arrange the rows. */
    Expr aggregate(Expr column, Expr computed, List<Expr> arguments) {
        depends(column, arguments, List.of(computed));
        return column;
    }

    /** The columns of a table function. Each depends on all arguments, unless the function only rearranges them. */
    Rows generated(Queries where, Expression.Call call, Expr made, Rows rows) {

        for (int i = 0; i < rows.fields().size(); i++) {
            int place = i;
            Field column = rows.fields().get(i);
            formula(where, column, call);
            if (made instanceof Expr.Native && call.name().equals("trans_array")) {
                depends(
                        column.value(),
                        List.of(made.operands().get(0).operands().get(i)),
                        List.of());
            } else if (made instanceof Expr.Native && call.name().matches("stack|trans_cols")) {
                depends(
                        column.value(),
                        Lists.transform(
                                made.operands(),
                                row -> row.isConstant() ? row : row.operands().get(place)),
                        List.of());
            }
        }
        return rows;
    }

    Rows view(TableName name, Rows rows) {
        views.add(rows.relation());
        rows.fields().forEach(field -> viewColumns.put(field.value(), new Lineage.Column(name, field.name())));
        return rows;
    }
}
