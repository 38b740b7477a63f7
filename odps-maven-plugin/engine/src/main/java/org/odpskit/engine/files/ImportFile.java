package org.odpskit.engine.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;

/** A file to import, and the wording of where in it something went wrong. */
record ImportFile(Path file, Charset charset, boolean quotes) {

    static ImportFile of(Path file, ImportOptions options) {
        ImportFile source = new ImportFile(file, charset(options.charset()), !options.noQuotes());
        if (!Files.exists(file)) {
            throw new UserException(
                    "There is no file " + source.name() + ".",
                    "Check the path, which is relative to the folder where mvn was started.");
        }
        if (!Files.isRegularFile(file)) {
            throw new UserException(source.name() + " is a folder or a pipe.", "Name one CSV or TSV file.");
        }
        if (isWorkbook(file)) {
            throw new UserException(
                    source.name() + " is a spreadsheet's own format.", "Save the sheet as CSV UTF-8, and import that.");
        }
        return source;
    }

    static boolean isWorkbook(Path file) {
        return file.toString().matches("(?is).*\\.(xlsx?|ods|numbers)");
    }

    private static Charset charset(@Nullable String name) {
        try {
            return name == null ? StandardCharsets.UTF_8 : Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    "There is no charset " + Wording.quote(String.valueOf(name)) + ".",
                    "Use a name such as UTF-8, GBK, UTF-16 or windows-1252.",
                    e);
        }
    }

    /** A path as a message shows it: relative, if it lies below the working directory. */
    static String display(Path file) {
        Path here = Path.of("").toAbsolutePath();
        return (file.startsWith(here) && !file.equals(here) ? here.relativize(file) : file).toString();
    }

    String name() {
        return display(file);
    }

    UserException atLine(long line, String problem, String nextStep) {
        return new UserException(name() + ", line " + line + ": " + problem, nextStep);
    }

    UserException atCell(long line, String column, String problem, String nextStep) {
        return new UserException(name() + ", line " + line + ", column " + column + ": " + problem, nextStep);
    }

    UserException unreadable(IOException cause) {
        if (cause instanceof ZipException || cause instanceof EOFException) {
            return new UserException(
                    name() + " is cut short, damaged or not in gzip format.",
                    "Fetch it again, or drop .gz from its name if it is already unpacked.",
                    cause);
        }
        return UserException.cannot("read " + name(), cause);
    }
}
