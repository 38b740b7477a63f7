package org.odpskit.core.cases;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.step.StepContext;
import org.odpskit.core.step.Work;
import org.odpskit.core.target.Target;
import org.odpskit.core.target.environment.Environment;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.TableWriter;
import org.odpskit.engine.table.WriteMode;

/** Fills the tables of a case. It runs in the job JVM, because a column's DEFAULT is SQL. */
record GivenRows(Environment environment, List<TableFile> files) implements Work {
    @Override
    public void run(StepContext context) {
        Target target = environment.open(List.of(), context.listener());
        files.forEach(file -> load(file, target, context));
    }

    private void load(TableFile file, Target target, StepContext context) {
        TableDefinition table = target.table(file.table());
        try (TableWriter writer = target.write(new TableRef(table.name()), WriteMode.REPLACE)) {
            List<Column> columns = writer.columns();
            List<Column> named = file.named(columns, environment.project());
            List<String> names = TableDefinition.names(named);
            for (String partitionColumn : TableDefinition.names(writer.openColumns())) {
                if (!names.contains(partitionColumn)) {
                    throw new UserException(
                            file.file() + " lacks the partition column " + partitionColumn + ".",
                            "Add it like any other column, so that each row has its partition.");
                }
            }
            @Nullable Writable[] defaults = new Writable[columns.size()];
            for (int i = 0; i < defaults.length; i++) {
                String expression =
                        table.traits().defaults().get(columns.get(i).getName().toLowerCase(Locale.ROOT));
                if (expression != null && !named.contains(columns.get(i))) {
                    defaults[i] = value(expression, columns.get(i), context);
                }
            }
            int[] places = named.stream().mapToInt(columns::indexOf).toArray();
            file.read(named, ImportOptions.DEFAULT, environment.zone(), context.listener(), cells -> {
                @Nullable Writable[] row = defaults.clone();
                for (int i = 0; i < places.length; i++) {
                    row[places[i]] = cells[i];
                }
                writer.write(row);
            });
            writer.commit();
        }
    }

    private static @Nullable Writable value(String expression, Column column, StepContext context) {
        String query =
                "SELECT CAST(" + expression + " AS " + column.getTypeInfo().getTypeName() + ")";
        return QueryRows.of(context.openSql().session(), query).rows().get(0)[0];
    }
}
