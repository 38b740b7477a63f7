package org.odpskit.engine.files;

import com.aliyun.odps.type.TypeInfo;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ZoneOffsets;
import org.odpskit.engine.value.Types;

/**
 * A column of a Parquet file, and the SQL that converts its values just as a {@link CellReader} converts their text. That SQL
 * fails on any value for which this is in doubt.
 *
 * @param type as DuckDB names it
 * @param text the SQL of a value's text
 * @param encoding the physical type, if it holds instants that DuckDB gives as times without a zone
 */
record ParquetColumn(
        String value, String type, String text, @Nullable String encoding) {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
    private static final String DOUBT = "error('not converted')";
    private static final long FIRST_SECOND =
            Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
    private static final long END_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond() + 1;

    /** Empty if only Java converts such a column to that type. */
    Optional<String> as(TypeInfo wanted, ZoneId zone, ParquetQuery.Parser parser) {
        String name = wanted.getOdpsType().name();
        return Optional.ofNullable(
                switch (wanted.getOdpsType()) {
                    case STRING, VARCHAR ->
                        isWhole() || type.matches("VARCHAR|BLOB|DATE|BOOLEAN|UUID|DECIMAL.*\\)") ? text : null;
                    case BIGINT, INT, SMALLINT, TINYINT -> whole(name);
                    case DOUBLE, FLOAT -> type.equals(name) ? value : isNumber() ? cast(text, name) : null;
                    case DECIMAL -> decimal(wanted);
                    case BOOLEAN -> type.equals(name) ? value : null;
                    case DATE -> type.equals(name) ? cast(value + " - DATE '1970-01-01'", "INTEGER") : null;
                    case DATETIME, TIMESTAMP -> type.matches("TIMESTAMP[\\w ]*") ? time(wanted, zone, parser) : null;
                    default -> null;
                });
    }

    private boolean isWhole() {
        return type.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT)");
    }

    private boolean isNumber() {
        return isWhole()
                || type.matches("FLOAT|DOUBLE")
                || DECIMAL.matcher(type).matches();
    }

    /** Data frames keep whole numbers as doubles in a column with gaps. */
    private @Nullable String whole(String name) {
        if (isWhole()) {
            return cast(value, name);
        }
        return isNumber() && !type.equals("FLOAT")
                ? choose(value + " = trunc(" + value + ") AND abs(" + value + ") < 1e15", cast(value, name), DOUBT)
                : null;
    }

    /** The value keeps its own scale, as its text would. DuckDB prints no 0 before the point if a type has no digit there. */
    private @Nullable String decimal(TypeInfo wanted) {
        Matcher decimal = DECIMAL.matcher(type);
        int wholeDigits = Types.precision(wanted) - Types.scale(wanted);
        boolean isExact = isWhole()
                || (decimal.matches()
                        && !decimal.group(1).equals(decimal.group(2))
                        && Integer.parseInt(decimal.group(2)) <= Types.scale(wanted));
        String fits =
                cast(value, "DECIMAL(" + Types.precision(wanted) + ", " + Types.scale(wanted) + ")") + " IS NOT NULL";
        return isExact && wholeDigits > 0 ? choose(fits, value, DOUBT) : null;
    }

    private String time(TypeInfo wanted, ZoneId zone, ParquetQuery.Parser parser) {
        boolean int96 = "INT96".equals(encoding);
        boolean inNanos = int96 || type.endsWith("_NS");
        long perSecond = inNanos ? 1_000_000_000 : 1_000_000;
        String count = int96
                ? "(" + cast("(" + value + ").date - DATE '1970-01-01'", "HUGEINT") + " * 86400000000000 + epoch_ns(("
                        + value + ").time))"
                : (inNanos ? "epoch_ns(" : "epoch_us(") + value + ")";
        long perMilli = perSecond / 1000;
        if (encoding == null && !type.matches("TIMESTAMP(TZ.*| WITH TIME ZONE)")) {
            count += " - " + ZoneOffsets.of(zone).atInSql(cast(count + " // " + perMilli, "BIGINT")) + " * " + perMilli;
        }
        BigInteger unit = BigInteger.valueOf(perSecond);
        String usual = "n >= " + unit.multiply(BigInteger.valueOf(FIRST_SECOND)) + " AND n < "
                + unit.multiply(BigInteger.valueOf(END_SECOND));
        String inJava = parser.parse(text, wanted);
        String converted = wanted.equals(Types.TIMESTAMP)
                ? choose(usual, cast("n", "HUGEINT") + " * " + 1_000_000_000 / perSecond, inJava)
                : choose(usual + " AND n % " + perMilli + " = 0", cast("n // " + perMilli, "BIGINT"), inJava);
        return "invoke(lambda n: " + converted + ", " + count + ")";
    }

    private String choose(String isUsual, String usual, String other) {
        return "CASE WHEN " + isUsual + " THEN " + usual + " WHEN " + value + " IS NOT NULL THEN " + other + " END";
    }

    private static String cast(String sql, String type) {
        return "CAST(" + sql + " AS " + type + ")";
    }
}
