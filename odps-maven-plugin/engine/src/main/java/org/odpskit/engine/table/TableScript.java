package org.odpskit.engine.table;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import com.alibaba.druid.sql.ast.SQLStatement;
import com.alibaba.druid.sql.ast.statement.SQLColumnDefinition;
import com.alibaba.druid.sql.ast.statement.SQLCreateTableStatement;
import com.alibaba.druid.sql.parser.Lexer;
import com.alibaba.druid.sql.parser.ParserException;
import com.alibaba.druid.sql.parser.SQLParserUtils;
import com.alibaba.druid.sql.parser.Token;
import com.aliyun.odps.Column;
import com.aliyun.odps.type.TypeInfo;
import com.aliyun.odps.type.TypeInfoParser;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;

/** Reads the CREATE TABLE statements of a tables.sql. */
public final class TableScript {
    private TableScript() {}

    /** The tables of the file, or none if there is no such file. */
    public static List<TableDefinition> read(Path file, String defaultProject) {
        try {
            return Files.exists(file) ? parse(Files.readString(file), defaultProject) : List.of();
        } catch (CharacterCodingException e) {
            throw new UserException(file + " is not UTF-8 text.", "Save it as UTF-8.", e);
        } catch (IOException e) {
            throw UserException.cannot("read " + file, e);
        } catch (UserException e) {
            throw new UserException(file + ": " + e.problem(), e.nextStep(), e);
        }
    }

    public static List<TableDefinition> parse(String sql, String defaultProject) {
        String script = sql.replaceFirst("^\uFEFF", "");
        List<SQLStatement> statements;
        try {
            statements = SQLUtils.parseStatements(script, DbType.odps);
        } catch (ParserException e) {
            throw new UserException(
                    "The SQL cannot be read: " + e.getMessage(), "Mend the statement at that place.", e);
        }
        Map<TableName, TableDefinition> tables = new LinkedHashMap<>();
        List<TableDefinition> declared = statements.stream()
                .map(statement -> definition(statement, defaultProject))
                .toList();
        List<String> texts = texts(script);
        if (texts.size() != declared.size()) {
            throw new UserException("A statement lacks its closing semicolon.", "End each statement with one.");
        }
        for (TableDefinition parsed : declared) {
            TableDefinition table = new TableDefinition(
                    parsed.name(), parsed.columns(), parsed.partitionColumns(), texts.get(tables.size()));
            if (tables.put(table.name(), table) != null) {
                throw new UserException("Table " + table.name() + " is declared twice.", "Remove one statement.");
            }
        }
        return List.copyOf(tables.values());
    }

    /** Each statement as written, from its first word. The parser's own printing would lose clauses it does not know. */
    private static List<String> texts(String script) {
        List<String> texts = new ArrayList<>();
        Lexer lexer = SQLParserUtils.createLexer(script, DbType.odps);
        int start = -1;
        do {
            lexer.nextToken();
            boolean ends = lexer.token() == Token.SEMI || lexer.token() == Token.EOF;
            if (ends && start >= 0) {
                texts.add(script.substring(start, Math.min(lexer.pos(), script.length())));
                start = -1;
            } else if (start < 0 && lexer.token() == Token.CREATE) {
                start = lexer.pos() - "CREATE".length();
            }
        } while (lexer.token() != Token.EOF);
        return texts;
    }

    /** The table that one CREATE TABLE statement with a column list declares. */
    public static TableDefinition definition(SQLStatement statement, String defaultProject) {
        if (!(statement instanceof SQLCreateTableStatement create)
                || create.getColumnDefinitions().isEmpty()) {
            throw new UserException(
                    Wording.quote(statement.toString()) + " is no CREATE TABLE statement with a list of columns.",
                    "Declare only tables here, and run other statements with odps:sql.");
        }
        TableName name = TableName.parse(create.getName().toString().replace("`", ""), defaultProject);
        Set<String> seen = new HashSet<>();
        return new TableDefinition(
                name,
                columns(create.getColumnDefinitions(), name, seen),
                columns(create.getPartitionColumns(), name, seen));
    }

    private static List<Column> columns(List<SQLColumnDefinition> declared, TableName table, Set<String> seen) {
        List<Column> columns = new ArrayList<>();
        for (SQLColumnDefinition column : declared) {
            String name = SQLUtils.normalize(column.getName().getSimpleName());
            if (!name.matches("[\\p{L}\\w]{1,128}") || !seen.add(name.toLowerCase(Locale.ROOT))) {
                throw new UserException(
                        "Table " + table + " cannot have the column " + Wording.quote(name) + ".",
                        "Give each column a name of its own, made of letters, digits and _.");
            }
            columns.add(new Column(name, type(column, table)));
        }
        return columns;
    }

    private static TypeInfo type(SQLColumnDefinition column, TableName table) {
        // Druid would print capitals in the host's locale, and the Turkish capital of i is no letter of any type.
        String text = column.getDataType() == null
                ? ""
                : SQLUtils.toOdpsString(column.getDataType(), SQLUtils.DEFAULT_LCASE_FORMAT_OPTION)
                        .toUpperCase(Locale.ROOT);
        try {
            return TypeInfoParser.getTypeInfoFromTypeString(text.replaceAll("[\\s`]", ""));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new UserException(
                    "Column " + column.getName() + " of table " + table + " has the unknown type " + Wording.quote(text)
                            + ".",
                    "Use a MaxCompute type, such as STRING, BIGINT, DOUBLE, BOOLEAN or DATETIME.",
                    e);
        }
    }
}
