package org.odpskit.engine.sql.analyze;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.sql.ast.Expression;
import org.odpskit.engine.sql.ast.Query;
import org.odpskit.engine.sql.ast.Statement;
import org.odpskit.engine.sql.ast.Statement.When;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Implications;
import org.odpskit.engine.sql.plan.Over;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.sql.plan.SortKey;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.WriteMode;
import org.odpskit.engine.value.Types;

/** UPDATE, DELETE and MERGE, as a query that gives the new rows, and all rows of each partition in which one changes. */
public final class RowChanges {
    /** What becomes of a row. */
    public enum Change {
        KEEP,
        UPDATE,
        DELETE,
        INSERT;

        /** A row carries its change as a place in this list. */
        public static final ImmutableList<Change> ALL = ImmutableList.copyOf(values());
    }

    private final Statement.ChangeRows statement;
    private final Queries queries;
    private final Site site;
    private final TableDefinition table;
    private final Rows target;
    private final Rows source;

    /** For each column, the values that the clauses give it, and how they are written. */
    private final ListMultimap<String, Map.Entry<Expression, Expr>> given = ArrayListMultimap.create();

    RowChanges(Statement.ChangeRows statement, Queries queries) {
        this.statement = statement;
        this.queries = queries;
        site = queries.analysis().at(statement);
        table = statement
                .table()
                .position()
                .run(() -> site.analysis.catalog.table(Declarations.name(statement.table(), queries.namespace())));
        target = Sources.scan(table, site.analysis)
                .alias(statement.alias().isEmpty() ? table.name().name() : statement.alias(), List.of(), site.position);
        source = statement.source() == null ? queries.oneRow() : new Sources(queries).analyze(statement.source());
    }

    Fill fill() {
        checkClauses();
        Expr on = Expr.join("AND", Lists.transform(statement.on(), scope(When.Match.BOTH)::filter));
        List<Expr> partitionColumns =
                target.values().subList(table.columns().size(), target.fields().size());
        // The other partitions have no matching row. All rows of the rest are needed, to write them back.
        List<Expr> ofPartitions = Implications.conjuncts(on)
                .filter(part -> !has(When.Match.TARGET_ONLY))
                .flatMap(part -> Implications.about(partitionColumns, part).stream())
                .toList();
        Layers rows = new Layers(new Relation.Filter(
                target.relation(),
                Expr.join("AND", ofPartitions.stream().filter(Expr::isPure).toList())));
        Expr id = site.variable(Types.BIGINT);
        Expr matched = on;
        if (statement.source() != null) {
            id = rows.add(rowNumber(List.of(), List.of()));
            Layers marked = new Layers(source.relation());
            matched = marked.add(Expr.constant(true, Types.BOOLEAN));
            rows = new Layers(new Relation.Join(
                    has(When.Match.SOURCE_ONLY) ? "FULL" : "LEFT", rows.relation, marked.relation, on));
        }
        site.analysis.guards().changes(site.position, rows.relation, on);
        if (ofPartitions.stream().anyMatch(part -> !part.columns().isEmpty())) {
            site.analysis.guards().allowScan(target.relation());
        }
        Expr clause = rows.add(chooseClause(id, matched));
        Expr change = rows.add(byClause(clause, when -> ordinal(Change.valueOf(when.action())), ordinal(Change.KEEP)));
        Relation all = new Relation.Shared(rows.relation);
        rows = statement.source() == null ? new Layers(all) : eachRowOnce(all, id, matched, change);
        Expr touched = markChangedPartitions(rows, all, partitionColumns, change);
        site.analysis.trace.depends(touched, List.of(change), List.of());
        rows.keep(Expr.condition("OR", touched, Expr.condition("=", change, ordinal(Change.INSERT))));
        List<Map<String, Expr>> assigned =
                statement.clauses().stream().map(this::assignments).toList();
        List<Expr> values = new ArrayList<>();
        for (Field column : target.fields()) {
            Expr value = byClause(
                    clause,
                    when -> assigned.get(statement.clauses().indexOf(when)).getOrDefault(column.name(), column.value()),
                    column.value());
            Expr stored = values.size() < table.columns().size() ? value : site.cast(value, Types.STRING);
            site.analysis.trace.assigned(queries, new Field(column.name(), stored), given.get(column.name()));
            values.add(stored);
        }
        values.add(change);
        return new Fill(
                new Destination(table, Partition.NONE, WriteMode.REPLACE, List.of(), false),
                new Rows(rows.relation, List.of()).result(values),
                true);
    }

