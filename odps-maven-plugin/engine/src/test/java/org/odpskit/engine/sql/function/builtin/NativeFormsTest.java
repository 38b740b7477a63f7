package org.odpskit.engine.sql.function.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.StringUtils.substringBefore;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.odpskit.engine.sql.Sql;
import org.odpskit.engine.sql.analyze.Analysis;
import org.odpskit.engine.sql.analyze.Catalog;
import org.odpskit.engine.sql.analyze.Functions;
import org.odpskit.engine.sql.analyze.Settings;
import org.odpskit.engine.sql.ast.Query;
import org.odpskit.engine.sql.duckdb.DuckDb;
import org.odpskit.engine.sql.duckdb.ResultRows;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.sql.parse.Scripts;
import org.odpskit.engine.sql.plan.Arguments;
import org.odpskit.engine.sql.plan.Expr;
import org.odpskit.engine.sql.plan.Relation;
import org.odpskit.engine.sql.session.SessionState;

/** Wherever a native form answers a row itself, it gives what Java gives, and Java would not have failed. */
class NativeFormsTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROWS = Integer.getInteger("rows", 400);
    private static final String COLUMNS = """
            s string; p string; pairs string; numeral string; clock string; compact string; url string; doc string; n bigint; m bigint;
            seconds bigint; x double; amount decimal(10,4); wide decimal(38,18); total decimal(30,4); flag boolean; d date; dt datetime; dt2 datetime;
            ts timestamp; words array<string>; words2 array<string>; numbers array<bigint>; lists array<array<bigint>>; reals array<double>;
            entry struct<name:string,Total:bigint,ok:boolean>; entries array<struct<name:string,total:bigint,ok:boolean>>;
            counts map<string,bigint>; ties array<struct<score:double,inner:struct<name:string,at:datetime>>>;
            votes array<struct<name:string,score:double>>; many array<bigint>;
            typed json; leaf json; objects string""";
    private static final Pattern CHOICE = Pattern.compile("<<(.*?)>>");
    private static final Settings SHANGHAI = new Settings(Map.of(), ZoneId.of("Asia/Shanghai"));
    private static final Catalog NO_TABLES = (Catalog) Proxy.newProxyInstance(
            Catalog.class.getClassLoader(),
            new Class<?>[] {Catalog.class},
            (proxy, method, arguments) -> new SessionState("local").namespace());

    /** The lines of a section of native-forms.txt, with each choice spelt out. */
    private static List<String> calls(String section) throws IOException {
        return Resources.readLines(Resources.getResource(NativeFormsTest.class, "native-forms.txt"), UTF_8).stream()
                .dropWhile(line -> !line.equals("# " + section))
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .flatMap(NativeFormsTest::expand)
                .toList();
    }

    private static Stream<String> expand(String line) {
        Matcher choice = CHOICE.matcher(line);
        return choice.find()
                ? Splitter.on(" / ")
                        .splitToStream(choice.group(1))
                        .flatMap(one -> expand(line.substring(0, choice.start()) + one + line.substring(choice.end())))
                : Stream.of(line);
    }

    @ParameterizedTest
    @CsvSource({
        "casts, UTC, false",
        "casts, UTC, true",
        "texts, UTC, false",
        "json, UTC, false",
        "arrays, UTC, false",
        "hive, Asia/Shanghai, true",
        "times, Asia/Shanghai, false",
        "times, America/St_Johns, false",
        "times, -03:30, false",
        "times, Australia/Lord_Howe, false",
        "times, Asia/Dhaka, false",
        "hive, America/Sao_Paulo, true",
        "times, Pacific/Apia, false"
    })
    void equalsJava(String section, ZoneId zone, boolean asHive) throws IOException {
        Settings settings = new Settings(Map.of("odps.sql.hive.compatible", String.valueOf(asHive)), zone);
        SoftAssertions softly = new SoftAssertions();
        for (String call : calls(section)) {
            softly.assertThatCode(() -> assertThat(compare(call, settings, section.equals("json") ? 10 * ROWS : ROWS))
                            .as("the rows without Java")
                            .isGreaterThanOrEqualTo(ROWS / 100))
                    .as(call)
                    .doesNotThrowAnyException();
        }
        assertThat(calls(section)).isNotEmpty();
        softly.assertAll();
    }

    @Test
    void randomPatternsMatchAlike() {
        OddValues values = new OddValues(SEED, SHANGHAI.zone());
        List<String> calls = List.of(
                "s rlike %s",
                "regexp_extract(s, %s, 0)",
                "regexp_extract(s, %s)",
                "regexp_extract(s, %s, 2)",
                "regexp_extract_all(s, %s)",
                "regexp_count(s, %s)",
                "regexp_substr(s, %s)",
                "regexp_replace(s, %s, '<\\\\0>')",
                "regexp_replace(s, %s, '$\\\\1', 1)",
                "split(s, %s)");
        SoftAssertions softly = new SoftAssertions();
        List<Integer> nativeRows = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            String pattern = (i % 7 == 0 ? "(?i)" : "") + values.pattern(i % 3);
            String call = calls.get(i % calls.size())
                    .formatted("'" + pattern.replace("\\", "\\\\").replace("'", "\\'") + "'");
            softly.assertThatCode(() -> nativeRows.add(compare(call, SHANGHAI, 150)))
                    .as(call)
                    .doesNotThrowAnyException();
        }
        softly.assertAll();
        assertThat(nativeRows).filteredOn(rows -> rows > 0).hasSizeGreaterThan(ROWS / 5);
    }

    @Test
    void aFailureIsJavasOwnAndOnlyForTheRowsThatReachIt() {
        String rows = "select count(*) from values ('20240101'), ('latest') t(s) where ";
        String test = "to_char(dateadd(to_date(s, 'yyyymmdd'), 1, 'dd'), 'dd') = '02'";
        assertThat(Sql.rows(rows + "isdate(s, 'yyyymmdd') and " + test)).containsExactly("1");
        assertThatThrownBy(() -> Sql.rows(rows + test))
                .hasMessageContaining("'latest' is no time in the format 'yyyymmdd'");
    }

    @Test
    void quartersKeepTheDayOfALeapDay() {
        assertThat(Sql.evaluate("dateadd(date '2016-02-29', 6, 'q')")).isEqualTo("2017-08-29");
    }

    @Test
    void nestedCallsDoNotMultiply() {
        String nested = "dateadd(".repeat(40) + "s" + ", 1, 'dd')".repeat(40);
        assertThat(Sql.rows("select " + nested + " from values ('2024-01-01 00:00:00'), ('1960-01-01 00:00:00') t(s)"))
                .containsExactly("2024-02-10 00:00:00", "1960-02-10 00:00:00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            to_char(dateadd(s, 1, 'dd'), 'yyyy-mm-dd hh:mi:ss') | 2024-01-21 00:00:00
            substr(s, -19)                                      | 2024-01-01 00:00:00
            trim(s)                                             | 2024-01-01 00:00:00
            tolower(s)                                          | 2024-01-01 00:00:00
            least(s, '3')                                       | 2024-01-01 00:00:00
            substring_index(s, '#', 1)                          | 2024-01-01 00:00:00
            concat_ws('', split(s, '#'))                        | 2024-01-01 00:00:00
            date_add(s, 1)                                      | 2024-01-21
            """)
    void aConditionOverStackedQueriesDoesNotMultiply(String call, String expected) {
        String stacked = ("(select " + call + " s from ").repeat(20) + "values ('2024-01-01 00:00:00'), (null) t(s)"
                + ") t".repeat(20);
        assertThat(Sql.rows("select s from " + stacked + " where s > '2000-01-01'"))
                .containsExactly(expected);
    }

    @Test
    void oddConstantsFailOnlyInJava() {
        String from = " from values ('abc'), (null) t(s)";
        assertThat(Sql.rows(
                        "select substr(s, -9223372036854775807L), split_part(s, 'b', 9999999999), instr(s, 'b', 9999999999)"
                                + from))
                .containsExactly("||0", "NULL|NULL|NULL");
        assertThatThrownBy(() -> Sql.rows("select lpad(s, 9999999999, 'x')" + from))
                .hasMessageContaining("The length is 9999999999");
    }

    /** Gives the number of rows for which DuckDB found a value other than NULL by itself. */
    private static int compare(String text, Settings settings, int count) {
        List<String> columns = Splitter.on(';').trimResults().splitToList(COLUMNS).stream()
                .filter(column -> Pattern.compile("\\b" + substringBefore(column, " ") + "\\b")
                        .matcher(text)
                        .find())
                .toList();
        String from = columns.stream()
                .map(column -> column.replaceFirst("(\\w+) (.*)", "cast(null as $2) $1"))
                .collect(joining(", "));
        Query query = Scripts.split("select " + text + " as result, * from (select " + from + ") t")
                .get(0)
                .tree()
                .findAll(Query.class)
                .get(0);
        List<Expr> selected = new Analysis(NO_TABLES, new Functions(UserFunctions.NONE), settings)
                .query(query)
                .relation()
                .expressions();
        List<Expr.Symbol> symbols =
                selected.stream().skip(1).map(Expr.Symbol.class::cast).toList();
        OddValues values = new OddValues(SEED + text.hashCode(), settings.zone());
        List<List<Expr>> rows = IntStream.range(0, count)
                .mapToObj(row -> IntStream.range(0, symbols.size())
                        .mapToObj(i -> Expr.constant(
                                row % 40 == i ? null : values.of(substringBefore(columns.get(i), " ")),
                                symbols.get(i).type()))
                        .toList())
                .toList();
        return selected.get(0)
                .walk()
                .filter(part -> part instanceof Expr.JavaCall call
                        && call.nativeForm() != null
                        && call.operands().stream()
                                .allMatch(operand -> operand.isConstant() || symbols.contains(operand)))
                .mapToInt(call -> compare((Expr.JavaCall) call, new Relation.Values(symbols, rows), settings.zone()))
                .sum();
    }

    private static int compare(Expr.JavaCall call, Relation.Values input, ZoneId zone) {
        Set<List<Object>> leftToJava = new HashSet<>();
        Expr watched = new Expr.JavaCall(
                batch -> {
                    batch.forEach(row -> leftToJava.add(Arrays.asList(row.values())));
                    return Collections.nCopies(batch.size(), null);
                },
                false,
                call.operands(),
                call.type(),
                call.nativeForm());
        Relation.Project project =
                new Relation.Project(input, List.of(new Relation.Definition(new Expr.Symbol(0, call.type()), watched)));
        int answered = 0;
        try (DuckDb database = new DuckDb(Path.of("unused"), zone, zone, Optional.empty(), 1)) {
            ResultRows results = database.run(List.of(project), scan -> null).get(0);
            for (List<Expr> row : input.rows()) {
                Object actual = results.next()[0];
                Object[] operands = call.operands().stream()
                        .map(operand -> (operand.isConstant()
                                        ? operand
                                        : row.get(input.columns().indexOf(operand)))
                                .value())
                        .toArray();
                if (!leftToJava.contains(Arrays.asList(operands))) {
                    Object expected = Expr.constant(
                                    call.body()
                                            .apply(List.of(new Arguments(operands, zone)))
                                            .get(0),
                                    call.type())
                            .value();
                    assertThat(inOrder(actual))
                            .as(() -> Arrays.toString(operands))
                            .isEqualTo(inOrder(expected));
                    answered += actual == null ? 0 : 1;
                }
            }
        }
        return answered;
    }

    /** In a list, -0.0 differs from 0.0, and the order of a map's entries counts. */
    private static List<?> inOrder(Object value) {
        return value instanceof Map<?, ?> map ? List.copyOf(map.entrySet()) : Collections.singletonList(value);
    }
}
