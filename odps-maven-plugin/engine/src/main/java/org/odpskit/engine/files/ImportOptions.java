package org.odpskit.engine.files;

import org.jspecify.annotations.Nullable;

/**
 * What a file cannot say about itself. Each component is the property of the same name, as the user typed it, and is
 * null or false when not given.
 *
 * @param delimiter the text between cells, or its name, such as "tab"
 * @param charset UTF-8 unless given
 * @param headerLine the header's line, counted from 1, or 0 if there is no header
 * @param datePattern a {@link java.time.format.DateTimeFormatter} pattern, "epochSeconds" or "epochMillis"
 * @param decimalMark "point" or "comma"; once it is known, thousands may be grouped
 * @param nullText what stands for null besides an empty cell
 * @param scientific whether ids such as 1.23E+11 are taken as written
 * @param noQuotes whether a double quote is an ordinary character
 * @param keepEmptyRows whether an empty row is a row of nulls
 * @param spreadsheet whether to remove the apostrophes that an export for spreadsheets adds
 */
public record ImportOptions(
        @Nullable String delimiter,
        @Nullable String charset,
        @Nullable Integer headerLine,
        @Nullable String datePattern,
        @Nullable String decimalMark,
        @Nullable String nullText,
        boolean scientific,
        boolean noQuotes,
        boolean keepEmptyRows,
        boolean spreadsheet) {

    public static final ImportOptions DEFAULT =
            new ImportOptions(null, null, null, null, null, null, false, false, false, false);
}
