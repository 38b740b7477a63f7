package org.odpskit.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.odpskit.engine.api.Sketch.drive;
import static org.odpskit.engine.api.Sketch.job;
import static org.odpskit.engine.api.Sketch.lines;
import static org.odpskit.engine.api.Sketch.table;
import static org.odpskit.engine.junit.LocalOdps.row;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.ReducerBase;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.conf.JobConf.SortOrder;
import com.aliyun.odps.mapred.example.OrderedWordCount;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import com.aliyun.odps.pipeline.Pipeline;
import java.io.IOException;
import java.util.Iterator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.engine.junit.RunResult;

class PipelineTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @BeforeEach
    void createTables() {
        odps.create("CREATE TABLE src (line STRING)")
                .insert("src", row("b a c a"), row("a b d"))
                .create("CREATE TABLE more (line STRING)")
                .insert("more", row("d d d"))
                .create("CREATE TABLE out (word STRING, n BIGINT)");
    }

    @Test
    void eachStageIsSortedByTheSettingsOfTheNodeBeforeIt() {
        run(
                counting()
                        .setOutputKeySortOrder(new SortOrder[] {SortOrder.DESC})
                        .addReducer(OrderedWordCount.IdentityReducer.class),
                "src",
                "more");

        assertThat(lines(odps, "out")).containsExactly("d,4", "a,3", "b,2", "c,1");
    }

    @Test
    void aMiddleStageMayHaveItsOwnPartitionerAndTaskCount() {
        RunResult result = run(
                counting()
                        .setNumTasks(3)
                        .addReducer(ByWord.class)
                        .setOutputKeySchema(SchemaUtils.fromString("word:string"))
                        .setOutputValueSchema(SchemaUtils.fromString("word:string,n:bigint"))
                        .setPartitionerClass(ShuffleApiTest.ByInitial.class)
                        .addReducer(OrderedWordCount.IdentityReducer.class)
                        .setNumTasks(2),
                "src");

        assertThat(lines(odps, "out")).containsExactly("a,3", "c,1", "b,2", "d,1");
        assertThat(result.jobs().get(0).stages())
                .map(stage -> stage.recordsPerTask().size())
                .containsExactly(1, 3, 1, 2);
    }

    @Test
    void aPipelineOfOneMapperIsMapOnly() {
        odps.create("CREATE TABLE loud (line STRING)");
        Pipeline pipeline =
                Pipeline.builder().addMapper(InputsTest.Shouter.class).createPipeline();

        drive(odps, () -> {
            JobConf job = new JobConf();
            InputUtils.addTable(table("more").build(), job);
            OutputUtils.addTable(table("loud").build(), job);
            JobClient.runJob(job, pipeline);
        });

        assertThat(lines(odps, "loud")).containsExactly("D D D");
    }

    @Test
    void aNodeWithoutItsSchemaIsRefused() {
        Pipeline.Builder pipeline = Pipeline.builder()
                .addMapper(OrderedWordCount.TokenizerMapper.class)
                .addReducer(OrderedWordCount.IdentityReducer.class);

        assertThatThrownBy(() -> run(pipeline, "src"))
                .isInstanceOf(UserException.class)
                .message()
                .containsIgnoringCase("schema");
    }

    private static Pipeline.Builder counting() {
        return Pipeline.builder()
                .addMapper(OrderedWordCount.TokenizerMapper.class)
                .setOutputKeySchema(SchemaUtils.fromString("word:string"))
                .setOutputValueSchema(SchemaUtils.fromString("n:bigint"))
                .addReducer(OrderedWordCount.SumReducer.class)
                .setOutputKeySchema(SchemaUtils.fromString("n:bigint"))
                .setOutputValueSchema(SchemaUtils.fromString("word:string,n:bigint"));
    }

    private RunResult run(Pipeline.Builder pipeline, String... inputs) {
        return drive(odps, () -> {
            JobConf job = new JobConf();
            for (String input : inputs) {
                InputUtils.addTable(table(input).build(), job);
            }
            OutputUtils.addTable(table("out").build(), job);
            JobClient.runJob(job, pipeline.createPipeline());
        });
    }

    static final class ByWord extends ReducerBase {
        @Override
        public void reduce(Record key, Iterator<Record> values, TaskContext context) throws IOException {
            Record word = context.createOutputKeyRecord();
            while (values.hasNext()) {
                Record value = values.next();
                word.set(0, value.get(0));
                context.write(word, value);
            }
        }
    }
}
