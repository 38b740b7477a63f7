package org.odpskit.engine.sql.duckdb;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * DuckDB's driver with this system's native library beside it, where the driver also looks. From its own jar it would unpack
 * 70 MB at each start. The copy lies beside that jar, and serves all projects.
 */
public final class UnpackedDriver {
    private static final String LIBRARY = "libduckdb_java.so_";
    private static final String CLASSES = "driver.jar";

    private UnpackedDriver() {}

    /** The jar to put on the class path: the copy, or the given one if there can be no copy. */
    public static Path of(Path jar) {
        String platform = (SystemUtils.IS_OS_WINDOWS ? "windows" : SystemUtils.IS_OS_MAC ? "macos" : "linux") + "_"
                + SystemUtils.OS_ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
        Path folder = jar.resolveSibling(MoreFiles.getNameWithoutExtension(jar) + "-" + platform);
        if (!Files.exists(folder) && Files.isWritable(jar.resolveSibling("."))) {
            unpack(jar, LIBRARY + platform, folder);
        }
        // A disk may forbid running code.
        return Files.isExecutable(folder.resolve(LIBRARY + platform)) && Files.isReadable(folder.resolve(CLASSES))
                ? folder.resolve(CLASSES)
                : jar;
    }

    /** Several builds may do so at once. The folder appears whole, or not at all. */
    private static void unpack(Path jar, String library, Path folder) {
        Path draft = folder.resolveSibling(folder.getFileName() + "." + UUID.randomUUID());
        try (ZipFile whole = new ZipFile(jar.toFile())) {
            ZipEntry entry = whole.getEntry(library);
            if (entry == null) {
                return;
            }
            Files.createDirectory(draft);
            Files.copy(whole.getInputStream(entry), draft.resolve(library));
            draft.resolve(library).toFile().setExecutable(true, false);
            copyClasses(whole, draft.resolve(CLASSES));
            for (String name : List.of(library, CLASSES)) {
                try (FileChannel file = FileChannel.open(draft.resolve(name), StandardOpenOption.WRITE)) {
                    file.force(true);
                }
            }
            Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException onlySlower) {
            // The driver then unpacks the library itself.
        } finally {
            FileUtils.deleteQuietly(draft.toFile());
        }
    }

    private static void copyClasses(ZipFile whole, Path target) throws IOException {
        try (ZipOutputStream classes = new ZipOutputStream(Files.newOutputStream(target))) {
            for (ZipEntry entry : Collections.list(whole.entries())) {
                if (!entry.getName().startsWith(LIBRARY)) {
                    classes.putNextEntry(new ZipEntry(entry.getName()));
                    whole.getInputStream(entry).transferTo(classes);
                }
            }
        }
    }
}
