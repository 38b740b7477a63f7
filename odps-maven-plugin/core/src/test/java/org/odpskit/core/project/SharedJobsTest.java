package org.odpskit.core.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.engine.error.UserException;

class SharedJobsTest {
    @Test
    void aJarWhoseEntryLeadsOutsideItsFolderIsRefused(@TempDir Path folder) throws IOException {
        Path jar = folder.resolve("jobs.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            zip.putNextEntry(new ZipEntry("META-INF/odps/jobs.json"));
            zip.putNextEntry(new ZipEntry("META-INF/odps/../../outside.txt"));
        }
        Library library = new Library("acme", "jobs", "1", jar, false, List.of());

        assertThatThrownBy(() -> SharedJobs.of(library, folder.resolve("target/cache")))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("acme:jobs");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)).containsExactly(jar);
        }
    }
}
