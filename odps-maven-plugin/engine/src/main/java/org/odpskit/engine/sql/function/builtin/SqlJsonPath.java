package org.odpskit.engine.sql.function.builtin;

import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableList;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;

/**
 * A path into a value of the JSON type, as in {@code strict $.a[0, 2 to 4].*}. A lax path, which is the default, looks
 * into an array where it needs an object, and takes any other value as an array of one.
 */
record SqlJsonPath(boolean strict, List<Step> steps, boolean givesArray) {
    private static final Pattern START = Pattern.compile("\\s*(?i:(?<mode>lax|strict)\\s+)?\\$");
    private static final String RANGE = "\\s*\\d{1,9}(?:\\s+to\\s+\\d{1,9})?\\s*";
    private static final Pattern STEP = Pattern.compile("\\.(?<key>[^\\s.\\[\\]\"'*]+)|\\.\"(?<quoted>[^\"]*)\""
            + "|\\['(?<bracketed>[^']*)']|\\.\\*|\\[\\s*\\*\\s*]|\\[(?<ranges>" + RANGE + "(?:," + RANGE + ")*+)]");

    private static final LoadingCache<String, Optional<SqlJsonPath>> COMPILED =
            CacheBuilder.newBuilder().maximumSize(1000).build(CacheLoader.from(SqlJsonPath::compile));

    /** Adds what it finds below a value, and tells whether the value has the shape that the step asks for. */
    private interface Step {
        boolean find(JsonElement parent, boolean strict, List<JsonElement> found);
    }

    static SqlJsonPath of(String text) {
        return parse(text)
                .orElseThrow(() -> new UserException(
                        Wording.quote(text) + " is no JSON path.", "Write one such as $.items[0].name."));
    }

    static Optional<SqlJsonPath> parse(String text) {
        return COMPILED.getUnchecked(text);
    }

    private static Optional<SqlJsonPath> compile(String written) {
        String text = written.stripTrailing();
        Matcher start = START.matcher(text);
        if (!start.lookingAt()) {
            return Optional.empty();
        }
        List<Step> steps = new ArrayList<>();
        boolean givesArray = false;
        Matcher step = STEP.matcher(text);
        for (int at = start.end(); at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                return Optional.empty();
            }
            String key = ObjectUtils.firstNonNull(step.group("key"), step.group("quoted"), step.group("bracketed"));
            givesArray |= step.group().matches("\\[\\s*\\*\\s*]");
            steps.add(key != null || step.group().equals(".*") ? members(key) : elements(step.group("ranges")));
        }
        return Optional.of(new SqlJsonPath("strict".equalsIgnoreCase(start.group("mode")), steps, givesArray));
    }

    /** The values themselves, not copies. */
    List<JsonElement> findAll(JsonElement root) {
        List<JsonElement> found = List.of(root);
        for (Step step : steps) {
            List<JsonElement> next = new ArrayList<>();
            for (JsonElement parent : found) {
                if (!step.find(parent, strict, next) && strict) {
                    return List.of();
                }
            }
            found = next;
        }
        return found;
    }

    /** Several values come as an array, and so does the only value of a path with [*]. */
    Optional<JsonElement> find(JsonElement root) {
        List<JsonElement> found = findAll(root);
        JsonArray all = new JsonArray();
        found.forEach(all::add);
        return found.size() > (givesArray ? 0 : 1)
                ? Optional.of(all)
                : found.stream().findFirst();
    }

    /** @param key null for all */
    private static Step members(@Nullable String key) {
        return (parent, strict, found) -> {
            for (JsonElement each : strict ? List.of(parent) : asArray(parent)) {
                if (each instanceof JsonObject object && (key == null || object.has(key))) {
                    (key == null ? object.keySet() : Set.of(key)).forEach(name -> found.add(object.get(name)));
                } else if (strict) {
                    return false;
                }
            }
            return true;
        };
    }

    /** @param ranges null for all */
    private static Step elements(@Nullable String ranges) {
        return (parent, strict, found) -> {
            List<JsonElement> all = asArray(parent);
            boolean fits = parent.isJsonArray();
            if (ranges == null) {
                found.addAll(all);
                return fits;
            }
            for (String range : Splitter.on(',').split(ranges)) {
                List<String> ends = Splitter.on("to").trimResults().splitToList(range);
                int first = Integer.parseInt(ends.get(0));
                int last = Integer.parseInt(ends.get(ends.size() - 1));
                fits &= first <= last && last < all.size();
                all.stream().limit(last + 1L).skip(first).forEach(found::add);
            }
            return fits;
        };
    }

    private static List<JsonElement> asArray(JsonElement value) {
        return value instanceof JsonArray array ? ImmutableList.copyOf(array) : List.of(value);
    }
}
