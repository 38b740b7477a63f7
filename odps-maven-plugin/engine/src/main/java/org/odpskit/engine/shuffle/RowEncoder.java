package org.odpskit.engine.shuffle;

import com.aliyun.odps.io.BooleanWritable;
import com.aliyun.odps.io.DatetimeWritable;
import com.aliyun.odps.io.DoubleWritable;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.format.ByteSink;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.CellFormat;

/**
 * Serializes rows so that comparing bytes orders them as the cluster does. Null is the single byte 0, below all else.
 *
 * <ul>
 *   <li>A whole number is a byte for its sign and size, then only its significant bytes, so that several short ids fit
 *       one sort prefix.
 *   <li>Key text ends in 1. Each of its bytes from 0 to 2 has a 2 before it.
 * </ul>
 */
final class RowEncoder {
    static final int NULL = 0;
    static final int END_OF_TEXT = 1;
    static final int ESCAPE = 2;
    /** The first byte of the number 0. Longer positive numbers count up from it, negative ones down from below it. */
    static final int ZERO = 0x80;

    private final ShuffleSpec spec;
    private final FieldEncoding[] fields;
    private final int sortFields;

    RowEncoder(ShuffleSpec spec) {
        this.spec = spec;
        this.fields = FieldEncoding.of(spec);
        this.sortFields = spec.sortColumns().size();
    }

    /** Appends the row whose cells start at {@code offset}, and returns the hash of its partition columns. */
    int encode(@Nullable Object[] cells, int offset, ByteSink out) {
        int record = out.size();
        out.reserve(RecordBytes.HEADER);
        out.resize(record + RecordBytes.HEADER);
        int keyEnd = out.size();
        int hash = 0;
        for (int i = 0; i < fields.length; i++) {
            FieldEncoding field = fields[i];
            int start = out.size();
            encodeCell(field, cells[offset + field.position()], out);
            byte[] bytes = out.array();
            for (int at = start; field.partitions() && at < out.size(); at++) {
                hash = 31 * hash + bytes[at];
            }
            for (int at = start; field.flip() != 0 && at < out.size(); at++) {
                bytes[at] = (byte) ~bytes[at];
            }
            keyEnd = i < sortFields ? out.size() : keyEnd;
        }
        byte[] bytes = out.reserve(RecordBytes.PADDING);
        RecordBytes.putHeader(bytes, record, keyEnd - record - RecordBytes.HEADER, out.size() - record);
        return hash;
    }

    private void encodeCell(FieldEncoding field, @Nullable Object cell, ByteSink out) {
        if (cell == null) {
            out.put(NULL);
            return;
        }
        try {
            switch (field.kind()) {
                case LONG -> putLong(((LongWritable) cell).get(), out);
                case DATETIME -> putLong(((DatetimeWritable) cell).get(), out);
                case BOOLEAN -> putLong(((BooleanWritable) cell).get() ? 1 : 0, out);
                // Adding zero turns -0.0 into 0.0: reducers group the two, so they must sort and hash alike.
                case KEY_DOUBLE -> putDouble(((DoubleWritable) cell).get() + 0.0, out);
                case DOUBLE -> putDouble(((DoubleWritable) cell).get(), out);
                case KEY_TEXT -> putKeyText(CellFormat.limited((Text) cell), out);
                case TEXT -> putText(CellFormat.limited((Text) cell), out);
                case FORMATTED -> putText(new Text(field.format().format((Writable) cell)), out);
            }
        } catch (ClassCastException e) {
            throw misfit(
                    field,
                    "a " + field.column().getTypeInfo().getTypeName() + ", not a "
                            + cell.getClass().getSimpleName());
        } catch (CellException e) {
            throw misfit(field, String.valueOf(e.getMessage()));
        }
    }

    private UserException misfit(FieldEncoding field, String expected) {
        return new UserException(
                "Column " + field.column().getName() + " needs " + expected + ".",
                "Write records that match the declared " + spec.describe() + ".");
    }

    private static void putLong(long value, ByteSink out) {
        int size = Long.BYTES - Long.numberOfLeadingZeros(value < 0 ? ~value : value) / Byte.SIZE;
        byte[] bytes = out.reserve(1 + Long.BYTES);
        bytes[out.size()] = (byte) (value < 0 ? ZERO - 1 - size : ZERO + size);
        RecordBytes.putWord(bytes, out.size() + 1, value << (Long.SIZE - Byte.SIZE * size));
        out.resize(out.size() + 1 + size);
    }

    private static void putDouble(double value, ByteSink out) {
        long bits = Double.doubleToLongBits(value);
        byte[] bytes = out.reserve(1 + Long.BYTES);
        bytes[out.size()] = (byte) ZERO;
        RecordBytes.putWord(bytes, out.size() + 1, bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
        out.resize(out.size() + 1 + Long.BYTES);
    }

    private static void putKeyText(Text text, ByteSink out) {
        byte[] source = text.getBytes();
        byte[] bytes = out.reserve(2 * text.getLength() + 1);
        int at = out.size();
        int i = 0;
        for (; i + Long.BYTES <= text.getLength() && RecordBytes.beforeMark(source, i) == Long.BYTES; i += Long.BYTES) {
            RecordBytes.putWord(bytes, at, RecordBytes.word(source, i));
            at += Long.BYTES;
        }
        for (; i < text.getLength(); i++) {
            if ((source[i] & 0xFF) <= ESCAPE) {
                bytes[at++] = ESCAPE;
            }
            bytes[at++] = source[i];
        }
        bytes[at++] = END_OF_TEXT;
        out.resize(at);
    }

    private static void putText(Text text, ByteSink out) {
        putLong(text.getLength(), out);
        out.put(text.getBytes(), 0, text.getLength());
    }
}
