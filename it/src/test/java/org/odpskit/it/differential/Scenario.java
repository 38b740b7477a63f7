package org.odpskit.it.differential;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.Job;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.Mapper;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.Reducer;
import com.aliyun.odps.mapred.conf.JobConf.SortOrder;
import com.aliyun.odps.mapred.example.Identity;
import com.aliyun.odps.mapred.example.OrderedWordCount;
import com.aliyun.odps.mapred.example.WordCount;
import com.aliyun.odps.mapred.example.WordCount2;
import com.aliyun.odps.mapred.example.WordCountWithMultiInsert;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import com.aliyun.odps.pipeline.Pipeline;
import java.util.Arrays;
import java.util.Locale;

/** Drivers that both runners are given. Each writes the table of its own name. */
public enum Scenario {
    WORD_COUNT(Shape.COUNTS, out -> WordCount.main(new String[] {"lines", out})),
    IDENTITY(Shape.LINES, out -> Identity.main(new String[] {"lines", out})),
    // The next two drivers end with System.exit, so their jobs are put together here from their classes.
    WORD_COUNT_WITH_JOB(Shape.COUNTS, out -> {
        Job job = job(WordCount2.TokenizerMapper.class, out, input("lines"));
        shuffle(job, "word:string", "count:bigint", WordCount2.SumReducer.class);
        job.setCombinerClass(WordCount2.SumCombiner.class);
        job.submit();
        job.waitForCompletion();
    }),
    PIPELINE(Shape.COUNTS, out -> {
        Job job = job(MapperBase.class, out, input("lines"));
        job.setNumReduceTasks(1);
        JobClient.runJob(
                job,
                Pipeline.builder()
                        .addMapper(OrderedWordCount.TokenizerMapper.class)
                        .setOutputKeySchema(SchemaUtils.fromString("word:string"))
                        .setOutputValueSchema(SchemaUtils.fromString("count:bigint"))
                        .addReducer(OrderedWordCount.SumReducer.class)
                        .setOutputKeySchema(SchemaUtils.fromString("count:bigint"))
                        .setOutputValueSchema(SchemaUtils.fromString("word:string,count:bigint"))
                        .addReducer(OrderedWordCount.IdentityReducer.class)
                        .createPipeline());
    }),
    ONE_LABELLED_OUTPUT(Shape.COUNTS, out -> {
        Job job = job(WordCount.TokenizerMapper.class, out, input("lines"));
        shuffle(job, "word:string", "count:bigint", WordCountWithMultiInsert.SumReducer.class);
        OutputUtils.setTables(new TableInfo[] {input(out).label("only").build()}, job);
        JobClient.runJob(job);
    }),
    MAP_ONLY(Shape.EVENTS, out -> JobClient.runJob(job(Tasks.Copy.class, out, input("events")))),
    SEVERAL_INPUTS(
            Shape.LINES,
            out -> JobClient.runJob(job(
                    Tasks.Describe.class,
                    out,
                    input("events", "t", "s").partSpec("dt=1").label("first"),
                    input("events", "t", "s").partSpec("dt=2/hh=1").label("second"),
                    input("stock").projectName("other").label("stock")))),
    EMPTY_INPUT(Shape.LINES, out -> JobClient.runJob(job(Tasks.Lifecycle.class, out, input("empty")))),
    NO_INPUT(Shape.LINES, out -> {
        Job job = job(Tasks.Lifecycle.class, out);
        job.setNumMapTasks(2);
        JobClient.runJob(job);
    }),
    A_MAPPER_FOR_EACH_FILE(Shape.LINES, out -> JobClient.runJob(job(Tasks.Lifecycle.class, out, input("events")))),
    RESOURCES(Shape.LINES, out -> JobClient.runJob(job(Tasks.ReadResources.class, out))),
    STRING_ORDER(Shape.LINES, out -> JobClient.runJob(sums(out, "s:string"))),
    ORDER_OF_OTHER_TYPES(Shape.LINES, out -> JobClient.runJob(sums(out, "b:boolean,t:datetime,d:double"))),
    MIXED_DIRECTIONS(Shape.LINES, out -> {
        Job job = sums(out, "b:boolean,s:string,d:double");
        job.setOutputKeySortOrder(new SortOrder[] {SortOrder.DESC, SortOrder.ASC, SortOrder.DESC});
        JobClient.runJob(job);
    }),
    COMBINER_AND_REDUCERS(Shape.LINES, out -> {
        Job job = sums(out, "s:string,b:boolean");
        job.setCombinerClass(Tasks.SumCombiner.class);
        job.setNumReduceTasks(3);
        JobClient.runJob(job);
    }),
    SECONDARY_SORT(Shape.LINES, out -> {
        Job job = job(Tasks.Shuffle.class, out, input("events", "s", "id", "n", "d"));
        shuffle(job, "s:string,id:bigint", "n:bigint,d:double", Tasks.ListValues.class);
        job.setOutputKeySortOrder(new SortOrder[] {SortOrder.ASC, SortOrder.DESC});
        job.setOutputGroupingColumns(new String[] {"s"});
        job.setPartitionColumns(new String[] {"s"});
        job.setNumReduceTasks(3);
        JobClient.runJob(job);
    }),
    PARTITIONER(Shape.LINES, out -> {
        Job job = job(Tasks.Shuffle.class, out, input("events", "n", "id"));
        shuffle(job, "n:bigint", "id:bigint", Tasks.ListKeys.class);
        job.setPartitionerClass(Tasks.ByRemainder.class);
        job.setNumReduceTasks(4);
        JobClient.runJob(job);
    }),
    LABELLED_OUTPUTS(Shape.LINES, out -> {
        Job job = sums(out, "s:string");
        job.setReducerClass(Tasks.Distribute.class);
        job.addOutput(input("parity").partSpec("kind=even").label("even").build());
        job.addOutput(input("parity").partSpec("kind=odd").label("odd").build());
        JobClient.runJob(job);
    }),
    NEWER_TYPES(Shape.NEWER_TYPES, out -> {
        Job job = job(Tasks.Shuffle.class, out, input("newer"));
        shuffle(job, "id:bigint", "a:tinyint,b:smallint,c:int,d:float,e:decimal", Tasks.Join.class);
        JobClient.runJob(job);
    }),
    COUNTERS_FOR_THE_NEXT_JOB(Shape.LINES, out -> {
        Counters counters = JobClient.runJob(sums(out, "s:string")).getCounters();
        long mapped = counters.findCounter("rows", "mapped").getValue();
        long groups = counters.findCounter("rows", "groups").getValue();
        JobClient.runJob(job(Tasks.Describe.class, out, input(out).label(mapped + " in " + groups)));
    }),

