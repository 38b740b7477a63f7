package org.odpskit.engine.files;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.table.RowPreparer;
import org.odpskit.engine.table.TableDefinition;

/** A Parquet or JSON lines file as rows of a table. Columns are found by name, and values must fit as in CSV. */
final class TypedFileReader implements FileRows {
    private final ImportFile file;
    private final TypedSource source;
    private final int[] positions;
    private final List<String> leftOut;
    private final ThreadLocal<Readers> readers;
    private final OrderedWork<Converted> batches = new OrderedWork<>(this::nextTask);
    private final ImportNotes notes;
    private final boolean byPosition;
    private Converted batch = new Converted(Collections.emptyIterator(), null);
    private RowPreparer preparer = RowPreparer.NONE;
    private long row;

    private record Readers(CellReader[] strings, CellReader[] others) {}

    /** @param refusal of the row that follows these, once its number is known */
    private record Converted(
            Iterator<@Nullable Writable[]> rows, @Nullable Supplier<UserException> refusal) {}

    TypedFileReader(
            ImportFile file,
            List<Column> columns,
            @Nullable ColumnMapping mapping,
            FileContext context,
            ImportOptions options,
            ImportNotes notes) {
        this.file = file;
        this.notes = notes;
        byPosition = mapping != null && mapping.hasPositions();
        Supplier<Readers> newReaders = () -> new Readers(
                CellReader.of(columns, context.zone(), options),
                CellReader.of(columns, context.zone(), options.forTypedNumbers()));
        readers = ThreadLocal.withInitial(newReaders);
        // A wrong option is refused before the file is read.
        readers.set(newReaders.get());
        boolean ordered = FileFormat.of(file.file()) == FileFormat.PARQUET;
        if (!ordered && byPosition) {
            throw refusal("JSON has keys, and no positions.", "Name the keys in -Dcolumns.");
        }
        source = ordered ? ParquetSource.open(file, context) : new JsonLinesSource(file);
        try {
            positions = (mapping == null ? byName(columns, ordered) : mapping).positions(source.names(), this::refusal);
            leftOut = IntStream.range(0, mapping == null ? source.names().size() : 0)
                    .filter(position -> !Ints.contains(positions, position))
                    .mapToObj(source.names()::get)
                    .toList();
            for (Column column : ordered ? List.<Column>of() : columns) {
                if (leavesOut(column.getName())) {
                    throw refusal(
                            "several keys look like " + column.getName()
                                    + ", and only one of them could fill it. It has "
                                    + ColumnMapping.quoted(source.names()) + ".",
                            "Spell the key in the same way on all lines, or choose one with -Dcolumns.");
                }
            }
            source.select(positions, columns);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    private ColumnMapping byName(List<Column> columns, boolean ordered) {
        List<String> wanted = TableDefinition.names(columns);
        List<String> missing = wanted.stream()
                .filter(name -> Header.find(name, source.names()).length == 0)
                .toList();
        if (!missing.isEmpty()) {
            throw refusal(
                    "it lacks " + String.join(", ", missing) + ", and has " + ColumnMapping.quoted(source.names())
                            + ".",
                    ColumnMapping.advice(wanted, source.names(), ordered));
        }
        return new ColumnMapping(columns, wanted);
    }

    @Override
    public @Nullable Writable @Nullable [] next() {
        row++;
        while (!batch.rows().hasNext()) {
            if (batch.refusal() != null) {
                throw batch.refusal().get();
            }
            if (!batches.hasNext()) {
                finish();
                return null;
            }
            batch = requireNonNull(batches.next());
        }
        return batch.rows().next();
    }

    private void finish() {
        if (row <= source.rowCount()) {
            throw refuseRow("the file ends here, before its last row.", "Check that it is whole, and not in use.");
        }
        noteLeftOut();
    }

    void noteLeftOut() {
        if (!leftOut.isEmpty()) {
            notes.remark(CsvLayout.leftOut(leftOut));
        }
    }

    TypedSource source() {
        return source;
    }

    private OrderedWork.@Nullable Task<Converted> nextTask() {
        TypedSource.Batch values = source.next();
        return values == null ? null : new OrderedWork.Task<>(values.bytes(), () -> convert(values));
    }

    private Converted convert(TypedSource.Batch values) {
        Readers own = readers.get();
        List<@Nullable Writable[]> rows = new ArrayList<>();
        Consumer<@Nullable Writable[]> prepare = preparer.newBatch();
        try {
            values.rows().accept(each -> {
                @Nullable Writable[] cells = convert(each, own);
                prepare.accept(cells);
                rows.add(cells);
            });
            return new Converted(rows.iterator(), null);
        } catch (BadCell e) {
            return new Converted(rows.iterator(), () -> refuseRow(e.problem, e.nextStep));
        } catch (UserException e) {
            return new Converted(rows.iterator(), () -> e);
        }
    }

    private @Nullable Writable[] convert(TypedSource.@Nullable Value[] values, Readers own) {
        @Nullable Writable[] cells = new Writable[values.length];
        for (int i = 0; i < cells.length; i++) {
            TypedSource.Value value = values[i];
            if (value != null && value.isTooLong()) {
                throw TypedSource.tooLong(file);
            }
            try {
                cells[i] = value == null ? null : value.readWith((value.isString() ? own.strings() : own.others())[i]);
            } catch (UserException e) {
                throw new BadCell(source.names().get(positions[i]), e);
            }
        }
        return cells;
    }

    /** A refusal that still lacks the number of its row. */
    private static final class BadCell extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String problem;
        final String nextStep;

        BadCell(String column, UserException cause) {
            problem = "in column " + column + ", " + cause.problem();
            nextStep = cause.nextStep();
        }
    }

    private UserException refusal(String problem, String nextStep) {
        return new UserException(file.name() + ": " + problem, nextStep);
    }

    @Override
    public void prepareWith(RowPreparer preparer) {
        this.preparer = preparer;
    }

    @Override
    public boolean leavesOut(String column) {
        return Header.find(column, leftOut).length > 0;
    }

    @Override
    public @Nullable List<String> positionalHeader() {
        return byPosition ? source.names() : null;
    }

    @Override
    public UserException refuseRow(String problem, String nextStep) {
        return new UserException(file.name() + ", " + source.place(row) + ": " + problem, nextStep);
    }

    @Override
    public double fractionRead() {
        return Math.min(1, row / (double) Math.max(1, source.rowCount()));
    }

    @Override
    public void close() {
        batches.close();
        source.close();
    }
}
