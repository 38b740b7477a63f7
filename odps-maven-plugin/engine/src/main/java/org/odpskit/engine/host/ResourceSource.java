package org.odpskit.engine.host;

import com.aliyun.odps.Column;
import java.nio.file.Path;
import java.util.List;
import org.odpskit.engine.table.RowReader;

/** The resources that a job declared. Each method refuses any other name, and a resource of another kind. */
public interface ResourceSource {
    Path file(String name);

    /** The archive's files at or below {@code path}; all of them if it is empty. */
    List<Path> archiveFiles(String name, String path);

    List<Column> tableColumns(String name);

    RowReader tableRows(String name);
}
