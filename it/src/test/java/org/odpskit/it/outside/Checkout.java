package org.odpskit.it.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import org.odpskit.it.support.Repository;

/** A git repository of our sources as they are now, committed or not, in which a test may do as a new user would. */
record Checkout(Path folder) {
    private static final Set<String> NOT_SOURCES = Set.of("target", "warehouse", ".git");

    static Checkout copyTo(Path folder) throws IOException {
        Path root = Repository.ROOT;
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path from, BasicFileAttributes attributes) throws IOException {
                if (!isSource(from)) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Files.createDirectories(folder.resolve(root.relativize(from)));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path from, BasicFileAttributes attributes) throws IOException {
                if (isSource(from)) {
                    Files.copy(from, folder.resolve(root.relativize(from)));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        Checkout checkout = new Checkout(folder);
        checkout.git("init");
        checkout.git("add", "--all");
        checkout.git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=Sources");
        return checkout;
    }

    /** Two of our Java packages have such names too, but those do not lie beside a POM. */
    private static boolean isSource(Path path) {
        return !(NOT_SOURCES.contains(path.getFileName().toString()) && Files.exists(path.resolveSibling("pom.xml")));
    }

    Checkout cloneTo(Path other) throws IOException {
        git("clone", folder.toUri().toString(), other.toString());
        return new Checkout(other);
    }

    /** What git reports as changed or new. */
    String changes() throws IOException {
        return git("status", "--porcelain");
    }

    private String git(String... arguments) throws IOException {
        ProcessBuilder git =
                new ProcessBuilder("git").directory(folder.toFile()).redirectErrorStream(true);
        git.command().addAll(List.of(arguments));
        // Neither the developer's own configuration nor a calling hook's repository has a say here.
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        git.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
        Process process = git.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
