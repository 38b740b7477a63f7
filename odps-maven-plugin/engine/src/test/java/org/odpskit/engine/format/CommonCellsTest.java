package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import com.aliyun.odps.type.TypeInfoParser;
import com.google.common.base.Utf8;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.RandomCells;

/** Cells that are read and printed straight from bytes, against {@link CellFormat}. */
class CommonCellsTest {
    private static final String SIGNS = "0000111222345678999--+..:: TZe";
    private static final String TIMES =
            "2014-11-02 01:30:00|2014-03-09 02:30:00 500|2024-02-29T23:59:59.123Z|0001-01-01"
                    + "|1999-12-31 10|2014-12-01 10:20|9999-12-31 23:59:59.123456789+08:00|1883-11-18T12:01:00-17:30";

    private final Random random = new Random(23);

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "bigint; 0|-12|999999999999999999|9223372036854775807",
                "int; 7|2147483647|-2147483648",
                "double; 0|-0.0|-12.5|0.1234567890123|999999999999999",
                "decimal(6,2); 0|-0.50|9999.99|007.1",
                "decimal(38,18); 1|-0.0000000000000001|99999999.999999999",
                "boolean; true|false",
                "date; 2014-11-02|2024-02-29|0001-01-01|1883-11-18",
                "datetime; " + TIMES,
                "timestamp; " + TIMES
            })
    void whatIsReadHasTheSameValue(String typeName, String seeds) {
        TypeInfo type = TypeInfoParser.getTypeInfoFromTypeString(typeName);
        CommonCells.Reader common = CommonCells.reader(type, RandomCells.ZONE);
        CellFormat format = CellFormat.of(type, RandomCells.ZONE);
        String[] spellings = seeds.split("\\|");
        int read = 0;
        for (int round = 0; round < 20_000; round++) {
            String text = mutated(spellings[round % spellings.length]);
            // What follows a cell must not count.
            Writable cell = common.read(ByteSearch.padded("-" + text + "0:00.00Z"), 1, 1 + text.length());
            if (cell != null) {
                read++;
                assertThat(format.format(cell)).as(text).isEqualTo(format.format(format.parse(text)));
            }
        }
        assertThat(read).isBetween(3000, 18_000);
    }

    private String mutated(String seed) {
        StringBuilder text = new StringBuilder(seed);
        for (int edits = random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            String sign = String.valueOf(SIGNS.charAt(random.nextInt(SIGNS.length())));
            switch (random.nextInt(6)) {
                case 0 -> text.insert(at, sign);
                case 1 -> text.delete(at, at + 1);
                case 2 -> text.setLength(at);
                default -> text.replace(at, at + 1, sign);
            }
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"bigint", "int", "double", "decimal(10,2)", "boolean", "datetime"})
    void whatIsPrintedHasTheSameText(String typeName) {
        ZoneId zone = ZoneId.of("Asia/Shanghai");
        List<Column> columns = List.of(new Column("a", TypeInfoParser.getTypeInfoFromTypeString(typeName)));
        CommonPrinters.Printer common = CommonPrinters.of(columns, zone, false)[0];
        CellFormat format = CellFormat.of(columns, zone).get(0);
        RandomCells cells = new RandomCells(23);
        int printed = 0;
        for (int round = 0; round < 20_000; round++) {
            Writable cell = cells.row(columns)[0];
            ByteSink text = new ByteSink(0);
            if (cell != null && common.print(cell, text)) {
                printed++;
                assertThat(new String(text.array(), 0, text.size(), UTF_8)).isEqualTo(format.format(cell));
            }
        }
        assertThat(printed).isGreaterThan(3000);
    }

    @Test
    void damagedTextIsFoundWhereverItStands() {
        byte[] good = "abcdefghij米饭é😀klmnopqrstuvwxyz0123456789米".getBytes(UTF_8);
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = good.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            int from = random.nextInt(bytes.length);
            int to = random.nextInt(from, bytes.length + 1);

            assertThat(ByteSearch.isUtf8(bytes, from, to)).isEqualTo(Utf8.isWellFormed(bytes, from, to - from));
        }
    }
}
