package org.odpskit.jobs.friend;

import com.aliyun.odps.io.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * Packs many ids into one cell, because the shuffle costs far more per record than per byte.
 *
 * <p>Each id is followed by a space. It may be tagged with its user's degree: {@code "ann,3 bo,12 "}. Neither mark can
 * occur in an id, since both separate ids in the input.
 */
final class IdLists {
    /** With {@link FriendRow#MAX_ID_LENGTH}, keeps a cell far below the 8 MB limit of a string. */
    static final int MAX_IDS = 1000;

    static final byte END = ' ';
    static final byte TAG = ',';

    private IdLists() {}

    static Text pack(List<Text> ids) {
        int length = 0;
        for (int i = 0; i < ids.size(); i++) {
            length += ids.get(i).getLength() + 1;
        }
        byte[] packed = new byte[length];
        int at = 0;
        for (int i = 0; i < ids.size(); i++) {
            Text id = ids.get(i);
            System.arraycopy(id.getBytes(), 0, packed, at, id.getLength());
            at += id.getLength();
            packed[at++] = END;
        }
        return new Text(packed);
    }

    static List<Text> unpack(byte[] packed) {
        List<Text> ids = new ArrayList<>();
        int start = 0;
        for (int end = 0; end < packed.length; end++) {
            if (packed[end] == END) {
                ids.add(copy(packed, start, end));
                start = end + 1;
            }
        }
        return ids;
    }

    /** Cuts a list into pieces of at most {@code size} ids. */
    static List<List<Text>> chunks(List<Text> ids, int size) {
        List<List<Text>> chunks = new ArrayList<>(1);
        for (int from = 0; from < ids.size(); from += size) {
            chunks.add(ids.subList(from, Math.min(from + size, ids.size())));
        }
        return chunks;
    }

    static Text tagged(Text id, long degree) {
        return new Text(id.toString() + (char) TAG + degree);
    }

    /** The same for an id with and without its tag. */
    static int hash(Text id) {
        byte[] bytes = id.getBytes();
        int hash = 0;
        for (int i = 0; i < id.getLength() && bytes[i] != TAG; i++) {
            hash = 31 * hash + bytes[i];
        }
        return hash;
    }

    static Text copy(byte[] bytes, int from, int to) {
        Text text = new Text();
        text.set(bytes, from, to - from);
        return text;
    }
}
