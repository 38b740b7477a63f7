package org.odpskit.engine.format;

import static java.util.Objects.requireNonNullElse;

import com.aliyun.odps.io.DateWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.TimestampWritable;
import com.google.common.base.CharMatcher;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Dates and times as text in one zone. It reads every year-first spelling, since those have only one meaning. */
public final class TimeText {
    private static final Pattern SPELLING =
            Pattern.compile("(?<year>\\d{4}|[+-]\\d{4,9})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)"
                    + "(?:(?:T| +)(?<hour>\\d\\d?)(?::(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)"
                    + "(?:\\.(?<fraction>\\d{1,9})| (?<millis>\\d{3}))?)?)?"
                    + " ?(?<offset>Z|(?:UTC|GMT)(?:[+-]\\d\\d?(?::?\\d\\d)?)?|[+-]\\d\\d(?::?\\d\\d){0,2})?)?");
    public static final DateTimeFormatter SECONDS = pattern("uuuu-MM-dd HH:mm:ss");

    public static final DateTimeFormatter NANOS = new DateTimeFormatterBuilder()
            .append(SECONDS)
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private static final CharMatcher ZEROS = CharMatcher.is('0');
    private static final byte[] BLANK_TIME = "0000-00-00 00:00:00".getBytes(StandardCharsets.ISO_8859_1);

    private final ZoneId zone;
    private final ZoneRules printedRules;
    private final boolean printsOwnZone;

    /** @param printedZone the zone in which times, but not dates, are printed */
    public TimeText(ZoneId zone, ZoneId printedZone) {
        printedRules = printedZone.getRules();
        printsOwnZone = printedZone.equals(zone);
        this.zone = zone;
    }

    private static DateTimeFormatter pattern(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    }

    DatetimeWritable parseDatetime(String text) {
        ZonedDateTime time = parse(text);
        if (time.getNano() % 1_000_000 != 0) {
            throw new CellException("a time no finer than milliseconds (TIMESTAMP columns take more)");
        }
        return new DatetimeWritable(time.toInstant().toEpochMilli());
    }

    TimestampWritable parseTimestamp(String text) {
        Instant instant = parse(text).toInstant();
        return new TimestampWritable(instant.getEpochSecond(), instant.getNano());
    }

    /** A DATE cell holds the start of its day, which is what java.sql.Date gives to task code. */
    DateWritable parseDate(String text) {
        ZonedDateTime time = parse(text);
        if (!time.isEqual(time.toLocalDate().atStartOfDay(zone))) {
            throw new CellException("a date without a time of day, such as 2014-12-01");
        }
        return new DateWritable(time.toInstant().toEpochMilli());
    }

    String formatDatetime(DatetimeWritable cell) {
        return format(Instant.ofEpochMilli(cell.get()), cell.get() % 1000 == 0 ? "" : "." + millis(cell));
    }

    /** The only spelling that the vendor's tools read from a warehouse. */
    public String formatStored(DatetimeWritable cell) {
        return format(Instant.ofEpochMilli(cell.get()), " " + millis(cell));
    }

    private static String millis(DatetimeWritable cell) {
        return String.valueOf(1000 + Math.floorMod(cell.get(), 1000)).substring(1);
    }

    String formatTimestamp(TimestampWritable cell) {
        Instant instant = Instant.ofEpochSecond(cell.getTotalSeconds(), cell.getNanos());
        String fraction = ZEROS.trimTrailingFrom(
                        String.valueOf(1_000_000_000 + instant.get(ChronoField.NANO_OF_SECOND)))
                .substring(1);
        return format(instant, fraction.isEmpty() ? "" : "." + fraction);
    }

    String formatDate(DateWritable cell) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(cell.get()), zone).toString();
    }

    private String format(Instant instant, String fraction) {
        ZoneOffset offset = printedRules.getOffset(instant);
        LocalDateTime time = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, offset);
        // When clocks go back an hour happens twice, and only its offset tells the second from the first.
        String rest = printedRules.getOffset(time).equals(offset) ? fraction : fraction + offset.getId();
        // Only DuckDB gets times in another zone, and it reads the year 10000 without a sign.
        return (printsOwnZone ? seconds(time) : StringUtils.stripStart(seconds(time), "+")).concat(rest);
    }

    /** The same text as from {@link #SECONDS}, which takes several times as long. */
    private static String seconds(LocalDateTime time) {
        if (time.getYear() < 0 || time.getYear() > 9999) {
            return SECONDS.format(time);
        }
        byte[] text = BLANK_TIME.clone();
        putTwoDigits(time.getYear() / 100, text, 0);
        putTwoDigits(time.getYear() % 100, text, 2);
        putTwoDigits(time.getMonthValue(), text, 5);
        putTwoDigits(time.getDayOfMonth(), text, 8);
        putTwoDigits(time.getHour(), text, 11);
        putTwoDigits(time.getMinute(), text, 14);
        putTwoDigits(time.getSecond(), text, 17);
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    private static void putTwoDigits(int number, byte[] text, int at) {
        text[at] = (byte) ('0' + number / 10);
        text[at + 1] = (byte) ('0' + number % 10);
    }

    private ZonedDateTime parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        if (!parts.matches() && !parts.reset(withIsoYear(text)).matches()) {
            throw new CellException("a date, year first, such as 2014-12-01 or 2014-12-01 10:00:00");
        }
        try {
            LocalDate date = LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
            return parts.group("hour") == null ? date.atStartOfDay(zone) : atTime(date, parts);
        } catch (DateTimeException e) {
            throw new CellException("a date and time that exist");
        }
    }

    /** In UTC, our first and last hours may lie in the years 0 and 10000. Those of a Parquet file come in DuckDB's spelling. */
    private static String withIsoYear(String text) {
        return text.endsWith("+00")
                ? text.replaceFirst("^0001-12-31 \\(BC\\)", "0000-12-31").replaceFirst("^10000-01-01 ", "+$0")
                : text;
    }

    private ZonedDateTime atTime(LocalDate date, Matcher parts) {
        String fraction = requireNonNullElse(parts.group("fraction"), requireNonNullElse(parts.group("millis"), ""));
        int nanos = Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
        LocalDateTime time =
                date.atTime(number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanos);
        String offset = parts.group("offset");
        if (offset != null) {
            return time.atZone(ZoneId.of(offset)).withZoneSameInstant(zone);
        }
        if (zone.getRules().getValidOffsets(time).isEmpty()) {
            throw new CellException(
                    "a time that exists in " + zone + ", where clocks skipped this one (see odps.timezone)");
        }
        return time.atZone(zone);
    }

    private static int number(Matcher parts, String group) {
        return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
    }
}
