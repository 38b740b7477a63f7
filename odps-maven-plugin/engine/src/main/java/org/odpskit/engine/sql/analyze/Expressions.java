package org.odpskit.engine.sql.analyze;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.sql.ast.Expression;
import org.odpskit.engine.sql.function.builtin.JsonTypeFunctions;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.value.Types;

/** Analyzes each kind of expression. */
record Expressions(Scope scope) {
    Expr analyze(Expression node) {
        Site site = scope.analysis().at(node);
        if (node instanceof Expression.Literal literal) {
            return Literals.of(literal, site);
        } else if (node instanceof Expression.Interval interval) {
            return Intervals.literal(scope.analyze(interval.amount()), interval.unit(), site);
        } else if (node instanceof Expression.Call call) {
            if (call.builtIn() && call.name().equals("current_date") && !site.isHiveMode()) {
                throw site.refuse(
                        "MaxCompute takes CURRENT_DATE without parentheses only in Hive mode.",
                        "Write current_date().");
            }
            return Routines.function(call, scope).orElseGet(() -> FunctionCall.analyze(call, scope));
        } else if (node instanceof Expression.Variable variable) {
            return scope.queries().variables().scalar(variable.name(), site);
        } else if (node instanceof Expression.Logical chain) {
            return Expr.join(
                    chain.operator(),
                    chain.operands().stream().map(scope::condition).toList());
        } else if (node instanceof Expression.Unary unary) {
            return unary.operator().equals("NOT")
                    ? Expr.condition("NOT", scope.condition(unary.operand()))
                    : Arithmetic.unary(unary.operator(), scope.analyze(unary.operand()), site);
        } else if (node instanceof Expression.Binary binary) {
            return binary(binary.operator(), scope.analyze(binary.left()), scope.analyze(binary.right()), site);
        } else if (node instanceof Expression.LikeMany like) {
            return likeMany(like, site);
        } else if (node instanceof Expression.Between range) {
            return Predicates.between(scope.analyze(List.of(range.value(), range.min(), range.max())), site);
        } else if (node instanceof Expression.InList in) {
            return Predicates.in(
                    tuple(in.value()), in.members().stream().map(this::tuple).toList(), site);
        } else if (node instanceof Expression.InQuery in) {
            return Predicates.in(tuple(in.value()), scope.subquery(in.query()), site);
        } else if (node instanceof Expression.Exists exists) {
            return new Expr.Subquery(
                    Expr.Subquery.Kind.EXISTS,
                    List.of(),
                    scope.subquery(exists.query()).result(),
                    Types.BOOLEAN);
        } else if (node instanceof Expression.Subquery subquery) {
            return scalar(scope.subquery(subquery.query()), site);
        } else if (node instanceof Expression.Case choice) {
            return choose(choice, site);
        } else if (node instanceof Expression.Cast cast) {
            TypeInfo type = Declarations.type(cast.type());
            boolean meansBigint = type.equals(Types.INT) && site.analysis.settings.isFirstEdition();
            boolean meansWhole = site.isHiveMode() && cast.type().text().equalsIgnoreCase("decimal");
            return site.cast(
                    scope.analyze(cast.value()), meansBigint ? Types.BIGINT : meansWhole ? Types.decimal(10, 0) : type);
        } else if (node instanceof Expression.Member member) {
            return member(scope.analyze(member.whole()), member.name(), site);
        } else if (node instanceof Expression.Subscript subscript) {
            return element(scope.analyze(subscript.whole()), scope.analyze(subscript.index()), site);
        }
        throw site.refuse("One value is needed here.", "Mend the expression.");
    }

    private Expr likeMany(Expression.LikeMany like, Site site) {
        List<Expr> operands = scope.analyze(
                Stream.concat(Stream.of(like.value()), like.patterns().stream()).toList());
        return site.let(
                operands,
                named -> Expr.join(
                        like.any() ? "OR" : "AND",
                        named.stream()
                                .skip(1)
                                .map(pattern -> binary("LIKE", named.get(0), pattern, site))
                                .map(test -> like.negated() ? Expr.condition("NOT", test) : test)
                                .toList()));
    }

