package org.odpskit.engine.sql.session;

import com.aliyun.odps.Column;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.odpskit.engine.console.Console;
import org.odpskit.engine.console.TextTable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;
import org.odpskit.engine.sql.parse.LargeStack;
import org.odpskit.engine.sql.parse.SqlStatement;
import org.odpskit.engine.table.RowReader;

/** Statements as the user gave them, run one by one until the first that fails. */
public record SqlScript(String text) {
    private static final int LONGEST_CELL = 120;

    public static SqlScript read(Path file) {
        try {
            return new SqlScript(Files.readString(file));
        } catch (CharacterCodingException e) {
            throw new UserException(file + " is not UTF-8 text.", "Save it as UTF-8.", e);
        } catch (IOException e) {
            throw UserException.cannot("read the script", e);
        }
    }

    public void run(SqlSession session, Console console) {
        LargeStack.run(() -> runEach(session, console));
    }

    private void runEach(SqlSession session, Console console) {
        List<SqlStatement> statements = session.split(text);
        if (statements.isEmpty()) {
            throw new UserException("The SQL holds no statement.", "Give one, as in -Dsql=\"SHOW TABLES\".");
        }
        boolean several = statements.size() > 1;
        String state = " Nothing has run.";
        SqlStatement current = statements.get(0);
        try {
            for (SqlStatement statement : statements) {
                current = statement;
                refuseJarCommand(statement);
                session.check(statement);
            }
            for (SqlStatement statement : statements) {
                state = statement.equals(statements.get(0))
                        ? " The statements below it have not run."
                        : " The statements above it have run.";
                current = statement;
                if (several) {
                    console.info("> " + Wording.oneLine(statement.text().replaceAll("\\s+", " "), 100));
                }
                show(session.execute(statement), console);
            }
        } catch (UserException e) {
            if (!several) {
                throw e;
            }
            throw new UserException(current.start().locate(e).problem(), e.nextStep() + state, e);
        }
    }

    /** As in "jar -resources a.jar -classpath a.jar com.example.Main in out", which people paste from odpscmd. */
    private static void refuseJarCommand(SqlStatement statement) {
        if (!statement.keyword().equals("JAR")) {
            return;
        }
        List<String> words = List.of(statement.text().split("\\s+"));
        int driver = 1;
        while (driver < words.size() && words.get(driver).startsWith("-")) {
            driver += words.get(driver).matches("-(resources|libjars|classpath|cp|conf|D)") ? 2 : 1;
        }
        String job = driver < words.size() ? words.get(driver) : "CLASS";
        String arguments = String.join(" ", words.subList(Math.min(driver + 1, words.size()), words.size()));
        throw new UserException(
                "jar is a command of odpscmd, not SQL.",
                "Run the job with: mvn odps:run -Djob=" + Wording.shellWord(job)
                        + (arguments.isEmpty() ? "" : " -Dargs=" + Wording.shellWord(arguments))
                        + "\nIt builds the jar itself, and takes resources from src/main/odps/resources.");
    }

    /** Streams the whole result of a script that is one query, with any SET statements above it. */
    public void query(SqlSession session, Console console, BiConsumer<List<Column>, RowReader> consumer) {
        List<SqlStatement> statements = session.split(text);
        List<SqlStatement> settings = statements.subList(0, Math.max(0, statements.size() - 1));
        if (statements.isEmpty()
                || !statements.get(settings.size()).isQuery()
                || !settings.stream().allMatch(statement -> statement.keyword().matches("SET|USE"))) {
            throw new UserException(
                    "An export takes one query, with nothing but SET statements above it.",
                    "Write it as -Dsql=\"SELECT ...\", and run other statements with odps:sql.");
        }
        statements.forEach(session::check);
        settings.forEach(setting -> show(session.execute(setting), console));
        session.query(statements.get(settings.size()), consumer);
    }

    private static void show(SqlResult result, Console console) {
        if (result instanceof SqlResult.Done done) {
            console.info(done.summary());
        } else if (result instanceof SqlResult.Rows table) {
            TextTable.render(table.columns(), table.rows(), LONGEST_CELL).forEach(console::verbatim);
            String count = Wording.count(table.rows().size(), "row");
            console.info(
                    table.cut()
                            ? "The first " + count + ". For all of them, use odps:export -Dsql=... -Dfile=FILE."
                            : count + ".");
        }
    }
}
