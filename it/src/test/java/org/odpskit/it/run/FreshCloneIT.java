package org.odpskit.it.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.it.support.Build;
import org.odpskit.it.support.Maven;
import org.odpskit.it.support.RealData;
import org.odpskit.it.support.Repository;

/** The README's first screen, on a copy of the sources and a repository that has never seen them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FreshCloneIT {
    private static final Pattern NOT_SOURCE = Pattern.compile("(?!.*src/)(.*/)?(target|warehouse|\\.git)(/.*)?");

    @TempDir
    static Path folder;

    private static Path clone;
    private static Maven root;
    private static Maven module;
    private static Build demo;

    @BeforeAll
    static void install() throws IOException {
        clone = folder.resolve("clone");
        try (Stream<Path> files = Files.walk(Repository.ROOT)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .map(Repository.ROOT::relativize)
                    .toList()) {
                if (!NOT_SOURCE.matcher(file.toString()).matches()) {
                    Files.createDirectories(clone.resolve(file).getParent());
                    Files.copy(Repository.ROOT.resolve(file), clone.resolve(file));
                }
            }
        }
        Repository repository = Repository.withoutOurArtifacts(folder.resolve("repository"));
        root = new Maven(clone, repository);
        module = new Maven(clone.resolve("recommender-jobs"), repository);
        demo = root.run("install", "-Pdemo").assertSucceeded();
    }

    @Test
    @Order(1)
    void theDemoShowsEveryJobsResultsInAWarehouseOfItsOwnAndRunsNoTests() {
        demo.assertSays(
                        "friend_out: ",
                        "friend_top: ",
                        "dwd_shop_tags: ",
                        "user_recommendation: ",
                        "the project's sample is used")
                .assertNeverSays("Tests run:", "[JVM Heap Memory]", "InstanceId", "SLF4J");
        assertThat(clone.resolve("recommender-jobs/warehouse")).doesNotExist();
    }

    @Test
    @Order(2)
    void listsJobsWithTheirDollarNames() {
        String log = root.run("odps:list")
                .assertSucceeded()
                .assertSays(
                        "Target: local warehouse recommender-jobs/warehouse",
                        "friend_in (uid STRING, friends STRING)",
                        "category_words.txt")
                .log();

        assertThat(log).containsPattern("mapper +org\\.odpskit\\.jobs\\.\\S+\\$\\w+");
    }

    @Test
    @Order(3)
    void describesEveryGoalAndParameter() {
        module.run("odps:help", "-Ddetail")
                .assertSucceeded()
                .assertSays(
                        "odps:run",
                        "odps:deploy",
                        "odps:import",
                        "odps:export",
                        "odps:sql",
                        "odps:dataworks",
                        "odps:share",
                        "User property: odps.jvmArgs")
                .assertNeverSays("(no description available)");
    }

    @Test
    @Order(4)
    void recommendsFriendsOnARealGraphFromTheRootAndFromTheModule() throws IOException {
        Path graph = RealData.file("livejournal_friends.tsv");

        root.run("odps:import", "-Dtable=friend_in", "-Dfile=" + graph)
                .assertSucceeded()
                .assertSays("49,995 rows");
        root.run("odps:run", "-Djob=friend", "-Dodps.jvmArgs=-Xmx512m")
                .assertSucceeded()
                .assertSays("friend_out: 6,027,098 rows")
                .assertNeverSays("sample");
        assertThat(Files.readString(clone.resolve("recommender-jobs/target/odps/report.html")))
                .contains(">Succeeded<", "6,027,098")
                .as("the hottest keys")
                .containsPattern("class=\"key\"><code>\\d+</code>");
        module.run("odps:run", "-Djob=friend-top", "-Dodps.jvmArgs=-Xmx512m").assertSucceeded();
        module.run("odps:export", "-Dtable=friend_top", "-Dfile=top.csv").assertSucceeded();

        Map<String, String> lists = Files.readAllLines(clone.resolve("recommender-jobs/top.csv")).stream()
                .map(line -> line.split(","))
                .collect(Collectors.groupingBy(row -> row[0], Collectors.mapping(row -> row[2], joining(","))));
        assertThat(Files.readAllLines(RealData.file("livejournal_published_top10.tsv")))
                .hasSize(11)
                .allSatisfy(line -> assertThat(lists).containsEntry(line.split("\t")[0], line.split("\t")[1]));
    }
}
