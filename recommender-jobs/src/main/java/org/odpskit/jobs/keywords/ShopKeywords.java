package org.odpskit.jobs.keywords;

import com.aliyun.odps.OdpsException;
import com.aliyun.odps.counter.Counter;
import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.odpskit.jobs.support.Jobs;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/** The job {@code keywords}: how often each dictionary word occurs in each shop's text. Arguments: input, output. */
public final class ShopKeywords {
    /** The shop's id leads, since a {@link RowTally} needs a first column that is never null. */
    private static final String KEY = "shop_id:string,mall_id:string,mall_name:string,shop_name:string,word:string";

    private static final int WORD = 4;
    private static final String COUNTERS = "Keywords";
    private static final String FOUND = "words found";

    private ShopKeywords() {}

    public static void main(String[] args) throws OdpsException {
        TableArguments tables = new TableArguments(args, "shop_items", "dwd_shop_tags");
        JobConf job = new JobConf();
        KeywordSettings settings = KeywordSettings.check(job);
        addResources(job, settings.dictionaries);
        // The text may be one of the other four, as when shops are tagged by their names.
        String[] columns = Stream.of("shop_id", "mall_id", "mall_name", "shop_name", settings.column)
                .distinct()
                .toArray(String[]::new);
        InputUtils.addTable(tables.select(0, columns), job);
        OutputUtils.addTable(tables.get(1), job);
        job.setMapperClass(WordMapper.class);
        job.setCombinerClass(SumCombiner.class);
        job.setReducerClass(TagReducer.class);
        job.setMapOutputKeySchema(SchemaUtils.fromString(KEY));
        job.setMapOutputValueSchema(RowTally.valueSchema("occurrences:bigint"));

        if (Jobs.countedNone(Jobs.run(job), COUNTERS, FOUND)) {
            Jobs.warn("No word of " + String.join(", ", settings.dictionaries) + " occurs in the column "
                    + settings.column + ". Check the settings " + KeywordSettings.COLUMN + ", "
                    + KeywordSettings.FORMAT + " and " + KeywordSettings.CHARSET + ".");
        }
    }

    /** {@code setResources} replaces the list, which already holds the job's jar. */
    private static void addResources(JobConf job, List<String> names) {
        Set<String> resources = new LinkedHashSet<>();
        if (job.getResources() != null) {
            Collections.addAll(resources, job.getResources());
        }
        resources.addAll(names);
        job.setResources(String.join(",", resources));
    }

    private static long sum(Iterator<Record> counts) {
        long sum = 0;
        while (counts.hasNext()) {
            sum += counts.next().getBigint(0);
        }
        return sum;
    }

    /** Loads the dictionaries once, and counts their words in each row. */
    public static final class WordMapper extends MapperBase {
        private final RowTally tally = new RowTally();
        private WordFinder finder;
        private String column;
        private Record key;
        private Record count;

        @Override
        public void setup(TaskContext context) throws IOException {
            KeywordSettings settings = new KeywordSettings(context.getJobConf());
            Dictionary dictionary = new Dictionary(settings);
            for (String name : settings.dictionaries) {
                dictionary.read(name, context.readResourceFileAsStream(name));
            }
            finder = new WordFinder(dictionary, settings.match);
            column = settings.column;
            key = context.createMapOutputKeyRecord();
            count = context.createMapOutputValueRecord();
        }

        @Override
        public void map(long number, Record row, TaskContext context) throws IOException {
            if (Objects.toString(row.get(0), "").isEmpty()) {
                tally.skip("without a shop_id");
            } else if (row.isNull(column)) {
                tally.skip("without text");
            } else {
                tally.use();
                send(row, finder.count(row.get(column).toString()), context);
            }
        }

        private void send(Record row, Map<String, Long> counts, TaskContext context) throws IOException {
            if (counts.isEmpty()) {
                return;
            }
            for (int i = 0; i < WORD; i++) {
                key.setString(i, Objects.toString(row.get(i), null));
            }
            for (Map.Entry<String, Long> word : counts.entrySet()) {
                key.setString(WORD, word.getKey());
                count.setBigint(0, word.getValue());
                context.write(key, count);
            }
        }

        @Override
        public void cleanup(TaskContext context) throws IOException {
            tally.send(context);
        }
    }

    /** Adds up counts before the shuffle. */
    public static final class SumCombiner extends ReducerBase {
        private Record count;

        @Override
        public void setup(TaskContext context) throws IOException {
            count = context.createMapOutputValueRecord();
        }

        @Override
        public void reduce(Record key, Iterator<Record> counts, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.forward(counts, context);
                return;
            }
            count.setBigint(0, sum(counts));
            context.write(key, count);
        }
    }

    /** Writes one row per shop and word. */
    public static final class TagReducer extends ReducerBase {
        private Record tag;
        private Counter found;

        @Override
        public void setup(TaskContext context) throws IOException {
            tag = context.createOutputRecord();
            found = context.getCounter(COUNTERS, FOUND);
        }

        @Override
        public void reduce(Record key, Iterator<Record> counts, TaskContext context) throws IOException {
            if (RowTally.isTally(key)) {
                RowTally.check(counts);
                return;
            }
            long count = sum(counts);
            found.increment(count);
            tag.set(new Object[] {
                key.get("mall_id"),
                key.get("mall_name"),
                key.get("shop_id"),
                key.get("shop_name"),
                key.get("word"),
                count
            });
            context.write(tag);
        }
    }
}
