package org.odpskit.core.goal;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.diff.Comparison;
import org.odpskit.core.diff.DiffPrinter;
import org.odpskit.core.diff.Differences;
import org.odpskit.core.diff.ScratchTable;
import org.odpskit.core.diff.Side;
import org.odpskit.core.step.parameter.Binder;
import org.odpskit.core.target.Target;
import org.odpskit.core.target.transfer.DuckDbOnDemand;
import org.odpskit.core.target.transfer.TableImport;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.files.FileContext;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.sql.session.SqlOptions;
import org.odpskit.engine.sql.session.SqlSession;
import org.odpskit.engine.table.Namespace;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;

/** odps:diff, with its options as they were typed. */
public record DiffGoal(
        @Nullable String table,
        @Nullable String against,
        @Nullable Path againstFile,
        @Nullable String key,
        ImportOptions fileOptions) {
    public void run(GoalContext context, SqlOptions options) {
        checkOptions();
        Binder binder = Binder.of(context.commandLine().parameters());
        TableRef ours = context.table(table == null ? null : binder.text(table));
        TableRef theirs = against == null ? ours : context.table(binder.text(against));
        Path file = againstFile == null ? null : Path.of(binder.text(againstFile.toString()));
        Map<String, String> settings = settings(context, binder, List.of(ours, theirs));
        context.commandLine().warnOfUnused(binder.used().keySet(), context.console());
        if (file != null) {
            context.environment()
                    .inDiscardedCopy(copy -> compareWithFile(context.in(copy), ours, file, options, settings));
            return;
        }
        if (ours.equals(theirs)) {
            throw new UserException(
                    "Both -Dtable and -Dagainst name " + ours + ".",
                    "Name another table, partition or project in one of them.");
        }
        Target target = context.target(name -> name.equals(ours.table()) || name.equals(theirs.table()));
        SqlSession session = target.sql(options);
        settings.forEach(session::set);
        report(context, session, Comparison.of(side(target, session, ours), side(target, session, theirs)));
    }

    private void checkOptions() {
        if ((against == null) == (againstFile == null)) {
            throw new UserException(
                    against == null
                            ? "Nothing is named to compare with."
                            : "Both -Dagainst and -DagainstFile are given.",
                    "Give either -Dagainst=TABLE or -DagainstFile=PATH.");
        }
        if (againstFile == null && !fileOptions.equals(ImportOptions.DEFAULT)) {
            throw new UserException(
                    "An option for reading a file, such as -Dcolumns or -Ddelimiter, is given without a file.",
                    "Leave it out, or give -DagainstFile.");
        }
        if (keyColumns().contains("")) {
            throw new UserException("-Dkey lacks the name of a column.", "Write it as -Dkey=id, or -Dkey=shop,day.");
        }
    }

    private List<String> keyColumns() {
        return key == null ? List.of() : Splitter.on(',').trimResults().splitToList(key);
    }

    private static Map<String, String> settings(GoalContext context, Binder binder, List<TableRef> sides) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("odps.sql.type.system.odps2", "true");
        settings.put("odps.sql.decimal.odps2", "true");
        settings.put(Namespace.SCHEMAS_SETTING, "false");
        context.project().jobs().sqlSettings().forEach((name, value) -> settings.put(name, binder.text(value)));
        // Whoever names a whole table, or a view of one, asks for all of its rows.
        settings.put("odps.sql.allow.fullscan", "true");
        if (sides.stream().anyMatch(side -> !side.table().isInDefaultSchema())) {
            settings.put(Namespace.SCHEMAS_SETTING, "true");
        }
        return settings;
    }

    private static Side side(Target target, SqlSession session, TableRef ref) {
        String label = ref.relativeTo(target.project());
        Optional<TableDefinition> found = target.findTable(ref.table());
        if (found.isEmpty() && target.viewText(ref.table()).isPresent()) {
            if (!ref.partition().isEmpty()) {
                throw new UserException(
                        "View " + ref.table() + " has no partitions.",
                        "Name the view alone, or the table that it reads.");
            }
            return Side.view(label, session, ref.table());
        }
        TableDefinition table = found.orElseGet(() -> target.table(ref.table()));
        if (!ref.partition().isEmpty()) {
            // A misspelt partition would read as one without rows.
            table.covered(
                    table.withPlainNumbers(table.filter(ref.partition())),
                    target.partitions(table.name()).stream()
                            .map(table::withPlainNumbers)
                            .toList());
        }
        return Side.table(label, session, table, ref.partition());
    }

    private void compareWithFile(
            GoalContext context, TableRef ref, Path file, SqlOptions options, Map<String, String> settings) {
        Target target = context.target(ref.table()::equals);
        SqlSession session = target.sql(options);
        settings.forEach(session::set);
        Side ours = side(target, session, ref);
        TableDefinition shape = target.findTable(ref.table())
                .map(TableDefinition::asWritten)
                .orElseGet(() -> new TableDefinition(ref.table(), ours.columns(), List.of()));
        Partition partition = shape.partitionColumns().isEmpty() ? Partition.NONE : ref.partition();
        try (ScratchTable scratch = new ScratchTable(
                target.project(), shape.columns(), shape.partitionColumns(), session, context.console())) {
            TableDefinition rows = scratch.create(target);
            FileContext files = new FileContext(context.environment().zone(), new DuckDbOnDemand(options.loadDuckDb()));
            new TableImport(file, files, fileOptions.forComparison(), context.console())
                    .into(target, new TableRef(rows.name(), partition), WriteMode.APPEND, true);
            Side theirs = Side.table(String.valueOf(file.getFileName()), session, rows, partition);
            report(context, session, Comparison.of(ours, theirs).withColumns(TableDefinition.names(theirs.columns())));
        }
    }

    private void report(GoalContext context, SqlSession session, Comparison comparison) {
        Differences found = comparison
                .withKey(keyColumns())
                .run(session, context.environment().zone());
        Differences.OneSide left = found.left();
        Differences.OneSide right = found.right();
        if (found.isEmpty()) {
            context.console()
                    .info(left.label() + " and " + right.label() + " are equal. Each has "
                            + Wording.count(left.rows(), "row") + ".");
            return;
        }
        context.console()
                .info(left.label() + " has " + Wording.count(left.rows(), "row") + ", and " + right.label() + " has "
                        + Wording.number(right.rows()) + ".");
        context.console().verbatim(String.join("\n", DiffPrinter.lines(found)));
        if (found.hasEqualRows() && !found.columns().isEmpty()) {
            context.console().info("In the columns that both have, all rows are equal.");
        }
        throw new UserException(
                left.label() + " and " + right.label() + " differ: " + DiffPrinter.summary(found) + ".",
                key == null && left.only() > 0 && right.only() > 0
                        ? "To see which columns changed, add -Dkey with the columns that identify a row."
                        : "The differences are shown above.");
    }
}
