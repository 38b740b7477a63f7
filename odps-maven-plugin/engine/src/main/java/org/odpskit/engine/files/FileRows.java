package org.odpskit.engine.files;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.table.RowPreparer;
import org.odpskit.engine.table.RowReader;

/** The rows of one file of an import. */
interface FileRows extends RowReader {

    /** Call it before the first row. */
    void prepareWith(RowPreparer preparer);

    /** Whether the file names this column, which was not asked for. */
    boolean leavesOut(String column);

    /** The header, or an empty list, if cells are taken by their position; null if all are found by name. */
    @Nullable
    List<String> positionalHeader();

    /** Says where the last row stands in the file, for a caller that finds fault with it. */
    UserException refuseRow(String problem, String nextStep);

    /** From 0 to 1. It may ask the system, so do not call it for each row. */
    double fractionRead();
}
