package org.odpskit.it.support;

import static org.assertj.core.api.Assertions.assertThat;

/** A finished Maven run. Every assertion on it shows the whole log when it fails. */
public record Build(int exitCode, String log) {
    public Build assertSucceeded() {
        assertThat(exitCode).as("exit code of%n%s", log).isZero();
        return this;
    }

    public Build assertFailed() {
        assertThat(exitCode).as("exit code of%n%s", log).isNotZero();
        return this;
    }

    public Build assertSays(String... texts) {
        assertThat(log).contains(texts);
        return this;
    }

    public Build assertNeverSays(String... texts) {
        assertThat(log).doesNotContain(texts);
        return this;
    }
}
