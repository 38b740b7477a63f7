package org.odpskit.engine.sql.duckdb;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.type.AbstractCharTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.odpskit.engine.sql.plan.NativeTimes;
import org.odpskit.engine.value.Types;

/**
 * Conditions on a row that DuckDB is to write to a data file, in its SQL.
 *
 * @param notNull the places of the columns that must have a value
 */
record RowChecks(List<TypeInfo> types, List<String> values, List<Integer> notNull) {
    /** So that a whole row stays within what DuckDB reads. */
    private static final int LONGEST_ROW = 1 << 18;

    /** Whether a row is one for our own printer. */
    String isIrregular() {
        return any(Streams.concat(
                Stream.of(each(RowChecks::isText, "coalesce(strlen(%s), 0) + ")
                        .collect(joining("", "", "0 > " + LONGEST_ROW))),
                each(Types.BIGINT::equals, "%s < -" + Long.MAX_VALUE),
                each(Types::isFloatingPoint, "NOT isfinite(%s)"),
                each(Types.DATE::equals, "%s NOT BETWEEN " + NativeTimes.FIRST_DAY + " AND " + NativeTimes.LAST_DAY),
                IntStream.range(0, types.size())
                        .filter(i -> types.get(i) instanceof AbstractCharTypeInfo)
                        .mapToObj(i ->
                                "length(" + values.get(i) + ") > " + ((AbstractCharTypeInfo) types.get(i)).getLength()),
                notNull.stream().map(i -> values.get(i) + " IS NULL")));
    }

    String hasLineBreak() {
        return any(each(RowChecks::isText, "contains(%1$s, chr(10)) OR contains(%1$s, chr(13))"));
    }

    private Stream<String> each(Predicate<TypeInfo> kind, String template) {
        return IntStream.range(0, types.size())
                .filter(i -> kind.test(types.get(i)))
                .mapToObj(i -> template.formatted(values.get(i)));
    }

    private static String any(Stream<String> conditions) {
        return Stream.concat(conditions, Stream.of("false")).collect(joining(" OR "));
    }

    static boolean isText(TypeInfo type) {
        return type.equals(Types.STRING) || type.equals(Types.JSON) || type instanceof AbstractCharTypeInfo;
    }
}
