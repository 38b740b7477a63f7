package org.odpskit.engine.warehouse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSink;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.temp.TempFolder;

/** Rows on their way into a table: one file, written by one thread, unseen until its transaction commits. */
public final class StagedFile {
    private static final int FEWEST_MARKED_ROWS = 1000;

    private final Path path;
    private final TableRef destination;
    private final TableDefinition table;
    private final LinePrinter printer;
    private final ZoneId zone;
    private ByteSink pending = new ByteSink(256);
    private int flushBytes = 1 << 17;
    private long rows;
    private boolean finished;
    private boolean plain = true;

    StagedFile(Path path, TableRef destination, TableDefinition table, ZoneId zone) {
        this.path = path;
        this.destination = destination;
        this.table = table;
        this.zone = zone;
        printer = new LinePrinter(table, zone);
    }

    /** Sets how much is held in memory between writes to the disk. */
    public void flushAt(int bytes) {
        flushBytes = bytes;
    }

    /** Writes the row whose cells start at {@code offset}. */
    public void write(@Nullable Object[] cells, int offset) {
        printer.print(cells, offset, pending);
        rows++;
        if (pending.size() >= flushBytes) {
            flush(false);
        }
    }

    /** Takes over the rows that another writer has put at {@link #path}, and finishes the file. */
    public PlainFile adopt(long writtenRows, boolean arePlain) {
        rows = writtenRows;
        plain = arePlain;
        finish();
        return plainFile();
    }

    private PlainFile plainFile() {
        try {
            return new PlainFile(path, table.columns(), zone);
        } catch (IOException e) {
            throw UserException.cannot("write table " + destination, e);
        }
    }

    /** Puts everything on the disk, so that a commit never points at rows that a power cut could lose. */
    public void finish() {
        if (!finished) {
            flush(true);
            pending = new ByteSink(0);
            finished = true;
            if (plain && printer.isPlain() && rows >= FEWEST_MARKED_ROWS) {
                plainFile().cache(rows);
            }
        }
    }

    /** The file is open only for this, since thousands may be written at once. */
    private void flush(boolean durably) {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            pending.drainTo(channel);
            if (durably && rows > 0 && !TempFolder.holds(path)) {
                channel.force(false);
            }
        } catch (IOException e) {
            throw UserException.cannot("write table " + destination, e);
        }
    }

    public long rows() {
        return rows;
    }

    public Path path() {
        return path;
    }
}
