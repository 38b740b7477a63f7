package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.odpskit.jobs.product.step.Best;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;
import org.odpskit.jobs.product.step.WorkTable;

/** Lists the categories to draw items from: each user's favourites, and those that people visit next after them. */
final class NextCategories {
    static final WorkTable WISHES = new WorkTable("wish");

    private static final int NEXT_PER_CATEGORY = 3;
    private static final int MIN_STEPS = 2;

    private static final long STEP = 0;
    private static final long HOBBY = 1;

    private NextCategories() {}

    static void run(JobConf settings) throws OdpsException {
        new Step(settings)
                .read(History.STEPS.asInput())
                .read(History.HOBBIES.asInput())
                .map(JoinMapper.class)
                .key("item_category:bigint,kind:bigint,next_or_user:bigint")
                .groupBy("item_category")
                .value("share:double")
                .reduce(NextReducer.class)
                .write(WISHES.asOutput())
                .run();
    }

    public static final class JoinMapper extends MapperBase {
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            if (History.STEPS.isReadBy(context)) {
                shuffle.key(row.get("from_category"), STEP, row.get("to_category"))
                        .send();
            } else {
                shuffle.key(row.get("item_category"), HOBBY, row.get("user_id")).send(row.get("share"));
            }
        }
    }

    public static final class NextReducer extends ReducerBase {
        private Output wishes;

        @Override
        public void setup(TaskContext context) throws IOException {
            wishes = WISHES.open(context);
        }

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            Best<Scored> commonest = new Best<>(NEXT_PER_CATEGORY);
            long allSteps = 0;
            while (nextIsStep(key, rows)) {
                long next = key.getBigint("next_or_user");
                int steps = 0;
                while (nextIsStep(key, rows) && key.getBigint("next_or_user") == next) {
                    rows.next();
                    steps++;
                }
                allSteps += steps;
                if (steps >= MIN_STEPS) {
                    commonest.offer(new Scored(next, steps));
                }
            }
            List<Scored> nextCategories = commonest.toList();
            while (rows.hasNext()) {
                double share = rows.next().getDouble("share");
                long user = key.getBigint("next_or_user");
                wishes.write(user, key.getBigint("item_category"), share, Reason.HOBBY.name());
                for (Scored next : nextCategories) {
                    wishes.write(user, next.id, share * next.score / allSteps, Reason.NEXT.name());
                }
            }
        }

        private static boolean nextIsStep(Record key, Iterator<Record> rows) {
            return rows.hasNext() && key.getBigint("kind") == STEP;
        }
    }
}
