package org.odpskit.engine.format;

import com.aliyun.odps.io.DateWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.TimestampWritable;
import com.google.common.math.IntMath;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The dates and times of {@link CommonCells}: "2014-12-01", and perhaps an hour, a minute, a second, a fraction and an offset
 * after it. An instance caches the days that it has seen.
 *
 * <p>DuckDB does not read all of these alike. A new spelling must also be ruled out in {@code PlainRows.isStoredSpelling}.
 */
final class CommonTimes {
    private static final int DATE_END = "2014-12-01".length();
    private static final int SECOND_END = "2014-12-01 10:00:00".length();
    private static final int OFFSET_LENGTH = "+08:00".length();
    private static final int NANO_DIGITS = 9;
    private static final int MILLI_NANOS = 1_000_000;
    private static final int DAY_SECONDS = 86_400;
    private static final int CACHED_DAYS = 1024;
    private static final long UNCOMMON = Long.MIN_VALUE;

    /** @param start its first epoch second in the zone, or UNCOMMON if the clocks change on it */
    private record Day(int key, long start, long startInUtc) {}

    private final ZoneId zone;
    private final @Nullable Day[] days = new Day[CACHED_DAYS];

    /** The fraction of the time that was read last. */
    private int nanos;

    CommonTimes(ZoneId zone) {
        this.zone = zone;
    }

    @Nullable
    DateWritable date(byte[] bytes, int from, int to) {
        long second = to - from == DATE_END ? epochSecond(bytes, from, to) : UNCOMMON;
        return second == UNCOMMON ? null : new DateWritable(second * 1000);
    }

    @Nullable
    DatetimeWritable datetime(byte[] bytes, int from, int to) {
        long second = epochSecond(bytes, from, to);
        return second == UNCOMMON || nanos % MILLI_NANOS != 0
                ? null
                : new DatetimeWritable(second * 1000 + nanos / MILLI_NANOS);
    }

    @Nullable
    TimestampWritable timestamp(byte[] bytes, int from, int to) {
        long second = epochSecond(bytes, from, to);
        return second == UNCOMMON ? null : new TimestampWritable(second, nanos);
    }

    private long epochSecond(byte[] bytes, int from, int to) {
        Day day = to - from < DATE_END ? null : day(bytes, from);
        if (day == null) {
            return UNCOMMON;
        }
        long start = day.start;
        int end = to;
        if (to - from > SECOND_END && bytes[to - 1] == 'Z') {
            start = day.startInUtc;
            end--;
        } else if (to - from >= SECOND_END + OFFSET_LENGTH && bytes[to - 3] == ':') {
            end -= OFFSET_LENGTH;
            start = startAtOffset(day, bytes, end);
        }
        int second = secondOfDay(bytes, from + DATE_END, Math.min(end, from + SECOND_END));
        nanos = end <= from + SECOND_END ? 0 : fraction(bytes, from + SECOND_END, end);
        return start == UNCOMMON || second < 0 || nanos < 0 ? UNCOMMON : start + second;
    }

    private static long startAtOffset(Day day, byte[] bytes, int sign) {
        int hours = twoDigits(bytes, sign + 1, 17);
        int minutes = twoDigits(bytes, sign + 4, 59);
        if ((hours | minutes) < 0 || (bytes[sign] != '+' && bytes[sign] != '-')) {
            return UNCOMMON;
        }
        return day.startInUtc + (hours * 3600L + minutes * 60L) * (bytes[sign] == '+' ? -1 : 1);
    }

    /** Reads " 10:00:00", which may end after any part. It gives -1 for anything else. */
    private static int secondOfDay(byte[] bytes, int from, int to) {
        int length = to - from;
        int hour = length == 0 ? 0 : bytes[from] == ' ' || bytes[from] == 'T' ? twoDigits(bytes, from + 1, 23) : -1;
        int minute = length <= 3 ? 0 : bytes[from + 3] == ':' ? twoDigits(bytes, from + 4, 59) : -1;
        int second = length <= 6 ? 0 : bytes[from + 6] == ':' ? twoDigits(bytes, from + 7, 59) : -1;
        return (hour | minute | second) < 0 || length % 3 != 0 ? -1 : hour * 3600 + minute * 60 + second;
    }

    /** The nanoseconds of ".5", or of " 500" as the warehouse spells it, or -1. */
    private static int fraction(byte[] bytes, int from, int to) {
        int digits = to - from - 1;
        boolean marked = bytes[from] == '.' ? digits <= NANO_DIGITS : bytes[from] == ' ' && digits == 3;
        int value = marked ? (int) DigitWords.parse(bytes, from + 1, to) : -1;
        return value <= 0 ? value : value * IntMath.pow(10, NANO_DIGITS - digits);
    }

    private @Nullable Day day(byte[] bytes, int from) {
        int century = twoDigits(bytes, from, 99);
        int year = twoDigits(bytes, from + 2, 99);
        int month = twoDigits(bytes, from + 5, 12);
        int day = twoDigits(bytes, from + 8, 31);
        if ((century | year) < 0 || month < 1 || day < 1 || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
            return null;
        }
        int key = ((century * 100 + year) * 12 + month) * 31 + day;
        Day cached = days[key % CACHED_DAYS];
        return cached != null && cached.key == key ? cached : lookUp(key, century * 100 + year, month, day);
    }

    private @Nullable Day lookUp(int key, int year, int month, int day) {
        if (day > Month.of(month).length(Year.isLeap(year))) {
            return null;
        }
        LocalDate date = LocalDate.of(year, month, day);
        long start = date.atStartOfDay(zone).toEpochSecond();
        boolean regular = date.plusDays(1).atStartOfDay(zone).toEpochSecond() - start == DAY_SECONDS;
        Day found = new Day(key, regular ? start : UNCOMMON, date.toEpochDay() * DAY_SECONDS);
        days[key % CACHED_DAYS] = found;
        return found;
    }

    private static int twoDigits(byte[] bytes, int at, int most) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        int value = tens * 10 + ones;
        return (tens | ones | (9 - ones) | (most - value)) < 0 ? -1 : value;
    }
}
