package org.odpskit.engine.format;

import com.google.common.primitives.Longs;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/**
 * The text of a value of the JSON type. As on MaxCompute, it keeps neither spaces nor the order of keys. SQL relies on that
 * form, so it takes a stored cell as it is only if it {@link #isNormal}.
 */
public final class JsonText {
    private JsonText() {}

    /** @throws CellException if the text is no JSON that MaxCompute can hold */
    public static String normalize(String text) {
        try (JsonReader reader = new JsonReader(new StringReader(text))) {
            StringBuilder normal = copy(reader, new StringBuilder(text.length()));
            if (reader.peek() != JsonToken.END_DOCUMENT) {
                throw new CellException("one JSON value");
            }
            return normal.toString();
        } catch (IOException e) {
            throw new CellException("valid JSON, such as {\"a\":1} or \"text\"");
        }
    }

    public static boolean isNormal(String text) {
        try {
            return normalize(text).equals(text);
        } catch (CellException e) {
            return false;
        }
    }

    private static StringBuilder copy(JsonReader reader, StringBuilder out) throws IOException {
        return switch (reader.peek()) {
            case BEGIN_OBJECT -> copyObject(reader, out);
            case BEGIN_ARRAY -> copyArray(reader, out);
            case STRING -> out.append(quote(withWholeCharacters(reader.nextString())));
            case NUMBER -> out.append(number(reader.nextString()));
            case BOOLEAN -> out.append(reader.nextBoolean());
            default -> {
                reader.nextNull();
                yield out.append("null");
            }
        };
    }

    private static StringBuilder copyObject(JsonReader reader, StringBuilder out) throws IOException {
        Map<String, StringBuilder> members = new TreeMap<>();
        reader.beginObject();
        while (reader.hasNext()) {
            members.put(withWholeCharacters(reader.nextName()), copy(reader, new StringBuilder()));
        }
        reader.endObject();
        int start = out.append('{').length();
        members.forEach((key, value) -> out.append(out.length() > start ? "," : "")
                .append(quote(key))
                .append(':')
                .append(value));
        return out.append('}');
    }

    private static StringBuilder copyArray(JsonReader reader, StringBuilder out) throws IOException {
        int start = out.append('[').length();
        reader.beginArray();
        while (reader.hasNext()) {
            copy(reader, out.length() > start ? out.append(',') : out);
        }
        reader.endArray();
        return out.append(']');
    }

    /** The text as a JSON string. Gson needs a new writer for each, so it gets only those that need an escape. */
    public static String quote(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '"' || next == '\\' || next == '\u2028' || next == '\u2029') {
                return new JsonPrimitive(text).toString();
            }
        }
        return '"' + text + '"';
    }

    private static String withWholeCharacters(String text) {
        for (int i = 0; i < text.length(); ) {
            int next = text.codePointAt(i);
            if (next >= Character.MIN_SURROGATE && next <= Character.MAX_SURROGATE) {
                throw new CellException("JSON whose escapes each give a whole character");
            }
            i += Character.charCount(next);
        }
        return text;
    }

    private static String number(String digits) {
        if (StringUtils.containsNone(digits, '.', 'e', 'E')) {
            Long whole = Longs.tryParse(digits);
            if (whole != null) {
                return whole.toString();
            }
        } else {
            double real = Double.parseDouble(digits);
            if (Double.isFinite(real)) {
                return NumberPrinter.toString(real);
            }
        }
        throw new CellException("JSON whose numbers each fit a BIGINT or a DOUBLE");
    }
}
