package org.odpskit.engine.host;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.mapred.bridge.type.ColumnBasedRecordComparator;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.odpskit.engine.shuffle.ShuffleSpec;

/**
 * The SDK's order of keys, found sooner. The cluster's combiner buffer is a heap that compares each row some twenty
 * times, a byte at a time, which is most of a plain mapper's work. The first sort column nearly always decides.
 */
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

    /** Gives the combiner a new buffer in this order, unless the job has chosen another comparator or buffer. */
    static void install(Object mapContext, ShuffleSpec spec, int capacity) {
        Object combiner =
                requireNonNull(Internals.get(Internals.field(mapContext.getClass(), "combineCtx"), mapContext));
        Field field = Internals.field(combiner.getClass(), "combinerBuffer");
        if (Internals.get(field, combiner) instanceof PriorityQueue<?> heap
                && heap.comparator() instanceof ColumnBasedRecordComparator order
                && !spec.sortColumns().isEmpty()) {
            CombinerOrder quicker = new CombinerOrder(spec.sortColumns().get(0), order);
            Internals.set(field, combiner, Internals.create(heap.getClass(), combiner, capacity, quicker));
        }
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
