package org.odpskit.engine.warehouse;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.DataFileReader;
import org.odpskit.engine.format.FileRange;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;

/** The open data files of an unpartitioned table or of one partition. */
public record TablePart(TableDefinition table, TableRef ref, List<FileRange> files, Origin origin) {
    public long bytes() {
        return files.stream().mapToLong(FileRange::length).sum();
    }

    /** Reads all columns. The snapshot, not the reader, closes the files. */
    public RowReader read(ZoneId zone) {
        return read(List.of(this), zone, () -> {});
    }

    static RowReader read(List<TablePart> parts, ZoneId zone, Runnable onClose) {
        Deque<Supplier<RowReader>> remaining = new ArrayDeque<>();
        for (TablePart part : parts) {
            List<Column> columns = part.table.columns();
            int[] all = IntStream.range(0, columns.size()).toArray();
            part.files.forEach(file -> remaining.add(() -> new DataFileReader(file, columns, all, zone)));
        }
        return new RowReader() {
            private @Nullable RowReader current;

            @Override
            public @Nullable Writable @Nullable [] next() {
                @Nullable Writable[] row = current == null ? null : current.next();
                while (row == null && !remaining.isEmpty()) {
                    current = remaining.remove().get();
                    row = current.next();
                }
                return row;
            }

            @Override
            public void close() {
                onClose.run();
            }
        };
    }
}
