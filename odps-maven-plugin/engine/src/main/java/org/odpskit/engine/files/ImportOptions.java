package org.odpskit.engine.files;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/**
 * What a file cannot say about itself. Each component is the property of the same name, as the user typed it, and is
 * null or false when not given.
 *
 * @param delimiter the text between cells, or its name, such as "tab"
 * @param charset UTF-8 unless given
 * @param headerLine the header's line, counted from 1, or 0 if there is no header
 * @param skipLines how many lines to leave out at the top of each file
 * @param columns which of the file's columns fills which of the table's, as in "uid=Source,friends=2"
 * @param datePattern a {@link java.time.format.DateTimeFormatter} pattern, "epochSeconds" or "epochMillis"
 * @param decimalMark "point" or "comma"; once it is known, thousands may be grouped
 * @param nullText what stands for null besides an empty cell and \N; if it is empty, only an empty cell does
 * @param scientific whether ids such as 1.23E+11 are taken as written
 * @param noQuotes whether a double quote is an ordinary character; once it is given, quotes raise no doubt
 * @param keepEmptyRows whether an empty row is a row of nulls
 * @param spreadsheet whether to remove the apostrophes that an export for spreadsheets adds
 * @param tunnel whether odpscmd's "tunnel download" wrote the file or folder
 * @param exact whether a DECIMAL that needs rounding is refused; no property sets it
 */
public record ImportOptions(
        @Nullable String delimiter,
        @Nullable String charset,
        @Nullable Integer headerLine,
        @Nullable Integer skipLines,
        @Nullable String columns,
        @Nullable String datePattern,
        @Nullable String decimalMark,
        @Nullable String nullText,
        boolean scientific,
        @Nullable Boolean noQuotes,
        boolean keepEmptyRows,
        boolean spreadsheet,
        boolean tunnel,
        boolean exact) {

    public static final ImportOptions DEFAULT =
            new ImportOptions(null, null, null, null, null, null, null, null, false, null, false, false, false, false);

    /** For values that a file marks as numbers, whose spelling therefore raises no doubt. */
    ImportOptions forTypedNumbers() {
        return new ImportOptions(
                null, null, null, null, null, datePattern, "point", nullText, true, null, false, false, false, exact);
    }

    /** For a file that is compared with a table. A rounded DECIMAL would agree with a value that lacks its last digits. */
    public ImportOptions forComparison() {
        return new ImportOptions(
                delimiter,
                charset,
                headerLine,
                skipLines,
                columns,
                datePattern,
                decimalMark,
                nullText,
                scientific,
                noQuotes,
                keepEmptyRows,
                spreadsheet,
                tunnel,
                true);
    }

    /** The names of the given options that only CSV has. */
    List<String> csvOnly() {
        Map<String, Boolean> given = ImmutableMap.of(
                "delimiter", delimiter != null,
                "charset", charset != null,
                "headerLine", headerLine != null,
                "skipLines", skipLines != null,
                "noQuotes", noQuotes != null,
                "keepEmptyRows", keepEmptyRows,
                "spreadsheet", spreadsheet,
                "tunnel", tunnel);
        return given.keySet().stream().filter(given::get).toList();
    }

    /** The first line that is read: the header's if that is given, or else the first that is not skipped. */
    int firstLine() {
        int first = requireNonNullElse(skipLines, 0) + 1;
        if (headerLine != null && headerLine != 0 && headerLine < first) {
            throw new UserException(
                    headerLine < 0 ? "There is no line " + headerLine + "." : "Line " + headerLine + " is skipped.",
                    "Give the header's line, counted from the top of the file, or -DheaderLine=0 for none.");
        }
        return Math.max(first, requireNonNullElse(headerLine, 0));
    }
}
