package org.odpskit.engine.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.error.Wording;

/** A file to import, and the wording of where in it something went wrong. */
record ImportFile(Path file, Charset charset, boolean quotes) {
    /** The first bytes of zip, bzip2, xz, zstd, 7z and rar files. */
    private static final Pattern PACKED =
            Pattern.compile("PK\\x03\\x04|BZh\\d1AY&|\\xFD7zXZ|\\x28\\xB5\\x2F\\xFD|7z\\xBC\\xAF|Rar!\\x1A");

    static ImportFile of(Path file, ImportOptions options) {
        ImportFile source = new ImportFile(file, charset(options.charset()), !Boolean.TRUE.equals(options.noQuotes()));
        if (!Files.exists(file)) {
            throw new UserException(
                    "There is no file " + source.name() + ".",
                    "Check the path, which is relative to the folder where mvn was started.");
        }
        if (!Files.isRegularFile(file)) {
            throw new UserException(
                    source.name() + " is not a regular file.", "Save the rows in a file, and name that.");
        }
        if (isWorkbook(file)) {
            throw new UserException(
                    source.name() + " is a spreadsheet's own format.", "Save the sheet as CSV UTF-8, and import that.");
        }
        source.refuseMisnamed();
        return source;
    }

    /** Such files would otherwise be blamed on their charset. */
    private void refuseMisnamed() {
        String start;
        try (InputStream bytes = FileBytes.of(file)) {
            start = new String(bytes.readNBytes(8), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw unreadable(e);
        }
        if (start.startsWith("\u001f\u008b")) {
            throw new UserException(name() + " is compressed with gzip.", "Add .gz to its name, or unpack it.");
        }
        if (start.startsWith("PAR1\u0015") && FileFormat.of(file) != FileFormat.PARQUET) {
            throw new UserException(name() + " is a Parquet file.", "End its name in .parquet.");
        }
        if (PACKED.matcher(start).lookingAt()
                || file.toString().matches("(?is).*\\.(tar|tar\\.gz|tgz|orc|avro|snappy)")) {
            throw new UserException(
                    name() + " is an archive, or in a binary format that cannot be imported.",
                    "Unpack or convert it. An import takes CSV, TSV and JSON lines, plain or gzipped, Parquet, and"
                            + " folders of such files.");
        }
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

    /** The same file with one character for each byte. */
    ImportFile asBytes() {
        return new ImportFile(file, StandardCharsets.ISO_8859_1, quotes);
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

    /** Whether it has no bytes, once unpacked. */
    boolean isEmpty() {
        try (InputStream bytes = FileBytes.of(file)) {
            return bytes.read() < 0;
        } catch (IOException e) {
            throw unreadable(e);
        }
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
