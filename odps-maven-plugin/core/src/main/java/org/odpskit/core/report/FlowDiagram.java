package org.odpskit.core.report;

import static org.odpskit.core.report.Figures.decimal;
import static org.odpskit.core.report.Html.element;

import java.util.Locale;
import org.odpskit.core.report.FlowGraph.Kind;
import org.odpskit.core.report.FlowGraph.Node;

/** Draws a {@link FlowGraph} as SVG. Each node links to its job's section. */
final class FlowDiagram {
    private static final int NODE_HEIGHT = 44;
    private static final int EDGE_HEIGHT = 36;
    private static final int MARGIN = 2;

    private FlowDiagram() {}

    static Html of(FlowGraph graph) {
        double width = graph.width() + 2 * MARGIN;
        int height = top(graph.rowCount()) - EDGE_HEIGHT + 2 * MARGIN;
        Html arrow = element("marker", element("path").with("d", "M0 0L7 3.5L0 7z"))
                .with("id", "arrow")
                .with("markerUnits", "userSpaceOnUse")
                .with("markerWidth", 7)
                .with("markerHeight", 7)
                .with("refY", 3.5)
                .with("orient", 90);
        return element("svg.flow", arrow)
                .with("viewBox", -MARGIN + " " + -MARGIN + " " + decimal(width) + " " + height)
                // It shrinks with the page as far as it stays legible, and then scrolls.
                .with("style", "max-width:" + decimal(width) + "px;min-width:" + decimal(width * 0.7) + "px")
                .add(graph.nodes().flatMap(from -> from.below.stream().map(to -> edge(from, to))))
                .add(graph.nodes().filter(node -> node.kind != Kind.BEND).map(FlowDiagram::box));
    }

    private static int top(int row) {
        return row * (NODE_HEIGHT + EDGE_HEIGHT);
    }

    private static Html edge(Node from, Node to) {
        boolean bend = to.kind == Kind.BEND;
        int start = top(from.row) + NODE_HEIGHT;
        int end = top(to.row) - (bend ? 0 : 8);
        int middle = (start + end) / 2;
        String path = "M" + decimal(from.x) + " " + start + "C" + decimal(from.x) + " " + middle + " " + decimal(to.x)
                + " " + middle + " " + decimal(to.x) + " " + end + (bend ? "v" + NODE_HEIGHT : "");
        return element(bend ? "path.edge" : "path.edge.arrow").with("d", path);
    }

    private static Html box(Node node) {
        int top = top(node.row);
        return element("a." + node.kind.name().toLowerCase(Locale.ROOT), element("title", node.name))
                .with("href", "#" + JobSection.anchor(node.job))
                .add(element("rect")
                        .with("x", decimal(node.x - node.width / 2))
                        .with("y", top)
                        .with("width", decimal(node.width))
                        .with("height", NODE_HEIGHT)
                        .with("rx", node.kind == Kind.JOB ? NODE_HEIGHT / 2 : 7))
                .add(element("text.label", node.label)
                        .with("x", decimal(node.x))
                        .with("y", top + 19))
                .add(element("text.detail", node.detail)
                        .with("x", decimal(node.x))
                        .with("y", top + 34));
    }
}
