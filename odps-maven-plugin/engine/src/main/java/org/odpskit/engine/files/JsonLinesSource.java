package org.odpskit.engine.files;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.Column;
import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.ByteSearch;
import org.odpskit.engine.value.Types;

/** A file with one JSON object on each line. Java reads it, because DuckDB would pass numbers through a double. */
final class JsonLinesSource implements TypedSource {
    private static final int MOST_KEYS = 1 << 14;
    /** A block for more columns is smaller, since each of its rows takes room even for the keys that it lacks. */
    private static final int COLUMNS_OF_FULL_BLOCK = 16;
    /** A string, or else a number that strict Gson may refuse: NaN and Infinity as Python writes them, or many digits. */
    private static final Pattern STRING_OR_ODD_NUMBER = Pattern.compile(
            "(\"(?:[^\"\\\\]++|\\\\.)*+\"?)|(?<![\\w.])(?:(?i:nan|inf(?:inity)?)(?![\\w.])|[1-9]\\d{19,}+)");

    private record Contents(Set<String> keys, long rows) {}

    private final ImportFile file;
    private final List<String> names;
    private LineBlocks blocks;
    private long rowCount;
    private List<String> selected = List.of();
    private boolean[] staysJson = {};

    /** Checks the whole file. Any line may leave keys out, so only all of them tell which the file has. */
    JsonLinesSource(ImportFile file) {
        this.file = file;
        Set<String> keys = new HashSet<>();
        blocks = new LineBlocks(file, OrderedWork.TASK_BYTES, CsvRows.ROW_CHARS);
        try (OrderedWork<Contents> checks = new OrderedWork<>(this::nextCheck)) {
            while (keys.size() <= MOST_KEYS && checks.hasNext()) {
                Contents contents = requireNonNull(checks.next());
                keys.addAll(contents.keys());
                rowCount += contents.rows();
            }
        } finally {
            close();
        }
        names = keys.stream().sorted().toList();
        if (rowCount == 0) {
            throw new UserException(file.name() + " is empty.", "Check how it was made.");
        }
        if (names.isEmpty() || names.size() > MOST_KEYS) {
            throw new UserException(
                    file.name() + " has " + (names.isEmpty() ? "no" : "more than " + Wording.number(MOST_KEYS))
                            + " keys.",
                    "Write one object on each line, with the columns as its keys, as in {\"uid\": \"a\"}.");
        }
    }

    private OrderedWork.@Nullable Task<Contents> nextCheck() {
        LineBlocks.Block block = blocks.next();
        return block == null ? null : new OrderedWork.Task<>(block.length(), () -> check(block));
    }

    private Contents check(LineBlocks.Block block) {
        boolean wellFormed = ByteSearch.isUtf8(block.bytes(), 0, block.length());
        FlatJson flat = new FlatJson(block.bytes());
        Set<String> keys = new HashSet<>();
        long rows = 0;
        for (int at = 0; at < block.length(); ) {
            int end = wellFormed ? scan(flat, block, at) : FlatJson.NOT_FLAT;
            if (end != FlatJson.NOT_FLAT) {
                rows++;
            } else {
                end = block.lineEnd(at);
                rows += checkLine(block, at, end, keys) ? 1 : 0;
            }
            at = block.nextLine(end);
        }
        keys.addAll(flat.keys());
        return new Contents(keys, rows);
    }

    /** A very long line is left to Gson, which does not keep all of its members. */
    private static int scan(FlatJson flat, LineBlocks.Block block, int at) {
        return block.length() > 4 * OrderedWork.TASK_BYTES ? FlatJson.NOT_FLAT : flat.scan(at);
    }

    /** Whether the line is a row, and not blank. */
    private boolean checkLine(LineBlocks.Block block, int from, int to, Set<String> keys) {
        String line = block.text(from, to);
        long offset = block.offset() + from;
        if (!ByteSearch.isUtf8(block.bytes(), from, to)
                || !(line.isBlank() || addKeys(line, offset, keys) || addKeys(withPlainNumbers(line), offset, keys))) {
            throw malformed(offset);
        }
        return !line.isBlank();
    }

