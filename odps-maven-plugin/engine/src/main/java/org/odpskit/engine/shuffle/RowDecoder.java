package org.odpskit.engine.shuffle;

import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ByteSink;

/** Undoes {@link RowEncoder}. Every cell is a new object, because reducers hold on to the previous key. */
final class RowDecoder {
    private final FieldEncoding[] fields;
    private final int groupFields;
    private byte[] bytes = new byte[0];
    private final ByteSink scratch = new ByteSink(64);
    private int at;
    private int groupLength;

    RowDecoder(ShuffleSpec spec) {
        fields = FieldEncoding.of(spec);
        groupFields = spec.leadingGroupColumns();
    }

    @Nullable
    Writable[] decode(byte[] source, int record) {
        bytes = source;
        at = record + RecordBytes.HEADER;

        @Nullable Writable[] row = new Writable[fields.length];
        for (int i = 0; i < fields.length; i++) {
            row[fields[i].position()] = decodeCell(fields[i]);
            groupLength = i < groupFields ? at - record - RecordBytes.HEADER : groupLength;
        }
        return row;
    }

    /** How many bytes of the last row's sort key name its group. */
    int groupLength() {
        return groupLength;
    }

    private @Nullable Writable decodeCell(FieldEncoding field) {
        int flip = field.flip();
        if ((bytes[at] ^ flip) == RowEncoder.NULL) {
            at++;
            return null;
        }
        return switch (field.kind()) {
            case LONG -> new LongWritable(readLong(flip));
            case DATETIME -> new DatetimeWritable(readLong(flip));
            case BOOLEAN -> new BooleanWritable(readLong(flip) != 0);
            case KEY_DOUBLE, DOUBLE -> new DoubleWritable(readDouble(flip));
            case KEY_TEXT -> readKeyText(flip);
            case TEXT -> readText();
            case FORMATTED -> field.format().parse(readText().toString());
        };
    }

    private long readLong(int flip) {
        int first = (bytes[at++] ^ flip) & 0xFF;
        boolean negative = first < RowEncoder.ZERO;
        int size = negative ? RowEncoder.ZERO - 1 - first : first - RowEncoder.ZERO;
        long sign = negative ? -1L : 0L;
        long magnitude = size == 0 ? 0 : (RecordBytes.word(bytes, at) ^ flip ^ sign) >>> (Long.SIZE - Byte.SIZE * size);
        at += size;
        return magnitude ^ sign;
    }

    private double readDouble(int flip) {
        long word = RecordBytes.word(bytes, at + 1) ^ flip;
        at += 1 + Long.BYTES;
        return Double.longBitsToDouble(word < 0 ? word ^ Long.MIN_VALUE : ~word);
    }

    private Text readKeyText(int flip) {
        Text text = new Text();
        int end = at;
        for (int plain = Long.BYTES; flip == 0 && plain == Long.BYTES; end += plain) {
            plain = RecordBytes.beforeMark(bytes, end);
        }
        if (flip == 0 && bytes[end] == RowEncoder.END_OF_TEXT) {
            text.set(bytes, at, end - at);
            at = end + 1;
            return text;
        }
        scratch.resize(0);
        for (int b = bytes[at++] ^ flip; b != RowEncoder.END_OF_TEXT; b = bytes[at++] ^ flip) {
            scratch.put(b == RowEncoder.ESCAPE ? bytes[at++] ^ flip : b);
        }
        text.set(scratch.array(), 0, scratch.size());
        return text;
    }

    private Text readText() {
        int length = (int) readLong(0);
        Text text = new Text();
        text.set(bytes, at, length);
        at += length;
        return text;
    }
}
