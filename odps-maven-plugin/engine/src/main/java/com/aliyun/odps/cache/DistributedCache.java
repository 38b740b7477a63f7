package com.aliyun.odps.cache;

import com.aliyun.odps.Record;
import java.io.BufferedInputStream;
import org.odpskit.engine.host.TaskResources;

/** Replaces the bridge's stub, as the cluster does. The engine's jar must come before the bridge's on the class path. */
public final class DistributedCache {
    private DistributedCache() {}

    public static BufferedInputStream readCacheFileAsStream(String name) {
        return TaskResources.current().openFile(name);
    }

    public static Iterable<BufferedInputStream> readCacheArchiveAsStream(String name) {
        return readCacheArchiveAsStream(name, "");
    }

    public static Iterable<BufferedInputStream> readCacheArchiveAsStream(String name, String path) {
        return TaskResources.current().openArchive(name, path);
    }

    @SuppressWarnings("deprecation") // The signature is the bridge's.
    public static Iterable<Record> readCacheTable(String name) {
        return TaskResources.current().openTable(name);
    }
}
