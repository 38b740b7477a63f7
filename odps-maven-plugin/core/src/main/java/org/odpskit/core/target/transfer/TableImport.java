package org.odpskit.core.target.transfer;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.odpskit.core.target.Target;
import org.odpskit.engine.console.Console;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.files.FileContext;
import org.odpskit.engine.files.FileImport;
import org.odpskit.engine.files.ImportOptions;
import org.odpskit.engine.files.ParquetQuery;
import org.odpskit.engine.sql.session.DirectTransfer;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.TableWriter;
import org.odpskit.engine.table.WriteMode;

/** Copies a file or folder into a table. Nothing is committed until all of it has been read. */
public record TableImport(Path file, FileContext context, ImportOptions options, Console console) {
    private static final int ROWS_PER_REPORT = 1 << 14;

    /**
     * @param allowEmpty whether no rows may replace some
     * @return what was written, as in "12 rows in 3 partitions"
     */
    public String into(Target target, TableRef destination, WriteMode mode, boolean allowEmpty) {
        try (TableWriter writer = target.write(destination, mode)) {
            Optional<String> stored = target.directTransfer()
                    .filter(direct -> ParquetQuery.isWorthTrying(file))
                    .flatMap(direct -> store(direct, writer, destination, mode));
            if (stored.isPresent()) {
                return stored.get();
            }
            copyOrAdvise(writer, () -> {
                boolean replaces =
                        mode == WriteMode.REPLACE && writer.openColumns().isEmpty();
                if (writer.rows() == 0 && replaces && !allowEmpty && hasRows(target, destination)) {
                    throw new UserException(
                            file + " has no rows, so the import would empty " + destination.relativeTo(target.project())
                                    + ".",
                            "Check how the file was made. To remove the rows, add -DallowEmpty.");
                }
            });
            return writer.describeRows();
        }
    }

    /** Empty if the rows must go through the writer, which includes every case in which they are refused. */
    private Optional<String> store(DirectTransfer direct, TableWriter writer, TableRef destination, WriteMode mode) {
        Optional<ParquetQuery> query;
        List<String> notes;
        try (FileImport reader = open(writer)) {
            query = reader.asQuery();
            notes = reader.notes();
        } catch (UserException refusedAgainByTheCopy) {
            return Optional.empty();
        }
        query.ifPresent(rows -> console.progress("Importing: " + Wording.count(rows.rows(), "row")));
        OptionalInt partitions = query.isEmpty() ? OptionalInt.empty() : direct.store(query.get(), destination, mode);
        if (partitions.isEmpty()) {
            return Optional.empty();
        }
        notes.forEach(console::info);
        return Optional.of(writer.describe(query.get().rows(), partitions.getAsInt()));
    }

    /** An import for hh=2 replaces hh=02. */
    private static boolean hasRows(Target target, TableRef destination) {
        TableDefinition table = target.table(destination.table());
        Partition wanted = table.withPlainNumbers(table.filter(destination.partition()));
        return target.partitions(table.name()).stream()
                .filter(partition -> table.withPlainNumbers(partition).equals(wanted))
                .anyMatch(partition -> target.hasRows(new TableRef(table.name(), partition)));
    }

    private void copyOrAdvise(TableWriter writer, Runnable beforeCommit) {
        try {
            copy(writer, beforeCommit);
        } catch (UserException e) {
            List<String> open = TableDefinition.names(writer.openColumns());
            if (open.isEmpty() || writer.rows() > 0 || options.tunnel()) {
                throw e;
            }
            String partition =
                    open.stream().map(column -> "/" + column + "=VALUE").collect(joining());
            throw new UserException(
                    e.problem(),
                    e.nextStep()
                            + (Files.isDirectory(file)
                                    ? " If odpscmd's tunnel download wrote one file for each partition, add -Dtunnel."
                                    : "")
                            + " If all rows belong to one partition and lack " + String.join(", ", open)
                            + ", end -Dtable with " + partition + ".",
                    e);
        }
    }

    private FileImport open(TableWriter writer) {
        List<String> partitionColumns = TableDefinition.names(writer.partitionColumns());
        FileImport reader = new FileImport(file, writer.columns(), writer.fixed(), partitionColumns, options, context);
        for (Column column : writer.openColumns()) {
            if (!reader.fills(column)) {
                reader.close();
                throw new UserException(
                        "-Dcolumns gives no value to the partition column " + column.getName() + ".", "Add it there.");
            }
        }
        return reader;
    }

    private void copy(TableWriter writer, Runnable beforeCommit) {
        try (FileImport reader = open(writer)) {
            reader.prepareWith(writer.preparer());
            reader.forEach(row -> write(row, reader, writer));
            beforeCommit.run();
            writer.commit();
            reader.notes().forEach(console::info);
        }
    }

    private void write(@Nullable Writable[] row, FileImport reader, TableWriter writer) {
        try {
            writer.write(row);
        } catch (UserException e) {
            throw reader.refuseRow(e.problem(), e.nextStep());
        }
        if (writer.rows() % ROWS_PER_REPORT == 0) {
            console.progress("Importing: " + (int) (reader.fractionRead() * 100) + "%, " + writer.describeRows());
        }
    }
}
