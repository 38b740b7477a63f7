package org.odpskit.engine.host;

import java.util.regex.Pattern;

/** Drops the lines that the SDK prints for every task and job, which have no switch. */
public final class BridgeNoise {
    private static final Pattern NOISE =
            Pattern.compile("\\[JVM Heap Memory] .*|Task ID: [MR]\\d[\\d_]*|InstanceId: .*");

    private BridgeNoise() {}

    public static boolean matches(String line) {
        return NOISE.matcher(line).matches();
    }
}
