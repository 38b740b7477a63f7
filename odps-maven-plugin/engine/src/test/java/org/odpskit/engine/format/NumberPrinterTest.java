package org.odpskit.engine.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aliyun.odps.io.BigDecimalWritable;
import com.aliyun.odps.io.Writable;
import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.value.Types;

class NumberPrinterTest {
    private final Random random = new Random(23);

    @Test
    void numbersAreSpeltAsJavaSpellsThem() {
        for (int round = 0; round < 50_000; round++) {
            long whole = round < 4000
                    ? LongMath.pow(10, round % 19) - round / 19 % 3
                    : random.nextLong() >> (1 + random.nextInt(63));
            ByteSink text = new ByteSink(0);
            NumberPrinter.printLong(whole, text);
            assertThat(new String(text.array(), 0, text.size(), UTF_8)).isEqualTo(Long.toString(whole));

            double real = whole / Math.pow(10, random.nextInt(9));
            assertThat(NumberPrinter.toString(real)).isEqualTo(Double.toString(real));

            BigDecimal decimal = BigDecimal.valueOf(whole, random.nextInt(21) - 2);
            text.resize(0);
            NumberPrinter.printDecimal(decimal, text);
            assertThat(new String(text.array(), 0, text.size(), UTF_8)).isEqualTo(decimal.toPlainString());
        }
        assertThat(NumberPrinter.toString(-0.0)).isEqualTo("-0.0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "-0.50",
                ".5",
                "-.5",
                "5.",
                "007.10",
                "999999999999999999",
                "-99999999.99999999",
                "1234567890123456789.5"
            })
    void aDecimalKeepsItsDigits(String text) {
        Writable cell = CellFormat.of(Types.decimal(38, 10), ZoneOffset.UTC).parse(text);

        assertThat(((BigDecimalWritable) cell).get()).isEqualTo(new BigDecimal(text));
    }
}
