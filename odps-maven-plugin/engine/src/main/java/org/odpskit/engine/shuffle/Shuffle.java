package org.odpskit.engine.shuffle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.odpskit.engine.error.UserException;

/**
 * The rows between two stages. Tasks of the first write concurrently; once all have flushed, each partition is read
 * once. Rows with equal sort keys arrive by task number, then in the order written.
 */
public final class Shuffle implements AutoCloseable {
    private static final int MOST_OPEN_RUNS = 128;

    private final ShuffleSpec spec;
    private final int bufferBytes;
    private final Supplier<Path> scratchFiles;
    private final List<Path> files = new CopyOnWriteArrayList<>();
    /** Each partition's runs, by the task that wrote them. */
    private final List<Map<Integer, List<Run>>> runs = new ArrayList<>();

    /** @param bufferBytes the memory that one task may use to sort, and again to merge */
    public Shuffle(ShuffleSpec spec, int bufferBytes, Supplier<Path> scratchFiles) {
        this.spec = spec;
        this.bufferBytes = bufferBytes;
        this.scratchFiles = scratchFiles;
        IntStream.range(0, spec.partitions()).forEach(partition -> runs.add(new TreeMap<>()));
    }

    public ShuffleSpec spec() {
        return spec;
    }

    public ShuffleWriter newWriter(int task) {
        try {
            return new ShuffleWriter(this, task, new SortBuffer(bufferBytes, spec.partitions()), newFile());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    synchronized void add(int task, int partition, Run run) {
        runs.get(partition).computeIfAbsent(task, key -> new ArrayList<>()).add(run);
    }

    private synchronized List<Run> runsOf(int partition) {
        return runs.get(partition).values().stream().flatMap(List::stream).toList();
    }

    public long records(int partition) {
        return runsOf(partition).stream().mapToLong(Run::records).sum();
    }

    /** The size of all cells as serialized. */
    public long bytes() {
        return IntStream.range(0, spec.partitions())
                .boxed()
                .flatMap(partition -> runsOf(partition).stream())
                .mapToLong(run -> run.end() - run.start() - run.records() * RecordBytes.HEADER)
                .sum();
    }

    public ShuffleReader read(int partition) {
        List<Run> remaining = runsOf(partition);
        int longest = remaining.stream().mapToInt(Run::longestRecord).reduce(RunCursor.BUFFER_BYTES, Math::max);
        int fanIn = Math.max(2, Math.min(MOST_OPEN_RUNS, bufferBytes / longest));
        try {
            while (remaining.size() > fanIn) {
                remaining = mergeNeighbours(remaining, fanIn);
            }
            return new ShuffleReader(spec, new RunMerger(remaining));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** One pass, which copies no more runs than it takes to leave {@code fanIn}. */
    private List<Run> mergeNeighbours(List<Run> inputs, int fanIn) throws IOException {
        List<Run> result = new ArrayList<>();
        List<Run> rest = inputs;
        try (SpillFile file = newFile()) {
            while (rest.size() > 1 && result.size() + rest.size() > fanIn) {
                int excess = result.size() + rest.size() - fanIn;
                int count = Math.min(excess + 1, Math.min(fanIn, rest.size()));
                try (RunMerger merger = new RunMerger(rest.subList(0, count))) {
                    for (RunCursor cursor = merger.next(); cursor != null; cursor = merger.next()) {
                        file.append(cursor.bytes(), cursor.record());
                    }
                }
                result.add(file.endRun());
                rest = rest.subList(count, rest.size());
            }
        }
        result.addAll(rest);
        return result;
    }

    private SpillFile newFile() throws IOException {
        Path path = scratchFiles.get();
        files.add(path);
        return new SpillFile(path);
    }

    static UserException failure(IOException cause) {
        return UserException.cannot("keep the shuffle's files", cause);
    }

    /** Frees the disk for the next stage. */
    @Override
    public void close() {
        try {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
