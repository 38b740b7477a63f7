package org.odpskit.jobs.product.recommend;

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
import org.odpskit.jobs.product.log.Event;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Chart;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.ScoredList;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;

/** Brings each user's own items, suggestions and the most popular items together, and writes the best. */
final class Ranking {
    /** How many popular items a user may have seen without being left with a short list. */
    private static final int SPARE_POPULAR_ITEMS = 200;

    private static final long OWN = 0;
    private static final long SUGGESTED = 1;
    private static final long SEEN = 2;

    private Ranking() {}

    /** Reads the log only to exclude what was seen: the history is capped, and may have forgotten an item. */
    static void run(JobConf settings, TableInfo log, TableInfo recommendations) throws OdpsException {
        Step step = new Step(settings)
                .read(ItemSurvey.ITEMS.asInput())
                .read(ItemSurvey.OWN.asInput())
                .read(SimilarItems.SUGGESTIONS.asInput())
                .read(CategoryPicks.SUGGESTIONS.asInput());
        if (new RecommendSettings(settings).excludeSeen) {
            step.read(log);
        }
        Chart.groupByUser(step)
                .map(CandidateMapper.class)
                .key(Chart.KEY + ",kind:bigint,id:bigint,weight:double")
                .value("items:string,reason:string")
                .reduce(RankReducer.class)
                .write(recommendations)
                .run();
    }

    private static int chartLength(RecommendSettings options) {
        return options.top + (options.excludeSeen ? SPARE_POPULAR_ITEMS : 0);
    }

    public static final class CandidateMapper extends MapperBase {
        private Best<Scored> popular;
        private LogReader log;
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            popular = new Best<>(chartLength(new RecommendSettings(context.getJobConf())));
            log = new LogReader(context.getJobConf());
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            if (ItemSurvey.ITEMS.isReadBy(context)) {
                popular.offer(Chart.entry(row.getBigint("item_id"), row.getDouble("popularity")));
            } else if (ItemSurvey.OWN.isReadBy(context)) {
                to(row.getBigint("user_id"), OWN, row.getBigint("item_id"), row.getDouble("score"))
                        .send(null, row.get("reason"));
            } else if (SimilarItems.SUGGESTIONS.isReadBy(context) || CategoryPicks.SUGGESTIONS.isReadBy(context)) {
                to(row.getBigint("user_id"), SUGGESTED, row.getBigint("origin"), row.getDouble("weight"))
                        .send(row.get("items"), row.get("reason"));
            } else {
                Event event = log.read(row);
                if (event != null) {
                    to(event.user, SEEN, event.item, 0).send();
                }
            }
        }

        private Shuffle to(long user, long kind, long id, double weight) {
            return shuffle.key(Chart.bucketOf(user), Chart.USERS, user, kind, id, weight);
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            Chart.send(popular, shuffle);
        }
    }

    public static final class RankReducer extends ReducerBase {
        private RecommendSettings options;
        private List<Scored> popular = Collections.emptyList();
        private Output recommendations;

        @Override
        public void setup(TaskContext context) throws IOException {
            options = new RecommendSettings(context.getJobConf());
            recommendations = new Output(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            if (Chart.isHead(key)) {
                popular = Chart.receive(rows, chartLength(options));
                return;
            }
            long rank = 0;
            for (Shortlist.Choice choice : shortlist(key, rows).best()) {
                double score = Output.rounded(choice.score);
                recommendations.write(key.getBigint("user_id"), ++rank, choice.id, score, choice.reason.text);
            }
        }

        private Shortlist shortlist(Record key, Iterator<Record> rows) {
            Shortlist shortlist = new Shortlist(options);
            if (!popular.isEmpty() && popular.get(0).score > 0) {
                shortlist.addAll(popular, Reason.POPULAR, 1 / popular.get(0).score);
            }
            while (rows.hasNext()) {
                Record row = rows.next();
                long kind = key.getBigint("kind");
                if (kind == OWN) {
                    shortlist.add(key.getBigint("id"), reason(row), key.getDouble("weight"));
                } else if (kind == SUGGESTED) {
                    shortlist.addAll(ScoredList.unpack(row.getString("items")), reason(row), key.getDouble("weight"));
                } else {
                    shortlist.remove(key.getBigint("id"));
                }
            }
            return shortlist;
        }

        private static Reason reason(Record row) {
            return Reason.valueOf(row.getString("reason"));
        }
    }
}
