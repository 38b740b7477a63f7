package org.odpskit.core.project;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A named job, as the plugin's configuration declares it. Class names are still as the user wrote them. */
public record JobDeclaration(
        String name, String description, List<String> resources, Map<String, String> settings, Kind kind) {

    public JobDeclaration with(Kind other) {
        return new JobDeclaration(name, description, resources, settings, other);
    }

    /** The same job with more resources, and with these settings over its own. */
    public JobDeclaration with(List<String> moreResources, Map<String, String> overrides) {
        Map<String, String> merged = new LinkedHashMap<>(settings);
        merged.putAll(overrides);
        return new JobDeclaration(
                name,
                description,
                Stream.concat(resources.stream(), moreResources.stream())
                        .distinct()
                        .toList(),
                merged,
                kind);
    }

    public sealed interface Kind {}

    /** A main class that submits jobs itself. */
    public record Driver(String mainClass, List<String> args) implements Kind {}

    /** Task classes and tables, as in the scheduler's form. Without a reducer the job is map-only. */
    public record Form(
            String mapper,
            @Nullable String combiner,
            @Nullable String reducer,
            @Nullable String keySchema,
            @Nullable String valueSchema,
            List<String> inputs,
            List<String> outputs)
            implements Kind {}

    /** Other jobs, run in order until one fails. */
    public record Flow(List<String> steps) implements Kind {}
}
