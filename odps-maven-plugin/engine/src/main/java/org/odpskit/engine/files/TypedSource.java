package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSearch;

/** The columns and rows of a Parquet or JSON lines file, with each value as text that loses nothing. */
interface TypedSource extends AutoCloseable {

    /**
     * @param bytes UTF-8, with {@link ByteSearch#PADDING}
     * @param isString whether the file holds a string, and not a number, time or nested value
     */
    record Value(byte[] bytes, int from, int to, boolean isString) {
        static Value of(String text, boolean isString) {
            byte[] bytes = ByteSearch.padded(text);
            return new Value(bytes, 0, bytes.length - ByteSearch.PADDING, isString);
        }

        boolean isTooLong() {
            return to - from > CsvRows.CELL_CHARS
                    && new String(bytes, from, to - from, UTF_8).length() > CsvRows.CELL_CHARS;
        }

        @Nullable
        Writable readWith(CellReader reader) {
            return reader.read(bytes, from, to, !reader.isNullText(bytes, from, to));
        }
    }

    /**
     * Some consecutive rows.
     *
     * @param bytes about how much they hold
     * @param rows hands over the selected values of each, on any thread
     */
    record Batch(long bytes, Consumer<Consumer<@Nullable Value[]>> rows) {}

    static UserException tooLong(ImportFile file) {
        return new UserException(
                file.name()
                        + " has a value that is longer than MaxCompute's limit of 8 MB, or a row of more than 64 MB.",
                "Shorten it, or divide it into several rows.");
    }

    List<String> names();

    long rowCount();

    /** Where users find a row, as in "line 7". It counts from 1. */
    String place(long row);

    /** Starts to read, for each of the columns, the file's column at that position. */
    void select(int[] positions, List<Column> columns);

    /** The next rows, or null after the last. */
    @Nullable
    Batch next();

    @Override
    void close();
}
