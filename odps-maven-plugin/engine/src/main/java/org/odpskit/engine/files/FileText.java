package org.odpskit.engine.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;

/** A plain or gzipped file's text, without a byte order mark and always ending in a line feed. */
final class FileText extends Reader {
    static final char BYTE_ORDER_MARK = '\uFEFF';

    /**
     * Replaces bytes that the charset does not allow, so that they can be refused with their line and column,
     * which a decoder's exception lacks. Half a surrogate pair cannot come from valid bytes.
     */
    private static final char UNDECODABLE = '\uDFFF';

    private final FileBytes bytes;
    private final Reader decoded;
    private boolean started;
    private boolean lineOpen;
    private boolean exhausted;

    FileText(Path file, Charset charset) throws IOException {
        bytes = FileBytes.of(file);
        decoded = new InputStreamReader(bytes, decoder(charset));
    }

    private static CharsetDecoder decoder(Charset charset) {
        return charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE));
    }

    /** Decodes a cell that was read with one character for each byte. */
    static String decode(String bytes, Charset charset) {
        try {
            return decoder(charset).decode(ISO_8859_1.encode(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalStateException("The decoder replaces bad bytes", e);
        }
    }

    static boolean hasUndecodableBytes(String text) {
        for (int at = text.indexOf(UNDECODABLE); at >= 0; at = text.indexOf(UNDECODABLE, at + 1)) {
            if (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = decoded.read(buffer, offset, length);
        if (count < 0 && lineOpen) {
            buffer[offset] = '\n';
            count = 1;
        }
        if (count > 0 && !started) {
            started = true;
            if (buffer[offset] == BYTE_ORDER_MARK) {
                System.arraycopy(buffer, offset + 1, buffer, offset, --count);
            }
        }
        if (count > 0) {
            lineOpen = buffer[offset + count - 1] != '\n';
        }
        exhausted = count < 0;
        return count;
    }

    /** Whether a read went past the last line feed, which no finished cell needs. */
    boolean isExhausted() {
        return exhausted;
    }

    double fractionRead() throws IOException {
        return bytes.fractionRead();
    }

    @Override
    public void close() throws IOException {
        decoded.close();
    }
}
