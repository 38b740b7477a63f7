package org.odpskit.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.junit.jupiter.api.Test;

class MavenConsoleTest {
    private final List<String> lines = new ArrayList<>();
    private final SystemStreamLog log = new SystemStreamLog() {
        @Override
        public void info(CharSequence line) {
            lines.add(line.toString());
        }
    };
    private long seconds;

    @Test
    void aLogGetsProgressOnlyNowAndThen() {
        MavenConsole console = new MavenConsole(log, null, () -> TimeUnit.SECONDS.toNanos(seconds));
        for (; seconds < 25; seconds++) {
            console.progress(seconds + "%");
        }

        assertThat(lines).containsExactly("10%", "20%");
    }

    @Test
    void aTerminalGetsOneLineThatIsRedrawnAndThenWiped() {
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        MavenConsole console =
                new MavenConsole(log, new PrintStream(screen), () -> TimeUnit.SECONDS.toNanos(seconds++));
        console.progress("map 100%");
        console.progress("5%");
        console.info("one\ntwo " + Path.of("warehouse").toAbsolutePath());

        assertThat(screen).hasToString("map 100%\r5%      \r  \r");
        assertThat(lines).containsExactly("one", "two warehouse");
    }

    @Test
    void pathsAreShortenedButUsersTextIsNot() {
        MavenConsole console = new MavenConsole(log, null, () -> 0);
        String here = Path.of("rows.csv").toAbsolutePath().toString();

        console.info(here + " holds '" + here + "' and https://shop.example" + here);
        console.verbatim(here);

        assertThat(lines).containsExactly("rows.csv holds '" + here + "' and https://shop.example" + here, here);
    }
}
