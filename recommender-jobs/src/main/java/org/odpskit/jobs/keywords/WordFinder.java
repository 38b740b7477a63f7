package org.odpskit.jobs.keywords;

import com.hankcs.algorithm.AhoCorasickDoubleArrayTrie;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds dictionary words in text with Aho-Corasick automata, which look for all their words at once. */
final class WordFinder {
    /**
     * The library builds an automaton in time that grows faster than its words, and with several times the memory that
     * it keeps. Many small ones are ready sooner than one large one, and fit a small heap.
     */
    private static final int WORDS_PER_AUTOMATON = 25_000;

    private final List<AhoCorasickDoubleArrayTrie<String>> automata = new ArrayList<>();
    private final KeywordSettings.Match match;

    WordFinder(Dictionary dictionary, KeywordSettings.Match match) {
        this.match = match;
        Iterator<Map.Entry<String, String>> words =
                dictionary.spellings().entrySet().iterator();
        while (words.hasNext()) {
            Map<String, String> some = new LinkedHashMap<>();
            while (words.hasNext() && some.size() < WORDS_PER_AUTOMATON) {
                Map.Entry<String, String> word = words.next();
                some.put(word.getKey(), word.getValue());
            }
            AhoCorasickDoubleArrayTrie<String> automaton = new AhoCorasickDoubleArrayTrie<>();
            automaton.build(some);
            automata.add(automaton);
        }
    }

    /** How often each word occurs, under the dictionary's spelling. */
    Map<String, Long> count(String text) {
        String folded = Folding.fold(text);
        Map<String, Long> counts = new HashMap<>();
        if (match == KeywordSettings.Match.ALL) {
            findAll(folded, (start, end, word) -> counts.merge(word, 1L, Long::sum));
            return counts;
        }
        int[] longestEnd = new int[folded.length()];
        String[] longestWord = new String[folded.length()];
        findAll(folded, (start, end, word) -> {
            if (end > longestEnd[start]) {
                longestEnd[start] = end;
                longestWord[start] = word;
            }
        });
        for (int start = 0; start < folded.length(); start = Math.max(start + 1, longestEnd[start])) {
            if (longestWord[start] != null) {
                counts.merge(longestWord[start], 1L, Long::sum);
            }
        }
        return counts;
    }

    private void findAll(String text, AhoCorasickDoubleArrayTrie.IHit<String> found) {
        for (AhoCorasickDoubleArrayTrie<String> automaton : automata) {
            automaton.parseText(text, (start, end, word) -> {
                if (!isInsideLatinWord(text, start) && !isInsideLatinWord(text, end)) {
                    found.hit(start, end, word);
                }
            });
        }
    }

    /** "tea" is not in "steak". Chinese has no spaces, so there a word may start and end anywhere. */
    private static boolean isInsideLatinWord(String text, int position) {
        return position > 0
                && position < text.length()
                && isLatinLetterOrDigit(text.charAt(position - 1))
                && isLatinLetterOrDigit(text.charAt(position));
    }

    private static boolean isLatinLetterOrDigit(char c) {
        return (c >= '0' && c <= '9') || Character.UnicodeScript.of(c) == Character.UnicodeScript.LATIN;
    }
}
