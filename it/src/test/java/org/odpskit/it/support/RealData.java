package org.odpskit.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public data sets that may not be redistributed, and so lie outside the repository. */
public final class RealData {
    private RealData() {}

    /** Skips the test if the file is absent, except in CI, where that is a failure. */
    public static Path file(String name) {
        Path file = Path.of(System.getProperty("odps.test.data"), name).normalize();
        if (!"true".equals(System.getenv("CI"))) {
            assumeTrue(Files.exists(file), "needs " + file + "; name its folder with -Dodps.test.data");
        }
        assertThat(file).exists();
        return file;
    }
}
