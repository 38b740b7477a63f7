package org.odpskit.engine.host;

import com.aliyun.odps.counter.Counters;
import com.aliyun.odps.data.VolumeInfo;
import com.aliyun.odps.udf.ExecutionContext;
import com.aliyun.odps.volume.FileSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.table.TableRef;

/** What the service tells a task about itself. Resources take another way, through {@link TaskResources}. */
final class TaskEnvironment extends ExecutionContext {
    TaskEnvironment(String stage, int task, @Nullable TableRef input) {
        stageID = stage;
        workerID = task;
        tableInfo = input == null ? null : input.toString();
    }

    Counters counters() {
        return counters;
    }

    @Override
    public void claimAlive() {}

    @Override
    public Properties getConfigurations() {
        return new Properties();
    }

    @Override
    public BufferedInputStream readResourceFileAsStream(String name) throws IOException {
        return TaskResources.current().openFile(name);
    }

    @Override
    public byte[] readResourceFile(String name) throws IOException {
        return readResourceFileAsStream(name).readAllBytes();
    }

    @Override
    public Iterable<BufferedInputStream> readCacheArchiveAsStream(String name) throws IOException {
        return readCacheArchiveAsStream(name, "");
    }

    @Override
    public Iterable<BufferedInputStream> readCacheArchiveAsStream(String name, String path) throws IOException {
        return TaskResources.current().openArchive(name, path);
    }

    @Override
    public Iterable<Object[]> readResourceTable(String name) {
        throw new UnsupportedOperationException("Only user-defined functions read tables this way.");
    }

    @Override
    public VolumeInfo getInputVolumeInfo() {
        throw noVolumes();
    }

    @Override
    public VolumeInfo getInputVolumeInfo(String label) {
        throw noVolumes();
    }

    @Override
    public VolumeInfo getOutputVolumeInfo() {
        throw noVolumes();
    }

    @Override
    public VolumeInfo getOutputVolumeInfo(String label) {
        throw noVolumes();
    }

    @Override
    public FileSystem getInputVolumeFileSystem() {
        throw noVolumes();
    }

    @Override
    public FileSystem getInputVolumeFileSystem(String label) {
        throw noVolumes();
    }

    @Override
    public FileSystem getOutputVolumeFileSystem() {
        throw noVolumes();
    }

    @Override
    public FileSystem getOutputVolumeFileSystem(String label) {
        throw noVolumes();
    }

    @Override
    public FileSystem getTempFileSystem() {
        throw noVolumes();
    }

    private static UserException noVolumes() {
        return new UserException(
                "The embedded engine has no volumes.", "Use tables and resources, or run the job on MaxCompute.");
    }
}
