package org.odpskit.jobs.product.log;

import com.aliyun.odps.mapred.conf.JobConf;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import org.odpskit.jobs.support.Settings;

/** The part of the log that counts. Times are read in the zone of the task, which is that of the project. */
public final class TimeWindow {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd[ HH[:mm[:ss]]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final long from;
    private final long until;

    private TimeWindow(long from, long until) {
        this.from = from;
        this.until = until;
    }

    public static TimeWindow of(JobConf job) {
        long from = time(job, ProductSettings.FROM).orElse(Long.MIN_VALUE);
        long until = time(job, ProductSettings.UNTIL).orElse(Long.MAX_VALUE);
        if (until <= from) {
            throw new Settings(job).invalid(ProductSettings.UNTIL, "a time after " + ProductSettings.FROM);
        }
        return new TimeWindow(from, until);
    }

    /** A setting that holds a time, in milliseconds since the epoch. */
    public static Optional<Long> time(JobConf job, String key) {
        String expected = "a date or a time, such as 2014-12-18 or 2014-12-18T09:30:00";
        return new Settings(job)
                .parse(
                        key,
                        expected,
                        text -> LocalDateTime.parse(text.replace('T', ' '), TIME)
                                .atZone(ZoneId.systemDefault())
                                .toInstant()
                                .toEpochMilli());
    }

    public boolean contains(long time) {
        return from <= time && time < until;
    }
}
