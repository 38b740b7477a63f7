package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.Writable;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.format.CommonCells;

/** Turns the cells of one column into values. Its refusals leave the place in the file for the caller to add. */
final class CellReader {
    private static final CharMatcher SPACES = CharMatcher.whitespace();
    static final String NULL_MARK = "\\N";
    private static final List<String> NULL_SPELLINGS = List.of(NULL_MARK, "NULL", "null");
    private static final int LONGEST_NULL =
            NULL_SPELLINGS.stream().mapToInt(String::length).max().orElseThrow();
    private static final String NULL_STARTS =
            NULL_SPELLINGS.stream().map(text -> text.substring(0, 1)).collect(joining());
    private static final int LAST_YEAR = 9999;

    private final Column column;
    private final OdpsType type;
    private final Kind kind;
    private final boolean holdsIds;
    private final CellFormat format;
    /** Null if an option gives the common spellings another meaning. */
    private final CommonCells.@Nullable Reader common;

    private final byte[] nullText;
    private final NumberNormalizer numbers;
    private final @Nullable DateSpelling dates;
    private final ImportOptions options;
    private final ZoneId zone;

    CellReader(Column column, ZoneId zone, ImportOptions options) {
        this.column = column;
        this.options = options;
        this.zone = zone;
        type = column.getTypeInfo().getOdpsType();
        kind = Kind.of(type);
        holdsIds = column.getName().toLowerCase(Locale.ROOT).endsWith("id");
        format = options.exact()
                ? CellFormat.exact(column.getTypeInfo(), zone)
                : CellFormat.of(column.getTypeInfo(), zone);
        numbers = new NumberNormalizer(options);
        dates = options.datePattern() == null ? null : new DateSpelling(options.datePattern(), zone);
        boolean respelt = (kind == Kind.TIME && dates != null) || (kind == Kind.FRACTION && numbers.hasDecimalComma());
        common = respelt ? null : CommonCells.reader(column.getTypeInfo(), zone);
        nullText = Strings.nullToEmpty(options.nullText()).getBytes(UTF_8);
    }

    static CellReader[] of(List<Column> columns, ZoneId zone, ImportOptions options) {
        return columns.stream()
                .map(column -> new CellReader(column, zone, options))
                .toArray(CellReader[]::new);
    }

    static boolean looksLikeNull(String text) {
        return text.length() <= LONGEST_NULL && NULL_SPELLINGS.contains(text);
    }

    String columnName() {
        return column.getName();
    }

    /** Whether spaces count, and the empty string is a value. */
    boolean isText() {
        return kind == Kind.TEXT;
    }

    boolean accepts(String cell) {
        try {
            read(cell, true);
            return true;
        } catch (UserException e) {
            return false;
        }
    }

    /** @param bytes UTF-8, with {@link ByteSearch#PADDING} */
    @Nullable
    Writable read(byte[] bytes, int from, int to, boolean quoted) {
        Writable value = common == null || mayMeanMore(bytes, from, to) ? null : common.read(bytes, from, to);
        return value != null ? value : read(new String(bytes, from, to - from, UTF_8), quoted);
    }

    /** Whether the cell could stand for null, be an id that a spreadsheet has shortened, or have an escape. */
    private boolean mayMeanMore(byte[] bytes, int from, int to) {
        if (from == to || options.spreadsheet() || isNullText(bytes, from, to)) {
            return true;
        }
        // A shortened id ends like 1.2E+11.
        return isText() && (to - from <= LONGEST_NULL ? NULL_STARTS.indexOf(bytes[from]) >= 0 : bytes[to - 3] == '+');
    }

    boolean isNullText(byte[] bytes, int from, int to) {
        return options.nullText() != null
                && to - from == nullText.length
                && ByteSearch.startsWith(bytes, from, nullText);
    }

    @Nullable
    Writable read(String cell, boolean quoted) {
        if (!options.tunnel()) {
            return parse(cell, quoted);
        }
        // That tool's quotes say nothing about null: only its null indicator does.
        String text = new TunnelCells(options).toPlain(cell, column.getTypeInfo());
        return text == null ? null : parse(text, options.nullText() != null || !looksLikeNull(cell));
    }

    private @Nullable Writable parse(String cell, boolean quoted) {
        String text = options.spreadsheet() ? SpreadsheetGuard.remove(cell) : cell;
        if (!isText()) {
            text = SPACES.trimFrom(text);
        }
        if (standsForNull(text) && !(quoted && isText())) {
            return null;
        }
        Writable value = common == null || isText() ? null : common.read(text);
        if (value != null) {
            return value;
        }
        try {
            return switch (kind) {
                case TEXT -> format.parse(checked(text, quoted));
                case WHOLE_NUMBER -> format.parse(numbers.whole(text));
                case FRACTION -> format.parse(numbers.fraction(text));
                case TIME -> time(text);
                case OTHER -> format.parse(text);
            };
        } catch (CellException e) {
            throw refusal(text, Wording.quote(text) + " does not fit the column, which takes " + e.getMessage() + ".");
        }
    }

    private boolean standsForNull(String text) {
        return text.isEmpty()
                || text.equals(options.nullText())
                || (text.equals(NULL_MARK) && !options.tunnel() && !"".equals(options.nullText()));
    }

    private String checked(String text, boolean quoted) {
        if (!quoted && options.nullText() == null && looksLikeNull(text)) {
            throw new UserException(
                    text + " could be a missing value, or text.",
                    "Add " + nullOption(text) + " if it is a missing value, or -DnullText= if it is text.");
        }
        if (holdsIds && !quoted) {
            numbers.checkId(text);
        }
        return text;
    }

    private Writable time(String text) {
        ZonedDateTime time = dates == null ? null : dates.parse(text);
        if (time == null) {
            return format.parse(text);
        }
        if (time.getYear() > LAST_YEAR) {
            throw new CellException("no year after " + LAST_YEAR);
        }
        return format.parse(time.format(
                type == OdpsType.DATE ? DateTimeFormatter.ISO_LOCAL_DATE : DateTimeFormatter.ISO_OFFSET_DATE_TIME));
    }

    private UserException refusal(String text, String problem) {
        if (text.matches("(?i)\\\\N|#?N/?A|null|none|nan|-")) {
            return new UserException(problem, "If it stands for a missing value, add " + nullOption(text) + ".");
        }
        if (kind == Kind.WHOLE_NUMBER && text.matches("\\p{L}+")) {
            return new UserException(
                    problem,
                    "Correct the cell, or leave it empty for null. If the file has words in this column, import it into a"
                            + " table where the column is a STRING, or name only the other columns in -Dcolumns.");
        }
        return kind == Kind.TIME
                ? DateSpelling.refusal(text, problem, dates != null, zone)
                : new UserException(problem, "Correct the cell, or leave it empty for null.");
    }

    private static String nullOption(String text) {
        return "-DnullText=" + (text.matches("[\\w/-]+") ? text : "'" + text + "'");
    }

    enum Kind {
        TEXT,
        WHOLE_NUMBER,
        FRACTION,
        TIME,
        OTHER;

        static Kind of(OdpsType type) {
            return switch (type) {
                case STRING, VARCHAR, CHAR, BINARY -> TEXT;
                case BIGINT, INT, SMALLINT, TINYINT -> WHOLE_NUMBER;
                case DOUBLE, FLOAT, DECIMAL -> FRACTION;
                case DATETIME, DATE, TIMESTAMP -> TIME;
                default -> OTHER;
            };
        }
    }
}
