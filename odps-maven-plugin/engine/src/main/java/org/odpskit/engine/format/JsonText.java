package org.odpskit.engine.format;

import com.google.common.primitives.Longs;
import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import org.apache.commons.lang3.StringUtils;

/** The text of a value of the JSON type. As on MaxCompute, it keeps neither spaces nor the order of keys. */
public final class JsonText {
    private static final TypeAdapter<JsonElement> TREE = new Gson().getAdapter(JsonElement.class);

    private JsonText() {}

    /** @throws CellException if the text is no JSON that MaxCompute can hold */
    public static JsonElement parse(String text) {
        try (JsonReader reader = new JsonReader(new StringReader(text))) {

            JsonElement root = TREE.read(reader);
            if (reader.peek() != JsonToken.END_DOCUMENT) {
                throw new CellException("one JSON value");
            }
            return normalized(root);
        } catch (IOException e) {
            throw new CellException("valid JSON, such as {\"a\":1} or \"text\"");
        }
    }

    public static String print(JsonElement json) {
        return normalized(json).toString();
    }

    private static JsonElement normalized(JsonElement json) {
        if (json instanceof JsonObject object) {
            JsonObject sorted = new JsonObject();
            object.keySet().stream().sorted().forEach(key -> sorted.add(key, normalized(object.get(key))));
            return sorted;
        }
        if (json instanceof JsonArray array) {
            JsonArray copy = new JsonArray();
            array.forEach(element -> copy.add(normalized(element)));
            return copy;
        }
        return json instanceof JsonPrimitive value && value.isNumber() ? number(value.getAsString()) : json;
    }

    private static JsonPrimitive number(String digits) {
        if (StringUtils.containsNone(digits, '.', 'e', 'E')) {
            Long whole = Longs.tryParse(digits);
            if (whole != null) {
                return new JsonPrimitive(whole);
            }
        } else if (Double.isFinite(Double.parseDouble(digits))) {
            return new JsonPrimitive(Double.valueOf(digits));
        }
        throw new CellException("JSON whose numbers each fit a BIGINT or a DOUBLE");
    }
}
