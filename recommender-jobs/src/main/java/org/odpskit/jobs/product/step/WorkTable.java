package org.odpskit.jobs.product.step;

import com.aliyun.odps.data.TableInfo;
import com.aliyun.odps.mapred.Mapper;
import com.aliyun.odps.mapred.TaskContext;
import java.io.IOException;

/** A table that only carries rows from one step of a driver to a later one. Each is declared in tables.sql. */
public final class WorkTable {
    private final String name;

    public WorkTable(String shortName) {
        name = "product_work_" + shortName;
    }

    public TableInfo asInput() {
        return TableInfo.builder().tableName(name).build();
    }

    public TableInfo asOutput() {
        return TableInfo.builder().tableName(name).label(name).build();
    }

    public boolean isReadBy(Mapper.TaskContext mapper) {
        return mapper.getInputTableInfo().getTableName().equalsIgnoreCase(name);
    }

    public Output open(TaskContext context) throws IOException {
        return new Output(context, name);
    }
}
