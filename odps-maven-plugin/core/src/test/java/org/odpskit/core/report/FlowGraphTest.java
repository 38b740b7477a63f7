package org.odpskit.core.report;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.odpskit.core.report.Reports.job;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.odpskit.core.report.FlowGraph.Kind;
import org.odpskit.core.report.FlowGraph.Node;
import org.odpskit.engine.job.JobReport;

class FlowGraphTest {
    private static List<String> edges(JobReport... jobs) {
        return new FlowGraph(List.of(jobs))
                .nodes()
                .filter(node -> node.kind != Kind.BEND)
                .flatMap(from -> ends(from).map(to -> from.name + " > " + to.name))
                .toList();
    }

    private static Stream<Node> ends(Node from) {
        return from.below.stream().flatMap(to -> to.kind == Kind.BEND ? ends(to) : Stream.of(to));
    }

    @Test
    void jobsAreJoinedByTheTablesBetweenThem() {
        assertThat(edges(job("A", "log", "scores"), job("B", "scores log", "top")))
                .containsExactlyInAnyOrder("log > 1 A", "1 A > scores", "scores > 2 B", "log > 2 B", "2 B > top");
    }

    @Test
    void aTableThatIsReadAndOverwrittenAppearsOnceForEachState() {
        assertThat(edges(job("A", "t", "t"), job("B", "t", "t")))
                .containsExactly("t > 1 A", "1 A > t", "t > 2 B", "2 B > t");
    }

    @Test
    void aWholeTableReadsThePartitionsThatWereWritten() {
        assertThat(edges(job("A", "log", "t/dt=1 t2"), job("B", "t", "u")))
                .contains("t/dt=1 > 2 B")
                .doesNotContain("t2 > 2 B", "t > 2 B");
    }

    @Test
    void inAnyFlowEdgesLeadOneRowDownAndNodesDoNotOverlap() {
        Random random = new Random(3);
        for (int round = 0; round < 200; round++) {
            Supplier<String> tables = () -> random.ints(1 + random.nextInt(3), 0, 12)
                    .distinct()
                    .mapToObj(i -> "t".repeat(1 + 3 * i))
                    .collect(joining(" "));
            FlowGraph graph = new FlowGraph(Stream.generate(() -> job("J", tables.get(), tables.get()))
                    .limit(1 + random.nextInt(10))
                    .toList());

            List<Node> nodes = graph.nodes().toList();
            for (Node node : nodes) {
                assertThat(node.below).allMatch(below -> below.row == node.row + 1);
                assertThat(nodes)
                        .noneMatch(other -> other != node
                                && other.row == node.row
                                && Math.abs(other.x - node.x) < (other.width + node.width) / 2);
            }
        }
    }
}
