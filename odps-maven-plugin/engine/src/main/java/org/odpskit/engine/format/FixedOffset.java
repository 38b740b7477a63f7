package org.odpskit.engine.format;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;

/**
 * The time since a zone's clocks last changed. Within it, local time is a plain sum, which DuckDB can compute without
 * knowing the zone. A zone whose clocks still change has no such time.
 *
 * @param sinceMillis its start, a day after the last change, and not before 1970
 */
public record FixedOffset(ZoneOffset offset, long sinceMillis) {
    /** Its end, at the start of the year 9999. */
    public static final long UNTIL_MILLIS = 253_370_764_800_000L;

    public static final int DAY_MILLIS = 86_400_000;

    public static FixedOffset of(ZoneId zone) {
        Instant end = Instant.ofEpochMilli(UNTIL_MILLIS);
        ZoneOffsetTransition last = zone.getRules().previousTransition(end);
        return new FixedOffset(
                zone.getRules().getOffset(end),
                last == null ? 0 : Math.max(0, last.getInstant().toEpochMilli() + DAY_MILLIS));
    }

    public long offsetMillis() {
        return offset.getTotalSeconds() * 1000L;
    }

    public boolean covers(long epochMillis) {
        return epochMillis >= sinceMillis && epochMillis < UNTIL_MILLIS;
    }
}
