package org.odpskit.jobs.keywords;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of one or more dictionary files. */
final class Dictionary {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern PLAIN_END = Pattern.compile("\\t");
    private static final Pattern JIEBA_END = Pattern.compile("\\h");
    private static final Pattern EDGE_SPACES = Pattern.compile("^\\h+|\\h+$");

    private final KeywordSettings settings;
    private final SortedMap<String, String> spellings = new TreeMap<>();

    Dictionary(KeywordSettings settings) {
        this.settings = settings;
    }

    /** Each {@linkplain Folding folded} word, with the first spelling that the files have for it. */
    SortedMap<String, String> spellings() {
        return spellings;
    }

    /** Adds the words of a file, and closes it. */
    void read(String name, InputStream file) throws IOException {
        boolean empty = true;
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(file, settings.charset.newDecoder()))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                // UTF-16 without a byte order mark can be valid UTF-8, but then it is full of zero bytes.
                if (line.indexOf('\0') >= 0) {
                    throw new CharacterCodingException();
                }
                String word = wordOf(line);
                if (!word.isEmpty()) {
                    String folded = Folding.fold(word);
                    spellings.putIfAbsent(folded.equals(word) ? word : folded, word);
                    empty = false;
                }
            }
        } catch (CharacterCodingException e) {
            throw new IOException("The dictionary " + name + " is not " + settings.charset + " text. Save it as "
                    + settings.charset + ", or name its charset, such as GBK or UTF-16, in the setting "
                    + KeywordSettings.CHARSET + ".");
        }
        if (empty) {
            throw new IOException("The dictionary " + name + " has no words. Write one word a line.");
        }
    }

    private String wordOf(String line) {
        // Files that were joined end to end have marks in the middle too.
        String entry = trim(line.replace(BYTE_ORDER_MARK, ""));
        Matcher end = (settings.format == KeywordSettings.Format.JIEBA ? JIEBA_END : PLAIN_END).matcher(entry);
        return end.find() ? trim(entry.substring(0, end.start())) : entry;
    }

    private static String trim(String text) {
        return EDGE_SPACES.matcher(text).replaceAll("");
    }
}
