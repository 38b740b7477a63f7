package org.odpskit.engine.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/** A growing byte array. Unlike ByteArrayOutputStream it takes no lock, and exposes its array. */
public final class ByteSink {
    private byte[] bytes;
    private int size;

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    /** The array, with room for {@code more} bytes after {@link #size}. It is valid until the next call. */
    public byte[] reserve(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
        }
        return bytes;
    }

    public void put(int value) {
        reserve(1)[size++] = (byte) value;
    }

    public void put(byte[] source) {
        put(source, 0, source.length);
    }

    /** Appends a cell of CSV in double quotes, and doubles those that it holds. */
    public void putQuoted(byte[] source, int from, int to) {
        byte[] into = reserve(2 * (to - from) + 2);
        int at = size;
        into[at++] = '"';
        for (int i = from; i < to; i++) {
            into[at++] = source[i];
            if (source[i] == '"') {
                into[at++] = '"';
            }
        }
        into[at++] = '"';
        size = at;
    }

    public void put(byte[] source, int from, int length) {
        System.arraycopy(source, from, reserve(length), size, length);
        size += length;
    }

    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Includes bytes written straight into the array, or drops the last ones. */
    public void resize(int newSize) {
        size = newSize;
    }

    /** Writes everything to the channel and empties the array. */
    public void drainTo(FileChannel channel) throws IOException {
        ByteBuffer pending = ByteBuffer.wrap(bytes, 0, size);
        while (pending.hasRemaining()) {
            channel.write(pending);
        }
        size = 0;
    }
}
