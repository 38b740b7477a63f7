package org.odpskit.engine.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.odpskit.engine.error.UserException;

/** What a file holds, which its name alone decides. */
enum FileFormat {
    CSV("CSV"),
    PARQUET("Parquet"),
    JSON_LINES("JSON lines");

    private final String title;

    FileFormat(String title) {
        this.title = title;
    }

    static FileFormat of(Path file) {
        return switch (extension(file)) {
            case "parquet" -> PARQUET;
            case "jsonl", "ndjson", "json" -> JSON_LINES;
            default -> CSV;
        };
    }

    /** In lower case and without .gz; empty for a name such as part-00000 or data.1. */
    static String extension(Path file) {
        Matcher name = Pattern.compile("(?s).*\\.([a-z]+)")
                .matcher(file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", ""));
        return name.matches() ? name.group(1) : "";
    }

    /** Refuses the options that were given although only CSV has them. */
    void refuse(List<String> csvOptions, Path file) {
        if (this != CSV && !csvOptions.isEmpty()) {
            throw new UserException(
                    "-D" + csvOptions.get(0) + " is for CSV, but " + ImportFile.display(file) + " is " + title + ".",
                    "Leave the option out.");
        }
        if (this == PARQUET && FileBytes.isGzip(file)) {
            throw new UserException(
                    "Parquet is compressed inside the file, and cannot be gzipped as well.",
                    "Use a plain .parquet file in place of " + ImportFile.display(file) + ".");
        }
    }
}