    private List<Expr> tuple(Expression node) {
        return scope.analyze(node.flatten());
    }

    private static Expr binary(String operator, Expr left, Expr right, Site site) {
        if (operator.equals("LIKE")) {
            // With ESCAPE, DuckDB does not turn a constant pattern into a quick search.
            boolean isPlain = right.value() instanceof String pattern && !pattern.contains("\\");
            return site.sql(
                    Types.BOOLEAN,
                    isPlain ? "$1 LIKE $2" : "$1 LIKE $2 ESCAPE '\\'",
                    site.coerce(left, Types.STRING),
                    site.coerce(right, Types.STRING));
        }
        return operator.matches("[<=>]+|IS .*")
                ? Predicates.compare(left, operator, right, site)
                : Arithmetic.binary(operator, left, right, site);
    }

    private static Expr member(Expr whole, String name, Site site) {
        if (!(whole.type() instanceof StructTypeInfo struct)) {
            throw noMember(whole, site);
        }
        List<String> names = Declarations.lowerCase(struct.getFieldNames());
        if (!names.contains(name)) {
            throw site.refuse("The struct has no field " + name + ".", Wording.alternatives(name, names, "fields"));
        }
        return whole.field(names.indexOf(name));
    }

    private static Expr element(Expr whole, Expr index, Site site) {
        if (whole.type().equals(Types.JSON)) {
            Expr step = site.coerce(index, Types.isInteger(index.type()) ? Types.BIGINT : Types.STRING);
            return JsonTypeFunctions.subscript(site, whole, step);
        }
        if (whole.type() instanceof ArrayTypeInfo array) {
            // DuckDB counts from 1, gives null for 0, and counts from the end below that.
            return site.sql(
                    array.getElementTypeInfo(),
                    "list_extract($1, greatest($2 + 1, 0))",
                    whole,
                    site.coerce(index, Types.BIGINT));
        }
        if (whole.type() instanceof MapTypeInfo map) {
            Expr key = site.coerce(index, map.getKeyTypeInfo());
            Expr value = site.sql(map.getValueTypeInfo(), "map_extract_value($*)", whole, key);
            return whole instanceof Expr.JavaCall call
                    ? call.member(key.value()).orElse(value)
                    : value;
        }
        throw noMember(whole, site);
    }

    private static UserException noMember(Expr whole, Site site) {
        return site.refuse(
                "This is of the type " + whole.type().getTypeName() + ", which has no such member.",
                "Use [] on an ARRAY, a MAP or JSON, and a dot on a STRUCT.");
    }

    /** DuckDB's own form with a subject would copy it into each branch. */
    private Expr choose(Expression.Case node, Site site) {
        Expression subject = node.subject();
        List<Expr> operands = new ArrayList<>(
                subject == null
                        ? Lists.transform(node.tests(), scope::condition)
                        : Predicates.comparable(
                                scope.analyze(Stream.concat(Stream.of(subject), node.tests().stream())
                                        .toList()),
                                site));
        int tested = operands.size();
        operands.addAll(
                site.unify(scope.analyze(Stream.concat(node.results().stream(), Stream.ofNullable(node.otherwise()))
                        .toList())));
        StringBuilder template = new StringBuilder("CASE");
        for (int i = 1; i <= operands.size() - tested; i++) {
            String test = subject == null ? "$" + i : "$1 = $" + (i + 1);
            template.append(i > node.tests().size() ? " ELSE $" : " WHEN " + test + " THEN $")
                    .append(tested + i);
        }
        return new Expr.Native(template + " END", operands, operands.get(tested).type());
    }

    static Expr scalar(Rows subquery, Site site) {
        if (subquery.fields().size() != 1) {
            throw site.refuse(
                    "The subquery gives " + subquery.fields().size() + " columns where one value is needed.",
                    "Select one column.");
        }
        site.analysis.mayFail("subquery", site.position);
        return new Expr.Subquery(
                Expr.Subquery.Kind.VALUE,
                List.of(),
                subquery.result(),
                subquery.types().get(0));
    }
}
