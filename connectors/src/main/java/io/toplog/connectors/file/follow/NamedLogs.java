package io.toplog.connectors.file.follow;

import io.toplog.config.Job;
import io.toplog.connectors.file.LogNames;
import io.toplog.connectors.file.lines.InputText;
import io.toplog.core.StopException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The files that {@code source.files} stands for at this moment. */
public final class NamedLogs {

    private NamedLogs() {}

    /** Refuses to begin without the right to read the logs. One that does not exist may yet come. */
    public static void check(List<String> patterns, Consumer<String> say) {
        for (String pattern : patterns) {
            if (Files.isDirectory(Path.of(pattern))) {
                throw StopException.of(
                        "cannot read " + pattern + ": it is a folder; name its files, as in " + Path.of(pattern, "*"));
            }
            Collection<LogPaths.Entry> entries =
                    new LogPaths(List.of(pattern), NamedLogs::refuse).list().values();
            for (LogPaths.Entry entry : entries) {
                if (!entry.isRotated() && InputText.isDenied(entry.path())) {
                    refuse(entry.path(), new AccessDeniedException(""));
                }
            }
            if (entries.stream().noneMatch(LogPaths.Entry::named)) {
                say.accept("there is no file " + pattern + " yet");
            }
        }
    }

    private static void refuse(Path path, IOException cause) {
        throw StopException.of(Positions.describe(path, cause), cause);
    }

    /** The files that a command names, or else the job's. It is empty for a job that reads Kafka. */
    public static List<String> or(List<String> named, Job job) {
        return named.isEmpty() && !job.files().isEmpty() ? present(job.files()) : named;
    }

    /** With the rotated files beside them, and without copies or backups; oldest first. It fails if there is none. */
    static List<String> present(List<String> patterns) {
        LogPaths paths = new LogPaths(patterns, NamedLogs::refuse);
        while (true) {
            List<ListedFile> files = paths.list().values().stream()
                    .filter(entry -> entry.named() || !LogNames.isBackup(LogPaths.name(entry.path())))
                    .sorted(Comparator.comparingLong(
                                    (LogPaths.Entry entry) -> entry.stamp().modifiedNanos())
                            .thenComparing(LogPaths.Entry::path))
                    .map(entry -> new ListedFile(entry, null, 0))
                    .toList();
            if (files.isEmpty()) {
                throw StopException.of("there is no file " + String.join(" or ", patterns));
            }
            try {
                Set<ListedFile> own = new HashSet<>(new Matching(files, List.of()).fresh);
                return files.stream()
                        .filter(file -> own.contains(file) || file.stamp().size() == 0)
                        .map(file -> file.path().toString())
                        .toList();
            } catch (MovedException rotatedJustNow) {
                // The next listing shows the outcome.
            } catch (IOException unreadable) {
                // Whoever reads that file names it, and says why.
                return files.stream().map(file -> file.path().toString()).toList();
            }
        }
    }
}
