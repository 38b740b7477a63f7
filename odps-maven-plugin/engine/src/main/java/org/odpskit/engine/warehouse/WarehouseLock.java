package org.odpskit.engine.warehouse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.temp.TempFolder;

/**
 * One lock for the whole warehouse, across processes. It is held to look at folders and to link or rename files, not
 * while jobs read or write rows. Whoever takes it first recovers from any process that was killed.
 */
final class WarehouseLock {
    private static final String WORKSPACE = "work-";

    /** A file lock belongs to the whole process, so its threads are serialized here first. */
    private static final Object THREADS = new Object();

    interface Action<T> {
        T run() throws IOException;
    }

    private final Path root;
    private final Path folder;
    private final Path file;
    private final Consumer<String> warnings;

    WarehouseLock(Path root, Consumer<String> warnings) {
        this.root = root;
        this.folder = root.resolve(".odps");
        this.file = folder.resolve("lock");
        this.warnings = warnings;
    }

    boolean isReadOnly() {
        return Stream.of(file, folder, root)
                .filter(Files::exists)
                .findFirst()
                .filter(nearest -> !Files.isWritable(nearest))
                .isPresent();
    }

    /** @param purpose completes the sentence "Cannot …" */
    <T> T hold(String purpose, Action<T> action) {
        synchronized (THREADS) {
            boolean readOnly = isReadOnly();
            try (FileChannel channel = open(readOnly)) {
                if (channel != null) {
                    channel.lock(0, Long.MAX_VALUE, readOnly);
                }
                recover(readOnly);
                return action.run();
            } catch (IOException e) {
                throw UserException.cannot(purpose, e);
            }
        }
    }

    private @Nullable FileChannel open(boolean readOnly) throws IOException {
        if (readOnly) {
            return Files.exists(file) ? FileChannel.open(file) : null;
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    private void recover(boolean readOnly) throws IOException {
        for (Path workspace : Disk.list(folder)) {
            if (!Disk.name(workspace).startsWith(WORKSPACE)) {
                continue;
            }
            // Commits happen under this lock, so a journal that is visible now was interrupted.
            JournalFile journal = new JournalFile(root, workspace);
            if (journal.isPending()) {
                if (readOnly) {
                    throw new UserException(
                            "The warehouse " + root + " holds an interrupted commit, and is read-only.",
                            "Run any command once as a user who may write to it, or work on a copy.");
                }
                journal.finish()
                        .ifPresent(cause ->
                                warnings.accept(UserException.cannot("finish an interrupted commit", cause)
                                                .problem() + " It was undone, so its tables have their old rows."));
            }
            if (!readOnly) {
                TempFolder.deleteIfAbandoned(workspace, WORKSPACE);
            }
        }
    }

    /** A folder on the warehouse's disk for the files of one piece of work. The caller holds the lock. */
    TempFolder newWorkspace() throws IOException {
        if (isReadOnly()) {
            throw new UserException(
                    "The warehouse " + root + " is read-only.",
                    "Check its permissions, or name a copy with -Dodps.warehouse.");
        }
        return TempFolder.createShared(folder, WORKSPACE);
    }

    /** Deletes the workspace, unless it holds a commit that the next command must finish. */
    void release(TempFolder workspace) {
        synchronized (THREADS) {
            if (new JournalFile(root, workspace.path()).isPending()) {
                workspace.abandon();
            } else {
                workspace.close();
            }
        }
    }
}
