package ${package};

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.odpskit.engine.junit.LocalOdps.row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.odpskit.engine.junit.LocalOdps;
import org.odpskit.engine.junit.RunResult;

class ${jobClass}Test {
    private static final String IN = "${tablePrefix}_in";
    private static final String OUT = "${tablePrefix}_out";

    /** A temporary warehouse with the tables and resources of src/main/odps, new for each test. */
    @RegisterExtension
    final LocalOdps odps = new LocalOdps();

    @Test
    void countsEveryWordButTheStopWords() throws Exception {
        odps.insert(IN, row("Tea and cake"), row("More tea")).resource(${jobClass}.STOP_WORDS, "and\nmore\n");

        odps.run(${jobClass}.class, IN, OUT);

        assertEquals(asList(asList("cake", 1L), asList("tea", 2L)), odps.rows(OUT));
    }

    @Test
    void countsRowsWithoutText() throws Exception {
        odps.insert(IN, row("tea"), row((Object) null));

        RunResult result = odps.run(${jobClass}.class, IN, OUT);

        assertEquals(1, result.counter("Skipped rows", "without text"));
    }
}
