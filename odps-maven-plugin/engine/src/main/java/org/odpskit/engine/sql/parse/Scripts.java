package org.odpskit.engine.sql.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.ast.Expression;
import org.odpskit.engine.sql.ast.Position;
import org.odpskit.engine.sql.ast.Query;
import org.odpskit.engine.sql.ast.Statement;

/** Splits a script into statements. It needs only the lexer, so any syntax passes through. */
public final class Scripts {
    public static final int MAX_SCRIPT_CHARACTERS = 16 << 20;

    /** MaxCompute's own limit. */
    private static final int MAX_STATEMENT_BYTES = 2 << 20;

    private static final String WIDE_SEMICOLON = "\uFF1B";
    private static final Pattern FIRST_WORD = Pattern.compile(
            "(?i)SET|SELECT|WITH|FROM|INSERT|UPDATE|DELETE|MERGE|CREATE|ALTER|DROP|TRUNCATE|DESC|SHOW|USE");

    /** Planning, checks and resume all read the same scripts, and their statements never change. */
    private static final Cache<Map.Entry<String, Position>, List<SqlStatement>> SPLIT = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .softValues()
            .maximumWeight(MAX_SCRIPT_CHARACTERS)
            .<Map.Entry<String, Position>, List<SqlStatement>>weigher(
                    (key, statements) -> key.getKey().length())
            .build();

    private Scripts() {}

    /** All tokens, with comments and semicolons. */
    public static List<SqlToken> tokens(String script) {
        return Lists.newArrayList(lex(script, false));
    }

    /** Blanks the comments that start with two slashes, which are no SQL. */
    public static String withoutSlashComments(String script) {
        if (!script.contains("//")) {
            return script;
        }
        StringBuilder text = new StringBuilder(script);
        lex(script, true).forEachRemaining(token -> {
            if (token.text().startsWith("//")) {
                text.replace(token.start(), token.end(), " ".repeat(token.text().length()));
            }
        });
        return text.toString();
    }

    public static List<SqlStatement> split(String script) {
        return cached(script, Position.START);
    }

    /** Parses the scripts on all cores, ahead of their use. A fault is left for that use to report. */
    public static void parseAhead(Collection<String> scripts) {
        Queue<String> pending = new ConcurrentLinkedQueue<>(scripts);
        int threads = Math.min(scripts.size(), Runtime.getRuntime().availableProcessors());
        IntStream.range(0, threads)
                .parallel()
                .forEach(thread -> LargeStack.run(() -> {
                    for (String script = pending.poll(); script != null; script = pending.poll()) {
                        try {
                            split(script).forEach(SqlStatement::tree);
                        } catch (UserException reportedLater) {
                            // Its user knows the job and the file.
                        }
                    }
                }));
    }

    private static List<SqlStatement> cached(String script, Position origin) {
        Map.Entry<String, Position> key = Map.entry(script, origin);
        List<SqlStatement> statements = SPLIT.getIfPresent(key);
        if (statements == null) {
            statements = List.copyOf(split(script, origin));
            SPLIT.put(key, statements);
        }
        return statements;
    }

    /** The stored definition of a view. Its faults are reported at their place in that text. */
    public static SqlStatement view(String name, String definition) {
        return cached(definition, new Position(1, 1, name)).stream()
                .filter(statement -> !statement.changesSession())
                .findFirst()
                .orElseThrow();
    }

    /** An expression that the warehouse keeps as text. */
    public static Expression expression(String text) {
        return Statement.supported(split("SELECT " + text).get(0).tree())
                .findAll(Query.Item.class)
                .get(0)
                .value();
    }

    private static List<SqlStatement> split(String script, Position origin) {
        List<SqlStatement> statements = new ArrayList<>();
        PeekingIterator<SqlToken> tokens = Iterators.peekingIterator(
                Iterators.filter(lex(script, false), token -> token.kind() != SqlToken.Kind.COMMENT));
        Position position = origin;
        int start = script.startsWith("\uFEFF") ? 1 : 0;
        while (tokens.hasNext()) {
            SqlToken first = requireNonNull(tokens.next());
            if (!first.is(";")) {
                position = position.after(script.substring(start, first.start()));
                start = first.start();
                statements.add(new SqlStatement(readStatement(script, first, tokens, position), position));
            }
        }
        return statements;
    }

    /** Refuses a text that holds two statements, since the semicolon between them is missing or of full width. */
    private static String readStatement(
            String script, SqlToken first, PeekingIterator<SqlToken> tokens, Position position) {
        SqlToken last = first;
        StatementEnd end = new StatementEnd(first);
        while (last.end() - first.start() <= MAX_STATEMENT_BYTES && !end.isReached(tokens)) {
            SqlToken next = requireNonNull(tokens.next());
            boolean ends = !tokens.hasNext() || requireNonNull(tokens.peek()).is(";");
            Supplier<Position> here = () -> position.after(script.substring(first.start(), next.start()));
            if (next.is(WIDE_SEMICOLON) && !ends) {
                throw here.get()
                        .refuse(
                                "The semicolon " + WIDE_SEMICOLON
                                        + " is of full width, so it does not end a statement.",
                                "Replace it with ;");
            }
            if (first.is("SET")
                    && !ends
                    && last.start() > first.start()
                    && last.end() < next.start()
                    && FIRST_WORD.matcher(next.text()).matches()) {
                throw here.get()
                        .refuse(
                                "This statement would become part of the value of the SET above it.",
                                "End the SET with a semicolon.");
            }
            last = next.is(WIDE_SEMICOLON) ? last : next;
            end.pass(next);
        }
        String text = script.substring(first.start(), last.end());
        if (text.getBytes(UTF_8).length > MAX_STATEMENT_BYTES) {
            throw position.refuse(
                    "The statement is longer than 2 MB, which is MaxCompute's limit.",
                    "Split it, or load its rows with odps:import.");
        }
        return text;
    }

    static Iterator<SqlToken> lex(String script, boolean slashComments) {
        if (script.length() > MAX_SCRIPT_CHARACTERS) {
            throw new UserException("The SQL is longer than 16 MB.", "Split it, or load its rows with odps:import.");
        }
        SqlLexer lexer = new SqlLexer(CharStreams.fromString(script));
        lexer.slashComments = slashComments;
        return new AbstractIterator<>() {
            /** ANTLR counts code points, and a String counts chars. */
            private int end;

            @Override
            protected @Nullable SqlToken computeNext() {
                for (var next = lexer.nextToken(); next.getType() != SqlLexer.EOF; next = lexer.nextToken()) {
                    String text = next.getText();
                    int start = end;
                    end += text.length();
                    if (next.getType() == SqlLexer.UNCLOSED) {
                        throw Position.START
                                .after(script.substring(0, start))
                                .refuse("The " + text + " is never closed.", "Close it.");
                    }
                    if (next.getType() != SqlLexer.BLANK) {
                        return new SqlToken(kind(next.getType(), text), text, start);
                    }
                }
                return endOfData();
            }
        };
    }

    private static SqlToken.Kind kind(int type, String text) {
        return switch (type) {
            case SqlLexer.STRING, SqlLexer.DOUBLE_QUOTED, SqlLexer.RAW_STRING -> SqlToken.Kind.STRING;
            case SqlLexer.QUOTED_IDENTIFIER -> SqlToken.Kind.QUOTED_NAME;
            case SqlLexer.COMMENT -> SqlToken.Kind.COMMENT;
            default ->
                type == SqlLexer.IDENTIFIER || Character.isLetterOrDigit(text.charAt(0))
                        ? SqlToken.Kind.WORD
                        : SqlToken.Kind.SYMBOL;
        };
    }
}
