package org.odpskit.core.target;

import java.util.List;
import java.util.Optional;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.table.Partition;
import org.odpskit.engine.table.Resource;
import org.odpskit.engine.table.RowReader;
import org.odpskit.engine.table.RowWriter;
import org.odpskit.engine.table.TableDefinition;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableRef;
import org.odpskit.engine.table.WriteMode;

/** The local warehouse or a MaxCompute project. Failures are {@link UserException}s. */
public interface Target {
    /** For every goal's first line, as in "local warehouse recommender-jobs/warehouse". */
    String describe();

    /** The project of tables that are named without one. */
    String project();

    List<TableName> tables();

    Optional<TableDefinition> findTable(TableName name);

    /** Does nothing if the table exists. */
    void createTable(TableDefinition table);

    /** The partitions that exist, in order of their names; for a table without partition columns, just NONE. */
    List<Partition> partitions(TableName table);

    /** The rows of an unpartitioned table or of one whole partition, in stored order. */
    RowReader read(TableRef source);

    /** Writes an unpartitioned table or one whole partition, which is created if it is missing. */
    RowWriter write(TableRef destination, WriteMode mode);

    ResourceState compare(Resource resource);

    /** Creates the resource, or replaces it whole. */
    void upload(Resource resource);

    /** The table, or a failure that names the nearest existing ones. */
    default TableDefinition table(TableName name) {
        return findTable(name).orElseThrow(() -> {
            List<String> known =
                    tables().stream().map(table -> table.relativeTo(project())).toList();
            return new UserException(
                    "There is no table " + name.relativeTo(project()) + " in the " + describe() + ".",
                    Wording.alternatives(name.relativeTo(project()), known, "tables")
                            + " New tables are declared in src/main/odps/tables.sql.");
        });
    }

    /** How the target's resource of some name compares with ours. */
    enum ResourceState {
        MISSING,
        DIFFERENT,
        SAME
    }
}
