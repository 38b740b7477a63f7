package org.odpskit.engine.table;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * AUTO PARTITIONED BY (trunc_time(source, unit) AS column).
 *
 * @param unit year, month, day or hour
 */
public record AutoPartition(String source, String unit, String column) {
    public static final String OF_NULL = "__NULL__";
    public static final Map<String, DateTimeFormatter> UNITS = Map.copyOf(Maps.transformValues(
            Map.of("year", "uuuu", "month", "uuuu-MM", "day", "uuuu-MM-dd", "hour", "uuuu-MM-dd HH:00:00"),
            pattern -> DateTimeFormatter.ofPattern(pattern, Locale.ROOT)));

    /** @param time a date, or an instant, which counts in UTC */
    public static String truncate(Object time, DateTimeFormatter unit) {
        return unit.format(
                time instanceof LocalDate date ? date.atStartOfDay() : ((Instant) time).atOffset(ZoneOffset.UTC));
    }

    public String valueOf(@Nullable Object time) {
        return time == null ? OF_NULL : truncate(time, requireNonNull(UNITS.get(unit)));
    }
}
