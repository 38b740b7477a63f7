package org.odpskit.jobs.product.recommend;

import com.aliyun.odps.OdpsException;
import org.odpskit.jobs.product.log.LogReader;
import org.odpskit.jobs.product.log.ProductSettings;
import org.odpskit.jobs.support.TableArguments;

/** Writes each user's best items, each with a score and a reason. */
public final class Recommend {
    private Recommend() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, LogReader.DEFAULT_TABLE, "user_recommendation");
        Recommender.run(ProductSettings.load(), LogReader.input(tables), tables.get(1));
    }
}
