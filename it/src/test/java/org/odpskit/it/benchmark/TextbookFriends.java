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

/** The friend job as tutorials write it: every pair of every list under a string key, with direct ties marked 0. */
public final class TextbookFriends {
    public static final class Pairs extends MapperBase {
        private Record key;
        private Record value;

        @Override
        public void setup(TaskContext context) throws IOException {
            key = context.createMapOutputKeyRecord();
            value = context.createMapOutputValueRecord();
        }

        @Override
        public void map(long row, Record record, TaskContext context) throws IOException {
            if (record.isNull(1)) {
                return;
            }
            String user = record.getString(0);
            String[] friends = record.getString(1).split(",");
            for (int i = 0; i < friends.length; i++) {
                write(user, friends[i], 0, context);
                for (int j = i + 1; j < friends.length; j++) {
                    write(friends[i], friends[j], 1, context);
                }
            }
        }

        private void write(String a, String b, long count, TaskContext context) throws IOException {
            key.set(0, a.compareTo(b) < 0 ? a + " " + b : b + " " + a);
            value.set(0, count);
            context.write(key, value);
        }
    }

    public static final class Combine extends ReducerBase {
        private Record value;

        @Override
        public void setup(TaskContext context) throws IOException {
            value = context.createMapOutputValueRecord();
        }

        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            value.set(0, sumUnlessFriends(values));
            context.write(key, value);
        }
    }

    public static final class Count extends ReducerBase {
        private Record result;

        @Override
        public void setup(TaskContext context) throws IOException {
            result = context.createOutputRecord();
        }

        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            long count = sumUnlessFriends(values);
            if (count > 0) {
                String[] pair = key.getString(0).split(" ");
                result.set(0, pair[0]);
                result.set(1, pair[1]);
                result.set(2, count);
                context.write(result);
            }
        }
    }

    static long sumUnlessFriends(Iterator<Record> values) {
        long sum = 0;
        while (values.hasNext()) {
            long count = values.next().getBigint(0);
            if (count == 0) {
                return 0;
            }
            sum += count;
        }
        return sum;
    }

    public static void main(String[] args) throws OdpsException {
        JobConf job = new JobConf();
        job.setMapperClass(Pairs.class);
        job.setCombinerClass(Combine.class);
        job.setReducerClass(Count.class);
        job.setMapOutputKeySchema(SchemaUtils.fromString("pair:string"));
        job.setMapOutputValueSchema(SchemaUtils.fromString("cnt:bigint"));
        InputUtils.addTable(TableInfo.builder().tableName("friend_in").build(), job);
        OutputUtils.addTable(TableInfo.builder().tableName("friend_out").build(), job);
        JobClient.runJob(job);
    }
}
