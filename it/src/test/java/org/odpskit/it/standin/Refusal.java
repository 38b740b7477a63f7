package org.odpskit.it.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.util.HashMap;
import java.util.Map;

/** An error reply: XML from the service, JSON from Tunnel. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;

    Refusal(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    static Refusal missing(String what) {
        return new Refusal(404, "NoSuchObject", what + " not found");
    }

    static void unless(boolean condition, String message) {
        if (!condition) {
            throw new Refusal(400, "InvalidParameter", message);
        }
    }

    Reply reply(Call call, String requestId) {
        String text = call.toTunnel()
                ? new Gson().toJson(Map.of("Code", code, "Message", getMessage()))
                : Reply.element(
                        "Error",
                        Reply.leaf("Code", code),
                        Reply.leaf("Message", getMessage()),
                        Reply.leaf("RequestId", requestId));
        return new Reply(status, new HashMap<>(), text.getBytes(UTF_8));
    }
}
