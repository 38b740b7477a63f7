package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ByteSearch;

/** Cuts a plain or gzipped UTF-8 file into blocks of whole lines, without a byte order mark. */
final class LineBlocks implements AutoCloseable {
    static final byte[] BYTE_ORDER_MARK =
            String.valueOf(FileText.BYTE_ORDER_MARK).getBytes(UTF_8);

    /**
     * The last of its {@code length} bytes is a line break, and {@link ByteSearch#PADDING} follows.
     *
     * @param offset where it starts in the file's text
     */
    record Block(byte[] bytes, int length, long offset) {
        /** The position of the next line break. */
        int lineEnd(int from) {
            return ByteSearch.lineBreak(bytes, from, length);
        }

        int nextLine(int lineEnd) {
            return lineEnd + (bytes[lineEnd] == '\r' && lineEnd + 1 < length && bytes[lineEnd + 1] == '\n' ? 2 : 1);
        }

        String text(int from, int to) {
            return new String(bytes, from, to - from, UTF_8);
        }
    }

    private final ImportFile file;
    private final int size;
    private final int lineChars;
    private final FileBytes in;
    private byte[] rest;
    private long offset;

    /**
     * @param size about how many bytes a block has, unless one line has more
     * @param lineChars a longer line is refused
     */
    LineBlocks(ImportFile file, int size, int lineChars) {
        this.lineChars = lineChars;
        this.file = file;
        this.size = size;
        try {
            in = FileBytes.of(file.file());
            byte[] first = in.readNBytes(BYTE_ORDER_MARK.length);
            rest = Arrays.equals(first, BYTE_ORDER_MARK) ? new byte[0] : first;
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    /** Null after the last one. */
    @Nullable
    Block next() {
        byte[] bytes = rest;
        int length = rest.length;
        int cut = 0;
        while (cut == 0) {
            refuseLongLine(bytes, length);
            int capacity = length + Math.max(size, length / 4);
            bytes = Arrays.copyOf(bytes, capacity + ByteSearch.PADDING);
            length += read(bytes, length, capacity);
            if (length == 0) {
                return null;
            }
            if (length == capacity) {
                cut = afterLastLine(bytes, length);
            } else if (bytes[length - 1] == '\n') {
                cut = length;
            } else {
                bytes[length] = '\n';
                cut = ++length;
            }
        }
        rest = Arrays.copyOfRange(bytes, cut, length);
        Block block = new Block(bytes, cut, offset);
        refuseLongLine(bytes, block.lineEnd(0));
        offset += cut;
        return block;
    }

    /** A carriage return at the very end may be half of a line break. */
    private static int afterLastLine(byte[] bytes, int length) {
        int cut = length;
        while (cut > 0 && bytes[cut - 1] != '\n' && (bytes[cut - 1] != '\r' || cut == length)) {
            cut--;
        }
        return cut;
    }

    private int read(byte[] bytes, int from, int to) {
        try {
            return in.readNBytes(bytes, from, to - from);
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    double fractionRead() {
        try {
            return in.fractionRead();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    /** The limit counts characters, each of which has one byte that does not continue another. */
    private void refuseLongLine(byte[] bytes, int length) {
        if (length > lineChars
                && (length / 3 > lineChars
                        || IntStream.range(0, length)
                                        .filter(i -> (bytes[i] & 0xC0) != 0x80)
                                        .count()
                                > lineChars)) {
            throw TypedSource.tooLong(file);
        }
    }

    /**
     * The number of the first line whose offset and text are wanted, or else of the last. That is slow, so it is only for
     * messages.
     */
    static long find(ImportFile file, BiPredicate<Long, String> wanted) {
        long number = 0;
        try (LineBlocks blocks = new LineBlocks(file, OrderedWork.TASK_BYTES, CsvRows.ROW_CHARS)) {
            for (Block block = blocks.next(); block != null; block = blocks.next()) {
                for (int at = 0; at < block.length(); ) {
                    int end = block.lineEnd(at);
                    number++;
                    if (wanted.test(block.offset() + at, block.text(at, end))) {
                        return number;
                    }
                    at = block.nextLine(end);
                }
            }
        }
        return number;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(in);
    }
}
