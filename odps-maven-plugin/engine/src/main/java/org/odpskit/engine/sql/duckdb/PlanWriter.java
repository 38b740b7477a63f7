package org.odpskit.engine.sql.duckdb;

import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.sql.duckdb.ExprWriter.name;
import static org.odpskit.engine.sql.duckdb.ExprWriter.names;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.value.Types;

/** Writes the relations of one statement in DuckDB's SQL. What must be computed first goes into tables on the way. */
final class PlanWriter {
    private static final int MOST_INLINE_ROWS = 8;

    private final DuckDb database;
    private final ExprWriter exprs;
    private final Function<Relation.Scan, RowSource> sources;
    private final IdentityHashMap<Relation, Integer> readers = new IdentityHashMap<>();
    private final IdentityHashMap<Relation, String> stored = new IdentityHashMap<>();
    private final StringJoiner with = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
    private final boolean isOneQuery;

    PlanWriter(DuckDb database, List<? extends Relation> roots, Function<Relation.Scan, RowSource> sources) {
        this.database = database;
        this.sources = sources;
        exprs = new ExprWriter(database, this::select);
        Relation.walk(roots).forEach(node -> readers.merge(node, 1, Integer::sum));
        isOneQuery = roots.size() == 1
                && readers.keySet().stream()
                        .noneMatch(node -> node instanceof Relation.Recursive
                                || (node instanceof Relation.Unnest unnest
                                        && unnest.elements() instanceof Expr.JavaRows));
    }

    /**
     * Whether a value may depend on the order of sorted rows, which it sees only on a single thread. Filters, projections and
     * limits keep that order on any number.
     */
    static boolean dependsOnRowOrder(List<? extends Relation> roots) {
        Set<Relation> met = Sets.newIdentityHashSet();
        List<Relation> seen = Relation.walk(roots).stream()
                .filter(node -> (node instanceof Relation.Shared && !met.add(node))
                        || node instanceof Relation.Distinct
                        || node.expressions().stream().flatMap(Expr::walk).anyMatch(PlanWriter::seesRowOrder))
                .flatMap(node -> node.inputs().stream())
                .toList();
        return Relation.walk(seen).stream()
                .anyMatch(node ->
                        node instanceof Relation.Sorted sorted && !sorted.keys().isEmpty());
    }

    private static boolean seesRowOrder(Expr value) {
        return value.isVolatile()
                || value instanceof Expr.JavaRows
                || (value instanceof Expr.Aggregate call
                        && (call.over() != null || !call.template().matches("(count|sum|avg|min|max|GROUPING)\\(.*")));
    }

    /** The relation as an item of FROM. */
    String from(Relation node) {
        if (node instanceof Relation.Join join) {
            return "(" + from(join.left()) + " " + join.kind() + " JOIN " + from(join.right()) + " ON "
                    + exprs.text(join.condition()) + ")";
        }
        if (node instanceof Relation.Recursive recursive && !stored.containsKey(node)) {
            stored.put(node, rounds(recursive));
        }
        if (stored.containsKey(node)) {
            return stored.get(node);
        }
        if (node instanceof Relation.Shared shared) {
            if (readers.getOrDefault(shared, 1) > 1) {
                stored.put(shared, share(select(shared.input())));
            }
            return stored.containsKey(shared) ? stored.get(shared) : from(shared.input());
        }
        return node instanceof Relation.Values values ? values(values) : "(" + select(node) + ")";
    }

    /** Within one query, DuckDB keeps only the columns and rows that a reader needs. A table has to hold them all. */
    private String share(String select) {
        if (!isOneQuery) {
            return database.createTable(select);
        }
        String name = database.newName();
        with.add(name + " AS MATERIALIZED (" + select + ")");
        return name;
    }

    /** Each round goes into a table. DuckDB's own recursion has no limit, and its step could read no stored result. */
    private String rounds(Relation.Recursive node) {
        List<Relation> changing = Relation.walk(List.of(node.step())).stream()
                .filter(part -> part instanceof Relation.Shared || part instanceof Relation.Recursive)
                .filter(part -> Relation.walk(List.of(part)).contains(node.previous()))
                .toList();
        List<String> tables = new ArrayList<>(List.of(database.createTable(select(node.start()))));
        while (database.count(tables.get(tables.size() - 1)) > 0) {
            if (tables.size() > node.mostRounds() + 1) {
                throw node.tooDeep().get();
            }
            changing.forEach(stored::remove);
            stored.put(node.previous(), tables.get(tables.size() - 1));
            tables.add(database.createTable(select(node.step())));
        }
        return tables.stream().collect(joining(" UNION ALL FROM ", "(FROM ", ")"));
    }

