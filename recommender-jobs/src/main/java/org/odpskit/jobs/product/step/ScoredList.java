package org.odpskit.jobs.product.step;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * Packs a list of {@link Scored} into one STRING cell. Sorting one record of fifty entries costs far less than sorting
 * fifty records, and Base64 is read much faster than decimal numbers.
 */
public final class ScoredList {
    private static final int ENTRY_BYTES = Long.BYTES + Float.BYTES;

    private ScoredList() {}

    public static String pack(List<? extends Scored> list) {
        ByteBuffer bytes = ByteBuffer.allocate(list.size() * ENTRY_BYTES);
        for (Scored entry : list) {
            bytes.putLong(entry.id).putFloat((float) entry.score);
        }
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    public static List<Scored> unpack(String packed) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(packed));
        List<Scored> list = new ArrayList<>(bytes.remaining() / ENTRY_BYTES);
        while (bytes.hasRemaining()) {
            list.add(new Scored(bytes.getLong(), bytes.getFloat()));
        }
        return list;
    }
}
