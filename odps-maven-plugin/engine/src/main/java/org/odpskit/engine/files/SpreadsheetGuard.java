package org.odpskit.engine.files;

import java.util.regex.Pattern;

/**
 * Puts an apostrophe before what a spreadsheet would run as a formula or shorten as a number. Text that already looks
 * guarded gets another one, so that guarding can be undone.
 */
final class SpreadsheetGuard {
    static final int EXACT_DIGITS = 15;

    private static final Pattern AT_RISK =
            Pattern.compile("'*(?:[\t\r\n]|\\h*[=+\\-@＝＋－＠]|(?:[0-9]{" + (EXACT_DIGITS + 1) + ",}|0[0-9]+)$)");

    private SpreadsheetGuard() {}

    static String add(String text) {
        return AT_RISK.matcher(text).lookingAt() ? "'" + text : text;
    }

    static String remove(String text) {
        return text.startsWith("'") && AT_RISK.matcher(text).lookingAt() ? text.substring(1) : text;
    }
}
