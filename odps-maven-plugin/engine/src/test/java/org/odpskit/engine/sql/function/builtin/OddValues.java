package org.odpskit.engine.sql.function.builtin;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.value.JsonCasts;

/** Seeded values for the columns of {@link NativeFormsTest}: usual ones, edges, and usual ones with a fault. */
final class OddValues {
    private static final String[] LETTERS = {
        "a", "a", "b", "b", "A", "k", "s", "1", "0", ",", ",", ";", ":", "=", "&", " ", "-", ".", "|", "$", "'", "\\",
        "%", "]", "*", "~", "\n", "\r", "\t", "\013", "\0", "中", "é", "😀", "\u212a", "\u017f", "\u0301"
    };
    private static final String[] JSON_LEAVES = {
        "1",
        "-7",
        "0",
        "-0",
        "-0.0",
        "1.50",
        "12.5",
        "1e2",
        "1E+2",
        "1e7",
        "1e-4",
        "1e300",
        "2e-3",
        "0.1234567890123456789",
        "9223372036854775808",
        "-9223372036854775808",
        "\"1\"",
        "\"true\"",
        "184467440737095516160",
        "true",
        "false",
        "null",
        "\"x\"",
        "\"\"",
        "\"1.50\"",
        "\"[1, 2]\"",
        "\"{}\"",
        "\"a\"",
        "\"中😀\"",
        "\"\\u0031.5\"",
        "\"\\n\\\"\\/\"",
        "\"\\ud83d\"",
        "\"\u2028<\"",
        "\"10.0.0.1\"",
        "\"\177\"",
        "7",
        "\"y\"",
        "3.25",
        "100.0",
        "0.0",
        "0.00001",
        "0.0000001",
        "12345678901234.5",
        "1234567890123456.5",
        "\"\\u001f\""
    };

    private final Random random;

    private final ZoneId zone;

    OddValues(long seed, ZoneId zone) {
        this.zone = zone;
        random = new Random(seed);
    }

    Object of(String column) {
        return switch (column) {
            case "s" -> text(10);
            case "p" -> random.nextInt(8) == 0 ? text(2) : pick("a", "b", ",", "ab", "aa", "中");
            case "pairs" ->
                some(5, () -> pick("a", "b", "ab", "", "中") + pick(":", "=", "=", "") + text(1), pick(";", ",", "&"));
            case "numeral" ->
                damaged(pick("", "", "-", "0")
                        + digits(random.nextInt(6) == 0 ? 20 : 3)
                        + pick("", "", "." + digits(3), "." + digits(20)));
            case "clock" ->
                damaged(clock("uuuu-MM-dd"
                        + pick(
                                "",
                                " HH:mm:ss",
                                " HH:mm:ss",
                                " HH:mm:ss.SSS",
                                " HH:mm:ss.S",
                                " HH:mm:ss.SSSSSS",
                                " 24:00:00",
                                " HH:mm:60")));
            case "compact" ->
                damaged(clock(pick(
                        "uuuuMMdd",
                        "uuuuMMddHHmmss",
                        "dd/MM/uuuu HH",
                        "uuuu年MM月",
                        "uuuuMM31",
                        "uuuuMMdd240000",
                        "uuuuMMddHH6060")));
            case "url" ->
                damaged(pick("http://", "https://", "a+b://")
                        + pick("x.com", "x.com:80", "u:p@x.com", "[::1]:80", "")
                        + pick("", "/", "/p/q", "/%E4%B8%AD+%20", "/%ff", "/%ED%A0%80", "/%00%C0%80", "/%u4e2d")
                        + pick("", "?", "?" + of("pairs"), "?b=1&a=x?y&a=2")
                        + pick("", "", "#", "#r?a=3#"));
            case "doc" ->
                random.nextInt(300) == 0
                        ? "{\"a\":1,\"b\":" + "[".repeat(300) + "]".repeat(300) + "}"
                        : damaged(json(3, true));
            case "n" ->
                random.nextInt(8) > 0
                        ? random.nextInt(19) - 7L
                        : pick(Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong() >> random.nextInt(64));
            case "m" -> random.nextInt(7) - 1L;
            case "seconds" -> random.nextInt(8) == 0 ? of("n") : instant().getEpochSecond();
            case "x" -> real();
            case "amount" ->
                BigDecimal.valueOf(
                        random.nextLong() % 10_000_000_000L / (long) Math.pow(10, random.nextInt(10)) / 5 * 5, 4);
            case "wide" ->
                new BigDecimal(new BigInteger(random.nextInt(126), random), 18)
                        .multiply(pick(BigDecimal.ONE, BigDecimal.ONE.negate()));
            case "total" ->
                new BigDecimal(new BigInteger(random.nextInt(98), random), 4)
                        .multiply(pick(BigDecimal.ONE, BigDecimal.ONE.negate()));
            case "flag" -> random.nextBoolean();
            case "d" -> LocalDate.ofInstant(instant(), ZoneOffset.UTC);
            case "dt", "dt2" -> instant();
            case "ts" -> instant().plusNanos(pick(0, 0, 1000, 999_999));
            default -> nested(column);
        };
    }

