package org.odpskit.jobs.friend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.odps.data.Record;
import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.io.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.odpskit.jobs.support.RowTally;
import org.odpskit.jobs.support.TableArguments;

/** A usable row of {@code friend_in}. Ids are {@link Text}, which compares by bytes, as the shuffle and SQL do. */
final class FriendRow {
    static final int MAX_ID_LENGTH = 1000;

    final Text uid;

    /** May hold repeats, but never the user. */
    final List<Text> friends;

    private FriendRow(Text uid, List<Text> friends) {
        this.uid = uid;
        this.friends = friends;
    }

    static TableInfo input(TableArguments tables) {
        return tables.select(0, "uid", "friends");
    }

    /** Reads a record of {@link #input}, and notes in the tally whether it was usable. */
    static Optional<FriendRow> read(Record record, RowTally tally) {
        List<Text> uids = split(record.get(0));
        List<Text> friends = split(record.get(1));
        if (uids.isEmpty()) {
            tally.skip("without a uid");
        } else if (uids.size() > 1) {
            tally.skip("with white space or commas inside the uid");
        } else if (isTooLong(uids.get(0)) || friends.stream().anyMatch(FriendRow::isTooLong)) {
            tally.skip("with an id of over " + MAX_ID_LENGTH + " bytes");
        } else {
            tally.use();
            friends.removeAll(uids);
            return Optional.of(new FriendRow(uids.get(0), friends));
        }
        return Optional.empty();
    }

    private static boolean isTooLong(Text id) {
        return id.getLength() > MAX_ID_LENGTH;
    }

    /** Takes any type of cell, since the columns of an edge list are often BIGINT. */
    private static List<Text> split(Object cell) {
        String text = Objects.toString(cell, "");
        List<Text> ids = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= text.length(); end++) {
            if (end == text.length() || isSeparator(text.charAt(end))) {
                if (end > start) {
                    ids.add(new Text(text.substring(start, end).getBytes(UTF_8)));
                }
                start = end + 1;
            }
        }
        return ids;
    }

    /** Includes both commas and the wide space of a Chinese keyboard, and the no-break space. */
    private static boolean isSeparator(char c) {
        return c == ',' || c == '，' || c == '、' || Character.isWhitespace(c) || Character.isSpaceChar(c);
    }
}
