package org.odpskit.engine.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.Limits;
import org.odpskit.engine.table.Resource;

/** An archive resource, unpacked into numbered scratch files. Entry names are only ever keys, never paths. */
final class UnpackedArchive {
    private final String name;
    private final Map<String, Path> files = new TreeMap<>();

    UnpackedArchive(Resource.OfFile archive, Supplier<Path> scratchFiles) {
        name = archive.name();
        if (!archive.isArchive() && !archive.isJar()) {
            throw new UserException(
                    "Resource " + name + " is no archive.",
                    "Read it with readResourceFileAsStream; archives end in .zip, .jar, .tar, .tgz or .tar.gz.");
        }
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(archive.file()));
                ArchiveInputStream<?> entries = open(bytes)) {
            long room = Limits.RESOURCE_BYTES;
            for (ArchiveEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                if (!entry.isDirectory()) {
                    Path file = scratchFiles.get();
                    room -= Files.copy(ByteStreams.limit(entries, room + 1), file);
                    files.put(normalize(entry.getName()), file);
                }
                if (room < 0) {
                    throw new UserException("Archive " + name + " unpacks to more than 2 GB.", "Make it smaller.");
                }
            }
        } catch (IOException e) {
            throw UserException.cannot("unpack resource " + name, e);
        }
    }

    private ArchiveInputStream<?> open(InputStream bytes) throws IOException {
        if (name.endsWith(".zip") || name.endsWith(".jar")) {
            return new ZipArchiveInputStream(bytes, UTF_8.name(), true, true);
        }
        return new TarArchiveInputStream(name.endsWith("gz") ? new GZIPInputStream(bytes) : bytes, UTF_8.name());
    }

    List<Path> filesAt(String path) {
        String wanted = normalize(path);
        List<Path> found = files.entrySet().stream()
                .filter(file -> wanted.isEmpty() || (file.getKey() + "/").startsWith(wanted + "/"))
                .map(Map.Entry::getValue)
                .toList();
        if (found.isEmpty() && !wanted.isEmpty()) {
            throw new UserException(
                    "Archive " + name + " holds nothing at " + Wording.quote(path) + ".",
                    Wording.alternatives(wanted, files.keySet(), "entries"));
        }
        return found;
    }

    private static String normalize(String path) {
        return path.replaceAll("^(\\.?/)+|^\\.$|/+$", "");
    }
}