    private Object nested(String column) {
        return switch (column) {
            case "words", "words2" -> list(() -> pick("a", "b", "", "中", "😀", "\uffee", "A"));
            case "reals" -> list(this::real);
            case "entry" -> Arrays.asList(random.nextInt(9) == 0 ? null : text(4), of("n"), random.nextBoolean());
            case "entries" -> list(() -> of("entry"));
            case "ties" ->
                list(() -> Arrays.asList(
                        pick(0.0, -0.0, Double.NaN, 1.5, null),
                        pick(null, Arrays.asList(pick("", "😀", "\uffee", null), pick(Instant.EPOCH, null)))));
            case "votes" -> list(() -> Arrays.asList(pick("a", "a", "b", "", null), pick(real(), null)));
            case "many" ->
                random.longs(90 + random.nextInt(30), 0, pick(5, 150, 100_000))
                        .boxed()
                        .toList();
            case "counts" -> Map.of(text(3), of("n"));
            case "objects" ->
                "["
                        + some(
                                2,
                                () -> "{\"a\":" + pick(JSON_LEAVES)
                                        + pick(",\"B\":1", ", \"B\":null", ",\"B\":2.5", ",\"b\":1", "") + "}",
                                ",")
                        + "]";
            case "typed" -> typedJson(3);
            case "leaf" -> typedJson(random.nextInt(8) / 7);
            case "numbers" -> list(() -> (long) random.nextInt(4));
            case "lists" -> list(() -> of("numbers"));
            default -> throw new IllegalArgumentException(column);
        };
    }

    /** A regular expression, which may be beyond RE2 or malformed. */
    String pattern(int depth) {
        return some(
                4,
                () -> (depth > 0 && random.nextInt(3) == 0
                                ? pick("(", "(", "(?:") + pattern(depth - 1) + pick("", "|" + pattern(depth - 1)) + ")"
                                : pick(
                                        "a",
                                        "a",
                                        "b",
                                        "k",
                                        ",",
                                        ".",
                                        ".",
                                        "\\.",
                                        "\\d",
                                        "\\w",
                                        "\\W",
                                        "\\s",
                                        "\\S",
                                        "[ab]",
                                        "[^a]",
                                        "[^,&]",
                                        "[a-z-]",
                                        "[\\s,]",
                                        "[^\\S]",
                                        "[[:alpha:]]",
                                        "[\\u4e00-\\u9fa5]",
                                        "\\x41",
                                        "中",
                                        "😀",
                                        "^",
                                        "$",
                                        "\\b",
                                        "\\$",
                                        "'",
                                        "\\\\",
                                        "]",
                                        "[\\]|]",
                                        "[+-.]",
                                        "\\n",
                                        "%"))
                        + pick("", "", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,}"),
                "");
    }

    private double real() {
        return switch (random.nextInt(6)) {
            case 0 ->
                pick(
                        0.0,
                        -0.0,
                        Double.NaN,
                        Double.POSITIVE_INFINITY,
                        0x1p63,
                        -0x1p63,
                        1e7,
                        1e-3,
                        2e-3,
                        4.515,
                        1e300,
                        99.999,
                        99.995,
                        0.49999999999999994);
            case 1 -> random.nextGaussian() * Math.pow(10, random.nextInt(30) - 10);
            case 2 -> Math.scalb(1.0, random.nextInt(60) - 20);
            default -> (random.nextInt(200_000) - 50_000) * 5 / Math.pow(10, random.nextInt(7));
        };
    }

