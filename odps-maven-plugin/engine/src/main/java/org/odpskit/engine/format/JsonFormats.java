package org.odpskit.engine.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.odpskit.engine.format.JsonText.quote;

import com.aliyun.odps.OdpsType;
import com.aliyun.odps.data.IntervalDayTime;
import com.aliyun.odps.io.ArrayWritable;
import com.aliyun.odps.io.IntervalDayTimeWritable;
import com.aliyun.odps.io.IntervalYearMonthWritable;
import com.aliyun.odps.io.MapWritable;
import com.aliyun.odps.io.NullWritable;
import com.aliyun.odps.io.StructWritable;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.ArrayTypeInfo;
import com.aliyun.odps.type.MapTypeInfo;
import com.aliyun.odps.type.StructTypeInfo;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.collect.Streams;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.Wording;

/** The column types that the vendor's warehouse keeps as JSON: arrays, maps, structs and intervals. */
final class JsonFormats {
    private JsonFormats() {}

    static CellFormat of(TypeInfo type, TimeText time, RoundingMode rounding) {
        if (type instanceof ArrayTypeInfo array) {
            Element element = new Element(array.getElementTypeInfo(), time, rounding);
            return json(type, ArrayWritable.class, json -> readArray(json, element), cell -> write(cell, element));
        }
        if (type instanceof MapTypeInfo map) {
            CellFormat key = CellFormat.of(map.getKeyTypeInfo(), time, rounding);
            Element value = new Element(map.getValueTypeInfo(), time, rounding);
            return json(type, MapWritable.class, json -> readMap(json, key, value), cell -> write(cell, key, value));
        }
        if (type instanceof StructTypeInfo struct) {
            Map<String, Element> fields = new LinkedHashMap<>();
            for (int i = 0; i < struct.getFieldCount(); i++) {
                fields.put(
                        struct.getFieldNames().get(i),
                        new Element(struct.getFieldTypeInfos().get(i), time, rounding));
            }
            return json(type, StructWritable.class, json -> readStruct(json, fields), cell -> write(cell, fields));
        }
        if (type.getOdpsType() == OdpsType.INTERVAL_DAY_TIME) {
            return json(
                    type,
                    IntervalDayTimeWritable.class,
                    json -> new IntervalDayTimeWritable(
                            new IntervalDayTime(member(json, "totalSeconds"), (int) member(json, "nanos"))),
                    cell -> pair("totalSeconds", cell.getTotalSeconds(), "nanos", cell.getNanos()));
        }
        return json(
                type,
                IntervalYearMonthWritable.class,
                json -> new IntervalYearMonthWritable((int) (member(json, "years") * 12 + member(json, "months"))),
                cell -> pair("years", cell.getTotalMonths() / 12, "months", cell.getTotalMonths() % 12));
    }

    private static <T extends Writable> CellFormat json(
            TypeInfo type, Class<T> cellClass, Function<JsonElement, T> reader, Function<T, String> writer) {
        Function<String, T> parser = text -> {
            try {
                return reader.apply(JsonParser.parseString(text));
            } catch (JsonParseException
                    | IllegalStateException
                    | UnsupportedOperationException
                    | NumberFormatException e) {
                throw new CellException("JSON for " + type.getTypeName());
            }
        };
        return new CellFormat(cellClass, parser, writer);
    }

    private static ArrayWritable readArray(JsonElement json, Element element) {
        Writable[] values =
                Streams.stream(json.getAsJsonArray()).map(element::read).toArray(Writable[]::new);
        return new ArrayWritable(element.format.cellClass(), values);
    }

    private static MapWritable readMap(JsonElement json, CellFormat key, Element value) {
        MapWritable map = new MapWritable();
        json.getAsJsonObject()
                .entrySet()
                .forEach(member -> map.put(key.parse(member.getKey()), value.read(member.getValue())));
        return map;
    }

    private static StructWritable readStruct(JsonElement json, Map<String, Element> fields) {
        JsonObject object = json.getAsJsonObject();
        if (!fields.keySet().containsAll(object.keySet())) {
            throw new CellException("a JSON object with the fields " + String.join(", ", fields.keySet()));
        }
        List<@Nullable Writable> values = new ArrayList<>();
        fields.forEach((name, field) -> values.add(field.read(object.get(name))));
        return new StructWritable(values);
    }

    private static String write(ArrayWritable cell, Element element) {
        return Arrays.stream(cell.get()).map(element::write).collect(joining(",", "[", "]"));
    }

    private static String write(MapWritable cell, CellFormat key, Element value) {
        Map<String, String> sorted = new TreeMap<>();
        cell.forEach((name, member) ->
                sorted.put(key.format(requireNonNullElse(name, NullWritable.get())), value.write(member)));
        StringJoiner object = new StringJoiner(",", "{", "}");
        sorted.forEach((name, member) -> object.add(quote(name) + ":" + member));
        return object.toString();
    }

    private static String write(StructWritable cell, Map<String, Element> fields) {
        if (cell.get().size() != fields.size()) {
            throw new CellException("a struct of " + Wording.count(fields.size(), "field"));
        }
        Iterator<Writable> values = cell.get().iterator();
        StringJoiner object = new StringJoiner(",", "{", "}");
        fields.forEach((name, field) -> object.add(quote(name) + ":" + field.write(values.next())));
        return object.toString();
    }

    private static long member(JsonElement json, String name) {
        return requireNonNullElse(json.getAsJsonObject().get(name), JsonNull.INSTANCE)
                .getAsLong();
    }

    private static String pair(String first, long firstValue, String second, long secondValue) {
        return "{" + quote(first) + ":" + firstValue + "," + quote(second) + ":" + secondValue + "}";
    }

    /** A value inside a JSON cell: a JSON string, unless its text is JSON already. */
    private static final class Element {
        private final CellFormat format;
        private final boolean textual;

        Element(TypeInfo type, TimeText time, RoundingMode rounding) {
            format = CellFormat.of(type, time, rounding);
            textual = switch (type.getOdpsType()) {
                case STRING, CHAR, VARCHAR, JSON, BINARY, DATETIME, TIMESTAMP, DATE -> true;
                default -> false;
            };
        }

        @Nullable
        Writable read(@Nullable JsonElement json) {
            if (json == null || json.isJsonNull()) {
                return null;
            }
            return format.parse(json.isJsonPrimitive() ? json.getAsString() : json.toString());
        }

        String write(@Nullable Writable cell) {
            if (cell == null || cell instanceof NullWritable) {
                return "null";
            }
            String text = format.format(cell);
            // JSON has no spelling for NaN and Infinity.
            return textual || text.equals("NaN") || text.endsWith("Infinity") ? quote(text) : text;
        }
    }
}
