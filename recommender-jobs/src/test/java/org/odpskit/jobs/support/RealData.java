package org.odpskit.jobs.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Public data sets that may not be redistributed with the project. */
public final class RealData {
    private RealData() {}

    /** Skips the calling test when the file is absent, except in continuous integration, where it fails. */
    public static Path file(String name) {
        Path file = Paths.get(System.getProperty("odps.test.data", "."), name);
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            assertThat(file).exists();
        }
        assumeTrue(Files.exists(file), file + " is absent; -Dodps.test.data names its folder");
        return file;
    }
}
