package org.odpskit.engine.sql.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnpackedDriverTest {
    @TempDir
    Path folder;

    private Path jar(String... entries) throws IOException {
        Path jar = folder.resolve("driver-1.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (String entry : entries) {
                zip.putNextEntry(new ZipEntry(entry));
                zip.write(entry.getBytes(UTF_8));
            }
        }
        return jar;
    }

    @Test
    void theDriverRunsFromItsCopyWithoutUnpackingAgain() throws Exception {
        JarURLConnection whole = (JarURLConnection)
                DuckDBDriver.class.getResource("/libduckdb_java.so_linux_amd64").openConnection();
        Path jar = Files.copy(Path.of(whole.getJarFileURL().toURI()), folder.resolve("driver-1.jar"));

        Path copy = UnpackedDriver.of(jar);

        assertThat(copy.getParent().toFile().list()).hasSize(2);
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {copy.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            Driver driver = (Driver) loader.loadClass(DuckDBDriver.class.getName())
                    .getConstructor()
                    .newInstance();
            try (Connection connection = driver.connect("jdbc:duckdb:", new Properties())) {
                assertThat(connection.getMetaData().getDatabaseProductName()).isEqualTo("DuckDB");
            }
        }
        assertThat(Files.size(copy)).isLessThan(1 << 20);
        Files.delete(jar);
        assertThat(UnpackedDriver.of(jar)).isEqualTo(copy);
    }

    @Test
    void aJarWithoutALibraryForThisSystemStaysAsItIs() throws IOException {
        Path jar = jar("org/duckdb/DuckDBDriver.class", "libduckdb_java.so_other_system");

        assertThat(UnpackedDriver.of(jar)).isEqualTo(jar);
        assertThat(folder.toFile().list()).containsExactly("driver-1.jar");
    }

    @Test
    void aCopyThatHasLostItsLibraryIsNotUsed() throws IOException {
        Path jar = jar(Stream.of("linux_amd64", "linux_arm64", "macos_arm64", "windows_amd64")
                .map(system -> "libduckdb_java.so_" + system)
                .toArray(String[]::new));
        Path copy = UnpackedDriver.of(jar);
        assertThat(copy).isNotEqualTo(jar);

        for (File library : copy.getParent().toFile().listFiles((parent, name) -> name.startsWith("lib"))) {
            Files.delete(library.toPath());
        }

        assertThat(UnpackedDriver.of(jar)).isEqualTo(jar);
    }

    @Test
    void aNewLibraryInTheTemporaryFolderIsAnothersUnlessTheDriverHasUnpackedOne() throws IOException {
        File library = Files.createFile(folder.resolve("libduckdb_java1.so")).toFile();

        assertThat(DuckDbDriver.leftovers(Set.of(), Set.of(library), false)).isEmpty();
        assertThat(DuckDbDriver.leftovers(Set.of(), Set.of(library), true)).containsExactly(library);
    }
}
