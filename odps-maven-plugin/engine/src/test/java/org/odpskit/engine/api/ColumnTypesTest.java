package org.odpskit.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.odpskit.engine.api.Sketch.copy;
import static org.odpskit.engine.api.Sketch.emit;
import static org.odpskit.engine.api.Sketch.job;
import static org.odpskit.engine.api.Sketch.lines;
import static org.odpskit.engine.api.Sketch.once;
import static org.odpskit.engine.api.Sketch.write;
import static org.odpskit.engine.junit.LocalOdps.row;

import com.aliyun.odps.Column;
import com.aliyun.odps.mapred.utils.SchemaUtils;
import com.aliyun.odps.type.TypeInfoParser;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.engine.junit.RunResult;

class ColumnTypesTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BIGINT                    | -9223372036854775807          | Long
            DOUBLE                    | -1.25E-300                    | Double
            STRING                    | 茶, "tea"                     | String
            BOOLEAN                   | true                          | Boolean
            DATETIME                  | 2014-12-01 10:00:00.123       | Date
            TINYINT                   | -128                          | Byte
            SMALLINT                  | 32767                         | Short
            INT                       | -2147483648                   | Integer
            FLOAT                     | 0.1                           | Float
            DECIMAL                   | -12345678901234567890.123     | BigDecimal
            DECIMAL(10,2)             | 12.34                         | BigDecimal
            CHAR(3)                   | abc                           | Char
            VARCHAR(10)               | 茶                            | Varchar
            DATE                      | 1969-12-31                    | Date
            TIMESTAMP                 | 1969-12-01 10:00:00.123       | Timestamp
            BINARY                    | /wAB                          | Binary
            ARRAY<BIGINT>             | [1,null,3]                    | ArrayWritable
            MAP<STRING,DOUBLE>        | {"a":0.5}                     | MapWritable
            STRUCT<a:STRING,b:BIGINT> | {"a":"x","b":1}               | StructWritable
            """)
    void everyTypeThatRecordsCarrySurvivesMapShuffleAndReduce(String type, String text, String javaType) {
        odps.create("CREATE TABLE src (id BIGINT, cell " + type + ")")
                .insert("src", row(1, text), row(2, null))
                .create("CREATE TABLE out (id BIGINT, cell " + type + ")");

        RunResult result = job().from("src")
                .to("out")
                .with(job -> job.setMapOutputKeySchema(SchemaUtils.fromString("id:bigint")))
                .with(job -> job.setMapOutputValueSchema(
                        new Column[] {new Column("cell", TypeInfoParser.getTypeInfoFromTypeString(type))}))
                .map((row, context) -> {
                    if (row.get(1) != null) {
                        context.getCounter("type", row.get(1).getClass().getSimpleName())
                                .increment(1);
                    }
                    emit(context, row.get(0), row.get(1));
                })
                .reduce((key, values, context) ->
                        write(context, key.get(0), values.next().get(0)))
                .runOn(odps);

        assertThat(lines(odps, "out")).hasSize(2).isEqualTo(lines(odps, "src"));
        assertThat(result.counter("type", javaType)).isEqualTo(1);
    }

    @Test
    void everyStringSurvivesBeingWrittenAndReadByAnotherJob() {
        List<String> strings = Arrays.asList(
                "C:\\New",
                "\\N",
                null,
                "",
                " edges ",
                "\ttab",
                "a,b",
                "\"",
                "two\nlines",
                "cr\r",
                "\r\n",
                "#",
                "\uFEFFbom",
                "\0",
                "😀");
        odps.create("CREATE TABLE out (s STRING)").create("CREATE TABLE again (s STRING)");

        once(context -> {
                    for (String text : strings) {
                        write(context, new Object[] {text});
                    }
                })
                .runOn(odps);
        copy("out", "again").runOn(odps);

        assertThat(odps.rows("again")).map(row -> row.get(0)).isEqualTo(strings);
    }

    @Test
    void everyDoubleSurvivesToo() {
        List<Double> numbers = List.of(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, 0.1 + 0.2);
        odps.create("CREATE TABLE out (d DOUBLE)");

        once(context -> {
                    for (Double number : numbers) {
                        write(context, number);
                    }
                })
                .runOn(odps);

        assertThat(odps.rows("out")).map(row -> row.get(0)).isEqualTo(numbers);
    }

    @Test
    void theHostsZoneAndLocaleChangeNothing() {
        TimeZone zone = TimeZone.getDefault();
        Locale locale = Locale.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
            Locale.setDefault(Locale.forLanguageTag("tr-TR"));
            odps.create("CREATE TABLE ITEMS (TIME DATETIME, PRICE DOUBLE)")
                    .insert("ITEMS", row("1970-01-02 08:00:00", 1234.5))
                    .create("CREATE TABLE out (millis BIGINT, clock STRING, price DOUBLE)");

            job().from("ITEMS")
                    .to("out")
                    .shuffle("time:datetime", "price:double")
                    .map((row, context) -> emit(context, row.get("TIME"), row.get("PRICE")))
                    .reduce((key, values, context) -> {
                        Date time = key.getDatetime(0);
                        write(
                                context,
                                time.getTime(),
                                String.format("%tR", time),
                                values.next().get(0));
                    })
                    .runOn(odps);

            assertThat(lines(odps, "out")).containsExactly("86400000,08:00,1234.5");
        } finally {
            TimeZone.setDefault(zone);
            Locale.setDefault(locale);
        }
    }
}
