package org.odpskit.engine.host;

import com.aliyun.odps.FieldSchema;
import com.aliyun.odps.io.Writable;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.table.Limits;
import org.odpskit.engine.table.RowReader;

/** One task's view of the job's resources. The bridge asks for them through static methods, hence the thread-local. */
@SuppressWarnings("deprecation") // The bridge takes table rows only as the SDK's old records.
public final class TaskResources implements Closeable {
    private static final ThreadLocal<TaskResources> CURRENT = new ThreadLocal<>();

    private final ResourceSource source;
    private final Map<String, Integer> reads = new HashMap<>();
    private final List<Closeable> opened = new ArrayList<>();

    TaskResources(ResourceSource source) {
        this.source = source;
    }

    /** Serves this thread until it is closed. */
    void attach() {
        CURRENT.set(this);
    }

    public static TaskResources current() {
        TaskResources resources = CURRENT.get();
        if (resources == null) {
            throw new UserException(
                    "A resource was read outside a task's own thread.", "Read it in setup, map, reduce or cleanup.");
        }
        return resources;
    }

    public BufferedInputStream openFile(String name) {
        countRead(name);
        return open(source.file(name));
    }

    public Iterable<BufferedInputStream> openArchive(String name, String path) {
        countRead(name);
        return Iterables.transform(source.archiveFiles(name, path), this::open);
    }

    public Iterable<com.aliyun.odps.Record> openTable(String name) {
        countRead(name);
        FieldSchema[] fields = source.tableColumns(name).stream()
                .map(column ->
                        new FieldSchema(column.getName(), column.getTypeInfo().getTypeName()))
                .toArray(FieldSchema[]::new);
        return () -> new AbstractIterator<>() {
            private final RowReader rows = source.tableRows(name);

            @Override
            protected com.aliyun.odps.@Nullable Record computeNext() {
                @Nullable Writable[] row = rows.next();
                return row == null ? endOfData() : oldRecord(fields, row);
            }
        };
    }

    /** The bridge calls only these two of the old interface's sixteen methods. */
    private static com.aliyun.odps.Record oldRecord(FieldSchema[] fields, @Nullable Writable[] row) {
        Class<com.aliyun.odps.Record> type = com.aliyun.odps.Record.class;
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "getFields" -> fields;
                    case "getAll" -> row;
                    default -> throw new UnsupportedOperationException(method.getName());
                }));
    }

    private void countRead(String name) {
        if (reads.merge(name, 1, Integer::sum) > Limits.READS_OF_ONE_RESOURCE) {
            throw new UserException(
                    "Resource " + name + " was read more than " + Limits.READS_OF_ONE_RESOURCE
                            + " times, MaxCompute's limit for one task.",
                    "Read it once, in setup, and keep what you need in a field.");
        }
    }

    private BufferedInputStream open(Path file) {
        try {
            BufferedInputStream stream = new BufferedInputStream(Files.newInputStream(file));
            opened.add(stream);
            return stream;
        } catch (IOException e) {
            throw UserException.cannot("read " + file, e);
        }
    }

    @Override
    public void close() throws IOException {
        CURRENT.remove();
        for (Closeable stream : opened) {
            stream.close();
        }
    }
}
