package org.odpskit.it.run;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.odpskit.it.support.UserProject;

/** A user's project with one job that copies numbers to two tables, and misbehaves on request. */
final class CopyJob {
    private static final String SOURCE = """
            package acme;

            import com.aliyun.odps.data.*;
            import com.aliyun.odps.data.Record;
            import com.aliyun.odps.mapred.*;
            import com.aliyun.odps.mapred.conf.JobConf;
            import com.aliyun.odps.mapred.utils.*;
            import java.io.IOException;
            import java.util.*;

            public class Copy {
                public static class Numbers extends MapperBase {
                    private final List<long[]> hoard = new ArrayList<>();

                    @Override
                    public void map(long row, Record record, TaskContext context) throws IOException {
                        context.getCounter("copy", "rows").increment(1);
                        for (int i = context.getJobConf().getInt("copies", 1); i > 0; i--) {
                            context.write(record, "left");
                            context.write(record, "right");
                        }
                        if (record.getBigint(0) == 13) {
                            misbehave(context.getJobConf().get("fault", ""));
                        }
                    }

                    private void misbehave(String fault) {
                        if (fault.equals("throw")) {
                            throw new IllegalStateException("unlucky");
                        }
                        while (fault.equals("hoard")) {
                            hoard.add(new long[1000]);
                        }
                        if (fault.equals("hang")) {
                            System.out.println("hanging now");
                        }
                        while (fault.equals("hang")) {
                            java.util.concurrent.locks.LockSupport.park();
                        }
                    }
                }

                public static void main(String[] args) throws Exception {
                    Job job = new Job();
                    job.setMapperClass(Numbers.class);
                    job.setNumReduceTasks(0);
                    job.addInput(TableInfo.builder().tableName(args[0]).build());
                    job.addOutput(TableInfo.builder().tableName(args[1]).label("left").build());
                    job.addOutput(TableInfo.builder().tableName(args[2]).label("right").build());
                    job.waitForCompletion();
                    System.out.println("driver in " + TimeZone.getDefault().getID());
                    System.exit(0);
                }
            }
            """;

    private static final String JOBS = """
            <jobs>
              <job><name>copy</name><mainClass>acme.Copy</mainClass><args>numbers a b</args></job>
              <job>
                <name>broken</name><mainClass>acme.Copy</mainClass><args>a c d</args>
                <settings><fault>throw</fault></settings>
              </job>
              <job><name>flow</name><steps><step>copy</step><step>broken</step><step>copy</step></steps></job>
            </jobs>""";

    private CopyJob() {}

    /** Tables a to d hold the row 0, and numbers has a sample of 1, 13 and 2. */
    static UserProject create(Path folder) {
        UserProject project = new UserProject(folder)
                .pom(UserProject.SDK, JOBS)
                .java(SOURCE)
                .tables(Stream.of("numbers", "a", "b", "c", "d")
                        .map(name -> "CREATE TABLE " + name + " (n BIGINT);\n")
                        .collect(joining()))
                .file("src/main/odps/samples/numbers.csv", "n\n1\n13\n2\n");
        for (String table : List.of("a", "b", "c", "d")) {
            project.file("warehouse/local/__tables__/" + table + "/__schema__", "columns=n:BIGINT")
                    .file("warehouse/local/__tables__/" + table + "/data", "0\n");
        }
        return project;
    }
}
