package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.odpskit.jobs.product.log.Behaviour;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.Weights;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/** Condenses each user's newest events into items, favourite categories, and steps between categories. */
final class History {
    static final WorkTable ITEMS = new WorkTable("history");
    static final WorkTable HOBBIES = new WorkTable("hobby");
    static final WorkTable STEPS = new WorkTable("step");

    private static final int EVENTS_PER_USER = 5000;
    private static final int ITEMS_PER_USER = 200;
    private static final int HOBBIES_PER_USER = 5;
    private static final int STEPS_PER_USER = 100;

    /** What is left of the intent to buy an item once the user has bought another of its category. */
    private static final double AFTER_RIVAL = 0.5;

    private History() {}

    static Averages run(JobConf settings, TableInfo log) throws OdpsException {
        return Averages.of(new Step(settings)
                .read(log)
                .map(UserMapper.class)
                .key("user_id:bigint,time:bigint,item_id:bigint,behaviour:bigint,category:bigint")
                .descending("time")
                .groupBy("user_id")
                .value("unused:boolean")
                .reduce(HistoryReducer.class)
                .write(ITEMS.asOutput())
                .write(HOBBIES.asOutput())
                .write(STEPS.asOutput())
                .run());
    }

    public static final class UserMapper extends MapperBase {
        private LogReader log;
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            log = new LogReader(context.getJobConf());
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            Event event = log.read(row);
            if (event != null) {
                shuffle.key(event.user, event.time, event.item, event.behaviour.code, event.category)
                        .send();
            }
        }
    }

    public static final class HistoryReducer extends ReducerBase {
        private final Averages averages = new Averages();
        private Weights weights;
        private boolean mindRivals;
        private LogSpan span;
        private Output items;
        private Output hobbies;
        private Output steps;

        @Override
        public void setup(TaskContext context) throws IOException {
            weights = Weights.of(context.getJobConf());
            mindRivals = new RecommendSettings(context.getJobConf()).uses(Signal.RIVALS);
            span = LogSpan.of(context.getJobConf());
            items = ITEMS.open(context);
            hobbies = HOBBIES.open(context);
            steps = STEPS.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> newestFirst, TaskContext context) throws IOException {
            long user = key.getBigint(0);
            List<Event> events = new ArrayList<>();
            while (events.size() < EVENTS_PER_USER && newestFirst.hasNext()) {
                newestFirst.next();
                events.add(new Event(
                        user, key.getBigint(2), Behaviour.of(key.getBigint(3)), key.getBigint(4), key.getBigint(1)));
            }
            // The sort is stable, so a cart still comes before a purchase of the same second or hour.
            events.sort(Comparator.comparingLong(event -> event.time));

            Map<Long, Interest> interests = new LinkedHashMap<>();
            for (Event event : events) {
                interests
                        .computeIfAbsent(event.item, Interest::new)
                        .add(event, weights.relative(event.behaviour), span);
            }
            writeItems(user, interests, lastPurchaseByCategory(events));
            writeHobbies(user, interests.values());
            writeSteps(events);
        }

        private static Map<Long, Long> lastPurchaseByCategory(List<Event> events) {
            Map<Long, Long> times = new HashMap<>();
            for (Event event : events) {
                if (event.behaviour == Behaviour.BUY && event.category != null) {
                    times.put(event.category, event.time);
                }
            }
            return times;
        }

        private void writeItems(long user, Map<Long, Interest> interests, Map<Long, Long> lastPurchaseByCategory)
                throws IOException {
            Best<Scored> best = new Best<>(ITEMS_PER_USER);
            interests.forEach((item, interest) -> best.offer(new Scored(item, interest.affinity())));
            for (Scored kept : best.toList()) {
                Interest interest = interests.get(kept.id);
                boolean rivalBought =
                        lastPurchaseByCategory.getOrDefault(interest.category, Long.MIN_VALUE) > interest.lastTime;
                items.write(
                        user,
                        interest.item,
                        interest.category,
                        interest.affinity(),
                        interest.buzz(),
                        interest.intent() * (mindRivals && rivalBought ? AFTER_RIVAL : 1),
                        interest.intentReason().name(),
                        interest.habit(),
                        interest.orders);
                averages.add(interest);
            }
        }

        private void writeHobbies(long user, Collection<Interest> interests) throws IOException {
            Map<Long, Double> byCategory = new HashMap<>();
            double total = 0;
            for (Interest interest : interests) {
                double weight = interest.affinity() * interest.affinity();
                if (interest.category != null && weight > 0) {
                    byCategory.merge(interest.category, weight, Double::sum);
                    total += weight;
                }
            }
            Best<Scored> best = new Best<>(HOBBIES_PER_USER);
            byCategory.forEach((category, weight) -> best.offer(new Scored(category, weight)));
            for (Scored hobby : best.toList()) {
                hobbies.write(user, hobby.id, hobby.score / total);
            }
        }

        private void writeSteps(List<Event> events) throws IOException {
            Long later = null;
            int written = 0;
            for (int i = events.size() - 1; i >= 0 && written < STEPS_PER_USER; i--) {
                Long category = events.get(i).category;
                if (category != null && !category.equals(later)) {
                    if (later != null) {
                        steps.write(category, later);
                        written++;
                    }
                    later = category;
                }
            }
        }

        @Override
        public void cleanup(TaskContext context) {
            averages.report(context);
        }
    }
}
