package org.odpskit.engine.sql.plan;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.value.Cells;
import org.odpskit.engine.value.Transport;
import org.odpskit.engine.value.Types;

/** A typed expression. Values are in the classes that {@link Cells} lists. */
public sealed interface Expr {
    TypeInfo type();

    /** The expressions directly below it, without those of a subquery. */
    default List<Expr> operands() {
        return List.of();
    }

    default boolean isConstant() {
        return this instanceof Constant;
    }

    /** That of a constant, or else null. */
    default @Nullable Object value() {
        return null;
    }

    static Expr constant(@Nullable Object value, TypeInfo type) {
        // The way through the carrier gives a value the class and the digits that it would have in a column.
        return new Constant(value == null ? null : Transport.unpack(Transport.pack(value, type), type), type);
    }

    static Expr condition(String operator, Expr... operands) {
        return new Condition(operator, List.of(operands));
    }

    /** @param operator AND or OR */
    static Expr join(String operator, List<Expr> conditions) {
        return conditions.isEmpty()
                ? constant(operator.equals("AND"), Types.BOOLEAN)
                : conditions.size() == 1 ? conditions.get(0) : new Condition(operator, conditions);
    }

    static Expr struct(TypeInfo type, List<Expr> fields) {
        return new Native(
                IntStream.range(0, fields.size())
                        .mapToObj(i -> "f" + i + ": $" + (i + 1))
                        .collect(joining(", ", "{", "}")),
                fields,
                type);
    }

    /** A field of a struct. */
    default Expr field(int index) {
        return new Native(
                "struct_extract($1, 'f" + index + "')",
                List.of(this),
                Types.members(type()).get(index));
    }

    /** This expression and all below it. */
    default Stream<Expr> walk() {
        return Streams.stream(Traverser.<Expr>forTree(Expr::operands).depthFirstPreOrder(this));
    }

    /** The columns that it names, once for each time. */
    default List<Symbol> columns() {
        List<Symbol> found = new ArrayList<>();
        addColumns(HashMultiset.create(), found);
        return found;
    }

    /** A parameter, or a name of a Let, is no column within the body that it belongs to. */
    private void addColumns(Multiset<Symbol> bound, List<Symbol> found) {
        if (this instanceof Symbol column && !bound.contains(column)) {
            found.add(column);
        }
        List<Symbol> own =
                this instanceof Lambda lambda ? lambda.parameters() : this instanceof Let let ? let.names() : List.of();
        List<Expr> operands = operands();
        for (int i = 0; i < operands.size(); i++) {
            List<Symbol> names = i == operands.size() - 1 ? own : List.of();
            bound.addAll(names);
            operands.get(i).addColumns(bound, found);
            names.forEach(bound::remove);
        }
    }

    /** Whether equal columns always give an equal value, and no table plays a part. */
    default boolean isPure() {
        return walk().noneMatch(part -> part.isVolatile() || part instanceof Subquery);
    }

    /** Whether this very node may answer the same operands differently. */
    default boolean isVolatile() {
        return false;
    }

    /** Lets DuckDB compute the usual rows of a call into Java. A call that was folded to a constant stays as it is. */
    default Expr withNative(@Nullable NativeForm form) {
        return this;
    }

    record Constant(@Nullable Object value, TypeInfo type) implements Expr {}

    /** A column or a parameter. Each has a number of its own, so none can hide another. */
    record Symbol(int id, TypeInfo type) implements Expr {}

    /** @param operator AND, OR, NOT, a comparison, or IN, whose first operand is looked for among the others */
    record Condition(String operator, List<Expr> operands) implements Expr {
        @Override
        public TypeInfo type() {
            return Types.BOOLEAN;
        }
    }

    /** @param template DuckDB's own function, with $1, $2… or $* for the operands. Each is evaluated once */
    record Native(String template, List<Expr> operands, TypeInfo type) implements Expr {
        /** Two templates of arrays that need not be built if they are only unnested. */
        public static final String ONE_ELEMENT = "[$1]";

        public static final String TRANSFORM = "list_transform($*)";

        @Override
        public boolean isVolatile() {
            return template.contains("random()") || template.contains("uuid()");
        }
    }

    /** @param body gets some thousand rows at a time, on any thread */
    record JavaCall(
            Function<List<Arguments>, List<@Nullable Object>> body,
            boolean isVolatile,
            List<Expr> operands,
            TypeInfo type,
            @Nullable NativeForm nativeForm)
            implements Expr {
        public JavaCall(
                Function<List<Arguments>, List<@Nullable Object>> body,
                boolean isVolatile,
                List<Expr> operands,
                TypeInfo type) {
            this(body, isVolatile, operands, type, null);
        }

        @Override
        public Expr withNative(@Nullable NativeForm form) {
            return isVolatile ? this : new JavaCall(body, false, operands, type, form);
        }

        /** A call that gives just one value of this map, if there is a native form for that. */
        public Optional<Expr> member(@Nullable Object key) {
            NativeForm form = nativeForm == null || key == null
                    ? null
                    : nativeForm.members().apply(key);
            return form == null
                    ? Optional.empty()
                    : Optional.of(new JavaCall(
                            rows -> body.apply(rows).stream()
                                    .<@Nullable Object>map(map -> map == null ? null : ((Map<?, ?>) map).get(key))
                                    .toList(),
                            false,
                            operands,
                            Types.members(type).get(1),
                            form));
        }

        /** Whether DuckDB hands over this operand with each row. A constant text would be decoded each time. */
        public boolean passes(int index) {
            return index == 0 || !(operands.get(index).value() instanceof String);
        }
    }

    /** What a table function gives that must see all rows in order. Its type is the struct of one row. */
    record JavaRows(
            Function<Supplier<Iterator<@Nullable Object[]>>, Iterator<@Nullable Object[]>> body,
            List<Expr> operands,
            TypeInfo type)
            implements Expr {}

    /** Marks an expression that only gives its first operand another type or precision. */
    record Converted(Expr conversion) implements Expr {
        @Override
        public TypeInfo type() {
            return conversion.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(conversion);
        }
    }

    record Lambda(List<Symbol> parameters, Expr body) implements Expr {
        @Override
        public TypeInfo type() {
            return body.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(body);
        }
    }

    /** Gives values names, so that the body may repeat them. */
    record Let(List<Symbol> names, List<Expr> values, Expr body) implements Expr {
        @Override
        public TypeInfo type() {
            return body.type();
        }

        @Override
        public List<Expr> operands() {
            return Lists.newArrayList(Iterables.concat(values, List.of(body)));
        }
    }

    /** @param template as in "sum($1)" */
    record Aggregate(
            String template,
            List<Expr> arguments,
            boolean distinct,
            List<SortKey> order,
            @Nullable Expr filter,
            @Nullable Over over,
            TypeInfo type)
            implements Expr {
        @Override
        public List<Expr> operands() {
            List<Expr> all = new ArrayList<>(arguments);
            Stream.concat(order.stream(), over == null ? Stream.empty() : over.order().stream())
                    .forEach(key -> all.add(key.value()));
            all.addAll(over == null ? List.of() : over.partition());
            all.addAll(filter == null ? List.of() : List.of(filter));
            return all;
        }
    }

    /** @param operands the values that IN looks for */
    record Subquery(Kind kind, List<Expr> operands, Relation.Project rows, TypeInfo type) implements Expr {
        /** What is asked of the rows. */
        public enum Kind {
            VALUE,
            EXISTS,
            IN
        }
    }
}
