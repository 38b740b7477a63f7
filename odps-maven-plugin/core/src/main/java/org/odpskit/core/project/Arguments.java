package org.odpskit.core.project;

import static java.util.Objects.requireNonNullElseGet;

import java.util.ArrayList;
import java.util.List;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;

/** Splits a line of arguments at white space. Single or double quotes keep words together; nothing is escaped. */
public final class Arguments {
    private Arguments() {}

    public static List<String> split(String line) {
        List<String> arguments = new ArrayList<>();
        StringBuilder argument = null;
        char quote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (argument != null) {
                    arguments.add(argument.toString());
                }
                argument = null;
                continue;
            }
            argument = requireNonNullElseGet(argument, StringBuilder::new);
            if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else if (c == quote) {
                quote = 0;
            } else {
                argument.append(c);
            }
        }
        if (quote != 0) {
            throw new UserException(
                    "The arguments " + Wording.quote(line) + " open a quote that is never closed.",
                    "Close it, or put that argument in quotes of the other kind.");
        }
        if (argument != null) {
            arguments.add(argument.toString());
        }
        return arguments;
    }
}
