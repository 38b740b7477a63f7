package org.odpskit.engine.sql.analyze;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.ast.Position;
import org.odpskit.engine.sql.function.Decimals;
import org.odpskit.engine.sql.function.JavaFunction;
import org.odpskit.engine.sql.function.NativeCasts;
import org.odpskit.engine.sql.function.Operations;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.value.Casts;
import org.odpskit.engine.value.Conversions;
import org.odpskit.engine.value.HiveConversions;
import org.odpskit.engine.value.Types;

/** The {@link Operations} at one place in the user's SQL. */
class Site implements Operations {
    final Analysis analysis;
    final Position position;

    Site(Analysis analysis, Position position) {
        this.analysis = analysis;
        this.position = position;
    }

    @Override
    public ZoneId zone() {
        return analysis.settings.zone();
    }

    @Override
    public Instant now() {
        return analysis.now;
    }

    @Override
    public Map<String, String> settings() {
        return analysis.settings.values();
    }

    @Override
    public UserException refuse(String problem, String nextStep) {
        return position.refuse(problem, nextStep);
    }

    @Override
    public Expr cast(Expr value, TypeInfo type) {
        TypeInfo from = value.type();
        if (from.equals(type)) {
            return value;
        }
        if (!Casts.isExplicit(from, type)) {
            throw position.refuse(
                    from.getTypeName() + " cannot be converted to " + type.getTypeName() + ".",
                    "Use a function such as to_char, to_date or unix_timestamp.");
        }
        if (from.equals(Types.VOID)) {
            return value.isConstant()
                    ? Expr.constant(null, type)
                    : sql(type, "CASE WHEN $1 IS NULL THEN NULL END", value);
        }
        Expr converted = convert(value, type);
        return converted.isConstant() ? converted : new Expr.Converted(converted);
    }

    private Expr convert(Expr value, TypeInfo type) {
        TypeInfo from = value.type();
        boolean asHive = isHiveMode();
        JavaFunction exact = row -> asHive
                ? HiveConversions.convert(row.get(0), from, type, row.zone())
                : Conversions.convert(row.get(0), from, type, row.zone());
        if (value.isConstant()) {
            return java(type, List.of(value), exact);
        } else if (Types.isComplex(type) && keepsItsKeys(from, type)) {
            return convertMembers(value, type);
        } else if (duckDbConvertsAlike(from, type)) {
            return sql(type, "$1", value);
        } else if (Types.isDecimal(from) && type.equals(Types.DOUBLE)) {
            return Decimals.toDouble(this, value);
        } else if (Types.isDecimal(type) && (Types.isDecimal(from) || Types.isInteger(from))) {
            return new Decimals(this, type, RoundingMode.HALF_UP, exact).convert(value);
        }
        return java(type, List.of(value), exact).withNative(NativeCasts.of(from, type, zone()));
    }

    /** Keys that are converted may become equal, or NULL. */
    private static boolean keepsItsKeys(TypeInfo from, TypeInfo to) {
        return !(to instanceof MapTypeInfo)
                || Types.members(from).get(0).equals(Types.members(to).get(0));
    }

    /** Casts each member by itself, so that the whole value need not cross to Java. */
    private Expr convertMembers(Expr value, TypeInfo type) {
        List<TypeInfo> from = Types.members(value.type());
        List<TypeInfo> to = Types.members(type);
        if (type instanceof ArrayTypeInfo) {
            Expr.Symbol element = variable(from.get(0));
            return sql(type, Expr.Native.TRANSFORM, value, new Expr.Lambda(List.of(element), cast(element, to.get(0))));
        }
        return let(List.of(value), named -> {
            Expr whole = named.get(0);
            if (type instanceof MapTypeInfo) {
                Expr values = sql(Types.array(from.get(1)), "map_values($1)", whole);
                return sql(type, "map(map_keys($1), $2)", whole, cast(values, Types.array(to.get(1))));
            }
            List<Expr> fields = IntStream.range(0, to.size())
                    .mapToObj(i -> cast(whole.field(i), to.get(i)))
                    .toList();
            return sql(type, "CASE WHEN $1 IS NOT NULL THEN $2 END", whole, Expr.struct(type, fields));
        });
    }

