package org.odpskit.engine.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.odpskit.engine.api.Refusals.assertRefused;
import static org.odpskit.engine.api.Sketch.copy;
import static org.odpskit.engine.api.Sketch.lines;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.odpskit.engine.junit.LocalOdps;

/** Jobs over table files that a person has written or edited. */
class StoredDataTest {
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @ParameterizedTest
    @CsvSource(textBlock = """
            DATETIME, 2014-12-01 10:00:00 123, 2014-12-01T10:00:00.123
            DATETIME, 2014-12-01 10:00:00,     2014-12-01T10:00
            DATETIME, 2014-12-06 02,           2014-12-06T02:00
            DATETIME, 2014/12/1 9:05,          2014-12-01T09:05
            DATETIME, 2014-12-01T10:00:00,     2014-12-01T10:00
            DATETIME, 2014-12-01,              2014-12-01T00:00
            BOOLEAN,  1,                       true
            BOOLEAN,  0,                       false
            BOOLEAN,  TRUE,                    true
            """)
    void everydaySpellingsAreRead(String type, String stored, String value) throws IOException {
        Files.writeString(source(type).resolve("data"), "1," + stored + "\r\n");

        copy("src", "out").runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("1," + value);
    }

    @ParameterizedTest
    @CsvSource({"DATETIME, 2014-13-45 10:00:00", "BOOLEAN, maybe", "BIGINT, 1.5"})
    void aBadCellIsRefusedWithItsFileLineColumnAndValue(String type, String stored) throws IOException {
        Files.writeString(source(type).resolve("june.csv"), "1,\\N\n2," + stored + "\n");

        assertRefused(odps, copy("src", "out"), "june.csv", "line 2", "cell", stored);
    }

    @Test
    void backupsAndDotFilesAreNotRead() throws IOException {
        Path folder = source("STRING");
        for (String name : List.of("data", "data.bak", "data~", ".DS_Store")) {
            Files.writeString(folder.resolve(name), "1," + name + "\n");
        }

        copy("src", "out").runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("1,data");
    }

    @Test
    void aByteOrderMarkChangesNothing() throws IOException {
        Files.writeString(source("STRING").resolve("data"), "\uFEFF1,茶\n");

        copy("src", "out").runOn(odps);

        assertThat(lines(odps, "out")).containsExactly("1,茶");
    }

    @Test
    void gbkBytesAreRefusedWithTheFileAndTheOption() throws IOException {
        Files.writeString(source("STRING").resolve("june.csv"), "1,米饭\n", Charset.forName("GBK"));

        assertRefused(odps, copy("src", "out"), "june.csv", "charset");
    }

    private Path source(String type) {
        odps.create(
                "CREATE TABLE src (id BIGINT, cell %s); CREATE TABLE out (id BIGINT, cell %s)".formatted(type, type));
        return odps.folder().resolve("local/__tables__/src");
    }
}
