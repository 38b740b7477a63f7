package org.odpskit.it.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.xml.XmlEscapers;
import com.google.gson.Gson;
import java.util.HashMap;
import java.util.Map;

/** What the stand-in answers. */
record Reply(int status, Map<String, String> headers, byte[] body) {
    static final String SOME_DATE = "Thu, 01 Jun 2017 00:00:00 GMT";

    static Reply status(int status) {
        return new Reply(status, new HashMap<>(), new byte[0]);
    }

    static Reply of(byte[] body) {
        return new Reply(200, new HashMap<>(), body);
    }

    static Reply text(String text) {
        return of(text.getBytes(UTF_8));
    }

    static Reply json(Object value) {
        return text(new Gson().toJson(value));
    }

    /** An element around children that are XML already. */
    static String element(String name, String... children) {
        return "<" + name + ">" + String.join("", children) + "</" + name + ">";
    }

    static String leaf(String name, Object text) {
        return element(name, XmlEscapers.xmlContentEscaper().escape(text.toString()));
    }

    Reply with(String header, Object value) {
        headers.put(header, value.toString());
        return this;
    }

    Reply dated() {
        return with("x-odps-creation-time", SOME_DATE).with("Last-Modified", SOME_DATE);
    }
}