    private void checkClauses() {
        Stream.concat(statement.on().stream(), statement.clauses().stream().map(When::condition))
                .filter(condition -> condition != null && statement.keyword().equals("MERGE"))
                .flatMap(condition -> condition.findAll(Query.class).stream())
                .findFirst()
                .ifPresent(query -> {
                    throw query.position()
                            .refuse(
                                    "MaxCompute allows no subquery in a condition of MERGE.",
                                    "Move it into the query after USING.");
                });
        Set<When.Match> complete = EnumSet.noneOf(When.Match.class);
        for (When when : statement.clauses()) {
            if (complete.contains(when.match())) {
                throw when.position()
                        .refuse(
                                "A clause above takes all rows of this kind, so this one would get none.",
                                "Put the clause without a condition last.");
            }
            if (when.condition() == null) {
                complete.add(when.match());
            }
        }
    }

    private boolean has(When.Match match) {
        return statement.clauses().stream().anyMatch(when -> when.match() == match);
    }

    /** A clause sees only the side that has a row. */
    private Scope scope(When.Match match) {
        return new Scope(
                queries,
                switch (match) {
                    case BOTH ->
                        new Rows(
                                target.relation(),
                                Stream.concat(target.fields().stream(), source.fields().stream())
                                        .toList());
                    case SOURCE_ONLY -> source;
                    case TARGET_ONLY -> target;
                });
    }

    /** The number of the first clause that takes a row, or null. */
    private Expr chooseClause(Expr id, Expr matched) {
        List<Expr> tests = new ArrayList<>();
        for (When when : statement.clauses()) {
            Expr kind = statement.source() == null
                    ? matched
                    : site.sql(
                            Types.BOOLEAN,
                            switch (when.match()) {
                                case BOTH -> "$1 IS NOT NULL AND $2";
                                case SOURCE_ONLY -> "$1 IS NULL";
                                case TARGET_ONLY -> "$2 IS NULL";
                            },
                            id,
                            matched);
            tests.add(
                    when.condition() == null
                            ? kind
                            : site.sql(
                                    Types.BOOLEAN,
                                    "CASE WHEN $1 THEN $2 END",
                                    kind,
                                    scope(when.match()).condition(when.condition())));
        }
        return new Expr.Native(
                IntStream.rangeClosed(1, tests.size())
                        .mapToObj(i -> " WHEN $" + i + " THEN " + i)
                        .collect(joining("", "CASE", " END")),
                tests,
                Types.INT);
    }

    private Expr byClause(Expr clause, Function<When, Expr> value, Expr otherwise) {
        List<Expr> operands = Lists.newArrayList(clause, otherwise);
        StringBuilder template = new StringBuilder("CASE");
        for (When when : statement.clauses()) {
            operands.add(value.apply(when));
            template.append(" WHEN $1 = ")
                    .append(operands.size() - 2)
                    .append(" THEN $")
                    .append(operands.size());
        }
        return new Expr.Native(template + " ELSE $2 END", operands, otherwise.type());
    }

    /** Gives a column that is true for the rows of a partition in which a row is updated or deleted, and else NULL. */
    private Expr markChangedPartitions(Layers rows, Relation all, List<Expr> partitionColumns, Expr change) {
        List<Relation.Definition> columns = Stream.concat(
                        Stream.of(Expr.constant(true, Types.BOOLEAN)), partitionColumns.stream())
                .map(value -> new Relation.Definition(site.variable(value.type()), value))
                .toList();
        Relation changed =
                new Relation.Filter(all, Expr.condition("IN", change, ordinal(Change.UPDATE), ordinal(Change.DELETE)));
        List<Expr> samePartition = columns.stream()
                .skip(1)
                .map(column -> Expr.condition("=", column.value(), column.column()))
                .toList();
        rows.relation = new Relation.Join(
                "LEFT",
                rows.relation,
                new Relation.Distinct(new Relation.Project(changed, columns)),
                Expr.join("AND", samePartition));
        return columns.get(0).column();
    }

    /** The join repeats a row of the table for each row of the source that it matches. Only such rows are sorted to find that. */
    private Layers eachRowOnce(Relation all, Expr id, Expr matched, Expr change) {
        Expr isPair = site.sql(Types.BOOLEAN, "$1 IS NOT NULL AND $2 IS NOT NULL", id, matched);
        Expr.Symbol place = site.variable(Types.BIGINT);
        BiFunction<Expr, Expr, Relation> numbered = (condition, number) -> new Relation.Extend(
                new Relation.Filter(all, condition), List.of(new Relation.Definition(place, number)));
        Layers rows = new Layers(new Relation.Combined(
                "UNION ALL",
                List.of(
                        numbered.apply(isPair, rowNumber(List.of(id), List.of(new SortKey(change, true, false)))),
                        numbered.apply(Expr.condition("NOT", isPair), Expr.constant(1L, Types.BIGINT)))));
        Expr failure = Expr.constant(
                site.refuse(
                                "Several rows of the source would change one row of "
                                        + table.name().name() + ".",
                                "Leave one source row for each row of the table, for example with row_number.")
                        .getMessage(),
                Types.STRING);
        rows.keep(site.sql(
                Types.BOOLEAN,
                "CASE WHEN $1 IS NULL THEN $2 <> $3 WHEN $4 = 1 THEN true WHEN $2 = $3 THEN false ELSE error($5) END",
                id,
                change,
                ordinal(Change.KEEP),
                place,
                failure));
        return rows;
    }

