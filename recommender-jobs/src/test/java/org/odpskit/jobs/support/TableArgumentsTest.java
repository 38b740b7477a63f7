package org.odpskit.jobs.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.odps.data.TableInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableArgumentsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "items                          |       | items | ``",
                "shop.items                     | shop  | items | ``",
                "shop-items                     | shop  | items | ``",
                "items/dt=1/hh=2                |       | items | dt=1/hh=2/",
                "items/DT='1',hh=2              |       | items | dt=1/hh=2/",
                "items-dt=2017-06-01            |       | items | dt=2017-06-01/",
                "shop-items-dt=2017-06-01       | shop  | items | dt=2017-06-01/",
                "shop.items/dt=2017-06-01/v=1.2 | shop  | items | dt=2017-06-01/v=1.2/"
            })
    void readsBothNotations(String text, String project, String name, String partition) {
        TableInfo table = new TableArguments(new String[] {text}, "unused").get(0);

        assertThat(table.getProjectName()).isEqualTo(project);
        assertThat(table.getTableName()).isEqualTo(name);
        assertThat(table.getPartPath()).isEqualTo(partition);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.b.c", "items/dt", "items/dt=", "items/dt=1/dt=2", "a-items-dt=1-hh=2", "dt=1"})
    void refusesWhatIsNoTable(String text) {
        assertThatThrownBy(() -> new TableArguments(new String[] {text}, "unused"))
                .hasMessageContaining("\"" + text + "\" is not a table");
    }

    @Test
    void defaultsFillTheRemainingPositions() {
        TableArguments tables = new TableArguments(new String[] {"mine"}, "friend_in", "friend_out");

        assertThat(tables.select(0, "uid").getCols()).containsExactly("uid");
        assertThat(tables.get(0).getTableName()).isEqualTo("mine");
        assertThat(tables.get(0).getCols()).isNull();
        assertThat(tables.get(1).getTableName()).isEqualTo("friend_out");
    }

    @Test
    void tooManyArgumentsAreRefusedWithTheExpectedOrder() {
        assertThatThrownBy(() -> new TableArguments(new String[] {"a", "b", "c"}, "friend_in", "friend_out"))
                .hasMessageContaining("at most 2 tables")
                .hasMessageContaining("friend_in friend_out");
    }
}
