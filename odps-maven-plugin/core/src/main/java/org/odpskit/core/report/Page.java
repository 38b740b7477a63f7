package org.odpskit.core.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import com.google.gson.Gson;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.odpskit.engine.error.UserException;

/** An HTML file that holds all it needs to draw a graph. */
final class Page {
    private final Supplier<Template> template;
    private final Supplier<Map<String, Object>> assets;

    /**
     * @param name that of its template, its style sheet and its last script
     * @param scripts what that script needs besides the drawing
     */
    Page(String name, List<String> scripts) {
        template = Suppliers.memoize(() -> Mustache.compiler()
                .withLoader(part -> new StringReader(resource(part + ".mustache")))
                .compile(resource(name + ".mustache")));
        assets = Suppliers.memoize(() -> assets(name, scripts));
    }

    private static Map<String, Object> assets(String name, List<String> scripts) {
        List<String> code = new ArrayList<>(List.of("elements", "layout", "drawing"));
        code.addAll(scripts);
        code.add(name);
        Map<String, Object> assets = new HashMap<>();
        assets.put("styles", resources(List.of("theme", "drawing", name), ".css"));
        assets.put("scripts", resources(code, ".js"));
        // The build unpacks these two from the library's webjar.
        assets.put("library", resource("dagre/dagre.min.js"));
        assets.put("licence", resource("dagre/LICENSE"));
        return assets;
    }

    @SuppressWarnings("ReturnValueIgnored") // Both are remembered.
    void prepare() {
        template.get();
        assets.get();
    }

    /**
     * @param values for the template, which escapes them
     * @param data for the scripts
     */
    void write(Path file, Map<String, Object> values, Object data) throws IOException {
        Map<String, Object> page = new HashMap<>(values);
        page.putAll(assets.get());
        // Gson escapes "<", so no text can end the element that holds the data.
        page.put("data", new Gson().toJson(data));
        String html = template.get().execute(page);
        Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
        // Unlike writeString, this does not fail on half a surrogate pair in a key.
        Files.write(file, html.getBytes(UTF_8));
    }

    private static List<String> resources(List<String> names, String extension) {
        return names.stream().map(name -> resource(name + extension)).toList();
    }

    private static String resource(String name) {
        try {
            return Resources.toString(Resources.getResource(Page.class, name), UTF_8);
        } catch (IOException e) {
            throw UserException.cannot("read " + name + " from the plugin's jar", e);
        }
    }
}
