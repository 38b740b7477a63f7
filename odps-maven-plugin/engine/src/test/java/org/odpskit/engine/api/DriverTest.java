package org.odpskit.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.odpskit.engine.api.Refusals.assertRefused;
import static org.odpskit.engine.api.Sketch.copy;
import static org.odpskit.engine.api.Sketch.drive;
import static org.odpskit.engine.api.Sketch.emit;
import static org.odpskit.engine.api.Sketch.job;
import static org.odpskit.engine.api.Sketch.lines;
import static org.odpskit.engine.api.Sketch.once;
import static org.odpskit.engine.api.Sketch.table;
import static org.odpskit.engine.api.Sketch.write;
import static org.odpskit.engine.junit.LocalOdps.row;

import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.data.VolumeInfo;
import com.aliyun.odps.mapred.Job;
import com.aliyun.odps.mapred.JobClient;
import com.aliyun.odps.mapred.JobStatus;
import com.aliyun.odps.mapred.MapperBase;
import com.aliyun.odps.mapred.RunningJob;
import com.aliyun.odps.mapred.conf.JobConf;
import com.aliyun.odps.mapred.utils.InputUtils;
import com.aliyun.odps.mapred.utils.OutputUtils;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.engine.junit.RunResult;

class DriverTest {
    private static int sharedByMistake;

    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    enum Seen {
        ROWS
    }

    @BeforeEach
    void createTables() {
        odps.create("CREATE TABLE src (word STRING, n BIGINT)")
                .insert("src", row("a", 1), row("b", 2), row("a", 4))
                .create("CREATE TABLE middle (word STRING, n BIGINT)")
                .create("CREATE TABLE out (word STRING, n BIGINT)")
                .insert("out", row("old", 0));
    }

    @Test
    void theDriverReadsCountersSummedOverTasksAndStages() {
        Sketch job = job().from("src")
                .from("out")
                .to("middle")
                .shuffle("word:string", "n:bigint")
                .map((row, context) -> {
                    context.getCounter(Seen.ROWS).increment(1);
                    context.getCounter("both", "stages").increment(1);
                    emit(context, row.toArray());
                })
                .reduce((key, values, context) ->
                        context.getCounter("both", "stages").increment(100))
                .reducers(2);
        List<Long> read = new ArrayList<>();

        drive(odps, () -> {
            Counters counters = JobClient.runJob(job.conf()).getCounters();
            read.add(counters.findCounter(Seen.ROWS).getValue());
            read.add(counters.findCounter("both", "stages").getValue());
            read.add(counters.findCounter("never", "used").getValue());
        });

        assertThat(read).containsExactly(4L, 304L, 0L);
    }

    @Test
    void jobWorksAsWellAsJobClient() {
        drive(odps, () -> {
            Job job = new Job(copy("src", "out").conf());
            job.submit();
            assertThat(job.waitForCompletion()).isTrue();
            assertThat(job.isComplete()).isTrue();
            assertThat(job.getJobStatus()).isEqualTo(JobStatus.SUCCEEDED);
            assertThat(job.mapProgress()).isEqualTo(1);
            assertThat(job.getInstanceID()).isNotBlank();
        });

        assertThat(lines(odps, "out")).containsExactly("a,1", "b,2", "a,4");
    }

    @Test
    void aFailedJobFailsTheRunEvenIfItsDriverOnlyLooks() {
        List<String> seen = new ArrayList<>();

        assertThatThrownBy(() -> drive(odps, () -> {
                    RunningJob job = JobClient.submitJob(failing().conf());
                    job.waitForCompletion();
                    seen.add(job.getJobStatus() + " " + job.getDiagnostics());
                }))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("out of luck");
        assertThat(seen).singleElement().asString().startsWith("FAILED").contains("out of luck");
    }

    @Test
    void aLaterJobReadsWhatAnEarlierOneWroteWithCountersOfItsOwn() {
        Sketch sums = job().from("middle")
                .to("out")
                .shuffle("word:string", "n:bigint")
                .mapAsIs()
                .reduceToSums();

        RunResult result = drive(odps, () -> {
            JobClient.runJob(copy("src", "middle")
                    .setup(context -> context.getCounter(Seen.ROWS).increment(1))
                    .conf());
            assertThat(JobClient.runJob(sums.conf())
                            .getCounters()
                            .findCounter(Seen.ROWS)
                            .getValue())
                    .isZero();
        });

        assertThat(lines(odps, "out")).containsExactly("a,5", "b,2");
        assertThat(result.jobs()).hasSize(2);
    }

