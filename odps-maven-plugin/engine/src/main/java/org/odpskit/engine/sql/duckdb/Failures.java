package org.odpskit.engine.sql.duckdb;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;

/** Keeps what Java code threw inside a query, of which DuckDB passes on only a text. */
final class Failures {
    /** Such as "Out of Range Error: ", and from "LINE 1:" on the translated SQL. */
    private static final Pattern DECORATION = Pattern.compile(
            "(?s)^([\\w ]+ Error: )+|\\s*(LINE \\d+:|Candidate (functions|bindings):| when casting from source).*");

    private final AtomicReference<@Nullable Throwable> first = new AtomicReference<>();

    private final AtomicBoolean explained = new AtomicBoolean();

    <T> T watch(Supplier<T> callback) {
        try {
            return callback.get();
        } catch (RuntimeException | Error e) {
            first.compareAndSet(null, e);
            throw e;
        }
    }

    /** Says whether DuckDB has failed since the last call. */
    boolean clear() {
        first.set(null);
        return explained.getAndSet(false);
    }

    void rethrow() {
        Throwable thrown = first.getAndSet(null);
        if (thrown != null) {
            Throwables.throwIfUnchecked(thrown);
        }
    }

    static boolean isOutOfMemory(SQLException failure) {
        return String.valueOf(failure.getMessage()).contains("Out of Memory Error");
    }

    UserException explain(SQLException failure) {
        explained.set(true);
        rethrow();
        String message = String.valueOf(failure.getMessage());
        if (isOutOfMemory(failure)) {
            return new UserException(
                    "The query ran out of memory.",
                    "Allow it more, as in -Dodps.sqlMemory=8GB, or read fewer rows.",
                    failure);
        }
        if (message.matches("(?s)([\\w ]+ Error: )*(IO|Permission) Error.*")) {
            return new UserException(
                    "A file of the query cannot be read or written. "
                            + message.lines().findFirst().orElse(""),
                    "Check the free space and the rights of the warehouse, and of the temporary folder.",
                    failure);
        }
        if (message.matches("(?s)(Binder|Parser|Catalog|Not implemented|INTERNAL) Error.*")) {
            // These quote the translation, which the user has never seen.
            return new UserException(
                    "Local SQL cannot run this combination of clauses.",
                    "Move subqueries and lambdas into statements of their own, or run it on MaxCompute.",
                    failure);
        }
        String[] lines = DECORATION.matcher(message).replaceAll("").split("\n", 2);
        boolean ours = lines.length == 2 && lines[0].startsWith("Line ");
        return new UserException(
                lines[0],
                ours
                        ? lines[1]
                        : "Leave out such values with WHERE or CASE, or CAST them to a type that holds the result.",
                failure);
    }
}