    /** Whether the line is strict JSON. The lenient parser of the second pass would guess at the rest. */
    private boolean addKeys(String line, long offset, Set<String> keys) {
        try (JsonReader json = new JsonReader(new StringReader(line))) {
            if (json.peek() != JsonToken.BEGIN_OBJECT) {
                throw file.atLine(lineAt(offset), "it is not a JSON object.", "Write one object on each line.");
            }
            json.beginObject();
            while (json.hasNext()) {
                String key = json.nextName();
                if (keys.size() <= MOST_KEYS) {
                    keys.add(key);
                }
                json.skipValue();
            }
            json.endObject();
            return json.peek() == JsonToken.END_DOCUMENT;
        } catch (IOException | NumberFormatException e) {
            return false;
        }
    }

    private static String withPlainNumbers(String line) {
        return STRING_OR_ODD_NUMBER.matcher(line).replaceAll(found -> found.start(1) < 0 ? "1" : "$1");
    }

    private UserException malformed(long offset) {
        return file.atLine(
                lineAt(offset),
                "Malformed JSON.",
                "Check that the file is UTF-8, with one whole JSON object on each line.");
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public long rowCount() {
        return rowCount;
    }

    @Override
    public String place(long row) {
        AtomicLong rows = new AtomicLong();
        return "line " + LineBlocks.find(file, (offset, line) -> !line.isBlank() && rows.incrementAndGet() == row);
    }

    private long lineAt(long start) {
        return LineBlocks.find(file, (offset, line) -> offset >= start);
    }

    @Override
    public void select(int[] positions, List<Column> columns) {
        selected = Arrays.stream(positions).mapToObj(names::get).toList();
        staysJson = Booleans.toArray(
                Lists.transform(columns, column -> column.getTypeInfo().equals(Types.JSON)));
        blocks = new LineBlocks(
                file, OrderedWork.TASK_BYTES / (1 + columns.size() / COLUMNS_OF_FULL_BLOCK), CsvRows.ROW_CHARS);
    }

    @Override
    public @Nullable Batch next() {
        LineBlocks.Block block = blocks.next();
        return block == null ? null : new Batch(block.length(), rows -> read(block, rows));
    }

    private void read(LineBlocks.Block block, Consumer<@Nullable Value[]> rows) {
        FlatJson flat = new FlatJson(block.bytes());
        List<int[]> columnsOfKeys = new ArrayList<>();
        for (int at = 0; at < block.length(); ) {
            int end = scan(flat, block, at);
            @Nullable Value[] values = end == FlatJson.NOT_FLAT ? null : values(flat, columnsOfKeys);
            if (values == null) {
                end = block.lineEnd(at);
                String line = block.text(at, end);
                values = line.isBlank() ? null : values(line, block.offset() + at);
            }
            if (values != null) {
                rows.accept(values);
            }
            at = block.nextLine(end);
        }
    }

    /** Null if the line needs Gson after all. */
    private @Nullable Value @Nullable [] values(FlatJson flat, List<int[]> columnsOfKeys) {
        while (columnsOfKeys.size() < flat.keys().size()) {
            String key = flat.keys().get(columnsOfKeys.size());
            columnsOfKeys.add(IntStream.range(0, selected.size())
                    .filter(i -> selected.get(i).equals(key))
                    .toArray());
        }
        @Nullable Value[] values = new Value[staysJson.length];
        for (int member = 0; member < flat.size(); member++) {
            for (int column : columnsOfKeys.get(flat.key(member))) {
                if (flat.isString(member)
                        && (staysJson[column] || (flat.hasEscapes(member) && hasHalfAPair(flat.string(member))))) {
                    return null;
                }
                values[column] = flat.value(member);
            }
        }
        return values;
    }

    private @Nullable Value[] values(String line, long offset) {
        JsonObject object;
        try {
            object = JsonParser.parseString(line).getAsJsonObject();
        } catch (JsonParseException | IllegalStateException e) {
            throw malformed(offset);
        }
        boolean escapes = line.contains("\\u");
        @Nullable Value[] values = new Value[selected.size()];
        for (int i = 0; i < values.length; i++) {
            JsonElement member = object.get(selected.get(i));
            if (member != null && !member.isJsonNull()) {
                String text = member.isJsonPrimitive() && !staysJson[i] ? member.getAsString() : member.toString();
                if (escapes && hasHalfAPair(text)) {
                    throw malformed(offset);
                }
                values[i] = Value.of(text, member instanceof JsonPrimitive primitive && primitive.isString());
            }
        }
        return values;
    }

    /** An escape can name half of a surrogate pair, which would be stored as a question mark. */
    private static boolean hasHalfAPair(String text) {
        return text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE);
    }

    @Override
    public void close() {
        blocks.close();
    }
}
