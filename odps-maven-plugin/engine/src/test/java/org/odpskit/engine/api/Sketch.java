package org.odpskit.engine.api;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.Mapper;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.Reducer;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.TaskContext;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.engine.junit.RunResult;

/**
 * A job written inside its test. Tasks share nothing with the driver, so their lambdas travel serialized in the
 * JobConf, and may capture only serializable values.
 */
final class Sketch {
    interface Step extends Serializable {
        void run(Mapper.TaskContext context) throws IOException;
    }

    interface MapStep extends Serializable {
        void map(Record row, Mapper.TaskContext context) throws IOException;
    }

    interface ReduceStep extends Serializable {
        void reduce(Record key, Iterator<Record> values, Reducer.TaskContext context) throws IOException;
    }

    interface Driver {
        void main() throws Exception;
    }

    private final List<Consumer<JobConf>> settings = new ArrayList<>();

    private Sketch() {}

    /** A map-only job, until it is given a reducer. */
    static Sketch job() {
        return new Sketch().with(job -> job.setMapperClass(SketchMapper.class)).reducers(0);
    }

    /** A map-only job that writes each row as it reads it. */
    static Sketch copy(String input, String output) {
        return job().from(input).to(output).map((row, context) -> write(context, row.toArray()));
    }

    /** A job without input, whose one mapper takes the step and writes to the table "out". */
    static Sketch once(Step step) {
        return job().to("out").setup(step);
    }

    Sketch with(Consumer<JobConf> setting) {
        settings.add(setting);
        return this;
    }

    Sketch from(String table) {
        return from(table(table));
    }

    Sketch from(TableInfo.TableInfoBuilder table) {
        return with(job -> InputUtils.addTable(table.build(), job));
    }

    Sketch to(String table) {
        return to(table(table));
    }

    Sketch to(TableInfo.TableInfoBuilder table) {
        return with(job -> OutputUtils.addTable(table.build(), job));
    }

    Sketch shuffle(String keySchema, String valueSchema) {
        return with(job -> job.setMapOutputKeySchema(SchemaUtils.fromString(keySchema)))
                .with(job -> job.setMapOutputValueSchema(SchemaUtils.fromString(valueSchema)));
    }

    Sketch reducers(int count) {
        return with(job -> job.setNumReduceTasks(count));
    }

    Sketch setup(Step step) {
        return with(job -> job.set("sketch.setup", freeze(step)));
    }

    Sketch map(MapStep step) {
        return with(job -> job.set("sketch.map", freeze(step)));
    }

    /** Sends each row to the shuffle, its first cells as the key. */
    Sketch mapAsIs() {
        return map((row, context) -> emit(context, row.toArray()));
    }

    Sketch combine(ReduceStep step) {
        return with(job -> job.set("sketch.combine", freeze(step)))
                .with(job -> job.setCombinerClass(SketchCombiner.class));
    }

    Sketch reduce(ReduceStep step) {
        return with(job -> job.set("sketch.reduce", freeze(step)))
                .with(job -> job.setReducerClass(SketchReducer.class))
                .reducers(1);
    }

    /** Writes each key beside each of its values. */
    Sketch reduceAsIs() {
        return reduce((key, values, context) -> {
            while (values.hasNext()) {
                Object[] value = values.next().toArray();
                write(
                        context,
                        Stream.concat(Arrays.stream(key.toArray()), Arrays.stream(value))
                                .toArray());
            }
        });
    }

    /** Writes each key's first column with the sum of its values. */
    Sketch reduceToSums() {
        return reduce((key, values, context) -> write(context, key.get(0), sum(values)));
    }

    /** Only a driver may call this: a new JobConf takes the session's defaults. */
    JobConf conf() {
        JobConf job = new JobConf();
        settings.forEach(setting -> setting.accept(job));
        return job;
    }

    RunResult runOn(LocalOdps odps) {
        return drive(odps, () -> JobClient.runJob(conf()));
    }

    static RunResult drive(LocalOdps odps, Driver driver) {
        Main.driver = driver;
        return odps.run(Main.class);
    }

    /** Reads "[project.]table[/dt=1/hh=2]", leaving the project unset as most drivers do. */
    static TableInfo.TableInfoBuilder table(String text) {
        String[] parts = text.split("/", 2);
        String[] names = parts[0].split("\\.");
        TableInfo.TableInfoBuilder table = TableInfo.builder().tableName(names[names.length - 1]);
        if (names.length > 1) {
            table.projectName(names[0]);
        }
        return parts.length > 1 ? table.partSpec(parts[1]) : table;
    }

    static void emit(TaskContext context, Object... cells) throws IOException {
        Record key = context.createMapOutputKeyRecord();
        Record value = context.createMapOutputValueRecord();
        key.set(Arrays.copyOf(cells, key.getColumnCount()));
        value.set(Arrays.copyOfRange(cells, key.getColumnCount(), cells.length));
        context.write(key, value);
    }

    static void write(TaskContext context, Object... cells) throws IOException {
        writeTo(TableInfo.DEFAULT_LABEL, context, cells);
    }

    static void writeTo(String label, TaskContext context, Object... cells) throws IOException {
        Record row = context.createOutputRecord(label);
        row.set(cells);
        context.write(row, label);
    }

    static long sum(Iterator<Record> values) {
        long sum = 0;
        while (values.hasNext()) {
            sum += values.next().getBigint(0);
        }
        return sum;
    }

    /** A table's rows in stored order, each as its cells joined by commas. */
    static List<String> lines(LocalOdps odps, String table) {
        return odps.rows(table).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining(",")))
                .toList();
    }

    private static String freeze(Serializable step) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(step);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static <T> T thaw(TaskContext context, String name, Class<T> type) throws IOException {
        String frozen = context.getJobConf().get(name);
        if (frozen == null) {
            return null;
        }
        try (ObjectInputStream in = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(frozen)))) {
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    public static final class Main {
        private static Driver driver;

        public static void main(String[] args) throws Exception {
            driver.main();
        }
    }

    static final class SketchMapper extends MapperBase {
        private MapStep step;

        @Override
        public void setup(TaskContext context) throws IOException {
            step = thaw(context, "sketch.map", MapStep.class);
            Step first = thaw(context, "sketch.setup", Step.class);
            if (first != null) {
                first.run(context);
            }
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            if (step != null) {
                step.map(row, context);
            }
        }
    }

    static class SketchReducer extends ReducerBase {
        ReduceStep step;

        @Override
        public void setup(TaskContext context) throws IOException {
            step = thaw(context, "sketch.reduce", ReduceStep.class);
        }

        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            step.reduce(key, values, context);
        }
    }

    static final class SketchCombiner extends SketchReducer {
        @Override
        public void setup(TaskContext context) throws IOException {
            step = thaw(context, "sketch.combine", ReduceStep.class);
        }
    }
}
