package org.odpskit.jobs.keywords;

import java.text.Normalizer;
import java.util.stream.IntStream;

/** Brings text and words to one form, in which neither letter case nor full and half width differ. */
final class Folding {
    private static final int FIRST_WIDTH_FORM = 0xFF00;
    private static final int IDEOGRAPHIC_SPACE = 0x3000;
    private static final int NO_BREAK_SPACE = 0xA0;

    /** NFKC for the block of full-width and half-width forms only: elsewhere it would turn "Cola™" into "ColaTM". */
    private static final String[] USUAL_WIDTH = IntStream.rangeClosed(FIRST_WIDTH_FORM, 0xFFEF)
            .mapToObj(form -> Normalizer.normalize(String.valueOf((char) form), Normalizer.Form.NFKC))
            .toArray(String[]::new);

    private Folding() {}

    static String fold(String text) {
        StringBuilder folded = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int c = Character.toLowerCase(Character.toUpperCase(text.codePointAt(i)));
            if (c >= FIRST_WIDTH_FORM && c < FIRST_WIDTH_FORM + USUAL_WIDTH.length) {
                folded.append(USUAL_WIDTH[c - FIRST_WIDTH_FORM]);
            } else {
                folded.appendCodePoint(c == IDEOGRAPHIC_SPACE || c == NO_BREAK_SPACE ? ' ' : c);
            }
        }
        // Half-width kana, and accents as some systems store them, come as a letter and a separate mark.
        return Normalizer.normalize(folded, Normalizer.Form.NFC);
    }
}
