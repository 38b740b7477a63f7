package org.odpskit.engine.sql.function.builtin;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path of {@code get_json_object}, made of {@code .key}, {@code ['key']}, {@code [0]} and {@code [*]}. Of two equal keys the
 * first counts, and numbers keep their digits.
 */
record JsonPath(List<Step> steps) {
    private static final Pattern STEP =
            Pattern.compile("\\.(?<key>[^.\\[]+)|\\.?\\[(?:'(?<quoted>[^']*)'|(?<index>\\d{1,9})|\\*)]");

    private static final int ALL = -1;
    private static final JsonPath ROOT = new JsonPath(List.of());
    private static final LoadingCache<String, Optional<JsonPath>> COMPILED =
            CacheBuilder.newBuilder().maximumSize(1000).build(CacheLoader.from(JsonPath::compile));

    /** @param key null for the elements of an array */
    private record Step(@Nullable String key, int index) {}

    private static Optional<JsonPath> compile(String path) {
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int at = 1; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                return Optional.empty();
            }
            String key = step.group("key") != null ? step.group("key") : step.group("quoted");
            steps.add(new Step(key, step.group("index") == null ? ALL : Integer.parseInt(step.group("index"))));
        }
        return path.startsWith("$") ? Optional.of(new JsonPath(steps)) : Optional.empty();
    }

    /** Returns null for all that is not JSON. */
    static @Nullable JsonElement parse(String json) {
        return ROOT.select(json);
    }

    /** A string without its quotes, and anything else as compact JSON. */
    static @Nullable String text(@Nullable JsonElement value) {
        if (value == null || value.isJsonNull()) {
            return null;
        }
        return value.isJsonPrimitive() ? value.getAsString() : value.toString();
    }

    /** Null if the text is not JSON, the path is none, or it finds nothing. */
    static @Nullable JsonElement select(String json, String path) {
        return COMPILED.getUnchecked(path).map(known -> known.select(json)).orElse(null);
    }

    private @Nullable JsonElement select(String json) {
        JsonArray found = new JsonArray();
        try (JsonReader reader = new JsonReader(new StringReader(json))) {
            collect(reader, 0, found);
            if (reader.peek() != JsonToken.END_DOCUMENT || found.size() == 0) {
                return null;
            }
        } catch (IOException | JsonParseException e) {
            return null;
        }
        return steps.contains(new Step(null, ALL)) ? found : found.get(0);
    }

    /** Reads one value, and builds only those parts of it that the steps from {@code depth} on find. */
    private void collect(JsonReader reader, int depth, JsonArray found) throws IOException {
        if (depth == steps.size()) {
            found.add(read(reader));
            return;
        }
        Step step = steps.get(depth);
        if (reader.peek() != (step.key == null ? JsonToken.BEGIN_ARRAY : JsonToken.BEGIN_OBJECT)) {
            reader.skipValue();
        } else if (step.key == null) {
            reader.beginArray();
            for (int index = 0; reader.hasNext(); index++) {
                collectIf(step.index == ALL || step.index == index, reader, depth + 1, found);
            }
            reader.endArray();
        } else {
            boolean met = false;
            for (reader.beginObject(); reader.hasNext(); ) {
                boolean isFirst = reader.nextName().equals(step.key) && !met;
                collectIf(isFirst, reader, depth + 1, found);
                met |= isFirst;
            }
            reader.endObject();
        }
    }

    private void collectIf(boolean isWanted, JsonReader reader, int depth, JsonArray found) throws IOException {
        if (isWanted) {
            collect(reader, depth, found);
        } else {
            reader.skipValue();
        }
    }

    private static JsonElement read(JsonReader reader) throws IOException {
        if (reader.peek() == JsonToken.BEGIN_OBJECT) {
            JsonObject object = new JsonObject();
            for (reader.beginObject(); reader.hasNext(); ) {
                String name = reader.nextName();
                JsonElement value = read(reader);
                if (!object.has(name)) {
                    object.add(name, value);
                }
            }
            reader.endObject();
            return object;
        }
        if (reader.peek() == JsonToken.BEGIN_ARRAY) {
            JsonArray array = new JsonArray();
            for (reader.beginArray(); reader.hasNext(); ) {
                array.add(read(reader));
            }
            reader.endArray();
            return array;
        }
        return JsonParser.parseReader(reader);
    }
}
