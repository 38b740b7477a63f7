package org.odpskit.jobs.keywords;

import static java.util.stream.Collectors.toList;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of one or more dictionary files. */
final class Dictionary {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern PLAIN_END = Pattern.compile("\\t");
    private static final Pattern JIEBA_END = Pattern.compile("\\h");
    private static final Pattern EDGE_SPACES = Pattern.compile("^\\p{Zs}+|\\p{Zs}+$");
    private static final Pattern ENDS_IN_NUMBER_COLUMN = Pattern.compile("\\D[,;][ \"]?[\\d.]+$");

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
        List<String> words = wordsOf(name, file);
        if (words.isEmpty()) {
            throw new IOException("The dictionary " + name + " has no words. Start each line with one word.");
        }
        List<String> rows =
                words.stream().filter(ENDS_IN_NUMBER_COLUMN.asPredicate()).collect(toList());
        if (rows.size() > words.size() / 2) {
            throw new IOException("The dictionary " + name + " seems to be a CSV file, with lines such as "
                    + rows.get(0) + ". Keep only the words, or save it with tabs between the columns.");
        }
        for (String word : words) {
            spellings.putIfAbsent(Folding.fold(word), word);
        }
    }

    private List<String> wordsOf(String name, InputStream file) throws IOException {
        List<String> words = new ArrayList<>();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(file, settings.charset.newDecoder()))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                // UTF-16 without a byte order mark can be valid UTF-8, but then it is full of zero bytes.
                if (line.indexOf('\0') >= 0) {
                    throw new CharacterCodingException();
                }
                words.add(wordOf(line));
            }
        } catch (CharacterCodingException e) {
            throw new IOException("The dictionary " + name + " is not " + settings.charset + " text. Save it as "
                    + settings.charset + ", or name its charset, such as GBK or UTF-16, in the setting "
                    + KeywordSettings.CHARSET + ".");
        }
        words.removeIf(String::isEmpty);
        return words;
    }

    private String wordOf(String line) {
        // Files that were joined end to end have marks in the middle too.
        String entry = trim(line.replace(BYTE_ORDER_MARK, ""));
        Matcher end = (settings.format == KeywordSettings.Format.JIEBA ? JIEBA_END : PLAIN_END).matcher(entry);
        return unquote(end.find() ? trim(entry.substring(0, end.start())) : entry);
    }

    /** Spreadsheets put quotes around some cells, or all. */
    private static String unquote(String word) {
        boolean quoted = word.length() > 1 && word.startsWith("\"") && word.endsWith("\"");
        return quoted ? trim(word.substring(1, word.length() - 1).replace("\"\"", "\"")) : word;
    }

    private static String trim(String text) {
        return EDGE_SPACES.matcher(text).replaceAll("");
    }
}
