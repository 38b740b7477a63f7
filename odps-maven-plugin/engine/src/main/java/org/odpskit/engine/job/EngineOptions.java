package org.odpskit.engine.job;

import java.nio.file.Path;
import java.util.List;
import org.odpskit.engine.table.Resource;

/**
 * How the engine runs jobs.
 *
 * @param project the project of tables and resources that are named without one
 * @param classPath the job's own classes and libraries, without the SDK
 * @param resources the job project's resources, which come before the warehouse's so that they are never stale
 * @param sortBufferBytes the memory in which one task sorts its output before it spills
 * @param smallInputBytes below this size an input gets one mapper per file and one reducer, as on the cluster
 */
public record EngineOptions(
        String project,
        List<Path> classPath,
        List<Resource> resources,
        int threads,
        int sortBufferBytes,
        long smallInputBytes) {
    public static final long SMALL_INPUT_BYTES = 1 << 20;

    /** A larger buffer saves little time in merging, and costs memory and misses of the processor's caches. */
    private static final int LARGEST_SORT_BUFFER = 24 << 20;

    /** All sort buffers together get at most a sixth of the heap; growing them takes more for a moment, and the rest is the job's. */
    public static int sortBufferBytes(int threads) {
        return (int) Math.min(LARGEST_SORT_BUFFER, Runtime.getRuntime().maxMemory() / 6 / threads);
    }

    public static EngineOptions of(String project, List<Path> classPath, List<Resource> resources, int threads) {
        return new EngineOptions(project, classPath, resources, threads, sortBufferBytes(threads), SMALL_INPUT_BYTES);
    }
}
