package org.odpskit.engine.warehouse;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;

/** Works out which files a commit removes and adds, from what the warehouse holds while its lock is held. */
final class CommitPlan {
    private static final Pattern NUMBERED = Pattern.compile("(?i)part-(\\d{1,9})");

    private final WarehousePaths paths;
    private final Journal journal;
    private final Map<TableName, TableFolder> tables = new HashMap<>();
    private final Set<Path> removed = new HashSet<>();
    private final Map<TableRef, Integer> nextNumbers = new HashMap<>();

    /** Those of an UPDATE, DELETE or MERGE. The rows that replace theirs have the same primary keys. */
    private final Set<TableRef> changedPartitions = new HashSet<>();

    CommitPlan(WarehousePaths paths, Journal journal) {
        this.paths = paths;
        this.journal = journal;
    }

    void create(TableDefinition table) throws IOException {
        if (!paths.hasTable(table.name()) && !tables.containsKey(table.name())) {
            paths.checkUnused(table.name());
            TableFolder folder = paths.scan(table);
            tables.put(table.name(), folder);
            journal.write(folder.path().resolve(SchemaFile.NAME), SchemaFile.print(table));
            TraitsFile.write(folder.path(), table.traits(), journal);
        }
    }

    private Optional<TableFolder> find(TableName name) throws IOException {
        Optional<TableDefinition> table = tables.containsKey(name) ? Optional.empty() : paths.definition(name);
        if (table.isPresent()) {
            tables.put(name, paths.scan(table.get()));
        }
        return Optional.ofNullable(tables.get(name));
    }

    /** Refuses the commit if another has changed the partition since it was read. */
    void expect(TableRef ref, String version) throws IOException {
        Optional<TableFolder> table = find(ref.table());
        if (table.isEmpty() || !table.get().version(ref.partition()).equals(version)) {
            throw new UserException(
                    "Another command changed " + ref
                            + " while this statement was changing its rows, so this one has changed nothing.",
                    "Run the statement again.");
        }
        changedPartitions.add(ref);
    }

    /** @param writes all that go to one partition */
    void write(List<Destination> writes, ZoneId zone) throws IOException {
        Destination destination = writes.get(0);
        boolean replaces = writes.stream().anyMatch(write -> write.mode() == WriteMode.REPLACE);
        TableRef ref = destination.ref();
        TableFolder table = find(ref.table())
                .filter(current -> current.table().hasSameColumnsAs(destination.table()))
                .orElseThrow(() -> new UserException(
                        "Table " + ref.table() + " was dropped or changed while it was being written.",
                        "Run the command again."));
        List<Path> superseded = new ArrayList<>();
        for (Path old : table.dataFiles(ref.partition())) {
            Origin origin = Origin.of(old);
            if (origin == Origin.USER && destination.origin() != Origin.USER) {
                return;
            }
            if (replaces || origin == Origin.SAMPLE) {
                superseded.add(old);
            }
        }
        for (Path old : superseded) {
            remove(old);
        }
        List<Path> kept = new ArrayList<>();
        List<Path> added = new ArrayList<>();
        writes.stream()
                // Appended rows come last whenever they were written, since of two with one primary key the later wins.
                .sorted(Comparator.comparing(write -> write.mode() == WriteMode.APPEND))
                .forEach(write -> {
                    boolean hasOldKeys = write.mode() == WriteMode.REPLACE && changedPartitions.contains(ref);
                    write.finish().forEach(file -> (hasOldKeys ? kept : added).add(file.path()));
                });
        Iterable<Path> files = table.table().traits().primaryKey().isEmpty()
                ? Iterables.concat(kept, added)
                : upsert(table, destination, kept, added, zone);
        Path folder = table.folderFor(ref.partition());
        nextNumbers.putIfAbsent(ref, firstFreeNumber(table.entries(ref.partition())));
        for (Path file : files) {
            int number = nextNumbers.merge(ref, 1, Integer::sum) - 1;
            journal.move(file, folder.resolve(destination.origin().fileName(file, number)));
        }
    }

    /**
     * Gives the files to store. It happens under the lock, so that it also meets the rows that another writer has just added.
     *
     * @param kept written files whose rows bring no new key
     */
    private List<Path> upsert(
            TableFolder table, Destination destination, List<Path> kept, List<Path> added, ZoneId zone)
            throws IOException {
        PrimaryKeys keys = new PrimaryKeys(table.table(), added, zone);
        List<Path> files = new ArrayList<>();
        for (Path old : table.dataFiles(destination.ref().partition())) {
            Optional<Path> rest = removed.contains(old)
                    ? Optional.empty()
                    : keys.withoutReplacedRows(old, false, destination::scratchFile);
            if (rest.isPresent()) {
                remove(old);
                files.add(rest.get());
            }
        }
        for (Path file : kept) {
            files.add(keys.withoutReplacedRows(file, false, destination::scratchFile)
                    .orElse(file));
        }
        for (Path file : added) {
            files.add(keys.withoutReplacedRows(file, true, destination::scratchFile)
                    .orElse(file));
        }
        return files;
    }

    private void remove(Path old) throws IOException {
        removed.add(old);
        journal.remove(old);
    }

    private int firstFreeNumber(List<Path> entries) {
        return entries.stream()
                .filter(path -> !removed.contains(path))
                .map(path -> NUMBERED.matcher(Disk.name(path)))
                .filter(Matcher::matches)
                .mapToInt(name -> Integer.parseInt(name.group(1)) + 1)
                .max()
                .orElse(0);
    }

    /** Comes after all writes. A partition that held nothing else goes as well. */
    void dropSamples(TableName name) throws IOException {
        TableFolder table = find(name).orElse(null);
        if (table == null) {
            return;
        }
        for (Partition partition : table.partitions(Partition.NONE)) {
            boolean hadSample = false;
            for (Path file : table.dataFiles(partition)) {
                if (Origin.of(file) == Origin.SAMPLE) {
                    remove(file);
                    hadSample = true;
                }
            }
            boolean written = nextNumbers.containsKey(new TableRef(name, partition));
            if (hadSample && !written && !partition.isEmpty() && removed.containsAll(table.entries(partition))) {
                for (Path folder : table.folders(partition)) {
                    remove(folder);
                }
            }
        }
    }
}
