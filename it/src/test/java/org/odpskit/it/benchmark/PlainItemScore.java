package org.odpskit.it.benchmark;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.IOException;
import java.util.Iterator;

/** Each item's summed behaviour weights, written the plain way: all six columns are read, and there is no combiner. */
public final class PlainItemScore {
    public static final class Weigh extends MapperBase {
        private static final double[] WEIGHTS = {0, 0.1, 0.2, 0.5, 1};

        private Record key;
        private Record value;

        @Override
        public void setup(TaskContext context) throws IOException {
            key = context.createMapOutputKeyRecord();
            value = context.createMapOutputValueRecord();
        }

        @Override
        public void map(long row, Record record, TaskContext context) throws IOException {
            key.setBigint(0, record.getBigint(1));
            key.setBigint(1, record.getBigint(4));
            value.setDouble(0, WEIGHTS[record.getBigint(2).intValue()]);
            context.write(key, value);
        }
    }

    public static final class Sum extends ReducerBase {
        private Record result;

        @Override
        public void setup(TaskContext context) throws IOException {
            result = context.createOutputRecord();
        }

        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            double score = 0;
            while (values.hasNext()) {
                score += values.next().getDouble(0);
            }
            result.setBigint(0, key.getBigint(0));
            result.setBigint(1, key.getBigint(1));
            result.setDouble(2, score);
            context.write(result);
        }
    }

    public static void main(String[] args) throws OdpsException {
        JobConf job = new JobConf();
        job.setMapperClass(Weigh.class);
        job.setReducerClass(Sum.class);
        job.setMapOutputKeySchema(SchemaUtils.fromString("item_id:bigint,item_category:bigint"));
        job.setMapOutputValueSchema(SchemaUtils.fromString("weight:double"));
        InputUtils.addTable(TableInfo.builder().tableName("train_user").build(), job);
        OutputUtils.addTable(TableInfo.builder().tableName("train_item_score").build(), job);
        JobClient.runJob(job);
    }
}
