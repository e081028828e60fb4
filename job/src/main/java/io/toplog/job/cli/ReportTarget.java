package io.toplog.job.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.core.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The file that a report becomes. It has addresses, so it is for its owner alone, and it appears whole or not at all. */
record ReportTarget(Path path) {
    private static final String HTML = "<!doctype html";

    /** Refuses at once what would fail, or would destroy something, after a long reading. */
    static ReportTarget of(Path given) throws IOException {
        if (Files.isDirectory(given)) {
            throw failure(given, "it is a folder");
        }
        if (Files.exists(given) && !Files.isRegularFile(given)) {
            return new ReportTarget(given);
        }
        Path path = Files.exists(given) ? given.toRealPath() : given.toAbsolutePath();
        Path folder = requireNonNull(path.getParent());
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw failure(given, Files.isDirectory(folder) ? "permission denied" : "no such folder");
        }
        // In `report -o access.log*`, the shell makes the newest log the output.
        if (Files.exists(path) && Files.size(path) > 0 && !isHtml(path)) {
            throw failure(given, "it exists, and is no report; name another file with -o");
        }
        return new ReportTarget(path);
    }

    private static boolean isHtml(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(HTML.length()), ISO_8859_1).equalsIgnoreCase(HTML);
        } catch (AccessDeniedException e) {
            throw failure(path, "permission denied");
        }
    }

    void write(String html) {
        try {
            if (Files.exists(path) && !Files.isRegularFile(path)) {
                Files.write(path, html.getBytes(UTF_8));
                return;
            }
            Path draft = Files.createTempFile(requireNonNull(path.getParent()), ".toplog-", ".html");
            try {
                Files.move(Files.write(draft, html.getBytes(UTF_8)), path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw failure(path, String.valueOf(e.getMessage()));
        }
    }

    private static StopException failure(Path path, String cause) {
        return StopException.of("cannot write " + path + ": " + cause);
    }
}