    @Test
    void oneJobConfMayBeChangedAndSubmittedAgain() {
        drive(odps, () -> {
            JobConf job = copy("src", "middle").conf();
            JobClient.runJob(job);
            OutputUtils.setTables(new TableInfo[] {table("out").build()}, job);
            JobClient.runJob(job);
        });

        assertThat(lines(odps, "out")).hasSize(3).isEqualTo(lines(odps, "middle"));
    }

    @Test
    void aDriverMaySubmitFromThreadsOfItsOwn() {
        drive(odps, () -> {
            ExecutorService pool = Executors.newFixedThreadPool(2);
            List<Callable<RunningJob>> jobs = List.of(
                    () -> JobClient.runJob(copy("src", "middle").conf()),
                    () -> JobClient.runJob(copy("src", "out").conf()));
            try {
                for (Future<RunningJob> job : pool.invokeAll(jobs)) {
                    job.get();
                }
            } finally {
                pool.shutdown();
            }
        });

        assertThat(lines(odps, "out")).hasSize(3).isEqualTo(lines(odps, "middle"));
    }

    @Test
    void whenALaterJobFailsTheEarlierOneStays() {
        assertThatThrownBy(() -> drive(odps, () -> {
                    JobClient.runJob(copy("src", "middle").conf());
                    JobClient.runJob(failing().conf());
                }))
                .hasMessageContaining("out of luck");

        assertThat(lines(odps, "middle")).hasSize(3);
        assertThat(lines(odps, "out")).containsExactly("old,0");
    }

    @Test
    void privateNestedClassesRun() {
        job().to("out").with(job -> job.setMapperClass(Hidden.class)).runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("hidden,1");
    }

    @Test
    void anInnerClassIsExplained() {
        assertRefused(odps, job().to("out").with(job -> job.setMapperClass(Inner.class)), "DriverTest$Inner", "static");
    }

    @Test
    void tasksShareNoStaticFieldWithEachOtherOrTheDriver() {
        sharedByMistake = 100;

        once(context -> write(context, "seen", ++sharedByMistake))
                .with(job -> job.setNumMapTasks(3))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("seen,1", "seen,1", "seen,1");
    }

    @Test
    void aFinishedTasksClassesAndStaticFieldsCanBeCollected() throws InterruptedException {
        // The system properties are the one place that a task and its test share.
        once(context -> System.getProperties()
                        .put(
                                "task.loader",
                                new WeakReference<>(Thread.currentThread().getContextClassLoader())))
                .runOn(odps);
        WeakReference<?> loader = (WeakReference<?>) System.getProperties().remove("task.loader");

        for (int attempt = 0; attempt < 50 && !loader.refersTo(null); attempt++) {
            System.gc();
            Thread.sleep(20);
        }

        assertThat(loader.get()).isNull();
    }

    @Test
    void settingsReachTasksAsTheyWouldThroughTheClustersXml() {
        odps.set("from.outside", "-D");

        once(context -> {
                    for (String name : List.of("from.outside", "from.driver", "empty")) {
                        write(context, context.getJobConf().get(name), 0);
                    }
                })
                .with(job -> job.set("from.driver", "<茶 & co>"))
                .with(job -> job.set("empty", ""))
                .runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("-D,0", "<茶 & co>,0", "null,0");
    }

    @Test
    void aSettingThatXmlCannotCarryIsNamed() {
        assertRefused(odps, copy("src", "out").with(job -> job.set("my.separator", "\u0001")), "my.separator");
    }

    @Test
    void volumesAreRefused() {
        assertRefused(
                odps,
                copy("src", "out").with(job -> InputUtils.addVolume(new VolumeInfo("v", "p"), job)),
                "has no volumes");
        assertRefused(
                odps,
                copy("src", "out").with(job -> OutputUtils.addVolume(new VolumeInfo("v", "p"), job)),
                "has no volumes");
    }

    @Test
    void streamingJobsAreRefused() {
        Sketch job = copy("src", "out").with(conf -> {
            conf.set("stream.map.streamprocessor", "cat");
            conf.set("stream.addenvironment", "");
            conf.set("odps.mapred.map.class", "com.aliyun.odps.mapred.bridge.streaming.PipeMapper");
        });

        assertRefused(odps, job, "streaming job");
    }

    private static Sketch failing() {
        return once(context -> {
            throw new IOException("out of luck");
        });
    }

    private static final class Hidden extends MapperBase {
        private Hidden() {}

        @Override
        public void cleanup(TaskContext context) throws IOException {
            write(context, "hidden", 1);
        }
    }

    final class Inner extends MapperBase {}
}
