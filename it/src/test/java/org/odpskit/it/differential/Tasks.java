package org.odpskit.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.Partitioner;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.TaskContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The task classes of the {@link Scenario}s. They use nothing but the SDK, so that both runners can load them. */
final class Tasks {
    private Tasks() {}

    /** Writes each row as it reads it. */
    static final class Copy extends MapperBase {
        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            write(context, TableInfo.DEFAULT_LABEL, row.toArray());
        }
    }

    /** Writes where each row came from, and what Java sees in it. */
    static final class Describe extends MapperBase {
        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            TableInfo input = context.getInputTableInfo();
            String source = input.getLabel() + " " + input.getProjectName() + "." + input.getTableName();
            // Without partitions the cluster's classes give an empty map, and the vendor's runner null.
            Map<String, String> partition = requireNonNullElse(input.getPartSpec(), Map.of());
            write(context, TableInfo.DEFAULT_LABEL, source + partition + describe(row));
        }
    }

    /** Sends the row's first cells to the shuffle as the key, and the others as the value. */
    static final class Shuffle extends MapperBase {
        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            context.getCounter("rows", "mapped").increment(1);
            emit(context, row.toArray());
        }
    }

    /** Writes one line when it starts, and the number of its rows when it ends. */
    static final class Lifecycle extends MapperBase {
        private int rows;

        @Override
        public void setup(TaskContext context) throws IOException {
            write(context, TableInfo.DEFAULT_LABEL, "setup");
        }

        @Override
        public void map(long number, Record row, TaskContext context) {
            rows++;
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            write(context, TableInfo.DEFAULT_LABEL, "cleanup after " + rows);
        }
    }

    /** Writes what a file resource and a table resource hold. */
    static final class ReadResources extends MapperBase {
        @Override
        public void setup(TaskContext context) throws IOException {
            try (InputStream file = context.readResourceFileAsStream("words.txt")) {
                write(context, TableInfo.DEFAULT_LABEL, "[" + new String(file.readAllBytes(), UTF_8) + "]");
            }
            for (Iterator<Record> rows = context.readResourceTable("stock"); rows.hasNext(); ) {
                write(context, TableInfo.DEFAULT_LABEL, describe(rows.next()));
            }
        }
    }

    /** Sends the keys a, b and c in one and the same object. */
    static final class ReuseText extends MapperBase {
        @Override
        public void setup(TaskContext context) throws IOException {
            Text text = new Text();
            for (String word : List.of("a", "b", "c")) {
                text.set(word);
                emit(context, text, 1L);
            }
        }
    }

    /** Writes strings that the vendor's files do not keep. */
    static final class WriteAwkwardStrings extends MapperBase {
        @Override
        public void setup(TaskContext context) throws IOException {
            write(context, TableInfo.DEFAULT_LABEL, "C:\\New");
            write(context, TableInfo.DEFAULT_LABEL, " edges ");
        }
    }

    /** Writes the number that comes with each record. */
    static final class WriteNumbers extends MapperBase {
        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            write(context, TableInfo.DEFAULT_LABEL, "record " + number);
        }
    }

    static final class SumCombiner extends ReducerBase {
        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            Record value = context.createMapOutputValueRecord();
            value.set(0, sum(values));
            context.write(key, value);
        }
    }

    /** Writes each key with the sum of its values. */
    static final class Sum extends ReducerBase {
        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            context.getCounter("rows", "groups").increment(1);
            write(context, TableInfo.DEFAULT_LABEL, describe(key) + sum(values));
        }
    }

    /** Writes each group as one line, with its values in the order of their arrival. */
    static final class ListValues extends ReducerBase {
        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            StringBuilder line = new StringBuilder("[" + key.get(0) + "]");
            values.forEachRemaining(value -> line.append(describe(value)));
            write(context, TableInfo.DEFAULT_LABEL, line.toString());
        }
    }

    /** Writes all its keys as one line, which shows what the partitioner sent together. */
    static final class ListKeys extends ReducerBase {
        private final List<Object> keys = new ArrayList<>();

        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) {
            keys.add(key.get(0));
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            write(context, TableInfo.DEFAULT_LABEL, keys.toString());
        }
    }

    /** Writes to three outputs of two shapes. */
    static final class Distribute extends ReducerBase {
        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            long sum = sum(values);
            write(context, TableInfo.DEFAULT_LABEL, describe(key));
            write(context, sum % 2 == 0 ? "even" : "odd", key.get(0), sum);
        }
    }

    /** Writes each key beside each of its values. */
    static final class Join extends ReducerBase {
        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            while (values.hasNext()) {
                Object[] value = values.next().toArray();
                write(
                        context,
                        TableInfo.DEFAULT_LABEL,
                        Stream.concat(Arrays.stream(key.toArray()), Arrays.stream(value))
                                .toArray());
            }
        }
    }

    static final class ByRemainder extends Partitioner {
        @Override
        public int getPartition(Record key, Record value, int partitions) {
            return key.get(0) == null ? 0 : Math.floorMod(key.getBigint(0), partitions);
        }
    }

    private static String describe(Record row) {
        return Arrays.stream(row.toArray())
                .map(cell -> cell instanceof Date time ? "at " + time.getTime() : String.valueOf(cell))
                .collect(joining("|", "[", "]"));
    }

    private static long sum(Iterator<Record> values) {
        long sum = 0;
        while (values.hasNext()) {
            sum += requireNonNullElse(values.next().getBigint(0), 0L);
        }
        return sum;
    }

    private static void emit(TaskContext context, Object... cells) throws IOException {
        Record key = context.createMapOutputKeyRecord();
        Record value = context.createMapOutputValueRecord();
        key.set(Arrays.copyOf(cells, key.getColumnCount()));
        value.set(Arrays.copyOfRange(cells, key.getColumnCount(), cells.length));
        context.write(key, value);
    }

    private static void write(TaskContext context, String label, Object... cells) throws IOException {
        Record row = context.createOutputRecord(label);
        row.set(cells);
        context.write(row, label);
    }
}
