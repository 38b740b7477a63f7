package org.odpskit.jobs.product.evaluate;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.odpskit.jobs.product.log.Behaviour;
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.Weights;
import org.odpskit.jobs.product.recommend.LogSpan;
import org.odpskit.jobs.product.recommend.RecommendSettings;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Chart;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/** Goes through each user's items one at a time, makes the baselines' lists, and marks what was bought later. */
final class Judgement {
    static final WorkTable VERDICTS = new WorkTable("verdict");

    /** Enough to leave ten that are new to the user. */
    private static final int POPULAR_ITEMS = 1000;

    private static final long EARLIER_EVENT = 0;
    private static final long LATER_PURCHASE = 1;
    private static final long RECOMMENDED = 2;

    private static final String COUNTERS = "Users";
    private static final String JUDGED = "judged";

    private Judgement() {}

    /** Returns the number of users who could be judged. */
    static long run(JobConf settings, TableInfo log) throws OdpsException {
        return Chart.groupByUser(new Step(settings))
                .read(log)
                .read(ProductEvaluate.TRIAL.asInput())
                .read(Catalogue.ITEMS.asInput())
                .map(EvidenceMapper.class)
                .key(Chart.KEY + ",item_id:bigint,kind:bigint,time:bigint,amount:bigint")
                .value("chart:string")
                .reduce(VerdictReducer.class)
                .write(VERDICTS.asOutput())
                .run()
                .findCounter(COUNTERS, JUDGED)
                .getValue();
    }

    public static final class EvidenceMapper extends MapperBase {
        private final Best<Scored> popular = new Best<>(POPULAR_ITEMS);
        private LogReader log;
        private Weights weights;
        private long cutoff;
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            log = new LogReader(context.getJobConf());
            weights = Weights.of(context.getJobConf());
            cutoff = ProductEvaluate.cutoff(context.getJobConf());
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            if (Catalogue.ITEMS.isReadBy(context)) {
                popular.offer(Chart.entry(row.getBigint("item_id"), row.getDouble("score")));
            } else if (ProductEvaluate.TRIAL.isReadBy(context)) {
                send(row.getBigint("user_id"), row.getBigint("item_id"), RECOMMENDED, 0, row.getBigint("rank"));
            } else {
                Event event = log.read(row);
                if (event != null && event.time < cutoff) {
                    send(event.user, event.item, EARLIER_EVENT, event.time, weights.millionths(event.behaviour));
                } else if (event != null && event.behaviour == Behaviour.BUY) {
                    send(event.user, event.item, LATER_PURCHASE, 0, 0);
                }
            }
        }

        private void send(long user, long item, long kind, long time, long amount) throws IOException {
            shuffle.key(Chart.bucketOf(user), Chart.USERS, user, item, kind, time, amount)
                    .send();
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            Chart.send(popular, shuffle);
        }
    }

    public static final class VerdictReducer extends ReducerBase {
        private List<Scored> popular = Collections.emptyList();
        private boolean excludeSeen;
        private LogSpan span;
        private Output verdicts;

        @Override
        public void setup(TaskContext context) throws IOException {
            excludeSeen = new RecommendSettings(context.getJobConf()).excludeSeen;
            span = LogSpan.of(context.getJobConf());
            verdicts = VERDICTS.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            if (Chart.isHead(key)) {
                popular = Chart.receive(rows, POPULAR_ITEMS);
                return;
            }
            Hearing hearing = new Hearing(popular, excludeSeen);
            while (rows.hasNext()) {
                hearing.add(nextItem(key, rows));
            }
            if (hearing.canJudge()) {
                hearing.writeVerdicts(key.getBigint("user_id"), verdicts);
                context.getCounter(COUNTERS, JUDGED).increment(1);
            }
        }

        private Hearing.Evidence nextItem(Record key, Iterator<Record> rows) {
            Hearing.Evidence evidence = new Hearing.Evidence(key.getBigint("item_id"));
            while (rows.hasNext() && key.getBigint("item_id") == evidence.item) {
                rows.next();
                long kind = key.getBigint("kind");
                long amount = key.getBigint("amount");
                if (kind == EARLIER_EVENT) {
                    evidence.seen = true;
                    evidence.weight += amount;
                    evidence.recentWeight += amount * span.fade(key.getBigint("time"), Method.RECENT_HALF_LIFE);
                } else if (kind == LATER_PURCHASE) {
                    evidence.bought = true;
                } else {
                    evidence.rank = amount;
                }
            }
            return evidence;
        }
    }
}
