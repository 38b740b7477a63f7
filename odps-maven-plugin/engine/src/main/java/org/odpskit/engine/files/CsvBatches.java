package org.odpskit.engine.files;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.io.Writable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.files.CsvSplitter.Batch;
import org.odpskit.engine.files.CsvSplitter.Converter;
import org.odpskit.engine.files.CsvSplitter.Row;

/**
 * The rows of a CSV file in their order, converted ahead on several threads. While its lines are {@link FlatCsv flat}, those
 * threads split them too. At the first other line, the file is opened again, and one thread splits it from that line on.
 */
final class CsvBatches implements AutoCloseable {
    private final ImportFile source;
    private final CsvLayout layout;
    private final long firstLine;
    private final Supplier<Converter> converters;
    private CsvSplitter splitter;
    private OrderedWork<Batch> batches;
    private Batch batch = new Batch(List.of(), 0, 0, false);
    private int place;
    private long line;

    /** @param firstLine where to start; the lines above need not be CSV */
    CsvBatches(ImportFile source, CsvLayout layout, long firstLine, Supplier<Converter> converters) {
        this.source = source;
        this.layout = layout;
        this.firstLine = firstLine;
        this.converters = converters;
        splitter = FlatCsv.splits(source, layout.delimiter())
                ? new FlatCsvSplitter(source, layout, converters)
                : sequentialFrom(firstLine);
        batches = new OrderedWork<>(splitter::next);
    }

    private CsvSplitter sequentialFrom(long start) {
        return new SequentialCsvSplitter(new CsvRows(source, layout.delimiter(), start), converters);
    }

    /** Moves to the next row, and says whether there is one. */
    boolean advance() {
        do {
            while (place == batch.rows().size()) {
                if (!nextBatch()) {
                    return false;
                }
            }
            Row row = batch.rows().get(place++);
            line = row.line() == Row.NEXT_LINE ? line + 1 : row.line();
        } while (line < firstLine);
        return true;
    }

    private boolean nextBatch() {
        if (batch.endsFlatLines()) {
            close();
            splitter = sequentialFrom(Math.max(firstLine, line + 1));
            batches = new OrderedWork<>(splitter::next);
        }
        place = 0;
        boolean more = batches.hasNext();
        batch = more ? requireNonNull(batches.next()) : new Batch(List.of(), 1, 1, false);
        return more;
    }

    /** Where the current row starts. */
    long line() {
        return line;
    }

    /** Null if the converter has left the row as {@link #text}. */
    @Nullable
    Writable @Nullable [] values() {
        return batch.rows().get(place - 1).values();
    }

    CsvRow text() {
        return requireNonNull(batch.rows().get(place - 1).text());
    }

    long byteOrderMarks() {
        return splitter.byteOrderMarks();
    }

    double fractionRead() {
        int left = batch.rows().size() - place;
        return batch.to()
                - (batch.to() - batch.from()) * left / Math.max(1, batch.rows().size());
    }

    @Override
    public void close() {
        batches.close();
        splitter.close();
    }
}
