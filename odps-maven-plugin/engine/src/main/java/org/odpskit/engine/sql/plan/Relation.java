package org.odpskit.engine.sql.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.plan.Expr.Symbol;
import org.odpskit.engine.table.TableDefinition;

/** Rows, and how they are made. A node may stand in several places, so tell nodes apart by identity. */
public sealed interface Relation {
    List<Relation> inputs();

    default List<Expr> expressions() {
        return List.of();
    }

    /** The inputs, and the subqueries of the expressions. */
    default List<Relation> below() {
        return Stream.concat(inputs().stream(), subqueries()).toList();
    }

    default Stream<Relation> subqueries() {
        return expressions().stream()
                .flatMap(Expr::walk)
                .flatMap(part -> part instanceof Expr.Subquery subquery ? Stream.of(subquery.rows()) : Stream.empty());
    }

    /** Every node at or below the roots, once for each place in which it stands. */
    static List<Relation> walk(List<? extends Relation> roots) {
        return walk(roots, node -> true);
    }

    /** Without what lies below a node that fails the test. */
    static List<Relation> walk(List<? extends Relation> roots, Predicate<Relation> opens) {
        List<Relation> found = new ArrayList<>(roots);
        Set<Relation> opened = Sets.newIdentityHashSet();
        for (int i = 0; i < found.size(); i++) {
            if (opened.add(found.get(i)) && opens.test(found.get(i))) {
                found.addAll(found.get(i).below());
            }
        }
        return found;
    }

    /** A relation with one input. */
    sealed interface Unary extends Relation {
        Relation input();

        @Override
        default List<Relation> inputs() {
            return List.of(input());
        }
    }

    /** How a column is computed. */
    record Definition(Symbol column, Expr value) {
        static List<Expr> values(List<Definition> definitions) {
            return Lists.transform(definitions, Definition::value);
        }
    }

    /** @param columns the table's, then its partition columns */
    record Scan(TableDefinition table, List<Symbol> columns) implements Relation {
        public List<Symbol> partitionColumns() {
            return columns.subList(table.columns().size(), columns.size());
        }

        @Override
        public List<Relation> inputs() {
            return List.of();
        }
    }

    record Values(List<Symbol> columns, List<List<Expr>> rows) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of();
        }

        @Override
        public List<Expr> expressions() {
            return rows.stream().flatMap(List::stream).toList();
        }
    }

    record Filter(Relation input, Expr condition) implements Unary {
        @Override
        public List<Expr> expressions() {
            return List.of(condition);
        }
    }

    /** These columns, in place of the input's. */
    record Project(Relation input, List<Definition> definitions) implements Unary {
        public List<Symbol> columns() {
            return Lists.transform(definitions, Definition::column);
        }

        @Override
        public List<Expr> expressions() {
            return Definition.values(definitions);
        }
    }

    /** These columns, beside the input's. They may hold window functions. */
    record Extend(Relation input, List<Definition> definitions) implements Unary {
        @Override
        public List<Expr> expressions() {
            return Definition.values(definitions);
        }
    }

    /** Each row once for each element of an array, or else the rows of a {@link Expr.JavaRows} alone. */
    record Unnest(Relation input, Symbol element, Expr elements) implements Unary {
        @Override
        public List<Expr> expressions() {
            return List.of(elements);
        }
    }

    /** @param sets the keys of each grouping set */
    record Grouped(Relation input, List<Symbol> keys, List<List<Symbol>> sets, List<Definition> aggregates)
            implements Unary {
        @Override
        public List<Expr> expressions() {
            return Definition.values(aggregates);
        }
    }

    record Distinct(Relation input) implements Unary {}

    record Sorted(Relation input, List<SortKey> keys, OptionalLong limit, long offset) implements Unary {
        @Override
        public List<Expr> expressions() {
            return Lists.transform(keys, SortKey::value);
        }
    }

    /** A query of WITH, or the rows of a MERGE. It is computed once, however often it is read. */
    record Shared(Relation input) implements Unary {}

    /**
     * The rows of the start, and those of each round of the step until one gives none. All have the same symbols.
     *
     * @param tooDeep the failure if a round after {@code mostRounds} still gives rows
     */
    record Recursive(
            Relation start, Relation step, PreviousRound previous, int mostRounds, Supplier<UserException> tooDeep)
            implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(start, step);
        }
    }

    /** What the step of a {@link Recursive} reads. */
    record PreviousRound(List<Symbol> columns) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of();
        }
    }

    /** @param kind INNER, LEFT, RIGHT, FULL, SEMI or ANTI */
    record Join(String kind, Relation left, Relation right, Expr condition) implements Relation {
        @Override
        public List<Relation> inputs() {
            return List.of(left, right);
        }

        @Override
        public List<Expr> expressions() {
            return List.of(condition);
        }
    }

    /** @param inputs each with the same symbols as its columns */
    record Combined(String operator, List<Relation> inputs) implements Relation {}
}
