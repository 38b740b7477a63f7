package org.odpskit.engine.warehouse.csv;

import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.table.Limits;

/**
 * Finds the fields of each row in the warehouse's dialect: commas, double quotes that are doubled inside, blanks
 * around a field dropped, blank lines skipped. It works on bytes because decoding them costs more than most mappers.
 */
final class CsvScanner {
    private static final int INITIAL_BUFFER = 1 << 18;
    /** A value at the limit, made of nothing but doubled quotes. */
    private static final int LONGEST_FIELD = 2 * Limits.STRING_BYTES + 2;

    private static final int INCOMPLETE = -1;

    private final FileRange range;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] quoted;

    /** Holds the file from {@code bufferOffset} on. A line break stands at {@code limit} to stop every search. */
    private byte[] buffer;

    private long bufferOffset;
    private int limit;
    private int rowStart;
    private int nextRow;
    private int fields;

    /** Where the last row that was found lies in the file. */
    private long foundFrom;

    private long foundTo;

    CsvScanner(FileRange range, int columns) {
        this.range = range;
        starts = new int[columns];
        ends = new int[columns];
        quoted = new boolean[columns];
        buffer = new byte[(int) Math.min(INITIAL_BUFFER, range.length()) + ByteSearch.PADDING + 1];
        bufferOffset = range.start();
        refill();
        nextRow = range.start() == 0 ? bomLength(buffer) : 0;
    }

    static int bomLength(byte[] start) {
        return startsWithBom(start, 0, start.length) ? 3 : 0;
    }

    static boolean startsWithBom(byte[] bytes, int from, int to) {
        return to - from >= 3
                && bytes[from] == (byte) 0xEF
                && bytes[from + 1] == (byte) 0xBB
                && bytes[from + 2] == (byte) 0xBF;
    }

    static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    /** Moves to the next row, and says whether there is one. */
    boolean advance() {
        while (nextRow < limit || !atEnd()) {
            rowStart = Math.min(nextRow, limit);
            int end = scanRow();
            if (end == INCOMPLETE) {
                refill();
                continue;
            }
            nextRow = end + 1;
            boolean blankLine = fields == 1 && starts[0] == ends[0] && !quoted[0];
            if (!blankLine) {
                if (fields < starts.length) {
                    throw wrongFieldCount(Wording.count(fields, "field"));
                }
                foundFrom = bufferOffset + rowStart;
                foundTo = bufferOffset + end;
                return true;
            }
        }
        return false;
    }

    /** The position of the row's line break, or INCOMPLETE if the buffer ends first. */
    private int scanRow() {
        byte[] bytes = buffer;
        int at = rowStart;
        for (fields = 0; fields < starts.length; ) {
            int start = skipBlanks(at);
            at = bytes[start] == '"' ? scanQuoted(start) : scanBare(start);
            fields++;
            if (at == limit && !atEnd()) {
                if (at - start > LONGEST_FIELD) {
                    throw malformed(
                            "has a field past MaxCompute's limit of 8 MB", "Look for a quote that is never closed.");
                }
                return INCOMPLETE;
            }
            if (bytes[at] != ',') {
                return at;
            }
            at++;
        }
        throw wrongFieldCount("more than " + Wording.count(fields, "field"));
    }

    private int scanBare(int start) {
        int after = ByteSearch.fieldEnd(',', buffer, start);
        int end = after;
        while (end > start && isBlank(buffer[end - 1])) {
            end--;
        }
        mark(start, end, false);
        return after;
    }

    private int scanQuoted(int opening) {
        int closing = ByteSearch.quote(buffer, opening + 1, limit);
        while (closing < limit && buffer[closing + 1] == '"') {
            closing = ByteSearch.quote(buffer, closing + 2, limit);
        }
        if (closing == limit) {
            if (atEnd()) {
                throw malformed("opens a quote that is never closed", "Close it, and double any quote inside a value.");
            }
            return limit;
        }
        mark(opening + 1, closing, true);
        int after = skipBlanks(closing + 1);
        if (buffer[after] != ',' && buffer[after] != '\n' && buffer[after] != '\r') {
            throw malformed("has text after a closing quote", "Double any quote inside a quoted value.");
        }
        return after;
    }

    private int skipBlanks(int from) {
        int at = from;
        while (isBlank(buffer[at])) {
            at++;
        }
        return at;
    }

    private void mark(int start, int end, boolean inQuotes) {
        starts[fields] = start;
        ends[fields] = end;
        quoted[fields] = inQuotes;
    }

    private boolean atEnd() {
        return bufferOffset + limit == range.end();
    }

    /** Moves the unfinished row to the front, of a larger buffer if it fills this one, and reads on. */
    private void refill() {
        int kept = limit - rowStart;
        byte[] into = kept > buffer.length / 2 ? new byte[buffer.length * 2] : buffer;
        System.arraycopy(buffer, rowStart, into, 0, kept);
        buffer = into;
        bufferOffset += rowStart;
        rowStart = 0;
        nextRow = 0;
        limit = kept + range.read(bufferOffset + kept, buffer, kept, buffer.length - ByteSearch.PADDING - 1);
        buffer[limit] = '\n';
    }

    /** A new scanner that stands on the last row found. It reads the file again, since this buffer may have changed. */
    CsvScanner rescanRow() {
        CsvScanner again =
                new CsvScanner(new FileRange(range.path(), range.opener(), foundFrom, foundTo), starts.length);
        again.advance();
        return again;
    }

    boolean rowStartsWithBom() {
        return startsWithBom(buffer, rowStart, limit);
    }

    long rowStartInFile() {
        return foundFrom;
    }

    /** After its line break, if it has one. */
    long rowEndInFile() {
        return Math.min(foundTo + 1, range.end());
    }

    byte[] bytes() {
        return buffer;
    }

    int start(int field) {
        return starts[field];
    }

    /** With its doubled quotes. */
    int end(int field) {
        return ends[field];
    }

    /** Where the field ends, once doubled quotes are undone in place. Ask once per field and row. */
    int unescapedEnd(int field) {
        int end = ends[field];
        if (!quoted[field]) {
            return end;
        }
        int to = ByteSearch.quote(buffer, starts[field], end);
        for (int from = to; from < end; from += buffer[to++] == '"' ? 2 : 1) {
            buffer[to] = buffer[from];
        }
        return to;
    }

    boolean isQuoted(int field) {
        return quoted[field];
    }

    double fractionRead() {
        return (bufferOffset + rowStart - range.start()) / (double) range.length();
    }

    /** The file and line of the current row. */
    String location() {
        return range.path() + ", line " + range.lineAt(bufferOffset + rowStart);
    }

    private UserException wrongFieldCount(String found) {
        return malformed(
                "has " + found + ", but the table has " + Wording.count(starts.length, "column"),
                "Correct the row, or load the file with odps:import, which takes headers and other delimiters."
                        + (fields > 1 || starts.length == 1
                                ? ""
                                : " Data files are always divided by commas, whatever"
                                        + " odps.mapred.local.input.column.seperator says."));
    }

    private UserException malformed(String fault, String nextStep) {
        return new UserException(location() + " " + fault + ".", nextStep);
    }
}
