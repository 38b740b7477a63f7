package org.odpskit.jobs.product;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.odpskit.engine.junit.LocalOdps;

/** Builds rows of {@code train_user}. Times are hours after {@link #START}. */
public final class Log {
    public static final LocalDateTime START = LocalDateTime.of(2024, 3, 1, 0, 0);
    public static final int VIEW = 1;
    public static final int FAVOURITE = 2;
    public static final int CART = 3;
    public static final int BUY = 4;

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    private final List<Object[]> rows = new ArrayList<>();

    /** A month in which a few items are far more popular than the rest, with equal times and repeated rows. */
    public static Log random(long seed, int events) {
        Random random = new Random(seed);
        Log log = new Log();
        while (log.rows.size() < events) {
            int item = random.nextInt(1 + random.nextInt(80)) - 1;
            Integer category = random.nextInt(12) == 0 ? null : (Integer) (item / 6 - 1);
            log.add(random.nextInt(25) - 2, item, 1 + random.nextInt(4), category, 12 * random.nextInt(60));
            if (random.nextInt(10) == 0) {
                log.rows.add(log.rows.get(random.nextInt(log.rows.size())));
            }
        }
        return log;
    }

    public static String time(long hour) {
        return START.plusHours(hour).format(TIME);
    }

    public Log add(long user, long item, int behaviour, Integer category, long hour) {
        rows.add(new Object[] {user, item, behaviour, null, category == null ? null : (Long) (long) category, time(hour)
        });
        return this;
    }

    public List<Object[]> rows() {
        return rows;
    }

    public Log shuffled(long seed) {
        Log log = new Log();
        log.rows.addAll(rows);
        Collections.shuffle(log.rows, new Random(seed));
        return log;
    }

    public LocalOdps into(LocalOdps odps) {
        return odps.insert("train_user", rows.toArray(new Object[0][]));
    }
}
