package org.odpskit.engine.files;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.RowWriter;
import org.odpskit.engine.temp.ReplacedFile;

/** Writes rows to a user's file, which is replaced only when the new one is whole. */
public interface FileExport extends RowWriter {
    int ROWS_PER_REPORT = 1 << 14;

    /**
     * @param file its name chooses the format
     * @param spreadsheet whether to keep a spreadsheet from running or shortening any cell
     */
    static FileExport create(Path file, List<Column> columns, boolean spreadsheet, FileContext context) {
        check(file, spreadsheet);
        FileFormat format = FileFormat.of(file);
        try {
            ReplacedFile target = new ReplacedFile(file);
            try {
                return format == FileFormat.CSV
                        ? new CsvFileWriter(file, target, columns, context.zone(), spreadsheet)
                        : new TypedFileWriter(file, target, columns, context);
            } catch (IOException | RuntimeException e) {
                target.close();
                throw e;
            }
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    static boolean needsDuckDb(Path file) {
        return FileFormat.of(file) != FileFormat.CSV;
    }

    /** Refuses what can be refused before there are any rows. */
    static void check(Path file, boolean spreadsheet) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new UserException(
                    ImportFile.display(file) + " is a folder or a device.",
                    "Name the file to write, such as rows.csv.");
        }
        if (ImportFile.isWorkbook(file)) {
            throw new UserException(
                    "An export is CSV, which a spreadsheet would not open under the name " + file.getFileName() + ".",
                    "End the name in .csv, and add -Dspreadsheet.");
        }
        FileFormat.of(file).refuse(spreadsheet ? List.of("spreadsheet") : List.of(), file);
    }

    /** The cell as text, unless that would alter it. */
    static String text(Writable cell, CellFormat format, long row, String column) {
        if (cell instanceof Text string && !ByteSearch.isUtf8(string.getBytes(), 0, string.getLength())) {
            throw new UserException(
                    "Row " + Wording.number(row) + " holds bytes that are not UTF-8 in column " + column + ".",
                    "The file would alter them. Have the job write text there, or make the column BINARY.");
        }
        return format.format(cell);
    }

    static UserException unwritable(Path file, IOException cause) {
        return new UserException(
                UserException.cannot("write " + ImportFile.display(file), cause).problem(),
                "Check the path, its permissions and the free space, and close any program that has the file open.",
                cause);
    }

    /**
     * In place of calls of {@link #write}. Returns the number of rows.
     *
     * @param progress is told that number now and then
     */
    default long writeAll(RowReader reader, LongConsumer progress) {
        long rows = 0;
        for (@Nullable Writable[] row = reader.next(); row != null; row = reader.next()) {
            write(row);
            if (++rows % ROWS_PER_REPORT == 0) {
                progress.accept(rows);
            }
        }
        return rows;
    }

    /** Spells out the rows of nothing but nulls from here on, so that an import keeps them without an option. */
    default void markEmptyRows() {}

    /** What the user must know to import the file again, in sentences. */
    List<String> notes();
}
