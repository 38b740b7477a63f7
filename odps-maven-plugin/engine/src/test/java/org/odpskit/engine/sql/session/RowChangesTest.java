package org.odpskit.engine.sql.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.TestSession;
import org.odpskit.engine.sql.function.UserFunctions;
import org.odpskit.engine.table.TableRef;

class RowChangesTest {
    @TempDir
    Path folder;

    private TestSession sql;

    @BeforeEach
    void createTables() {
        sql = new TestSession(folder, SqlOptions.of(UserFunctions.NONE));
        sql.run("""
                create table stock (id bigint, n bigint) partitioned by (shop string) tblproperties ('transactional'='true');
                insert into stock partition (shop) values (1, 10, 'a'), (2, 20, 'a'), (3, null, 'b');
                create table keyed (id bigint not null primary key, n bigint) tblproperties ('transactional'='true');
                create table news (id bigint, n bigint);
                insert into news values (2, 5), (4, 7), (4, 8)""");
    }

    private String stock() {
        return String.join(" ", sql.rows("select * from stock order by id, n"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            update stock set n = n + id where n > 10 => 1|10|a 2|22|a 3|NULL|b
            update stock set id = n, n = id where shop = 'a' => 3|NULL|b 10|1|a 20|2|a
            update stock set (id, n) = (9, 9) where id = 3 => 1|10|a 2|20|a 9|9|b
            update stock s set n = (select max(n) from news where news.id = s.id) => 1|NULL|a 2|5|a 3|NULL|b
            update stock s set n = w.n from news w where s.id = w.id => 1|10|a 2|5|a 3|NULL|b
            delete from stock where n <> 10 => 1|10|a 3|NULL|b
            delete from stock where id in (select id from news) or shop = 'b' => 1|10|a
            merge into stock s using news w on s.id = w.id when matched then delete => 1|10|a 3|NULL|b
            merge into stock s using news w on s.id = w.id when matched then update set s.n = s.n + w.n \
            when not matched then insert values (w.id, w.n, 'c') => 1|10|a 2|25|a 3|NULL|b 4|7|c 4|8|c
            merge into stock s using news w on s.id = w.id and s.shop = 'b' \
            when not matched and w.n < 8 then insert (id, shop) values (w.id, 'a') => 1|10|a 2|NULL|a 2|20|a 3|NULL|b 4|NULL|a
            merge into stock s using news w on s.id = w.id when not matched by source and s.id = 1 then delete \
            when not matched by source then update set n = 0 => 2|20|a 3|0|b
            merge into stock s using news w on w.id = 4 and s.id = 1 when matched and w.n = 8 then update set n = w.n => 1|8|a 2|20|a 3|NULL|b
            """)
    void changesRows(String statement, String rows) {
        sql.run(statement);

        assertThat(stock()).isEqualTo(rows);
    }

    /** The order in which kept and new rows arrive varies with the size, and DuckDB itself writes the largest. */
    @ParameterizedTest
    @ValueSource(ints = {30, 4000, 20_000})
    void aRowThatMergeInsertsReplacesTheOldOneOfItsKey(int rows) {
        sql.run("insert into keyed select id, 0 from (select explode(sequence(1L, " + rows + "L)) as id) t");

        sql.run("""
                merge into keyed k using (select id from keyed) u on k.id = u.id and u.id <= 2
                when matched and u.id = 1 then delete when matched then update set n = 1
                when not matched then insert values (u.id, 2)""");

        assertThat(sql.rows("select n, count(*) from keyed group by n order by n"))
                .containsExactly("1|1", "2|" + (rows - 2));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            update news set n = 1 => transactional
            merge into news using stock on news.id = stock.id when matched then delete => transactional
            update stock set shop = 'c' => shop
            update keyed set id = 1 => id
            update stock set n = 1, n = 2 => twice
            update stock set n = 1 div (id - 2) => zero
            merge into stock s using news w on w.id = 4 and s.id = 1 when matched then update set n = w.n => Several rows of the source
            merge into stock s using news w on s.id = w.id when matched then delete when matched and w.n = 1 then delete => A clause above
            merge into stock s using news w on s.id = w.id when not matched then insert values (s.id, 1, 'a') => no table s
            """)
    void refusesAndKeepsTheRows(String statement, String message) {
        assertThatThrownBy(() -> sql.run(statement)).hasMessageContaining(message);
        assertThat(stock()).isEqualTo("1|10|a 2|20|a 3|NULL|b");
    }

    @Test
    void writesOnlyThePartitionsInWhichARowChanges() {
        sql.session.clearRowCounts();

        sql.run("update stock set n = 0 where id = 3");

        assertThat(sql.session.rowsWritten()).containsOnlyKeys(TableRef.parse("stock/shop=b", "local"));
    }

    @Test
    void aPartitionThatLosesAllItsRowsStays() {
        sql.run("delete from stock where shop = 'b'");

        assertThat(sql.rows("show partitions stock")).containsExactly("shop=a", "shop=b");
    }

    @Test
    void randomChangesEndAsThoseOfAMap() {
        Random random = new Random(20);
        Map<Integer, Integer> model = new TreeMap<>();
        for (int step = 0; step < 40; step++) {
            int id = random.nextInt(6);
            int n = random.nextInt(100);
            switch (random.nextInt(4)) {
                case 0 -> {
                    sql.run("insert into keyed values (%d, %d)".formatted(id, n));
                    model.put(id, n);
                }
                case 1 -> {
                    sql.run("update keyed set n = n + %d where id >= %d".formatted(n, id));
                    model.replaceAll((key, old) -> key >= id ? old + n : old);
                }
                case 2 -> {
                    sql.run("delete from keyed where id = " + id);
                    model.remove(id);
                }
                default -> {
                    sql.run("""
                            merge into keyed k using (select %d id, %d n) w on k.id = w.id
                            when matched then update set n = k.n + w.n when not matched then insert values (w.id, w.n)""".formatted(id, n));
                    model.merge(id, n, Integer::sum);
                }
            }
            assertThat(sql.rows("select concat(id, '=', n) from keyed order by 1 + id"))
                    .hasToString(model.entrySet().toString());
        }
    }

    @Test
    void ofTwoWritersNeitherLosesTheOthersChange() {
        sql.run("insert into keyed values (1, 0)");

        CompletableFuture<Integer> other = CompletableFuture.supplyAsync(this::countUp);
        int commits = countUp() + other.join();

        assertThat(sql.rows("select n from keyed")).containsExactly(String.valueOf(commits));
    }

    private int countUp() {
        TestSession writer = new TestSession(folder, SqlOptions.of(UserFunctions.NONE));
        int commits = 0;
        while (commits < 8) {
            try {
                writer.run("update keyed set n = n + 1");
                commits++;
            } catch (UserException conflict) {
                assertThat(conflict).hasMessageContaining("changed");
            }
        }
        return commits;
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            update stock set n = 0 where id = 1 => full scan
            delete from stock where shop = 'a' or id = 1 => full scan
            merge into stock s using news w on s.id = w.id when matched then delete => full scan
            merge into keyed k using stock s on s.id = k.id when matched then delete => full scan
            merge into keyed k using news w on k.id > w.id when matched then delete => Cartesian product
            update keyed set n = w.n from news w => Cartesian product
            merge into keyed k using news w on k.id = w.id when matched and k.n in (select 1) then delete => no subquery
            merge into keyed k using news w on k.id = w.id and exists (select 1) when matched then delete => no subquery
            merge into stock s using news w on s.id = w.id when not matched then insert (id) values (1) => value for shop
            """)
    void refusesWhatTheServiceDoes(String statement, String cause) {
        sql.run("set odps.sql.allow.fullscan=false; set odps.sql.allow.cartesian=false;");

        assertThatThrownBy(() -> sql.run(statement)).hasMessageContaining(cause);
    }

    @Test
    void passesTheGuardsWithAConditionOnAPartitionColumnOrItsTime() {
        sql.run("""
                set odps.sql.allow.fullscan=false; set odps.sql.allow.cartesian=false;
                update stock set n = 0 where shop = 'a' and id = 1 or shop = 'c' and id = 2;
                delete from stock where shop in (select 'b');
                merge into stock s using news w on s.id = w.id and s.shop = 'a' when matched then delete;
                merge into keyed using news w on false when not matched then insert values (w.id, w.n);
                create table visits (id bigint, seen date) auto partitioned by (trunc_time(seen, 'day') as ds)
                tblproperties ('table.format.version'='2');
                insert into visits values (1, date '2024-01-01'), (2, date '2024-01-02'), (3, date '2024-01-03');
                delete from visits where seen = date '2024-01-03'""");

        assertThat(sql.rows("select * from stock where shop >= 'a'")).containsExactly("1|0|a");
        assertThat(sql.rows("select id from visits where seen > date '2024-01-01'"))
                .containsExactly("2");
        assertThatThrownBy(() -> sql.run("select id from visits where seen > date '2024-01-01' or id = 1"))
                .hasMessageContaining("full scan");
    }

    @Test
    void keepsTheColumnsThatAPartialUpdateLeavesOut() {
        sql.run("""
                create table wide (id bigint not null primary key, a string default 'new', b bigint) partitioned by (p bigint)
                tblproperties ('transactional'='true', 'acid.partial.fields.update.enable'='true');
                insert into wide partition (p) values (1, 'x', 1, 1), (1, 'y', 2, 2), (2, null, 3, 1), (3, 'z', 4, 1);
                insert into wide partition (p=1) (b, id) values (5, 1), (6, 2), (7, 4);
                insert into wide partition (p) (id, a) values (1, 'w', 2), (1, 'v', 3)""");

        assertThat(sql.rows("select * from wide"))
                .containsExactlyInAnyOrder("1|x|5|1", "2|NULL|6|1", "3|z|4|1", "4|new|7|1", "1|w|2|2", "1|v|NULL|3");
        assertThatThrownBy(() -> sql.run("insert into wide partition (p=1) (b) values (1)"))
                .hasMessageContaining("NOT NULL");
        assertThatThrownBy(() -> sql.run(
                        "create table copy like keyed tblproperties ('acid.partial.fields.update.enable'='true')"))
                .hasMessageContaining("another kind");
        assertThatThrownBy(() ->
                        sql.run("alter table keyed set tblproperties ('acid.partial.fields.update.enable'='true')"))
                .hasMessageContaining("cannot change the property");
    }
}
