package org.odpskit.plugin;

import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.files.ImportOptions;

/** A goal that reads a user's file of rows. */
abstract class FileReadingMojo extends DuckDbMojo {
    /** Reads the file or folder as odpscmd's "tunnel download" wrote it. */
    @Parameter(property = "tunnel", defaultValue = "false")
    private boolean tunnel;

    /** What divides cells: comma, tab, semicolon, space, bar, none or the symbols themselves. The first three are found. */
    @Parameter(property = "delimiter")
    private @Nullable String delimiter;

    /** The file's charset, such as GBK, if it is not UTF-8. */
    @Parameter(property = "charset")
    private @Nullable String charset;

    /** The header's line, or 0 for none. By default the header is the line that names the table's columns. */
    @Parameter(property = "headerLine")
    private @Nullable String headerLine;

    /** How many lines to leave out at the top of the file, whatever they hold. */
    @Parameter(property = "skipLines")
    private @Nullable String skipLines;

    /** Which of the file's columns, by name or position from 1, fills which of the table's: uid=Source,friends=2. */
    @Parameter(property = "columns")
    private @Nullable String columns;

    /** How dates are spelt if not year first: a pattern such as d/M/yyyy, or epochSeconds, or epochMillis. */
    @Parameter(property = "datePattern")
    private @Nullable String datePattern;

    /** "point" for numbers such as 1,234.5, or "comma" for 1.234,5. */
    @Parameter(property = "decimalMark")
    private @Nullable String decimalMark;

    /** What stands for NULL besides an empty cell and \N, such as NULL or NA. If it is empty, only an empty cell does. */
    @Parameter(property = "nullText")
    private @Nullable String nullText;

    /** Takes ids such as 1.23E+11 as written, although a spreadsheet may have cut their digits. */
    @Parameter(property = "scientific", defaultValue = "false")
    private boolean scientific;

    /** Makes the double quote an ordinary character. -DnoQuotes=false confirms that quotes enclose cells, where a file leaves doubt. */
    @Parameter(property = "noQuotes")
    private @Nullable Boolean noQuotes;

    /** Imports an empty row as a row of NULLs, and does not drop it. */
    @Parameter(property = "keepEmptyRows", defaultValue = "false")
    private boolean keepEmptyRows;

    /** Removes the apostrophes that an export with this option added. */
    @Parameter(property = "spreadsheet", defaultValue = "false")
    private boolean spreadsheet;

    final ImportOptions importOptions() {
        return new ImportOptions(
                delimiter,
                charset,
                number("headerLine", headerLine, "Give the number of the header's line, or 0 for none."),
                number("skipLines", skipLines, "Give the number of lines to leave out."),
                asTyped("columns", columns),
                datePattern,
                decimalMark,
                asTyped("nullText", nullText),
                scientific,
                noQuotes,
                keepEmptyRows,
                spreadsheet,
                tunnel,
                false);
    }

    private static @Nullable Integer number(String property, @Nullable String value, String nextStep) {
        if (value != null && !value.matches("[0-9]{1,9}")) {
            throw new UserException(property + " is " + Wording.quote(value) + ".", nextStep);
        }
        return value == null ? null : Integer.valueOf(value);
    }
}
