package org.odpskit.engine;

import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.aliyun.odps.io.ArrayWritable;
import com.aliyun.odps.io.BigDecimalWritable;
import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.ByteWritable;
import com.aliyun.odps.io.BytesWritable;
import com.aliyun.odps.io.CharWritable;
import com.aliyun.odps.io.DateWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.FloatWritable;
import com.aliyun.odps.io.IntWritable;
import com.aliyun.odps.io.IntervalDayTimeWritable;
import com.aliyun.odps.io.IntervalYearMonthWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.MapWritable;
import com.aliyun.odps.io.ShortWritable;
import com.aliyun.odps.io.StructWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.TimestampWritable;
import com.aliyun.odps.io.VarcharWritable;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded values of every column type, rich in the awkward ones. */
public final class RandomCells {
    public static final ZoneId ZONE = ZoneId.of("America/New_York");

    private static final String[] PIECES = {
        "a",
        "b",
        "abcdefgh",
        " ",
        "\t",
        ",",
        "\"",
        "\n",
        "\r\n",
        "\r",
        "\\N",
        "C:\\New",
        "\0",
        "\1",
        "\2",
        "\uFEFF",
        "é",
        "米饭",
        "\uFFFD",
        "😀"
    };
    private static final long[] LONGS = {0, 1, -1, 255, 256, -256, -257, Long.MAX_VALUE, -Long.MAX_VALUE};
    private static final double[] DOUBLES = {
        0, 0.1, 0.001, 9_999_999.999_999, 1e7, -1.5, Double.MIN_VALUE, Double.POSITIVE_INFINITY
    };
    /** 01:00 on the night when New York's clocks went back in 2014. */
    private static final long CLOCKS_GO_BACK = 1_414_904_400_000L;

    private final Random random;

    public RandomCells(long seed) {
        random = new Random(seed);
    }

    public Writable[] row(List<Column> columns) {
        return columns.stream().map(column -> cell(column.getTypeInfo())).toArray(Writable[]::new);
    }

    private Writable cell(TypeInfo type) {
        return random.nextInt(8) == 0 ? null : value(type);
    }

    private Writable value(TypeInfo type) {
        return switch (type.getOdpsType()) {
            case STRING -> new Text(text());
            case CHAR -> new CharWritable(text());
            case VARCHAR -> new VarcharWritable(text());
            case BINARY -> new BytesWritable(text().getBytes(StandardCharsets.UTF_16BE));
            case BOOLEAN -> new BooleanWritable(random.nextBoolean());
            case BIGINT -> new LongWritable(whole());
            case INT -> new IntWritable((int) whole());
            case SMALLINT -> new ShortWritable((short) whole());
            case TINYINT -> new ByteWritable((byte) whole());
            case DOUBLE -> new DoubleWritable(real());
            case FLOAT -> new FloatWritable((float) real());
            case DECIMAL -> new BigDecimalWritable(BigDecimal.valueOf(random.nextInt(), random.nextInt(5)));
            case DATETIME -> new DatetimeWritable(millis());
            case TIMESTAMP -> new TimestampWritable(millis() / 1000, random.nextInt(1_000_000_000));
            case DATE ->
                new DateWritable(LocalDate.ofEpochDay(random.nextInt(-20_000, 40_000))
                                .atStartOfDay(ZONE)
                                .toEpochSecond()
                        * 1000);
            case INTERVAL_DAY_TIME -> new IntervalDayTimeWritable(random.nextInt(), random.nextInt(1_000_000_000));
            case INTERVAL_YEAR_MONTH -> new IntervalYearMonthWritable(random.nextInt(-500, 500));
            default -> nested(type);
        };
    }

    private Writable nested(TypeInfo type) {
        if (type instanceof ArrayTypeInfo array) {
            return new ArrayWritable(
                    Writable.class,
                    Stream.generate(() -> cell(array.getElementTypeInfo()))
                            .limit(random.nextInt(3))
                            .toArray(Writable[]::new));
        }
        if (type instanceof MapTypeInfo map) {
            MapWritable entries = new MapWritable();
            for (int i = random.nextInt(3); i > 0; i--) {
                entries.put(value(map.getKeyTypeInfo()), cell(map.getValueTypeInfo()));
            }
            return entries;
        }
        return new StructWritable(((StructTypeInfo) type)
                .getFieldTypeInfos().stream().map(this::cell).toList());
    }

    private String text() {
        return Stream.generate(() -> PIECES[random.nextInt(PIECES.length)])
                .limit(random.nextInt(5))
                .collect(joining());
    }

    private long whole() {
        return random.nextBoolean() ? LONGS[random.nextInt(LONGS.length)] : random.nextLong() >> random.nextInt(1, 64);
    }

    private double real() {
        return switch (random.nextInt(3)) {
            case 0 -> DOUBLES[random.nextInt(DOUBLES.length)];
            case 1 -> random.nextInt(10_000_000) / 1000.0;
            default -> random.nextGaussian() * Math.pow(10, random.nextInt(-20, 20));
        };
    }

    private long millis() {
        return random.nextBoolean()
                ? CLOCKS_GO_BACK + random.nextInt(7_200_000)
                : random.nextLong(-4_000_000_000_000L, 4_000_000_000_000L);
    }

    /** Rows in a form that equals can compare, as some Writables have none of their own. */
    public static List<Object> comparable(Writable[] row) {
        return Arrays.stream(row).map(RandomCells::comparable).toList();
    }

    private static Object comparable(Writable cell) {
        if (cell instanceof ArrayWritable array) {
            return comparable(array.get());
        }
        if (cell instanceof StructWritable struct) {
            return comparable(struct.get().toArray(Writable[]::new));
        }
        if (cell instanceof MapWritable map) {
            Map<Object, Object> entries = new HashMap<>();
            map.forEach((key, value) -> entries.put(key, comparable(value)));
            return entries;
        }
        return cell instanceof DoubleWritable number ? (Object) number.get() : cell;
    }
}
