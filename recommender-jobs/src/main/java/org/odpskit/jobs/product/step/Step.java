package org.odpskit.jobs.product.step;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsException;
import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.Mapper;
import com.aliyun.odps.mapred.Reducer;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.conf.JobConf.SortOrder;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.util.Arrays;
import org.odpskit.jobs.support.Jobs;

/** Describes one MapReduce job, from its inputs to its outputs, and runs it. */
public final class Step {
    private final JobConf job;

    /** A step whose tasks see the given settings. */
    public Step(JobConf settings) {
        job = new JobConf(settings);
    }

    public Step read(TableInfo table) {
        InputUtils.addTable(table, job);
        return this;
    }

    public Step map(Class<? extends Mapper> mapper) {
        job.setMapperClass(mapper);
        return this;
    }

    /** The shuffle's key, as {@code name:type,...}. Rows are sorted by all of it. */
    public Step key(String columns) {
        job.setMapOutputKeySchema(SchemaUtils.fromString(columns));
        return this;
    }

    public Step descending(String keyColumn) {
        job.setOutputKeySortOrder(Arrays.stream(job.getMapOutputKeySchema())
                .map(column -> column.getName().equals(keyColumn) ? SortOrder.DESC : SortOrder.ASC)
                .toArray(SortOrder[]::new));
        return this;
    }

    /** Gives one {@code reduce} call all rows that agree in these leading key columns, sorted by the others. */
    public Step groupBy(String... keyColumns) {
        job.setOutputGroupingColumns(keyColumns);
        return partitionBy(keyColumns);
    }

    /** Gives one reducer all groups that agree in these leading key columns, one after the other. */
    public Step partitionBy(String... keyColumns) {
        job.setPartitionColumns(keyColumns);
        return this;
    }

    public Step value(String columns) {
        return value(SchemaUtils.fromString(columns));
    }

    public Step value(Column[] columns) {
        job.setMapOutputValueSchema(columns);
        return this;
    }

    public Step combine(Class<? extends Reducer> combiner) {
        job.setCombinerClass(combiner);
        return this;
    }

    public Step reduce(Class<? extends Reducer> reducer) {
        job.setReducerClass(reducer);
        return this;
    }

    public Step withOneReducer() {
        job.setNumReduceTasks(1);
        return this;
    }

    public Step write(TableInfo table) {
        OutputUtils.addTable(table, job);
        return this;
    }

    public Counters run() throws OdpsException {
        return Jobs.run(job);
    }
}
