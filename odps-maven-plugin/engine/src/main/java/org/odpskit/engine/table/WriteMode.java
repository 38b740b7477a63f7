package org.odpskit.engine.table;

/** What becomes of the rows that a table or partition already holds. */
public enum WriteMode {
    REPLACE,
    APPEND
}