    private String select(Relation node) {
        if (node instanceof Relation.Scan scan) {
            return database.select(scan.columns(), sources.apply(scan));
        } else if (node instanceof Relation.Project project) {
            return "SELECT " + definitions(project.definitions()) + " FROM " + from(project.input());
        } else if (node instanceof Relation.Extend extend) {
            return "SELECT *, " + definitions(extend.definitions()) + " FROM " + from(extend.input());
        } else if (node instanceof Relation.Filter filter) {
            return "SELECT * FROM " + from(filter.input()) + " WHERE " + exprs.text(filter.condition());
        } else if (node instanceof Relation.Distinct distinct) {
            return "SELECT DISTINCT * FROM " + from(distinct.input());
        } else if (node instanceof Relation.Sorted sorted) {
            return "SELECT * FROM " + from(sorted.input()) + exprs.orderBy(sorted.keys())
                    + (sorted.limit().isEmpty()
                            ? ""
                            : " LIMIT " + sorted.limit().getAsLong() + " OFFSET " + sorted.offset());
        } else if (node instanceof Relation.Combined combined) {
            return combined.inputs().stream().map(this::select).collect(joining(" " + combined.operator() + " "));
        } else if (node instanceof Relation.Grouped grouped) {
            return grouped(grouped);
        }
        return node instanceof Relation.Unnest unnest ? unnest(unnest) : "SELECT * FROM " + from(node);
    }

    private String definitions(List<Relation.Definition> definitions) {
        return definitions.stream()
                .map(definition -> exprs.text(definition.value()) + " AS " + name(definition.column()))
                .collect(joining(", "));
    }

    private String grouped(Relation.Grouped node) {
        // The count makes it one group even if the query around it uses no aggregate.
        String columns = Stream.of(names(node.keys()), definitions(node.aggregates()), "count(*)")
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
        String sets = node.sets().stream().map(set -> "(" + names(set) + ")").collect(joining(", "));
        return "SELECT " + columns + " FROM " + from(node.input())
                + (sets.equals("()") ? "" : " GROUP BY GROUPING SETS (" + sets + ")");
    }

    private String unnest(Relation.Unnest node) {
        if (!(node.elements() instanceof Expr.JavaRows function)) {
            return unnest(node.elements(), node.element(), from(node.input()));
        }
        // A query needs a column even for a function without parameters.
        List<Expr> arguments =
                function.operands().isEmpty() ? List.of(Expr.constant(true, Types.BOOLEAN)) : function.operands();
        List<TypeInfo> types = Types.members(function.type());
        List<Expr.Symbol> columns = IntStream.range(0, types.size())
                .mapToObj(i -> new Expr.Symbol(-i - 1, types.get(i)))
                .toList();
        String table = database.createTable(columns, function.body().apply(() -> query(node.input(), arguments)));
        return "SELECT " + exprs.text(Expr.struct(function.type(), List.copyOf(columns))) + " AS "
                + name(node.element()) + " FROM " + table;
    }

    /** An array of structs that only hold one row, or only wrap the elements of another, is not built. */
    private String unnest(Expr array, Expr.Symbol element, String from) {
        String select = "SELECT *, %s AS " + name(element) + " FROM %s";
        if (array instanceof Expr.Native call && call.template().equals(Expr.Native.ONE_ELEMENT)) {
            return select.formatted(exprs.text(call.operands().get(0)), from);
        }
        if (array instanceof Expr.Native call
                && call.template().equals(Expr.Native.TRANSFORM)
                && call.operands().get(1) instanceof Expr.Lambda lambda
                && lambda.body().equals(Expr.struct(element.type(), List.copyOf(lambda.parameters())))) {
            String rows = "(SELECT *, unnest(%s) AS %s FROM %s)"
                    .formatted(exprs.text(call.operands().get(0)), names(lambda.parameters()), from);
            return select.formatted(exprs.text(lambda.body()), rows);
        }
        return select.formatted("unnest(" + exprs.text(array) + ")", from);
    }

    private String values(Relation.Values node) {
        if (node.rows().size() > MOST_INLINE_ROWS && node.expressions().stream().allMatch(Expr::isConstant)) {
            // Thousands of rows take DuckDB far longer to parse than to load.
            return database.createTable(
                    node.columns(),
                    node.rows().stream()
                            .map(row -> row.stream().map(Expr::value).toArray())
                            .iterator());
        }
        return node.rows().stream().map(exprs::list).collect(joining("), (", "(VALUES (", ")) ")) + database.newName()
                + "(" + names(node.columns()) + ")";
    }

    private ResultRows query(Relation input, List<Expr> columns) {
        return database.query(select(input, columns), Lists.transform(columns, Expr::type));
    }

    /** A whole query, whose columns are named r0, r1 and so on. */
    String select(Relation input, List<Expr> columns) {
        String named = IntStream.range(0, columns.size())
                .mapToObj(i -> DuckTypes.cast(
                                exprs.text(columns.get(i)),
                                DuckTypes.name(columns.get(i).type())) + " AS r" + i)
                .collect(joining(", "));
        String select = "SELECT " + named + " FROM " + from(input);
        return with + select;
    }
}
