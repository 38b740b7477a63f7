package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.odpskit.engine.files.Imports.row;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cells as odpscmd's "tunnel download" writes them. */
class TunnelFileTest {
    @TempDir
    Path folder;

    private Path file(String bytes) throws IOException {
        return Files.writeString(folder.resolve("rows.txt"), bytes, ISO_8859_1);
    }

    @Test
    void binaryIsRawBytesBesideTextInItsCharset() throws IOException {
        Path file = file("\u00e8\u008c\u00b6,\u00ff\u0000\u00fe\n,cake\n");

        assertThat(Imports.read(file, "s string; b binary", "tunnel").rows())
                .containsExactly(row("茶", "/wD+"), row(null, "Y2FrZQ=="));
        assertThatThrownBy(() -> Imports.read(file, "s string; b binary")).hasMessageContaining("-Dtunnel");
        assertThatThrownBy(() -> Imports.read(file, "s string; b string", "tunnel"))
                .hasMessageContaining("are not UTF-8");
    }

    @Test
    void withoutTheOptionTheImportSaysThatItTookBase64() throws IOException {
        assertThat(Imports.read(file("1,cake\n"), "n bigint; b binary").notes())
                .singleElement()
                .asString()
                .contains("Base64", "-Dtunnel");
    }

    @Test
    void nestedValuesAreStringsOrTheNullIndicator() throws IOException {
        Path list = file("1,\"['1','','3']\"\n".replace("'", "\"\""));
        assertThat(Imports.read(list, "n bigint; a array<bigint>", "tunnel").rows())
                .containsExactly(row("1", "[1,null,3]"));
        assertThatThrownBy(() -> Imports.read(list, "n bigint; a array<bigint>"))
                .hasMessageContaining("-Dtunnel");

        Path deep = file("{'k':'[\\'\\',\\'NA\\']','l':'NA'}|{'b':'cake','d':'NA'}\n".replace('\'', '"'));
        String table = "m map<string,array<string>>; s struct<b:binary,d:date>";
        assertThat(Imports.read(deep, table, "tunnel", "delimiter=bar", "nullText=NA")
                        .rows())
                .containsExactly(row("{\"k\":[\"\",null],\"l\":null}", "{\"b\":\"Y2FrZQ==\",\"d\":null}"));
    }

    @Test
    void rowsOfNullsAndLeadingSpacesAreKept() throws IOException {
        assertThat(Imports.read(file("a, b\n\"\",\n,\n"), "s string; t string", "tunnel")
                        .rows())
                .containsExactly(row("a", " b"), row(null, null), row(null, null));
    }

    @Test
    void anEmptyLineIsANullInATableOfOneColumn() throws IOException {
        assertThat(Imports.read(file("1\n\n3\n"), "n bigint", "tunnel").rows())
                .containsExactly(row("1"), row((String) null), row("3"));
    }

    @Test
    void anEmptyLineInAWiderTableIsRefused() throws IOException {
        Path file = file("s,t\n\n1,2\n");

        assertThatThrownBy(() -> Imports.read(file, "s string; t string", "tunnel"))
                .hasMessageContainingAll("line 2: the line is empty, but the header has 2 cells.", "-cf true");
    }

    @Test
    void quotesThatTheToolWouldNotAddAreNotDropped() throws IOException {
        Path file = file("1,\"Tea\"\n");

        assertThatThrownBy(() -> Imports.read(file, "n bigint; s string", "tunnel"))
                .hasMessageContaining("-DnoQuotes");
        assertThat(Imports.read(file, "n bigint; s string", "tunnel", "noQuotes")
                        .rows())
                .containsExactly(row("1", "\"Tea\""));
    }
}
