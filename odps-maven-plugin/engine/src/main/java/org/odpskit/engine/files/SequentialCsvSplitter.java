package org.odpskit.engine.files;

import com.aliyun.odps.io.Writable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/** Splits any CSV on the caller's thread, because only the lines above can tell whether a line break is inside a cell. */
final class SequentialCsvSplitter implements CsvSplitter {
    private final CsvRows file;
    private final Supplier<Converter> converters;

    /** Waits until the rows above it have been read. */
    private @Nullable UserException unsplittable;

    SequentialCsvSplitter(CsvRows file, Supplier<Converter> converters) {
        this.file = file;
        this.converters = converters;
    }

    @Override
    public OrderedWork.@Nullable Task<Batch> next() {
        if (unsplittable != null) {
            throw unsplittable;
        }
        double from = file.fractionRead();
        List<CsvRow> split = new ArrayList<>();
        long bytes = 0;
        try {
            for (CsvRow row; bytes < OrderedWork.TASK_BYTES && (row = file.next()) != null; ) {
                split.add(row);
                bytes += row.size();
            }
        } catch (UserException e) {
            unsplittable = e;
        }
        double to = file.fractionRead();
        return split.isEmpty() && unsplittable == null
                ? null
                : new OrderedWork.Task<>(bytes, () -> convert(split, from, to));
    }

    private Batch convert(List<CsvRow> split, double from, double to) {
        Converter converter = converters.get();
        List<Row> rows = new ArrayList<>(split.size());
        for (CsvRow row : split) {
            @Nullable Writable[] values = converter.convert(row);
            rows.add(new Row(row.line(), values == null ? row : null, values));
        }
        return new Batch(rows, from, to, false);
    }

    @Override
    public long byteOrderMarks() {
        return file.byteOrderMarks();
    }

    @Override
    public void close() {
        file.close();
    }
}