    private Instant instant() {
        int year = random.nextInt(3) > 0
                ? 2015 + random.nextInt(15)
                : pick(
                        2, 1000, 1582, 1900, 1901, 2037, 1955, 1969, 1970, 1972, 1986, 1991, 1992, 1993, 2011, 2262,
                        9997, 9998);
        ZoneOffsetTransition change = zone.getRules()
                .nextTransition(Instant.ofEpochSecond(pick(-3L, 0L, 1L) * random.nextInt(1_500_000_000)));
        if (change != null && random.nextInt(4) == 0) {
            // As an instant or as a text, it lies at a change of the clocks, or comes there when it is moved.
            return pick(change.getInstant(), change.getDateTimeBefore().toInstant(ZoneOffset.UTC))
                    .plus(pick(0, 0, 1, -1, random.nextInt(7) - 3, random.nextInt(63) - 31), ChronoUnit.DAYS)
                    .plusSeconds(pick(0, -1, 1800, -1800, 900 * (random.nextInt(200) - 100)));
        }
        LocalDate day = LocalDate.of(year, 1, 1)
                .plusMonths(pick(0, 2, random.nextInt(12)))
                .plusDays(pick(0, -1, random.nextInt(31)));
        return day.atStartOfDay(pick(ZoneOffset.UTC, ZoneOffset.ofHours(8)))
                .toInstant()
                .plusMillis(pick(0, -1, 1000 * random.nextInt(86_400), random.nextInt(86_400_000)));
    }

    private String clock(String format) {
        return DateTimeFormatter.ofPattern(format, Locale.ROOT).format(instant().atZone(ZoneOffset.UTC));
    }

    private String json(int depth, boolean isRoot) {
        int kind = depth == 0 ? 9 : random.nextInt(isRoot ? 3 : 8);
        if (kind < 2) {
            return "{"
                    + some(
                            4,
                            () -> pick("\"a\"", "\"a\"", "\"b\"", "\"0\"", "\"中\"", "\"c\"", "\"\\u0061\"")
                                    + pick(":", " : ")
                                    + json(depth - 1, false),
                            pick(",", ", "))
                    + "}";
        }
        return kind == 2
                ? "[" + some(3, () -> json(depth - 1, false), ",") + pick("]", "]", "]", "]", "]", "]", ", ]")
                : random.nextInt(30) == 0
                        ? pick("NaN", "-inf", "Infinity ", "TRUE", "'x'", "01", "1e999", "\"\t\"")
                        : pick(JSON_LEAVES);
    }

    private String typedJson(int depth) {
        while (true) {
            try {
                return JsonCasts.parse(json(depth, random.nextInt(4) > 0));
            } catch (UserException notValid) {
                // Another is drawn.
            }
        }
    }

    private String damaged(String text) {
        if (random.nextInt(4) > 0) {
            return text;
        }
        int at = text.offsetByCodePoints(0, random.nextInt(text.codePointCount(0, text.length()) + 1));
        int end = at < text.length() && random.nextBoolean() ? text.offsetByCodePoints(at, 1) : at;
        return text.substring(0, at) + pick("", " ", "9", "T", "Z", "_", "+", "e", pick(LETTERS)) + text.substring(end);
    }

    private String digits(int most) {
        return some(most, () -> pick("0", "9", "5", String.valueOf(random.nextInt(10))), "");
    }

    private String text(int most) {
        return random.nextInt(12) == 0
                ? ""
                : some(most, () -> random.nextBoolean() ? pick("a", "b", ",") : pick(LETTERS), "");
    }

    private List<Object> list(Supplier<Object> element) {
        return Stream.generate(() -> random.nextInt(8) == 0 ? null : element.get())
                .limit(random.nextInt(5))
                .toList();
    }

    private String some(int most, Supplier<String> part, String separator) {
        return Stream.generate(part).limit(1L + random.nextInt(most)).collect(joining(separator));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
