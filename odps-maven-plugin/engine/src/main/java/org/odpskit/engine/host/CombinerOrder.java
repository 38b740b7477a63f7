package org.odpskit.engine.host;

import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import org.odpskit.engine.shuffle.ShuffleSpec;

/** The SDK's order of keys, found sooner: the first sort column nearly always decides, and its text is read by the word. */
final class CombinerOrder implements Comparator<Object[]> {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final int position;
    private final int sign;
    private final Comparator<Object[]> fullOrder;

    CombinerOrder(ShuffleSpec.SortColumn first, Comparator<Object[]> fullOrder) {
        this.position = first.position();
        this.sign = first.descending() ? -1 : 1;
        this.fullOrder = fullOrder;
    }

    @Override
    public int compare(Object[] left, Object[] right) {
        int order = 0;
        if (left[position] instanceof Text a && right[position] instanceof Text b) {
            order = compare(a, b);
        } else if (left[position] instanceof LongWritable a && right[position] instanceof LongWritable b) {
            order = Long.compare(a.get(), b.get());
        }
        return order != 0 ? sign * order : fullOrder.compare(left, right);
    }

    private static int compare(Text a, Text b) {
        int shared = Math.min(a.getLength(), b.getLength());
        if (shared < Long.BYTES) {
            return Arrays.compareUnsigned(a.getBytes(), 0, a.getLength(), b.getBytes(), 0, b.getLength());
        }
        // The last word overlaps the one before it, so that no byte past the text is read.
        int last = shared - Long.BYTES;
        for (int at = 0; ; at = Math.min(last, at + Long.BYTES)) {
            long x = (long) WORDS.get(a.getBytes(), at);
            long y = (long) WORDS.get(b.getBytes(), at);
            if (x != y) {
                return Long.compareUnsigned(x, y);
            }
            if (at == last) {
                return a.getLength() - b.getLength();
            }
        }
    }
}
