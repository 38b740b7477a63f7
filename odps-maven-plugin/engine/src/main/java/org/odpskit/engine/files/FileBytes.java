package org.odpskit.engine.files;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** The bytes of a file, unpacked if its name ends in .gz. */
final class FileBytes extends FilterInputStream {
    static final int BUFFER_BYTES = 1 << 16;

    private final FileChannel channel;
    private final long size;

    private FileBytes(FileChannel channel, InputStream bytes) throws IOException {
        super(bytes);
        this.channel = channel;
        size = channel.size();
    }

    static FileBytes of(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file);
        try {
            InputStream bytes = Channels.newInputStream(channel);
            return new FileBytes(channel, isGzip(file) ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static boolean isGzip(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    double fractionRead() throws IOException {
        return size == 0 ? 1 : Math.min(1, (double) channel.position() / size);
    }
}
