package org.odpskit.jobs.keywords;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aliyun.odps.mapred.conf.JobConf;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordFinderTest {
    private final JobConf job = new JobConf(false);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "豆腐;豆腐脑;脑花  | 豆腐脑花和豆腐       | 豆腐=1 豆腐脑=1",
                "鸡蛋;蛋炒饭       | 鸡蛋炒饭             | 鸡蛋=1",
                "哈哈              | 哈哈哈哈哈           | 哈哈=2",
                "Tea               | TEA, ｔｅａ与tea     | Tea=3",
                "ＫＴＶ;ktv        | Ktv                  | ＫＴＶ=1",
                "ガム              | ｶﾞﾑ                  | ガム=1",
                "green tea         | Green　Tea           | green tea=1",
                "tea;茶            | steak teas tea2 a茶b | 茶=1",
                "caf;café          | café                 | café=1",
                "caf               | café                 | ''",
                "ice;ice tea       | ice team             | ice=1",
                "c++;cola          | c++11 Cola™          | c++=1 cola=1",
                "🍜                | 🍜🍝🍜               | 🍜=2"
            })
    void countsLeftmostLongestWords(String words, String text, String counts) throws IOException {
        assertThat(count(words.replace(';', '\n').getBytes(UTF_8), text)).isEqualTo(counts);
    }

    @Test
    void matchAllCountsOverlapsButStillNothingInsideALatinWord() throws IOException {
        job.set("keywords.match", "all");

        assertThat(count("豆腐\n豆腐脑\n哈哈\ntea".getBytes(UTF_8), "豆腐脑哈哈哈steak")).isEqualTo("哈哈=2 豆腐=1 豆腐脑=1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "米饭\ngreen tea\n",
                "\uFEFF米饭\r\ngreen tea",
                "米饭\rgreen tea\r",
                "\n  米饭\u3000\n \n\u00A0green tea \n\n",
                "米饭 \t287\n\uFEFFgreen tea\t3\tn\n",
                "\"米饭\"\t\"3\"\n\"green tea\"\n\t287\n"
            })
    void aDictionaryAsPeopleSaveItGivesTheSameWords(String file) throws IOException {
        assertThat(count(file.getBytes(UTF_8), "米饭 green tea 287")).isEqualTo("green tea=1 米饭=1");
    }

    @Test
    void inJiebaFormatAWordEndsAtASpace() throws IOException {
        job.set("keywords.format", "jieba");

        assertThat(count(" 米饭 287 n\n煎饼\t195\n".getBytes(UTF_8), "米饭煎饼")).isEqualTo("煎饼=1 米饭=1");
    }

    @ParameterizedTest
    @CsvSource({"GBK, 米饭", "UTF-16, 米饭", "UTF-16LE, rice"})
    void anotherCharsetIsRefusedUntilTheSettingNamesIt(String charset, String word) throws IOException {
        byte[] file = word.getBytes(charset);

        assertThatThrownBy(() -> count(file, word))
                .hasMessageContainingAll("words.txt is not UTF-8", "keywords.charset");
        job.set("keywords.charset", charset);
        assertThat(count(file, word)).isEqualTo(word + "=1");
    }

    @Test
    void aDictionaryWithoutWordsIsRefused() {
        assertThatThrownBy(() -> count("\r\n".getBytes(UTF_8), "米饭")).hasMessageContaining("words.txt has no words");
    }

    @ParameterizedTest
    @ValueSource(strings = {"word,count\n米饭,287\n煎饼,195", "米饭;0.5\n煎饼;0.25", "\"米饭\",\"287\""})
    void aCsvFileOfWordsAndNumbersIsRefusedRatherThanMatchingNothing(String file) {
        assertThatThrownBy(() -> count(file.getBytes(UTF_8), "米饭"))
                .hasMessageContaining("words.txt seems to be a CSV file");
    }

    @Test
    void randomTextsMatchANaiveSearch() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 30; round++) {
            List<String> words = Stream.generate(() -> randomText(random, 1 + random.nextInt(4)))
                    .limit(12)
                    .sorted(Comparator.comparing(String::length).reversed())
                    .collect(toList());
            String text = randomText(random, 300);
            Map<String, Long> expected = new TreeMap<>();
            for (int at = 0; at < text.length(); ) {
                int start = at;
                Optional<String> longest = words.stream()
                        .filter(word -> text.startsWith(word, start))
                        .filter(word -> !splitsLatin(text, start) && !splitsLatin(text, start + word.length()))
                        .findFirst();
                longest.ifPresent(word -> expected.merge(word, 1L, Long::sum));
                at += longest.map(String::length).orElse(1);
            }

            assertThat(count(String.join("\n", words).getBytes(UTF_8), text)).isEqualTo(describe(expected));
        }
    }

    private static String randomText(Random random, int length) {
        return random.ints(length, 0, 4)
                .mapToObj(i -> "a1米饭".substring(i, i + 1))
                .collect(joining());
    }

    private static boolean splitsLatin(String text, int at) {
        return at > 0 && at < text.length() && text.substring(at - 1, at + 1).matches("[a1]{2}");
    }

    private String count(byte[] file, String text) throws IOException {
        KeywordSettings settings = new KeywordSettings(job);
        Dictionary dictionary = new Dictionary(settings);
        dictionary.read("words.txt", new ByteArrayInputStream(file));
        return describe(new WordFinder(dictionary, settings.match).count(text));
    }

    private static String describe(Map<String, Long> counts) {
        return new TreeMap<>(counts).entrySet().stream().map(Object::toString).collect(joining(" "));
    }
}
