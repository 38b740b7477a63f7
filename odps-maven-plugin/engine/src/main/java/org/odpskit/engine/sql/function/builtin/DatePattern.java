package org.odpskit.engine.sql.function.builtin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A format such as {@code yyyy-mm-dd hh:mi:ss.ff3}, in any case. All other characters stand for themselves. */
final class DatePattern {
    private static final Map<String, ChronoField> FIELDS = Map.of(
            "yyyy", ChronoField.YEAR,
            "mm", ChronoField.MONTH_OF_YEAR,
            "dd", ChronoField.DAY_OF_MONTH,
            "hh", ChronoField.HOUR_OF_DAY,
            "mi", ChronoField.MINUTE_OF_HOUR,
            "ss", ChronoField.SECOND_OF_MINUTE,
            "ff3", ChronoField.MILLI_OF_SECOND);
    private static final Map<ChronoField, String> SPECIFIERS = Map.of(
            ChronoField.YEAR, "%Y",
            ChronoField.MONTH_OF_YEAR, "%m",
            ChronoField.DAY_OF_MONTH, "%d",
            ChronoField.HOUR_OF_DAY, "%H",
            ChronoField.MINUTE_OF_HOUR, "%M",
            ChronoField.SECOND_OF_MINUTE, "%S",
            ChronoField.MILLI_OF_SECOND, "%g");
    private static final Pattern TOKEN = Pattern.compile("(?is)yyyy|mm|dd|hh|mi|ss|ff3|.");
    private static final Cache<String, DatePattern> COMPILED =
            CacheBuilder.newBuilder().maximumSize(1000).build();

    private final List<Token> tokens;

    private DatePattern(String format) {
        tokens = TOKEN.matcher(format)
                .results()
                .map(token -> new Token(token.group(), FIELDS.get(Ascii.toLowerCase(token.group()))))
                .toList();
    }

    static DatePattern of(String format) {
        // To look first takes no lock.
        DatePattern known = COMPILED.getIfPresent(format);
        return known != null ? known : COMPILED.asMap().computeIfAbsent(format, DatePattern::new);
    }

    boolean hasOneYear() {
        return tokens.stream().filter(token -> token.field == ChronoField.YEAR).count() == 1;
    }

    /** As in Java's yyyy-MM-dd HH:mm:ss, where the second mm would be the month again. */
    boolean repeatsAField() {
        List<ChronoField> fields =
                tokens.stream().map(Token::field).filter(Objects::nonNull).toList();
        return Set.copyOf(fields).size() < fields.size();
    }

    String format(ZonedDateTime time) {
        StringBuilder text = new StringBuilder();
        for (Token token : tokens) {
            text.append(
                    token.field == null
                            ? token.text
                            : Strings.padStart(Integer.toString(time.get(token.field)), token.text.length(), '0'));
        }
        return text.toString();
    }

    /** The format for DuckDB's strftime and strptime. */
    String specifiers() {
        return tokens.stream()
                .map(token -> token.field == null ? token.text.replace("%", "%%") : SPECIFIERS.get(token.field))
                .collect(joining());
    }

    /** Each field has exactly its width. One that comes a second time is skipped like a separator. */
    Optional<LocalDateTime> parse(String text) {
        Map<ChronoField, Integer> values = new EnumMap<>(ChronoField.class);
        int at = 0;
        for (Token token : tokens) {
            int end = at + token.text.length();
            if (end > text.length() || (token.field == null && !text.startsWith(token.text, at))) {
                return Optional.empty();
            }
            if (token.field != null && !values.containsKey(token.field)) {
                if (!CharMatcher.inRange('0', '9').matchesAllOf(text.subSequence(at, end))) {
                    return Optional.empty();
                }
                values.put(token.field, Integer.parseInt(text, at, end, 10));
            }
            at = end;
        }
        return at == text.length() && values.containsKey(ChronoField.YEAR) ? resolve(values) : Optional.empty();
    }

    private static Optional<LocalDateTime> resolve(Map<ChronoField, Integer> values) {
        LocalDateTime time = LocalDate.EPOCH.atStartOfDay();
        try {
            // From the year down, so that the day is checked against its own month.
            for (ChronoField field : Lists.reverse(List.copyOf(values.keySet()))) {
                time = time.with(field, requireNonNull(values.get(field)));
            }
            return Optional.of(time);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private record Token(String text, @Nullable ChronoField field) {}
}
