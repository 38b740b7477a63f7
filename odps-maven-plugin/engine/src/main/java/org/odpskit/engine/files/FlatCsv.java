package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.io.Writable;
import com.google.common.primitives.Booleans;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ByteSearch;

/**
 * Splits the commonest lines of CSV straight from bytes: those that are a whole row, with nothing around the quotes of a cell.
 * It gives up on any other line, right or wrong, and {@link CsvRows} then decides. An instance serves one thread.
 */
final class FlatCsv {
    static final int NOT_FLAT = -1;

    private final byte[] bytes;
    private final char delimiter;
    private final boolean quotes;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] quoted;
    private int width;

    /** @param block UTF-8. Scanning changes its bytes: a doubled quote becomes a single one */
    FlatCsv(LineBlocks.Block block, Delimiter delimiter, boolean quotes, int mostCells) {
        bytes = block.bytes();
        this.delimiter =
                delimiter.equals(Delimiter.NONE) ? '\n' : delimiter.text().charAt(0);
        this.quotes = quotes;
        starts = new int[mostCells];
        ends = new int[mostCells];
        quoted = new boolean[mostCells];
    }

    static boolean splits(ImportFile file, Delimiter delimiter) {
        String text = delimiter.text();
        return file.charset().equals(UTF_8)
                && (delimiter.equals(Delimiter.NONE) || (text.length() == 1 && text.charAt(0) < 0x80));
    }

    /** Reads the line that starts here, and gives the position of its line break, or NOT_FLAT. */
    int scan(int start) {
        if (ByteSearch.startsWith(bytes, start, LineBlocks.BYTE_ORDER_MARK)) {
            return NOT_FLAT;
        }
        int at = start;
        for (width = 0; width < starts.length; at++) {
            at = quotes && bytes[at] == '"' ? scanQuoted(at) : scanBare(at);
            if (at == NOT_FLAT || bytes[at] == '\n' || bytes[at] == '\r') {
                return at;
            }
            if (bytes[at] != delimiter) {
                return NOT_FLAT;
            }
        }
        return NOT_FLAT;
    }

    private int scanBare(int start) {
        int end = ByteSearch.fieldEnd(delimiter, bytes, start);
        if (quotes && (bytes[start] & 0xFF) <= ' ' && ByteSearch.quote(bytes, start, end) < end) {
            return NOT_FLAT;
        }
        mark(start, end, false);
        return end;
    }

    private int scanQuoted(int opening) {
        int at = ByteSearch.fieldEnd('"', bytes, opening + 1);
        int end = at;
        while (bytes[at] == '"' && bytes[at + 1] == '"') {
            int next = ByteSearch.fieldEnd('"', bytes, at + 2);
            System.arraycopy(bytes, at + 1, bytes, end, next - at - 1);
            end += next - at - 1;
            at = next;
        }
        mark(opening + 1, end, true);
        return bytes[at] == '"' ? at + 1 : NOT_FLAT;
    }

    private void mark(int start, int end, boolean inQuotes) {
        starts[width] = start;
        ends[width] = end;
        quoted[width++] = inQuotes;
    }

    int width() {
        return width;
    }

    /** If this is false, the row may still hold something. */
    boolean isSurelyFilled() {
        for (int i = 0; i < width; i++) {
            if (starts[i] < ends[i] && bytes[starts[i]] > ' ') {
                return true;
            }
        }
        return false;
    }

    boolean hasQuotes() {
        int first = Booleans.indexOf(quoted, true);
        return first >= 0 && first < width;
    }

    boolean startsWithCell(byte[] text) {
        return ends[0] - starts[0] == text.length && ByteSearch.startsWith(bytes, starts[0], text);
    }

    @Nullable
    Writable read(int position, CellReader reader) {
        return reader.read(bytes, starts[position], ends[position], quoted[position]);
    }

    /** The last line as text. It lacks its number. */
    CsvRow row() {
        String[] cells = new String[width];
        Arrays.setAll(cells, i -> new String(bytes, starts[i], ends[i] - starts[i], UTF_8));
        return new CsvRow(0, cells, Arrays.copyOf(quoted, width));
    }
}
