package org.odpskit.engine.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.odpskit.engine.error.UserException;

class DeclaredStatementTest {
    @Test
    void eachTableKeepsItsStatementAsWritten() {
        String first =
                "create table `create` (\r\n  n INT COMMENT 'it\\'s; 数' -- how many; roughly\r\n) COMMENT \"a;b\" LIFECYCLE 7;";
        String second = "CREATE TABLE IF NOT EXISTS b (x STRING) PARTITIONED BY (dt STRING);";

        assertThat(TableScript.parse(
                        "\uFEFF-- CREATE it; first\r\n" + first + ";\r\n/* then; */ " + second + "\n-- end", "p"))
                .extracting(TableDefinition::statement)
                .containsExactly(first, second);
    }

    @Test
    void aScriptOfCommentsDeclaresNothing() {
        assertThat(TableScript.parse("-- CREATE TABLE later (x STRING);\n", "p"))
                .isEmpty();
        assertThat(TableScript.parse("", "p")).isEmpty();
    }

    @Test
    void twoStatementsWithoutASemicolonBetweenThemAreRefused() {
        assertThatThrownBy(() -> TableScript.parse("CREATE TABLE a (x STRING)\nCREATE TABLE b (x STRING);", "p"))
                .isInstanceOf(UserException.class);
    }
}
