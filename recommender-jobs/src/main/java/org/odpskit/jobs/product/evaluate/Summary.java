package org.odpskit.jobs.product.evaluate;

import static org.odpskit.jobs.product.step.Output.rounded;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import java.io.IOException;
import java.util.Iterator;
import org.odpskit.jobs.product.step.Output;
import org.odpskit.jobs.product.step.Scored;
import org.odpskit.jobs.product.step.ScoredList;
import org.odpskit.jobs.product.step.Shuffle;
import org.odpskit.jobs.product.step.Step;

/** Averages each method's verdicts over the users, and counts the different items that it listed. */
final class Summary {
    /** Sorts ahead of the names of the methods. */
    private static final String CATALOGUE = "";

    private static final long VERDICT = 0;
    private static final long LISTED_ITEM = 1;

    private Summary() {}

    static void run(JobConf settings, TableInfo evaluation) throws OdpsException {
        new Step(settings)
                .read(Catalogue.ITEMS.asInput())
                .read(Judgement.VERDICTS.asInput())
                .map(VerdictMapper.class)
                .key("method:string,kind:bigint,user_or_item:bigint")
                .groupBy("method")
                .value("purchases:bigint,hits:bigint,ndcg:double")
                .reduce(AverageReducer.class)
                .withOneReducer()
                .write(evaluation)
                .run();
    }

    public static final class VerdictMapper extends MapperBase {
        private Shuffle shuffle;

        @Override
        public void setup(TaskContext context) throws IOException {
            shuffle = new Shuffle(context);
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            if (Catalogue.ITEMS.isReadBy(context)) {
                shuffle.key(CATALOGUE, LISTED_ITEM, row.get("item_id")).send();
                return;
            }
            String method = row.getString("method");
            shuffle.key(method, VERDICT, row.get("user_id"))
                    .send(row.get("purchases"), row.get("hits"), row.get("ndcg"));
            for (Scored item : ScoredList.unpack(row.getString("items"))) {
                shuffle.key(method, LISTED_ITEM, item.id).send();
            }
        }
    }

    public static final class AverageReducer extends ReducerBase {
        private long catalogueSize;

        @Override
        public void reduce(Record key, Iterator<Record> rows, TaskContext context) throws IOException {
            String method = key.getString("method");
            if (method.equals(CATALOGUE)) {
                catalogueSize = countItems(key, rows);
                return;
            }
            long users = 0;
            double hits = 0;
            double recalls = 0;
            double ndcgs = 0;
            while (rows.hasNext() && key.getBigint("kind") == VERDICT) {
                Record verdict = rows.next();
                users++;
                hits += verdict.getBigint("hits");
                recalls += (double) verdict.getBigint("hits") / verdict.getBigint("purchases");
                ndcgs += verdict.getDouble("ndcg");
            }
            double precision = hits / ProductEvaluate.LIST_LENGTH / users;
            double recall = recalls / users;
            double f1 = hits == 0 ? 0 : 2 * precision * recall / (precision + recall);
            double coverage = (double) countItems(key, rows) / catalogueSize;
            new Output(context)
                    .write(
                            method,
                            users,
                            rounded(precision),
                            rounded(recall),
                            rounded(f1),
                            rounded(ndcgs / users),
                            rounded(coverage));
        }

        private static long countItems(Record key, Iterator<Record> rows) {
            long items = 0;
            Long previous = null;
            while (rows.hasNext()) {
                rows.next();
                Long item = key.getBigint("user_or_item");
                items += item.equals(previous) ? 0 : 1;
                previous = item;
            }
            return items;
        }
    }
}
