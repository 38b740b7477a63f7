package org.odpskit.engine.warehouse;

import com.aliyun.odps.io.NullWritable;
import com.aliyun.odps.io.Writable;
import java.io.DataInput;
import java.io.DataOutput;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSink;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.warehouse.csv.PlainRows;
import org.odpskit.engine.warehouse.csv.RowPrinter;

/** Prints the rows of a table as lines of its data files, and refuses those that the table cannot hold. It serves one thread. */
final class LinePrinter {
    private final TableDefinition table;
    private final int[] notNull;
    private final RowPrinter printer;
    private boolean fits = true;

    /** Stands first in a row, in place of all cells of the table's columns. */
    private record Line(ByteSink text, int from, int to, boolean isPlain) implements Writable {
        @Override
        public void write(DataOutput out) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void readFields(DataInput in) {
            throw new UnsupportedOperationException();
        }
    }

    LinePrinter(TableDefinition table, ZoneId zone) {
        this.table = table;
        notNull = table.places(table.traits().notNull());
        printer = new RowPrinter(table.columns(), zone);
    }

    /** Appends the row whose cells start at {@code offset}. */
    void print(@Nullable Object[] cells, int offset, ByteSink out) {
        if (cells[offset] instanceof Line line) {
            out.put(line.text.array(), line.from, line.to - line.from);
            fits &= line.isPlain;
            return;
        }
        for (int column : notNull) {
            if (cells[offset + column] == null || cells[offset + column] instanceof NullWritable) {
                throw new UserException(
                        "Column " + table.columns().get(column).getName() + " of table " + table.name()
                                + " is NOT NULL, and is given NULL.",
                        "Leave out such rows, or give them a value.");
            }
        }
        int start = out.size();
        printer.print(cells, offset, out);
        fits &= out.size() - start <= PlainRows.LONGEST_ROW;
    }

    /** Replaces the cells by their line, which any other printer of the table then copies. */
    void printAhead(@Nullable Writable[] row, ByteSink out) {
        int start = out.size();
        try {
            print(row, 0, out);
        } catch (UserException refusedAgainInItsTurn) {
            return;
        }
        row[0] = new Line(out, start, out.size(), isPlain());
        for (int i = 1; i < table.columns().size(); i++) {
            row[i] = null;
        }
    }

    /** Whether all its lines so far are {@link PlainRows plain}. */
    boolean isPlain() {
        return fits && printer.isPlain();
    }
}
