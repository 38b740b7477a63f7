package org.odpskit.engine.files;

import com.aliyun.odps.io.Writable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a CSV file into batches of rows, which other threads convert. */
interface CsvSplitter extends AutoCloseable {
    /** Converts the rows of one batch. It gives null for a row that may be dropped or refused. */
    interface Converter {
        @Nullable
        Writable @Nullable [] convert(CsvRow row);

        @Nullable
        Writable @Nullable [] convert(FlatCsv row);
    }

    /**
     * @param line where the row starts, or {@link #NEXT_LINE}
     * @param text is given if the values are not
     */
    record Row(long line, @Nullable CsvRow text, @Nullable Writable @Nullable [] values) {
        /** A thread that splits a block does not know how many lines stand above it. */
        static final long NEXT_LINE = 0;
    }

    /**
     * @param from how much of the file lies before the batch, from 0 to 1
     * @param to how much of it lies before the next batch
     * @param endsFlatLines whether the line that follows it is not flat
     */
    record Batch(List<Row> rows, double from, double to, boolean endsFlatLines) {}

    /** Null after the last batch. */
    OrderedWork.@Nullable Task<Batch> next();

    /** How many were dropped from the start of later lines. */
    long byteOrderMarks();

    @Override
    void close();
}