    /** The new values, by the names of their columns. */
    private Map<String, Expr> assignments(When when) {
        Site here = site.analysis.at(when);
        List<Column> all = Stream.concat(table.columns().stream(), table.asWritten().partitionColumns().stream())
                .toList();
        List<String> known = Declarations.lowerCase(TableDefinition.names(all));
        boolean inserts = when.action().equals("INSERT");
        List<String> fixed = Stream.concat(
                        table.traits().primaryKey().stream(),
                        known.stream().skip(table.columns().size()))
                .filter(name -> !inserts)
                .toList();
        List<String> names = when.columns().stream()
                .flatMap(column -> column.flatten().stream())
                .map(this::columnName)
                .toList();
        if (names.isEmpty() && !when.values().isEmpty()) {
            names = known.stream().filter(name -> !fixed.contains(name)).toList();
        }
        List<Expr> values = values(when, names);
        if (values.size() != names.size()) {
            throw here.refuse(
                    Wording.count(values.size(), "value") + " cannot fill " + Wording.count(names.size(), "column")
                            + ".",
                    "Give one value for each of " + String.join(", ", names) + ".");
        }
        Map<String, Expr> assigned = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (fixed.contains(name)) {
                throw here.refuse(
                        "UPDATE cannot set " + name + ", which is a partition column or part of the PRIMARY KEY.",
                        "Delete the row, and insert a new one.");
            }
            if (!known.contains(name)
                    || assigned.put(name, Assignment.convert(values.get(i), all.get(known.indexOf(name)), here))
                            != null) {
                throw here.refuse(
                        "The clause cannot set " + name + (known.contains(name) ? " twice." : "."),
                        Wording.alternatives(name, known, "columns"));
            }
        }
        List<String> partitionNames = known.subList(table.columns().size(), known.size());
        if (inserts && !names.containsAll(partitionNames)) {
            throw here.refuse(
                    "The new row needs a partition.",
                    "Give a value for " + String.join(", ", partitionNames) + " too.");
        }
        for (int i = 0; inserts && i < table.columns().size(); i++) {
            assigned.putIfAbsent(known.get(i), Fill.defaultOf(table, all.get(i), here));
        }
        return assigned;
    }

    private String columnName(Expression column) {
        return scope(When.Match.TARGET_ONLY)
                .field(column)
                .map(Field::name)
                .orElseThrow(() -> column.position()
                        .refuse(
                                "This is no column of " + table.name().name() + ".",
                                "Its columns are " + String.join(", ", target.names()) + "."));
    }

    private List<Expr> values(When when, List<String> names) {
        Scope scope = scope(when.match());
        List<Expr> values = new ArrayList<>();
        for (Expression value : when.values()) {
            int first = values.size();
            if (value instanceof Expression.Star) {
                names.forEach(name ->
                        values.add(scope(When.Match.SOURCE_ONLY).analyze(new Expression.Name(value.position(), name))));
            } else if (value instanceof Expression.Subquery subquery) {
                // As in SET (a, b) = (SELECT x, y …). Each column needs a plan of its own.
                for (int i = 0, width = 1; i < width; i++) {
                    Rows rows = scope.subquery(subquery.query());
                    width = rows.fields().size();
                    values.add(Expressions.scalar(
                            new Rows(rows.relation(), rows.fields().subList(i, i + 1)), site.analysis.at(value)));
                }
            } else {
                values.addAll(scope.analyze(value.flatten()));
            }
            for (int i = first; i < Math.min(values.size(), names.size()); i++) {
                given.put(names.get(i), Map.entry(value, values.get(i)));
            }
        }
        return values;
    }

    static Expr ordinal(Change change) {
        return Expr.constant((long) Change.ALL.indexOf(change), Types.BIGINT);
    }

    private static Expr rowNumber(List<Expr> partition, List<SortKey> order) {
        return new Expr.Aggregate(
                "row_number()", List.of(), false, List.of(), null, new Over(partition, order, null), Types.BIGINT);
    }

    /** A relation to which columns and conditions are added one after the other. */
    private final class Layers {
        private Relation relation;

        Layers(Relation relation) {
            this.relation = relation;
        }

        Expr add(Expr value) {
            Expr.Symbol column = site.variable(value.type());
            relation = new Relation.Extend(relation, List.of(new Relation.Definition(column, value)));
            return column;
        }

        void keep(Expr condition) {
            relation = new Relation.Filter(relation, condition);
        }
    }
}
