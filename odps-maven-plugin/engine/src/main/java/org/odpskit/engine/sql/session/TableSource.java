package org.odpskit.engine.sql.session;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.duckdb.DataFile;
import org.odpskit.engine.sql.duckdb.RowSource;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.value.Cells;
import org.odpskit.engine.value.Conversions;
import org.odpskit.engine.value.Types;
import org.odpskit.engine.warehouse.PlainFile;
import org.odpskit.engine.warehouse.Split;
import org.odpskit.engine.warehouse.TablePart;

/** The partitions of a table that one scan reads, as one source: its columns, then its partition columns. */
final class TableSource implements RowSource {
    private static final int BYTES_PER_CELL = 8;
    private static final long PIECE_BYTES = 4 << 20;

    /** Below this one thread reads, so that results which depend on the order of the rows can be repeated. */
    private static final long LARGE_BYTES = 16 << 20;

    /** DuckDB takes the cells of these types as they are. */
    private static final Set<TypeInfo> PLAIN = Set.of(Types.BIGINT, Types.DOUBLE, Types.STRING);

    private final TableDefinition table;
    private final List<TypeInfo> types;
    private final ZoneId zone;
    private final Map<TableRef, Long> rowsRead;
    private final List<TablePart> parts;
    private final Supplier<List<DataFile>> files = Suppliers.memoize(this::findFiles);

    /** @param rowsRead takes the partitions that are read, each with the most rows that a scan took from it */
    TableSource(TableDefinition table, List<TablePart> parts, ZoneId zone, Map<TableRef, Long> rowsRead) {
        if (!parts.isEmpty() && !parts.get(0).table().hasSameColumnsAs(table)) {
            throw new UserException(
                    "The columns of table " + table.name() + " changed just now.", "Run the statement again.");
        }
        parts.forEach(part -> rowsRead.putIfAbsent(part.ref(), 0L));
        this.parts = parts;
        this.table = table;
        this.zone = zone;
        this.rowsRead = rowsRead;
        types = Stream.concat(table.columns().stream(), table.partitionColumns().stream())
                .map(Column::getTypeInfo)
                .toList();
    }

    /** The values of a partition, in the types of their columns. */
    static @Nullable Object[] values(TableDefinition table, Partition partition, ZoneId zone) {
        List<String> texts = List.copyOf(partition.values().values());
        return IntStream.range(0, texts.size())
                .mapToObj(i -> Conversions.convert(
                        texts.get(i),
                        Types.STRING,
                        table.partitionColumns().get(i).getTypeInfo(),
                        zone))
                .toArray();
    }

    @Override
    public List<TypeInfo> types() {
        return types;
    }

    @Override
    public long estimatedRows() {
        return 1 + bytes() / BYTES_PER_CELL / table.columns().size();
    }

    /** Each row takes a byte. */
    @Override
    public long mostRows() {
        return bytes();
    }

    @Override
    public boolean isLarge() {
        return bytes() >= LARGE_BYTES;
    }

    @Override
    public List<DataFile> files() {
        return files.get();
    }

    private List<DataFile> findFiles() {
        if (!DataFile.areWorthOpening(
                bytes(),
                parts.stream()
                        .flatMap(part -> part.splits().stream())
                        .filter(split -> split.bytes() > 0)
                        .count())) {
            return List.of();
        }
        List<DataFile> found = new ArrayList<>();
        for (TablePart part : parts) {
            LongConsumer counter = counter(part);
            for (Split split : part.splits()) {
                if (split.bytes() > 0) {
                    PlainFile file = split.file(zone).orElse(null);
                    if (file == null) {
                        return List.of();
                    }
                    found.add(new DataFile(
                            file.path(),
                            file.bytes(),
                            file.identity(),
                            Arrays.asList(values(table, part.ref().partition(), zone)),
                            file::rows,
                            counter));
                }
            }
        }
        return found;
    }

    private LongConsumer counter(TablePart part) {
        AtomicLong total = new AtomicLong();
        return rows -> rowsRead.merge(part.ref(), total.addAndGet(rows), Math::max);
    }

    private long bytes() {
        return parts.stream().mapToLong(TablePart::bytes).sum();
    }

    @Override
    public Iterator<Iterator<@Nullable Object[]>> read(int[] columns) {
        return Iterators.concat(Iterators.transform(parts.iterator(), part -> read(part, columns)));
    }

    private Iterator<Iterator<@Nullable Object[]>> read(TablePart part, int[] columns) {
        LongConsumer counter = counter(part);
        @Nullable Object[] partition = values(table, part.ref().partition(), zone);
        Iterator<Split> pieces =
                Iterators.concat(Iterators.transform(part.splits().iterator(), split -> split.pieces(PIECE_BYTES)));
        return Iterators.transform(pieces, piece -> new Rows(piece, columns, partition, counter));
    }

    /** The rows of one piece of a partition. */
    private final class Rows extends AbstractIterator<@Nullable Object[]> {
        private final int width = table.columns().size();
        private final RowReader reader;
        private final int[] columns;
        private final boolean[] plain;
        private final boolean onlyPlainCells;
        private final @Nullable Object[] partition;
        private final LongConsumer counter;
        private int uncounted;

        Rows(Split piece, int[] columns, @Nullable Object[] partition, LongConsumer counter) {
            this.reader = piece.read(
                    Arrays.stream(columns).filter(column -> column < width).toArray(), zone);
            this.columns = columns;
            this.partition = partition;
            this.counter = counter;
            plain = new boolean[columns.length];
            for (int i = 0; i < plain.length; i++) {
                plain[i] = PLAIN.contains(types.get(columns[i]));
            }
            onlyPlainCells = IntStream.range(0, plain.length).allMatch(i -> plain[i] && columns[i] < width);
        }

        @Override
        protected @Nullable Object @Nullable [] computeNext() {
            @Nullable Writable[] cells = reader.next();
            // A LIMIT may end the scan at any of DuckDB's chunks.
            if (cells == null || ++uncounted == 2048) {
                counter.accept(uncounted);
                uncounted = 0;
            }
            if (cells == null) {
                return endOfData();
            }
            if (onlyPlainCells) {
                return cells;
            }
            @Nullable Object[] row = new Object[columns.length];
            int cell = 0;
            for (int i = 0; i < row.length; i++) {
                int column = columns[i];
                row[i] = column >= width
                        ? partition[column - width]
                        : plain[i] ? cells[cell++] : value(cells[cell++], column);
            }
            return row;
        }
    }

    private @Nullable Object value(@Nullable Writable cell, int column) {
        Object value = Cells.toValue(cell, types.get(column), zone);
        if (value instanceof BigDecimal decimal
                && decimal.signum() != 0
                && decimal.precision() - decimal.scale()
                        > Types.precision(types.get(column)) - Types.scale(types.get(column))) {
            throw new UserException(
                    "Column " + table.columns().get(column).getName() + " of table " + table.name() + " holds "
                            + decimal.toPlainString()
                            + ", but locally a plain DECIMAL has at most 20 digits before the point.",
                    "Declare the column with fewer digits after the point, as in DECIMAL(38,2).");
        }
        return value;
    }
}