    REUSED_TEXT(Shape.LINES, out -> {
        Job job = job(Tasks.ReuseText.class, out);
        shuffle(job, "word:string", "n:bigint", Tasks.Sum.class);
        JobClient.runJob(job);
    }),
    AWKWARD_STRINGS(Shape.LINES, out -> JobClient.runJob(job(Tasks.WriteAwkwardStrings.class, out))),
    RECORD_NUMBERS(
            Shape.LINES,
            out -> JobClient.runJob(
                    job(Tasks.WriteNumbers.class, out, input("stock").projectName("other")))),
    APPEND(Shape.LINES, out -> {
        Job job = job(Tasks.Lifecycle.class, out);
        job.setOutputOverwrite(false);
        JobClient.runJob(job);
        JobClient.runJob(job);
    });

    /** Column lists of the tables. */
    static final class Shape {
        static final String LINES = "(line STRING)";
        static final String COUNTS = "(word STRING, n BIGINT)";
        static final String EVENTS = "(id BIGINT, s STRING, n BIGINT, d DOUBLE, b BOOLEAN, t DATETIME)";
        static final String NEWER_TYPES = "(id BIGINT, a TINYINT, b SMALLINT, c INT, d FLOAT, e DECIMAL)";
    }

    private interface Driver {
        void run(String output) throws OdpsException;
    }

    final String columns;
    private final Driver driver;

    Scenario(String columns, Driver driver) {
        this.columns = columns;
        this.driver = driver;
    }

    /** Runs the named scenarios in turn. */
    public static void main(String[] names) throws OdpsException {
        for (String name : names) {
            System.err.println("Scenario " + name);
            valueOf(name).driver.run(valueOf(name).table());
        }
    }

    String table() {
        return "out_" + name().toLowerCase(Locale.ROOT);
    }

    private static TableInfo.TableInfoBuilder input(String table, String... columns) {
        TableInfo.TableInfoBuilder input = TableInfo.builder().tableName(table);
        return columns.length == 0 ? input : input.cols(columns);
    }

    private static Job job(Class<? extends Mapper> mapper, String output, TableInfo.TableInfoBuilder... inputs) {
        Job job = new Job();
        job.setMapperClass(mapper);
        job.setNumReduceTasks(0);
        Arrays.stream(inputs).forEach(input -> job.addInput(input.build()));
        job.addOutput(input(output).build());
        return job;
    }

    private static void shuffle(Job job, String key, String value, Class<? extends Reducer> reducer) {
        job.setMapOutputKeySchema(SchemaUtils.fromString(key));
        job.setMapOutputValueSchema(SchemaUtils.fromString(value));
        job.setReducerClass(reducer);
        job.setNumReduceTasks(1);
    }

    /** Sums the column n of the events by the columns of the key. */
    private static Job sums(String output, String key) {
        Job job = job(Tasks.Shuffle.class, output, input("events", (key.replaceAll(":\\w+", "") + ",n").split(",")));
        shuffle(job, key, "n:bigint", Tasks.Sum.class);
        return job;
    }
}