    private static boolean duckDbConvertsAlike(TypeInfo from, TypeInfo to) {
        boolean widens = Types.scale(to) >= Types.scale(from)
                && Types.precision(to) - Types.scale(to) >= Types.precision(from) - Types.scale(from);
        if (Types.isInteger(from)) {
            return Types.isFloatingPoint(to) || to.equals(Types.STRING) || (Types.isNumber(to) && widens);
        }
        return (Types.isDecimal(from) && Types.isDecimal(to) && widens)
                || (Types.isText(from) && to.equals(Types.STRING))
                || (from.equals(Types.FLOAT) && to.equals(Types.DOUBLE));
    }

    @Override
    public Expr coerce(Expr value, TypeInfo type) {
        if (Casts.cost(value.type(), type) < 0) {
            throw position.refuse(
                    type.getTypeName() + " is needed here, not " + value.type().getTypeName() + ".",
                    "Mend the expression, or CAST it.");
        }
        return type.equals(Types.ANY) ? value : cast(value, type);
    }

    @Override
    public List<Expr> unify(List<Expr> values) {
        return unify(values, Casts::common);
    }

    List<Expr> unify(List<Expr> values, BiFunction<TypeInfo, TypeInfo, Optional<TypeInfo>> common) {
        TypeInfo type = commonType(values.stream().map(Expr::type).toList(), common);
        return values.stream().map(value -> cast(value, type)).toList();
    }

    TypeInfo commonType(List<TypeInfo> types, BiFunction<TypeInfo, TypeInfo, Optional<TypeInfo>> common) {
        return types.stream()
                .reduce(
                        Types.VOID,
                        (left, right) -> common.apply(left, right)
                                .orElseThrow(() -> position.refuse(
                                        left.getTypeName() + " and " + right.getTypeName() + " have no common type.",
                                        "CAST one of them.")));
    }

    @Override
    public Expr javaWithNulls(TypeInfo type, List<Expr> arguments, JavaFunction function) {
        if (arguments.stream().allMatch(Expr::isConstant)) {
            Arguments constants =
                    new Arguments(arguments.stream().map(Expr::value).toArray(), zone());
            try {
                return Expr.constant(function.apply(constants), type);
            } catch (UserException | ArithmeticException | DateTimeException e) {
                // It must fail only if a row reaches it.
                return register(type, arguments, true, rowByRow(function));
            }
        }
        return register(type, arguments, false, rowByRow(function));
    }

    @Override
    public Expr javaVolatile(TypeInfo type, List<Expr> arguments, JavaFunction function) {
        return javaBatch(type, arguments, rowByRow(function));
    }

    @Override
    public Expr javaBatch(
            TypeInfo type, List<Expr> arguments, Function<List<Arguments>, List<@Nullable Object>> function) {
        return register(type, arguments, true, function);
    }

    private static Function<List<Arguments>, List<@Nullable Object>> rowByRow(JavaFunction function) {
        return rows -> rows.stream().<@Nullable Object>map(function::apply).toList();
    }

    private Expr register(
            TypeInfo type,
            List<Expr> arguments,
            boolean isVolatile,
            Function<List<Arguments>, List<@Nullable Object>> function) {
        return new Expr.JavaCall(rows -> located(function, rows), isVolatile, arguments, type);
    }

    private List<@Nullable Object> located(
            Function<List<Arguments>, List<@Nullable Object>> function, List<Arguments> rows) {
        try {
            return function.apply(rows);
        } catch (UserException e) {
            throw locate(e);
        } catch (ArithmeticException | DateTimeException e) {
            throw locate(new UserException(
                    "The result is out of range: " + e.getMessage() + ".",
                    "Leave out such values with WHERE or CASE.",
                    e));
        }
    }

    UserException locate(UserException failure) {
        return position.locate(failure);
    }

    @Override
    public Expr.Symbol variable(TypeInfo type) {
        return analysis.newSymbol(type);
    }
}
