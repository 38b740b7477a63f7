package org.odpskit.core.report;

import com.google.common.html.HtmlEscapers;
import java.util.stream.Stream;

/** An element of a page. Whatever is added to it is escaped unless it is an element itself, so text stays text. */
final class Html {
    private final String tag;
    private final StringBuilder attributes = new StringBuilder();
    private final StringBuilder content = new StringBuilder();

    private Html(String tag) {
        this.tag = tag;
    }

    /** @param selector a tag with its classes, as in "td.number" */
    static Html element(String selector, Object... children) {
        String[] parts = selector.split("\\.", 2);
        Html element = new Html(parts[0]).add(children);
        return parts.length == 1 ? element : element.with("class", parts[1].replace('.', ' '));
    }

    Html with(String attribute, Object value) {
        attributes
                .append(' ')
                .append(attribute)
                .append("=\"")
                .append(escape(value))
                .append('"');
        return this;
    }

    /** Takes elements, text and streams of either. */
    Html add(Object... children) {
        for (Object child : children) {
            if (child instanceof Stream<?> stream) {
                stream.forEachOrdered(this::add);
            } else {
                content.append(child instanceof Html ? child.toString() : escape(child));
            }
        }
        return this;
    }

    private static String escape(Object text) {
        return HtmlEscapers.htmlEscaper().escape(text.toString());
    }

    @Override
    public String toString() {
        return "<" + tag + attributes + ">" + content + "</" + tag + ">";
    }
}
