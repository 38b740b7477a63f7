package org.odpskit.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.odpskit.it.standin.StandIn;
import org.odpskit.it.support.Maven;
import org.odpskit.it.support.Repository;
import org.odpskit.it.support.UserProject;

/** Projects with no code of their own use the recommender jobs, by each of the two ways in which people get them. */
class TravellingJobsIT {
    @TempDir
    static Path folder;

    /** The local repository of someone who cloned and installed. */
    private static Repository installed;

    private static String published;

    @BeforeAll
    static void cloneInstallAndPublish() throws IOException {
        Checkout clone = Checkout.copyTo(folder.resolve("origin")).cloneTo(folder.resolve("clone"));
        installed = Repository.withoutOurArtifacts(folder.resolve("installed"));
        published = folder.resolve("published").toUri().toString();
        new Maven(clone.folder(), installed)
                .run("deploy", "-Pdemo", "-DaltDeploymentRepository=published::default::" + published)
                .assertSucceeded();
        assertThat(clone.changes()).isEmpty();
        // Nothing below may lean on the sources.
        Files.move(clone.folder(), folder.resolve("gone"));
    }

    @Test
    void fromAFileRepositoryTheyRunAndDeployAsTheyAre() throws IOException {
        UserProject project = new UserProject(folder.resolve("plain")).pom(UserProject.RECOMMENDER_JOBS, "");
        project.file(
                "pom.xml", Files.readString(project.path("pom.xml")).replace("</project>", """
                <repositories><repository><id>published</id><url>%1$s</url></repository></repositories>
                <pluginRepositories><pluginRepository><id>published</id><url>%1$s</url></pluginRepository></pluginRepositories>
                </project>""".formatted(published)));
        Maven maven = new Maven(project.path(""), Repository.withoutOurArtifacts(folder.resolve("empty")));

        for (String job : List.of("friend", "keywords", "product")) {
            maven.run("odps:run", "-Djob=" + job).assertSucceeded();
        }

        assertThat(project.rows("friend_out")).contains("amy,fang,3");
        assertThat(project.rows("dwd_shop_tags")).contains("m1,湖畔广场,s1,红灶火锅,火锅,2");
        assertThat(project.rows("user_recommendation")).isNotEmpty();
        assertThat(deployedDictionary(maven)).contains("麻辣火锅");
    }

    @Test
    void fromAGitCloneADeclarationAndTheDictionaryCanBeOverridden() {
        UserProject project = new UserProject(folder.resolve("adapted"))
                .pom(UserProject.RECOMMENDER_JOBS, """
                        <jobs>
                          <job><name>friend</name><args>friend_in my_pairs</args></job>
                          <job><name>keywords</name><settings><keywords.match>all</keywords.match></settings></job>
                          <job><name>all</name><steps><step>friend</step><step>keywords</step><step>product</step></steps></job>
                        </jobs>""")
                .tables("CREATE TABLE my_pairs (a STRING, b STRING, n BIGINT);")
                .file("src/main/odps/resources/category_words.txt", "珍珠\n珍珠奶茶\n");
        Maven maven = new Maven(project.path(""), installed);

        maven.run("odps:run", "-Djob=all").assertSucceeded();

        assertThat(project.rows("my_pairs")).contains("amy,fang,3");
        assertThat(project.rows("dwd_shop_tags")).containsExactly("m1,湖畔广场,s2,半糖茶铺,珍珠,1", "m1,湖畔广场,s2,半糖茶铺,珍珠奶茶,1");
        assertThat(project.rows("user_recommendation")).isNotEmpty();
        assertThat(deployedDictionary(maven)).isEqualTo("珍珠\n珍珠奶茶\n");
    }

    private static String deployedDictionary(Maven maven) {
        try (StandIn standIn = new StandIn()) {
            maven.env("ALIBABA_CLOUD_ACCESS_KEY_ID", StandIn.KEY_ID)
                    .env("ALIBABA_CLOUD_ACCESS_KEY_SECRET", StandIn.SECRET)
                    .run(Stream.concat(standIn.properties().stream(), Stream.of("odps:deploy"))
                            .toArray(String[]::new))
                    .assertSucceeded()
                    .assertSays("friend_out", "user_recommendation", "dwd_shop_tags");

            assertThat(standIn.resourceNames()).containsExactlyInAnyOrder("user-jobs.jar", "category_words.txt");
            return standIn.resource("category_words.txt");
        }
    }
}
