package org.odpskit.engine.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.aliyun.odps.Column;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.warehouse.csv.FileRange;
import org.odpskit.engine.warehouse.csv.FileSplitter;
import org.odpskit.engine.warehouse.csv.PlainRows;

/**
 * A data file that another reader may open itself if it is {@link PlainRows plain}. The answer costs a pass over the file, so
 * it is cached in an extended attribute. That moves with the file, and holds only while nothing about the file has changed.
 */
public final class PlainFile {
    private static final String ATTRIBUTE = "odpskit.plain";

    /** Raise it when {@link PlainRows} becomes stricter, so that older answers no longer count. */
    private static final int RULES = 2;

    private static final long NOT_PLAIN = -1;

    /** A smaller file is checked as quickly as its attribute is read. */
    private static final long SMALLEST_CACHED = 1 << 16;

    private static final long PIECE_BYTES = 16 << 20;

    private final Path path;
    private final List<Column> columns;
    private final long bytes;
    private final String version;
    private final String fileKey;

    PlainFile(Path path, List<Column> columns, ZoneId zone) throws IOException {
        this.path = path;
        this.columns = columns;
        BasicFileAttributes facts = Files.readAttributes(path, BasicFileAttributes.class);
        bytes = facts.size();
        String types = columns.stream()
                .map(column -> column.getTypeInfo().getTypeName())
                .collect(joining(","));
        version = Hashing.murmur3_128()
                        .hashString(
                                RULES + " " + bytes + " " + facts.lastModifiedTime() + " " + zone + " " + types, UTF_8)
                + " ";
        fileKey = String.valueOf(requireNonNullElse(facts.fileKey(), path));
    }

    public Path path() {
        return path;
    }

    public long bytes() {
        return bytes;
    }

    /** The same under each name of the file, and another once the file or the types of its columns change. */
    public String identity() {
        return version + fileKey;
    }

    /** Empty if it is not plain. */
    public OptionalLong rows() {
        Long rows = cached();
        if (rows == null) {
            rows = count();
            cache(rows);
        }
        return rows == NOT_PLAIN ? OptionalLong.empty() : OptionalLong.of(rows);
    }

    /** False if that would take a pass over the file. */
    boolean isKnownToBePlain() {
        Long rows = cached();
        return rows != null && rows != NOT_PLAIN;
    }

    private long count() {
        try {
            List<OptionalLong> counts = FileSplitter.split(FileRange.of(path, path), (int)
                            Math.min(Runtime.getRuntime().availableProcessors(), 1 + bytes / PIECE_BYTES))
                    .parallelStream()
                    .map(piece -> PlainRows.count(piece, columns))
                    .toList();
            return counts.contains(OptionalLong.empty())
                    ? NOT_PLAIN
                    : counts.stream().mapToLong(OptionalLong::getAsLong).sum();
        } catch (IOException e) {
            throw UserException.cannot("read " + path, e);
        }
    }

    private @Nullable Long cached() {
        try {
            String text = bytes < SMALLEST_CACHED
                    ? ""
                    : new String((byte[]) Files.getAttribute(path, "user:" + ATTRIBUTE), UTF_8);
            return text.startsWith(version) ? Longs.tryParse(text.substring(version.length())) : null;
        } catch (IOException | IllegalArgumentException | UnsupportedOperationException absent) {
            return null;
        }
    }

    void cache(long rows) {
        try {
            if (bytes >= SMALLEST_CACHED) {
                Files.setAttribute(path, "user:" + ATTRIBUTE, (version + rows).getBytes(UTF_8));
            }
        } catch (IOException | UnsupportedOperationException notOnThisDisk) {
            // The file is then checked each time.
        }
    }
}
