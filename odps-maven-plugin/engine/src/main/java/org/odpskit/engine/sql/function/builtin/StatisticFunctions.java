package org.odpskit.engine.sql.function.builtin;

import static org.odpskit.engine.sql.function.Rule.aggregate;
import static org.odpskit.engine.sql.function.builtin.Checks.constant;
import static org.odpskit.engine.value.Types.ANY;
import static org.odpskit.engine.value.Types.BIGINT;
import static org.odpskit.engine.value.Types.BOOLEAN;
import static org.odpskit.engine.value.Types.DECIMAL;
import static org.odpskit.engine.value.Types.DOUBLE;
import static org.odpskit.engine.value.Types.MAX_PRECISION;
import static org.odpskit.engine.value.Types.MAX_SCALE;
import static org.odpskit.engine.value.Types.array;
import static org.odpskit.engine.value.Types.decimal;
import static org.odpskit.engine.value.Types.map;

import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.odpskit.engine.sql.function.Call;
import org.odpskit.engine.sql.function.Decimals;
import org.odpskit.engine.sql.function.Rule;
import org.odpskit.engine.sql.plan.Expr;

/** Aggregates for means, spreads and percentiles. */
final class StatisticFunctions {
    /** Keeps all 18 places, however many whole digits the type of the argument allows. */
    private static final TypeInfo MEAN = decimal(MAX_PRECISION, MAX_SCALE);

    /** How many of the bins, with the counts c and n values in all, lie wholly below the fraction f. A binary search. */
    private static final String BINS_BELOW =
            "list_reduce(list_transform(range(CAST(log2(len(c)) AS BIGINT), -1, -1), lambda e: CAST(1 AS BIGINT) << e),"
                    + " lambda found, more: CASE WHEN list_sum(c[:found + more]) / n < f THEN found + more ELSE found END, CAST(0 AS BIGINT))";

    /** Each bin, with its value in k, is taken to spread evenly down to the one before. */
    private static final String INTERPOLATED =
            "invoke(lambda b: CASE WHEN b = 0 THEN k[1] ELSE k[b] + (f * n - list_sum(c[:b])) * (k[b + 1] - k[b]) / c[b + 1] END, "
                    + BINS_BELOW + ")";

    static final List<Rule> RULES = List.of(
            aggregate("avg").takes(DOUBLE).returns(DOUBLE).aggregates("avg"),
            aggregate("avg").takes(DECIMAL).translate(StatisticFunctions::averageDecimals),
            aggregate("median").takes(DOUBLE).returns(DOUBLE).aggregates("median"),
            aggregate("median").takes(DECIMAL).translate(call -> ofDecimals(call, "median")),
            aggregate("stddev", "stddev_pop").takes(DOUBLE).returns(DOUBLE).aggregates("stddev_pop"),
            aggregate("stddev", "stddev_pop").takes(DECIMAL).translate(call -> ofDecimals(call, "stddev_pop")),
            aggregate("stddev_samp").takes(DOUBLE).returns(DOUBLE).aggregates("stddev_samp"),
            aggregate("stddev_samp").takes(DECIMAL).translate(call -> ofDecimals(call, "stddev_samp")),
            aggregate("variance", "var_pop").takes(DOUBLE).returns(DOUBLE).aggregates("var_pop"),
            aggregate("var_samp").takes(DOUBLE).returns(DOUBLE).aggregates("var_samp"),
            aggregate("covar_pop").takes(DOUBLE, DOUBLE).translate(StatisticFunctions::covariance),
            aggregate("covar_samp").takes(DOUBLE, DOUBLE).translate(StatisticFunctions::covariance),
            aggregate("corr").takes(DOUBLE, DOUBLE).translate(StatisticFunctions::correlation),
            aggregate("percentile").takes(DOUBLE, ANY).translate(call -> quantile(call, "quantile_cont")),
            aggregate("percentile_cont")
                    .takes(DOUBLE, DOUBLE)
                    .optional(BOOLEAN)
                    .translate(call -> quantile(call, "quantile_cont")),
            aggregate("percentile_disc")
                    .takes(ANY, DOUBLE)
                    .optional(BOOLEAN)
                    .translate(call -> quantile(call, "quantile_disc")),
            aggregate("percentile_approx")
                    .takes(DOUBLE, ANY)
                    .optional(BIGINT)
                    .translate(StatisticFunctions::fromHistogram));

    private StatisticFunctions() {}

    /** DuckDB's mean of decimals is a DOUBLE. */
    private static Expr averageDecimals(Call call) {
        Expr count = call.aggregate(BIGINT, "count($1)", call.arg(0));
        return new Decimals(
                        call,
                        MEAN,
                        RoundingMode.DOWN,
                        a -> a.decimal(0).divide(BigDecimal.valueOf(a.integer(1)), MAX_SCALE, RoundingMode.DOWN))
                .apply("/", AggregateFunctions.sumDecimals(call), count);
    }

    private static Expr ofDecimals(Call call, String function) {
        TypeInfo type = function.equals("median") ? MEAN : DOUBLE;
        return call.cast(call.aggregate(type, function + "($1)", call.cast(call.arg(0), type)), MEAN);
    }

    /** DuckDB takes y first. That changes only the last digits, which are the manual's this way. */
    private static Expr covariance(Call call) {
        return call.aggregate(DOUBLE, call.name() + "($2, $1)", call.arg(0), call.arg(1));
    }

    private static Expr correlation(Call call) {
        Expr coefficient = call.aggregate(DOUBLE, "corr($*)", call.arg(0), call.arg(1));
        return call.sql(DOUBLE, "CASE WHEN NOT isnan($1) THEN $1 END", coefficient);
    }

    /** The second argument: one constant from 0 to 1, or an array of them. */
    private static Expr fractions(Call call) {
        Object given = constant(call, 1);
        for (Object fraction : given instanceof List<?> list ? list : List.of(given)) {
            if (!(fraction instanceof Number number) || !(number.doubleValue() >= 0 && number.doubleValue() <= 1)) {
                throw call.refuse("The percentile is " + fraction + ".", "Give a number from 0 to 1.");
            }
        }
        return call.coerce(call.arg(1), given instanceof List ? array(DOUBLE) : DOUBLE);
    }

    private static Expr quantile(Call call, String function) {
        if (call.size() > 2 && constant(call, 2).equals(false)) {
            throw call.refuse("Locally, " + call.name() + " cannot count NULL as a value.", "Replace NULL with nvl.");
        }
        Expr fractions = fractions(call);
        TypeInfo type = call.arg(0).type();
        return call.aggregate(
                fractions.type() instanceof ArrayTypeInfo ? array(type) : type,
                function + "($*)",
                call.arg(0),
                fractions);
    }

    /** Keeps a bin for each value, as MaxCompute does until there are more values than its third argument allows. */
    private static Expr fromHistogram(Call call) {
        Expr fractions = fractions(call);
        String value = fractions.type() instanceof ArrayTypeInfo
                ? "list_transform($2, lambda f: " + INTERPOLATED + ")"
                : "invoke(lambda f: " + INTERPOLATED + ", $2)";
        return call.sql(
                fractions.type(),
                "invoke(lambda k, c, n: CASE WHEN n > 0 THEN " + value
                        + " END, map_keys($1), map_values($1), list_sum(map_values($1)))",
                call.aggregate(map(DOUBLE, BIGINT), "histogram($1)", call.arg(0)),
                fractions);
    }
}
