package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Date;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.EventMapper;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;
import org.odpskit.jobs.support.RowTally;

/**
 * Finds the {@link LogSpan}: from the 1st to the 99th percentile of the events' times. Real logs hold a few events from
 * clocks that are months or decades off, and the first and last time would be theirs.
 */
final class SpanSurvey {
    private static final WorkTable SPAN = new WorkTable("span");

    private static final long MINUTE = TimeUnit.MINUTES.toMillis(1);
    private static final int MINUTES_IN_MEMORY = 100_000;
    private static final long TOTAL = 0;
    private static final long HISTOGRAM = 1;

    private static final String COUNTERS = "Log span";
    private static final String END = "end, in minutes since 1970";
    private static final String LENGTH = "minutes";

    private SpanSurvey() {}

    static LogSpan run(JobConf settings, TableInfo log) throws OdpsException {
        Counters counters = new Step(settings)
                .read(log)
                .map(MinuteMapper.class)
                .key("kind:bigint,minute:bigint")
                .groupBy("kind")
                .value(RowTally.valueSchema("events:bigint"))
                .reduce(PercentileReducer.class)
                .withOneReducer()
                .write(SPAN.asOutput())
                .run();
        return new LogSpan(
                counters.findCounter(COUNTERS, END).getValue() * MINUTE,
                counters.findCounter(COUNTERS, LENGTH).getValue() * MINUTE);
    }

    /** Counts in memory: a combiner sees only a thousand records at a time, and would find few of the same minute. */
    public static final class MinuteMapper extends EventMapper {
        private final Map<Long, Long> eventsByMinute = new HashMap<>();

        @Override
        protected void map(Event event) throws IOException {
            eventsByMinute.merge(Math.floorDiv(event.time, MINUTE), 1L, Long::sum);
            if (eventsByMinute.size() == MINUTES_IN_MEMORY) {
                flush();
            }
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            flush();
            super.cleanup(context);
        }

        private void flush() throws IOException {
            long total = 0;
            for (Map.Entry<Long, Long> minute : eventsByMinute.entrySet()) {
                shuffle.key(HISTOGRAM, minute.getKey()).send(minute.getValue());
                total += minute.getValue();
            }
            shuffle.key(TOTAL).send(total);
            eventsByMinute.clear();
        }
    }

    public static final class PercentileReducer extends ReducerBase {
        private long total;

        @Override
        public void reduce(Record key, Iterator<Record> counts, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.check(counts);
            } else if (key.getBigint("kind") == TOTAL) {
                counts.forEachRemaining(count -> total += count.getBigint("events"));
            } else {
                findSpan(key, counts, context);
            }
        }

        private void findSpan(Record key, Iterator<Record> histogram, TaskContext context) throws IOException {
            long strays = total / 100;
            long first = 0;
            long passed = 0;
            while (passed < total - strays) {
                long events = histogram.next().getBigint("events");
                if (passed <= strays) {
                    first = key.getBigint("minute");
                }
                passed += events;
            }
            long end = key.getBigint("minute") + 1;
            context.getCounter(COUNTERS, END).increment(end);
            context.getCounter(COUNTERS, LENGTH).increment(end - first);
            SPAN.open(context).write(new Date(first * MINUTE), new Date(end * MINUTE), total);
        }
    }
}
