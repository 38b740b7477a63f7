package org.odpskit.engine.format;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A zone's offsets from UTC, in milliseconds. None is given within a day of a change of the clocks. Elsewhere a time exists
 * exactly once, and an instant and its local time find the same offset.
 */
public final class ZoneOffsets {
    public static final int DAY_MILLIS = 86_400_000;
    public static final long LAST_MILLIS = startOf(9998) - 1;
    public static final long NONE = Long.MIN_VALUE;

    /** The name under which DuckDB calls {@link #at}, with a time and a zone's id. */
    public static final String FUNCTION = "zone_offset";

    /** Outside these years, the older calendar that Hive's functions use knows other changes of the clocks. */
    private static final long FIRST_MILLIS = startOf(1901);

    private static final long END_OF_CHANGES = startOf(2037);

    private static final Map<ZoneId, ZoneOffsets> KNOWN = new ConcurrentHashMap<>();

    private final ZoneId zone;
    private final long[] changes;
    private final long[] offsetsBefore;
    private final boolean skipsIntoNextDay;

    /** The offset stays the last one from here on. For most times that spares the search, and DuckDB the call. */
    private final long fixedSince;

    private final long last;

    private ZoneOffsets(ZoneId zone) {
        this.zone = zone;
        ZoneRules rules = zone.getRules();
        List<ZoneOffsetTransition> all = new ArrayList<>();
        ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochMilli(FIRST_MILLIS - DAY_MILLIS));
        for (; next != null && millis(next) < END_OF_CHANGES; next = rules.nextTransition(next.getInstant())) {
            all.add(next);
        }
        changes = new long[all.size()];
        offsetsBefore = new long[all.size()];
        for (int i = 0; i < changes.length; i++) {
            ZoneOffsetTransition change = all.get(i);
            changes[i] = millis(change);
            offsetsBefore[i] = change.getOffsetBefore().getTotalSeconds() * 1000L;
        }
        all.addAll(rules.getTransitions());
        skipsIntoNextDay = all.stream()
                .anyMatch(change -> change.isGap()
                        && change.getDateTimeBefore().getDayOfYear()
                                != change.getDateTimeAfter().getDayOfYear());
        fixedSince = next != null
                ? LAST_MILLIS + 1
                : changes.length == 0 ? FIRST_MILLIS : changes[changes.length - 1] + DAY_MILLIS;
        last = rules.getOffset(Instant.ofEpochMilli(LAST_MILLIS)).getTotalSeconds() * 1000L;
    }

    public static ZoneOffsets of(ZoneId zone) {
        return KNOWN.computeIfAbsent(zone, ZoneOffsets::new);
    }

    /** @param millis an instant or a local time, counted from 1970 */
    public long at(long millis) {
        if (millis < FIRST_MILLIS || millis > LAST_MILLIS) {
            return NONE;
        } else if (millis >= fixedSince) {
            return last;
        }
        int next = ~Arrays.binarySearch(changes, millis);
        boolean isClear = next >= 0
                && next < changes.length
                && changes[next] - millis > DAY_MILLIS
                && (next == 0 || millis - changes[next - 1] >= DAY_MILLIS);
        return isClear ? offsetsBefore[next] : NONE;
    }

    /** As {@link #at} in DuckDB's SQL, with NULL for none. It computes its operand more than once. */
    public String atInSql(String millis) {
        String lookUp = FUNCTION + "(" + millis + ", '" + zone.getId() + "')";
        return fixedSince > LAST_MILLIS
                ? lookUp
                : "(CASE WHEN " + millis + " BETWEEN " + fixedSince + " AND " + LAST_MILLIS + " THEN CAST(" + last
                        + " AS BIGINT)" + (changes.length == 0 ? "" : " WHEN " + millis + " IS NOT NULL THEN " + lookUp)
                        + " END)";
    }

    /** Whether the clocks ever jump forward to another day. Otherwise a skipped time still has its day. */
    public boolean skipsIntoNextDay() {
        return skipsIntoNextDay;
    }

    private static long millis(ZoneOffsetTransition change) {
        return change.toEpochSecond() * 1000;
    }

    public static long startOf(int year) {
        return LocalDate.of(year, 1, 1).toEpochDay() * DAY_MILLIS;
    }
}
