package org.odpskit.engine.files;

import com.aliyun.odps.io.Writable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSearch;

/** Hands whole blocks of lines to other threads, which split them up to the first line that is not {@link FlatCsv flat}. */
final class FlatCsvSplitter implements CsvSplitter {
    /** An empty cell is one byte of the file, but takes eight in {@link CsvRow#size}. */
    private static final int BLOCK_BYTES = OrderedWork.TASK_BYTES / Long.BYTES;

    /** A longer line is left to the reader that enforces the limits of a cell. */
    private static final int LONGEST_LINE = 1 << 20;

    private final ImportFile source;
    private final CsvLayout layout;
    private final Supplier<Converter> converters;
    private final LineBlocks blocks;
    private boolean gaveUp;

    FlatCsvSplitter(ImportFile source, CsvLayout layout, Supplier<Converter> converters) {
        this.source = source;
        this.layout = layout;
        this.converters = converters;
        blocks = new LineBlocks(source, BLOCK_BYTES, LONGEST_LINE);
    }

    @Override
    public OrderedWork.@Nullable Task<Batch> next() {
        double from = blocks.fractionRead();
        try {
            LineBlocks.Block block = gaveUp ? null : blocks.next();
            double to = blocks.fractionRead();
            return block == null ? null : new OrderedWork.Task<>(block.length(), () -> convert(block, from, to));
        } catch (UserException refusedAgainInItsLine) {
            gaveUp = true;
            return new OrderedWork.Task<>(0, () -> new Batch(List.of(), from, from, true));
        }
    }

    private Batch convert(LineBlocks.Block block, double from, double to) {
        FlatCsv flat =
                new FlatCsv(block, layout.delimiter(), source.quotes(), Math.max(layout.width(), layout.paddedWidth()));
        Converter converter = converters.get();
        List<Row> rows = new ArrayList<>();
        int length = ByteSearch.isUtf8(block.bytes(), 0, block.length()) ? block.length() : 0;
        int at = 0;
        for (int end; at < length && (end = flat.scan(at)) != FlatCsv.NOT_FLAT; at = block.nextLine(end)) {
            @Nullable Writable[] values = converter.convert(flat);
            rows.add(new Row(Row.NEXT_LINE, values == null ? flat.row() : null, values));
        }
        return new Batch(rows, from, to, at < block.length());
    }

    /** A line that starts with one is not flat. */
    @Override
    public long byteOrderMarks() {
        return 0;
    }

    @Override
    public void close() {
        blocks.close();
    }
}
