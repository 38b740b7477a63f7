package org.odpskit.engine.sql.function.builtin;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.plan.NativeForm;

/**
 * A regular expression that means the same to RE2, which DuckDB uses, as to Java. Only plain constructs are read. Back
 * references, look-around and loops that may be empty or hold groups stay with Java.
 */
final class NativePattern {
    private static final int LONGEST = 2000;

    /** RE2 copies a counted part, and refuses more than 1000 copies. */
    private static final int MOST_COPIES = 200;

    private static final String IGNORE_CASE = "(?i)";
    private static final String CODE =
            "\\\\x\\p{XDigit}{2}|\\\\u(?![dD][89a-fA-F])\\p{XDigit}{4}|\\\\x\\{(?![dD][89a-fA-F])\\p{XDigit}{1,4}}";
    private static final String ESCAPED = "\\\\[\\p{Punct}tnr ]|" + CODE;
    private static final String MEMBER = "(?:" + ESCAPED + "|[^\\\\\\[\\]\\p{Cs}-])";
    private static final Pattern CHARACTER = Pattern.compile(
            ESCAPED + "|\\\\[dDwWsS]|[^\\\\\\[(){|*+?^$\\p{Cs}]|\\[\\^?+(?!:)(?:-(?!-))?+(?:\\\\[dDwWsS]|\\[:[a-z]+:]|"
                    + MEMBER + "(?:-" + MEMBER + ")?+)*+-?(?<![\\[^])]");
    private static final Pattern QUANTIFIER = Pattern.compile("(?:[*+?]|\\{(\\d{1,3})(?:,(\\d{0,3}))?})\\??");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\u(....)|\\\\.");

    private final String source;
    private final StringBuilder re2 = new StringBuilder();
    private int at;
    private int groups;
    private boolean isPlain = true;
    private boolean hasStart;
    private boolean hasEnd;
    private boolean hasBoundary;
    private final Part whole;

    /** @param copies how often RE2 copies the innermost counted part */
    private record Part(boolean mayBeEmpty, int copies) {}

    private NativePattern(String source) {
        this.source = source;
        take(IGNORE_CASE);
        whole = alternatives();
    }

    /** Empty unless the value is such a pattern. */
    static Optional<NativePattern> of(@Nullable Object value) {
        if (!(value instanceof String source) || source.isEmpty() || source.length() > LONGEST) {
            return Optional.empty();
        }
        try {
            Regex.compile(source);
        } catch (UserException reportedForARow) {
            return Optional.empty();
        }
        return Optional.of(new NativePattern(source)).filter(read -> read.isPlain && read.at == source.length());
    }

    String sql() {
        return NativeForm.literal(re2.toString());
    }

    int groups() {
        return groups;
    }

    /** After an empty match, the two go on differently. */
    boolean findsAllAlike() {
        return !whole.mayBeEmpty;
    }

    boolean heedsCase() {
        return !source.startsWith(IGNORE_CASE);
    }

    boolean hasAnchor() {
        return hasStart || hasEnd || hasBoundary;
    }

    /** The value for the texts in $1 that both match alike. Java's $ also holds before a last line break. */
    NativeForm form(String value) {
        List<String> guards = new ArrayList<>();
        if (hasEnd) {
            guards.add("NOT suffix($1, chr(10))");
        }
        if (hasBoundary) {
            // To RE2 only English letters make a word.
            guards.add("strlen($1) = length($1)");
        }
        if (!heedsCase()) {
            // RE2 also folds the Kelvin sign and the long s to English letters.
            guards.add("NOT contains($1, chr(8490)) AND NOT contains($1, chr(383))");
        }
        return guards.isEmpty() ? NativeForm.always(value) : NativeForm.when(String.join(" AND ", guards), value);
    }

    private Part alternatives() {
        Part all = sequence();
        while (take("|")) {
            Part next = sequence();
            all = new Part(all.mayBeEmpty || next.mayBeEmpty, Math.max(all.copies, next.copies));
        }
        return all;
    }

    private Part sequence() {
        Part all = new Part(true, 1);
        while (isPlain && at < source.length() && "|)".indexOf(source.charAt(at)) < 0) {
            if (take("^")) {
                hasStart = true;
            } else if (take("$")) {
                hasEnd = true;
            } else if (!source.startsWith("\\b{", at) && take("\\b")) {
                hasBoundary = true;
            } else {
                Part next = repeated();
                all = new Part(all.mayBeEmpty && next.mayBeEmpty, Math.max(all.copies, next.copies));
            }
        }
        return all;
    }

    private Part repeated() {
        boolean captures = source.startsWith("(", at) && !source.startsWith("(?", at);
        groups += captures ? 1 : 0;
        int groupsBefore = groups;
        Part part = take("(?:") || take("(") ? group() : character();
        Matcher count = QUANTIFIER.matcher(source).region(at, source.length());
        if (!count.lookingAt()) {
            return part;
        }
        String text = count.group();
        int least = count.group(1) != null ? Integer.parseInt(count.group(1)) : text.startsWith("+") ? 1 : 0;
        int most = Strings.isNullOrEmpty(count.group(2)) ? least : Integer.parseInt(count.group(2));
        int copies = part.copies * Math.max(1, most);
        isPlain &= !part.mayBeEmpty
                && copies <= MOST_COPIES
                && (groups == groupsBefore || text.startsWith("?"))
                && !text.matches(".*[{,]0\\d.*");
        take(text);
        return new Part(least == 0, copies);
    }

    private Part group() {
        Part inner = alternatives();
        isPlain &= take(")");
        return inner;
    }

    private Part character() {
        Matcher one = CHARACTER.matcher(source).region(at, source.length());
        if (one.lookingAt()) {
            String text = one.group();
            // Java folds the case of English letters alone.
            isPlain &= heedsCase() || !text.matches("(?s).*([^\\p{ASCII}]|\\\\[uxDWS]|\\[:).*");
            re2.append(ESCAPE.matcher(text)
                    .replaceAll(escape -> Matcher.quoteReplacement(translate(escape, text.startsWith("[")))));
            at = one.end();
        } else {
            isPlain = false;
        }
        return new Part(false, 1);
    }

    /** RE2's \s lacks the vertical tab. */
    private static String translate(MatchResult escape, boolean inClass) {
        if (escape.group().matches("\\\\[sS]")) {
            String space = escape.group().endsWith("s") ? "[:space:]" : "[:^space:]";
            return inClass ? space : "[" + space + "]";
        }
        return escape.group(1) == null ? escape.group() : "\\x{" + escape.group(1) + "}";
    }

    private boolean take(String text) {
        boolean isNext = source.startsWith(text, at);
        if (isNext) {
            re2.append(text);
            at += text.length();
        }
        return isNext;
    }
}
