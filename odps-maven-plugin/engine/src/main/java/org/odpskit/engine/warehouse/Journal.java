package org.odpskit.engine.warehouse;

import com.google.common.collect.Iterables;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes many renames one change. The list of steps is published by a single rename, which is the moment of the commit:
 * before it nothing has moved, and after it whoever next takes the warehouse's lock finishes the steps.
 *
 * <p>Replaying is safe because old files move out before new ones move in, so a step is done exactly if its target
 * exists.
 */
final class Journal {
    private static final String FILE = "journal.json";

    /** Paths are relative to the warehouse, which may be moved between a crash and the recovery. */
    private record Move(String from, String to) {}

    private final Path root;
    private final Path workspace;
    private final List<Move> removals = new ArrayList<>();
    private final List<Move> additions = new ArrayList<>();

    Journal(Path root, Path workspace) {
        this.root = root;
        this.workspace = workspace;
    }

    /** Moves the file or folder into the workspace, with which it is later deleted. */
    void remove(Path old) {
        removals.add(move(old, workspace.resolve("old-" + removals.size())));
    }

    void add(Path staged, Path target) {
        additions.add(move(staged, target));
    }

    private Move move(Path from, Path to) {
        return new Move(root.relativize(from).toString(), root.relativize(to).toString());
    }

    /** @param beforeStep runs before each change to the disk, so that tests can die there */
    void commit(Runnable beforeStep) throws IOException {
        JsonArray steps = new JsonArray();
        for (Move move : Iterables.concat(removals, additions)) {
            JsonObject step = new JsonObject();
            step.addProperty("from", move.from());
            step.addProperty("to", move.to());
            steps.add(step);
        }
        Path draft = workspace.resolve(FILE + ".tmp");
        beforeStep.run();
        Files.writeString(draft, steps.toString(), StandardOpenOption.CREATE_NEW, StandardOpenOption.DSYNC);
        beforeStep.run();
        Files.move(draft, workspace.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
        replay(root, workspace, beforeStep);
    }

    static boolean isPending(Path workspace) {
        return Files.exists(workspace.resolve(FILE));
    }

    static void replay(Path root, Path workspace, Runnable beforeStep) throws IOException {
        Path journal = workspace.resolve(FILE);
        for (JsonElement step :
                JsonParser.parseString(Files.readString(journal)).getAsJsonArray()) {
            Path from = inside(root, step.getAsJsonObject().get("from").getAsString());
            Path to = inside(root, step.getAsJsonObject().get("to").getAsString());
            if (Files.exists(from) && !Files.exists(to)) {
                beforeStep.run();
                Files.createDirectories(to.getParent());
                Files.move(from, to);
            }
        }
        beforeStep.run();
        Files.delete(journal);
    }

    private static Path inside(Path root, String relative) throws IOException {
        Path path = root.resolve(relative).normalize();
        if (!path.startsWith(root)) {
            throw new IOException("an unfinished commit names " + relative + ", which is outside the warehouse");
        }
        return path;
    }
}
