package org.odpskit.engine.warehouse;

import static java.util.Objects.requireNonNull;

import com.aliyun.odps.OdpsType;
import com.aliyun.odps.io.LongWritable;
import com.aliyun.odps.io.Text;
import com.aliyun.odps.io.Writable;
import com.aliyun.odps.type.TypeInfo;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.format.CellFormat;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.value.Cells;
import org.odpskit.engine.warehouse.csv.DataFileReader;
import org.odpskit.engine.warehouse.csv.FileRange;

/** Lets each new row of a partition replace the older rows of its key. Only the new keys are held, as 128-bit hashes. */
final class PrimaryKeys {
    private static final int BUFFER_BYTES = 1 << 16;

    private final TableDefinition table;
    private final ZoneId zone;
    private final int[] key;
    private final List<TypeInfo> types;
    private final List<CellFormat> formats;

    /** How many rows of each new key are still to come. The last one stays. */
    private final HashCounts coming = new HashCounts();

    private boolean repeatsAKey;

    PrimaryKeys(TableDefinition table, List<Path> newFiles, ZoneId zone) throws IOException {
        this.table = table;
        this.zone = zone;
        key = table.places(table.traits().primaryKey());
        types = Arrays.stream(key)
                .mapToObj(i -> table.columns().get(i).getTypeInfo())
                .toList();
        formats = types.stream().map(type -> CellFormat.of(type, zone)).toList();
        for (Path file : newFiles) {
            keysOf(file).forEach(cells -> repeatsAKey |= coming.add(hash(cells)));
        }
    }

    /** Whether two of the new rows share a key. */
    boolean repeatsAKey() {
        return repeatsAKey;
    }

    /** Call it for the old files, and then for the new ones in order. Empty if the file stays as it is. */
    Optional<Path> withoutReplacedRows(Path file, boolean isNew, Supplier<StagedFile> scratch) throws IOException {
        if (coming.isEmpty() || (isNew && !repeatsAKey)) {
            return Optional.empty();
        }
        ImmutableLongArray.Builder replaced = ImmutableLongArray.builder();
        long staying = 0;
        boolean startsWithBom = false;
        DataFileReader rows = keysOf(file);
        for (@Nullable Writable[] cells = rows.next(); cells != null; cells = rows.next()) {
            if (isNew ? coming.remove(hash(cells)) : coming.contains(hash(cells))) {
                replaced.add(rows.rowStart()).add(rows.rowEnd());
            } else {
                startsWithBom |= staying++ == 0 && rows.rowStartsWithBom();
            }
        }
        ImmutableLongArray bounds = replaced.build();
        if (bounds.isEmpty()) {
            return Optional.empty();
        }
        StagedFile kept = scratch.get();
        // At the very start of a file, a text's U+FEFF would be read as a byte order mark.
        boolean needsBlankLine = startsWithBom && bounds.get(0) == 0;
        Files.writeString(kept.path(), needsBlankLine ? "\n" : "");
        appendWithout(bounds, file, kept.path());
        kept.adopt(staying, !needsBlankLine && new PlainFile(file, table.columns(), zone).isKnownToBePlain());
        return Optional.of(kept.path());
    }

    /** @param bounds the start and the end of each range of bytes that is left out */
    private static void appendWithout(ImmutableLongArray bounds, Path from, Path to) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = new BufferedInputStream(Files.newInputStream(from), BUFFER_BYTES);
                OutputStream out =
                        new BufferedOutputStream(Files.newOutputStream(to, StandardOpenOption.APPEND), BUFFER_BYTES)) {
            for (int i = 0; i < bounds.length(); i += 2) {
                IOUtils.copyLarge(in, out, 0, bounds.get(i) - (i == 0 ? 0 : bounds.get(i - 1)), buffer);
                in.skipNBytes(bounds.get(i + 1) - bounds.get(i));
            }
            in.transferTo(out);
        }
    }

    private DataFileReader keysOf(Path file) throws IOException {
        return new DataFileReader(FileRange.of(file, file), table.columns(), key, zone);
    }

    private HashCode hash(@Nullable Writable[] cells) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (int i = 0; i < cells.length; i++) {
            Writable cell = cells[i];
            hasher.putBoolean(cell == null);
            if (cell instanceof LongWritable number) {
                hasher.putLong(number.get());
            } else if (cell instanceof Text text && types.get(i).getOdpsType() == OdpsType.STRING) {
                hasher.putInt(text.getLength()).putBytes(text.getBytes(), 0, text.getLength());
            } else if (cell != null) {
                String text = asSqlSeesIt(cell, i);
                hasher.putInt(text.length()).putUnencodedChars(text);
            }
        }
        return hasher.hash();
    }

    /** A file may spell one value in several ways, such as 1.5 and 1.50, or a CHAR with its padding. */
    private String asSqlSeesIt(Writable cell, int place) {
        Object value = Cells.toValue(cell, types.get(place), zone);
        return value instanceof Double real
                ? String.valueOf(real + 0.0)
                : formats.get(place).format(requireNonNull(Cells.toCell(value, types.get(place), zone)));
    }
}
