package org.odpskit.core.cases;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.diff.Comparison;
import org.odpskit.core.diff.DiffPrinter;
import org.odpskit.core.diff.Differences;
import org.odpskit.core.diff.Side;
import org.odpskit.core.diff.Tolerance;
import org.odpskit.core.step.StepContext;
import org.odpskit.core.step.Work;
import org.odpskit.core.target.Target;
import org.odpskit.core.target.environment.Environment;
import org.odpskit.engine.console.Console;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.sql.session.SqlSession;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.TableWriter;
import org.odpskit.engine.table.WriteMode;

/**
 * Compares the tables of a case with its expected files, and fails if they differ. It runs in the job JVM, because a view
 * may call the user's functions.
 *
 * @param tolerance relative; null for the default
 * @param viewSettings those of the job's SQL, under which its views are read
 * @param update whether to write the files that differ, instead of failing
 */
record ExpectedRows(
        Environment environment,
        List<TableFile> files,
        @Nullable Double tolerance,
        Map<String, String> viewSettings,
        boolean update)
        implements Work {
    private static final double DEFAULT_TOLERANCE = 1e-9;
    /** No relative tolerance would let a rounding error pass for zero. */
    private static final double NEAR_ZERO = 1e-12;
    /** Holds the rows of the files, apart from the user's tables. */
    private static final String FILES_PROJECT = "odps_test_expected";

    @Override
    public void run(StepContext context) {
        Target target = environment.open(List.of(), context.listener());
        List<UserException> failures = new ArrayList<>();
        for (TableFile file : files) {
            try {
                new Expectation(file, target, context).check();
            } catch (UserException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            UserException last = failures.remove(failures.size() - 1);
            throw last.withProblem(failures.stream()
                            .map(failure -> failure.getMessage() + "\n")
                            .collect(joining())
                    + last.problem());
        }
    }

    private final class Expectation {
        private final TableFile file;
        private final Target target;
        private final Console console;
        private final SqlSession session;
        private final Side result;

        Expectation(TableFile file, Target target, StepContext context) {
            this.file = file;
            this.target = target;
            console = context.listener();
            session = context.openSql().session();
            boolean isView = target.viewText(file.table()).isPresent();
            if (isView) {
                viewSettings.forEach(session::set);
            }
            session.set("odps.sql.allow.fullscan", "true");
            try {
                result = isView
                        ? Side.view("result", session, file.table())
                        : Side.table("result", session, target.table(file.table()), Partition.NONE);
            } catch (UserException e) {
                throw e.withProblem(file.file() + ": " + e.problem());
            }
        }

        void check() {
            if (update && file.file().toFile().length() == 0) {
                write(result.columns(), "Created ", "");
                return;
            }
            List<Column> columns = file.named(result.columns(), environment.project());
            Differences differences;
            try {
                differences = compare(columns);
            } catch (UserException e) {
                if (!update) {
                    throw e;
                }
                write(columns, "Rewrote ", " Its old rows could not be read: " + e.problem());
                return;
            }
            if (differences.isEmpty()) {
                return;
            }
            if (!update) {
                throw new UserException(
                        describe(differences),
                        "Correct the job or the file. If the result is right, -Dupdate writes it to the file.");
            }
            write(columns, "Rewrote ", " The differences were:\n" + String.join("\n", DiffPrinter.lines(differences)));
        }

        private Differences compare(List<Column> columns) {
            TableName name = new TableName(
                    FILES_PROJECT, "file_" + UUID.randomUUID().toString().replace("-", ""));
            TableDefinition table = new TableDefinition(name, columns, List.of());
            target.createTable(table);
            try (TableWriter writer = target.write(new TableRef(name), WriteMode.REPLACE)) {
                file.read(columns, ImportOptions.DEFAULT.forComparison(), environment.zone(), console, writer::write);
                writer.commit();
            }
            return Comparison.of(Side.table("expected", session, table, Partition.NONE), result)
                    .withColumns(TableDefinition.names(columns))
                    .withTolerance(new Tolerance(relative(), Math.min(relative(), NEAR_ZERO)))
                    .run(session, environment.zone());
        }

        private void write(List<Column> columns, String verb, String reason) {
            String names = columns.stream()
                    .map(column -> "`" + column.getName().replace("`", "``") + "`")
                    .collect(joining(", "));
            List<@Nullable Writable[]> rows = QueryRows.of(session, "SELECT " + names + " FROM " + result.from())
                    .rows();
            file.write(columns, rows, environment.zone());
            console.warn(verb + file.file() + " with " + Wording.count(rows.size(), "row") + "." + reason);
            Differences left = compare(columns);
            if (!left.isEmpty()) {
                throw new UserException(
                        describe(left),
                        "These values change between two readings, or CSV cannot hold them. Leave their column out of the file.");
            }
        }

        private String describe(Differences differences) {
            boolean hasDoubles = result.columns().stream()
                    .anyMatch(column -> differences.columns().contains(column.getName())
                            && column.getTypeInfo().getTypeName().matches(".*\\b(DOUBLE|FLOAT)\\b.*"));
            return file.table().relativeTo(environment.project()) + " differs from " + file.file() + ".\n"
                    + String.join("\n", DiffPrinter.lines(differences))
                    + (hasDoubles
                            ? "\nDoubles were compared with tolerance=" + relative()
                                    + ", which test.properties can change."
                            : "");
        }
    }

    private double relative() {
        return requireNonNullElse(tolerance, DEFAULT_TOLERANCE);
    }
}
