package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.ByteSearch;

/**
 * Reads the commonest lines of JSON straight from bytes: an object of strings, numbers, booleans and nulls. It gives up
 * on any other line, right or wrong, and Gson then decides. An instance serves one thread.
 */
final class FlatJson {
    static final int NOT_FLAT = -1;

    private static final int LONGEST_NUMBER = 60;
    private static final int MOST_WHOLE_DIGITS = 19;
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final byte[] NULL = "null".getBytes(UTF_8);

    /** One place in a line. It keeps its key, which the next line is likely to have there too. */
    private static final class Member {
        int keyFrom;
        /** With its colon, or 0 if there has been no key here. */
        int keyLength;

        int number;
        int from;
        int to;
        boolean escaped;
    }

    private final byte[] bytes;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> keys = new ArrayList<>();
    private Member[] members = {};
    private int size;
    private boolean escaped;

    /** @param bytes UTF-8, with a line break after each line, and {@link ByteSearch#PADDING} */
    FlatJson(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Reads the line that starts here, and gives the position of its line break, or NOT_FLAT. */
    int scan(int start) {
        int at = skipSpaces(start);
        if (bytes[at] != '{') {
            return NOT_FLAT;
        }
        size = 0;
        do {
            at = member(skipSpaces(at + 1));
        } while (at != NOT_FLAT && bytes[at] == ',');
        if (at == NOT_FLAT || bytes[at] != '}') {
            return NOT_FLAT;
        }
        at = skipSpaces(at + 1);
        return bytes[at] == '\n' || bytes[at] == '\r' ? at : NOT_FLAT;
    }

    private int member(int start) {
        if (size == members.length) {
            members = Arrays.copyOf(members, 2 * size + 1);
            Arrays.setAll(members, i -> i < size ? members[i] : new Member());
        }
        Member member = members[size++];
        if ((member.keyLength == 0 || !ByteSearch.repeats(bytes, member.keyFrom, start, member.keyLength))
                && !readKey(start, member)) {
            return NOT_FLAT;
        }
        member.from = skipSpaces(start + member.keyLength);
        escaped = false;
        member.to = switch (bytes[member.from]) {
            case '"' -> stringEnd(member.from);
            case 't' -> word(member.from, TRUE);
            case 'f' -> word(member.from, FALSE);
            case 'n' -> word(member.from, NULL);
            default -> number(member.from);
        };
        member.escaped = escaped;
        return member.to == NOT_FLAT ? NOT_FLAT : skipSpaces(member.to);
    }

    private boolean readKey(int start, Member member) {
        escaped = false;
        int end = bytes[start] == '"' ? stringEnd(start) : NOT_FLAT;
        if (end == NOT_FLAT || bytes[skipSpaces(end)] != ':') {
            return false;
        }
        member.keyFrom = start;
        member.keyLength = skipSpaces(end) + 1 - start;
        member.number = numbers.computeIfAbsent(unquoted(start, end, escaped), key -> {
            keys.add(key);
            return keys.size() - 1;
        });
        return true;
    }

    private int word(int start, byte[] word) {
        return ByteSearch.startsWith(bytes, start, word) ? start + word.length : NOT_FLAT;
    }

    private int stringEnd(int opening) {
        int at = ByteSearch.specialInJson(bytes, opening + 1);
        while (bytes[at] == '\\' && isEscape(at + 1)) {
            escaped = true;
            at = ByteSearch.specialInJson(bytes, at + 2);
        }
        return bytes[at] == '"' ? at + 1 : NOT_FLAT;
    }

    private boolean isEscape(int at) {
        if (bytes[at] != 'u') {
            return "\"\\/bfnrt".indexOf(bytes[at]) >= 0;
        }
        for (int i = 1; i <= 4; i++) {
            if (!HexFormat.isHexDigit(bytes[at + i])) {
                return false;
            }
        }
        return true;
    }

    private int number(int start) {
        int first = bytes[start] == '-' ? start + 1 : start;
        int at = digits(first);
        if (at == NOT_FLAT || at - first > (bytes[first] == '0' ? 1 : MOST_WHOLE_DIGITS)) {
            return NOT_FLAT;
        }
        if (bytes[at] == '.') {
            at = digits(at + 1);
        }
        if (at != NOT_FLAT && (bytes[at] == 'e' || bytes[at] == 'E')) {
            at = digits(bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1);
        }
        return at - start > LONGEST_NUMBER ? NOT_FLAT : at;
    }

    private int digits(int start) {
        int at = start;
        while (bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at == start ? NOT_FLAT : at;
    }

    private int skipSpaces(int start) {
        int at = start;
        while (bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    private String unquoted(int from, int to, boolean withEscapes) {
        return withEscapes
                ? JsonParser.parseString(new String(bytes, from, to - from, UTF_8))
                        .getAsString()
                : new String(bytes, from + 1, to - from - 2, UTF_8);
    }

    /** The keys of all lines so far, in the order in which they were first seen. */
    List<String> keys() {
        return keys;
    }

    /** The number of members in the last line. */
    int size() {
        return size;
    }

    /** The place of the member's key in {@link #keys}. */
    int key(int member) {
        return members[member].number;
    }

    boolean hasEscapes(int member) {
        return members[member].escaped;
    }

    boolean isString(int member) {
        return bytes[members[member].from] == '"';
    }

    String string(int index) {
        Member member = members[index];
        return unquoted(member.from, member.to, member.escaped);
    }

    TypedSource.@Nullable Value value(int index) {
        Member member = members[index];
        return switch (bytes[member.from]) {
            case 'n' -> null;
            case '"' ->
                member.escaped
                        ? TypedSource.Value.of(string(index), true)
                        : new TypedSource.Value(bytes, member.from + 1, member.to - 1, true);
            default -> new TypedSource.Value(bytes, member.from, member.to, false);
        };
    }
}
