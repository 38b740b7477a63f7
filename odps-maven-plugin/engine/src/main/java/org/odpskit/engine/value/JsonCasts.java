package org.odpskit.engine.value;

import com.aliyun.odps.type.TypeInfo;
import com.google.common.base.CharMatcher;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.format.CellException;
import org.odpskit.engine.format.JsonText;

/** Conversions to and from the JSON type, whose values are their {@link JsonText}. */
public final class JsonCasts {
    private static final int MOST_LEVELS = 20;
    private static final CharMatcher BRACKETS = CharMatcher.anyOf("[{");

    private JsonCasts() {}

    /** As json_parse does. */
    public static String parse(String text) {
        try {
            String json = JsonText.normalize(text);
            if (json.contains("\\u0000") || BRACKETS.countIn(json) > MOST_LEVELS) {
                checkLimits(JsonParser.parseString(json), 0);
            }
            return json;
        } catch (CellException e) {
            throw new UserException(
                    Wording.quote(text) + " is not " + e.getMessage() + ".",
                    "Mend the text, or leave out such rows with json_valid.",
                    e);
        }
    }

    private static void checkLimits(JsonElement json, int depth) {
        if (json instanceof JsonPrimitive value && value.getAsString().indexOf(0) >= 0) {
            throw new UserException(
                    "MaxCompute's JSON type cannot hold the character U+0000.", "Remove it with replace.");
        }
        if (depth == MOST_LEVELS && (json.isJsonArray() || json.isJsonObject())) {
            throw new UserException(
                    "MaxCompute's JSON type holds at most " + MOST_LEVELS + " levels.",
                    "Keep the text as a STRING, and read it with get_json_object.");
        }
        if (json.isJsonArray()) {
            json.getAsJsonArray().forEach(element -> checkLimits(element, depth + 1));
        } else if (json.isJsonObject()) {
            json.getAsJsonObject().entrySet().forEach(member -> checkLimits(member.getValue(), depth + 1));
        }
    }

    /** Whether JSON has a kind of value for this type. */
    public static boolean isScalar(TypeInfo type) {
        return Types.isNumber(type) || Types.isText(type) || type.equals(Types.BOOLEAN);
    }

    /** A string becomes a JSON string, whatever it holds. */
    static String toJson(Object value, TypeInfo from, ZoneId zone) {
        if (value instanceof Boolean) {
            return value.toString();
        }
        return value instanceof String text ? JsonText.quote(text) : parse(Conversions.text(value, from, zone));
    }

    static @Nullable Object fromJson(String text, TypeInfo to, ZoneId zone) {
        JsonElement json = JsonParser.parseString(text);
        if (json.isJsonNull()) {
            return null;
        }
        if (!(json instanceof JsonPrimitive value)) {
            throw new UserException(
                    "The JSON " + Wording.quote(text) + " cannot be converted to " + to.getTypeName() + ".",
                    "Take one value out of it with json_extract, or get its text with json_format.");
        }
        if (value.isBoolean()) {
            return Conversions.convert(value.getAsBoolean(), Types.BOOLEAN, to, zone);
        }
        return value.isNumber() && to.equals(Types.BOOLEAN)
                ? (Object) (value.getAsDouble() != 0)
                : Conversions.convert(value.getAsString(), Types.STRING, to, zone);
    }
}
