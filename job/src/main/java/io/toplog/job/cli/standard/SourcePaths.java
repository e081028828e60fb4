package io.toplog.job.cli.standard;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the files that a shell has named into the paths and globs that go on matching the same logs as they rotate. */
final class SourcePaths {
    /** What logrotate and its kin put behind a name: a number or a date, and the extension of an archive. */
    private static final Pattern ROTATED = Pattern.compile(
            "(?s)(.+?)(?:\\.\\d{1,4}|[._-]\\d{4}-?\\d\\d-?\\d\\d(?:[T_-]?\\d+)*+)?(?:\\.(?:gz|zst))?\\z");

    /** A server that names each day's file, as in {@code u_ex260115.log} and {@code access.2026-01-15.log}. */
    private static final Pattern DATED =
            Pattern.compile("(?s)(.*?)(?<!\\d)((?:\\d{4}-\\d\\d-\\d\\d|\\d{6})[\\dT_.-]*)(\\.[A-Za-z]+)");

    /** The files of one log: {@code before}, the shape of a date or nothing, {@code after}, and what rotating adds. */
    private record Log(Path folder, String before, String date, String after) {
        static Log of(Path file) {
            String stem = ROTATED.matcher(file.getFileName().toString()).replaceFirst("$1");
            Matcher dated = DATED.matcher(stem);
            Path folder = Objects.requireNonNull(file.getParent());
            return dated.matches()
                    ? new Log(folder, dated.group(1), dated.group(2).replaceAll("\\d", "0"), dated.group(3))
                    : new Log(folder, stem, "", "");
        }
    }

    private SourcePaths() {}

    /** Takes absolute paths. A file that is named alone stays as it is. */
    static List<String> of(List<Path> files) {
        Map<Log, List<Path>> logs = files.stream()
                .distinct()
                .collect(Collectors.groupingBy(Log::of, LinkedHashMap::new, Collectors.toList()));
        List<String> paths = new ArrayList<>();
        logs.forEach((log, named) ->
                paths.addAll(named.size() == 1 ? literally(named) : globs(log).orElse(literally(named))));
        return paths;
    }

    /** The widest that take in no other file, such as {@code access.log.bak} or another site's {@code access.log-shop}. */
    private static Optional<List<String>> globs(Log log) {
        String[] names = log.folder.toFile().list();
        if (names == null) {
            return Optional.empty();
        }
        Map<Boolean, List<String>> byOwn = Stream.of(names)
                .filter(name -> name.startsWith(log.before))
                .collect(Collectors.partitioningBy(
                        name -> Log.of(log.folder.resolve(name)).equals(log)));
        List<String> others = Objects.requireNonNull(byOwn.get(false));
        String start = literal(log.folder).replaceFirst("/?\\z", "/") + escaped(log.before);
        if (!log.after.isEmpty()) {
            String digits = log.date.replaceAll("\\d", "[0-9]");
            return Stream.of("*", "[0-9]*", digits)
                    .map(date -> date + log.after + "*")
                    .filter(end -> matchesNone(escaped(log.before) + end, others))
                    .findFirst()
                    .map(end -> List.of(start + end));
        }
        if (others.isEmpty()) {
            return Optional.of(List.of(start + "*"));
        }
        List<String> rotated = Objects.requireNonNull(byOwn.get(true)).stream()
                .map(name -> name.substring(log.before.length()).replaceFirst("(?s)(.)\\d.*", "$1[0-9]*"))
                .filter(end -> !end.isEmpty())
                .map(end -> end.endsWith("*") ? end : end + "*")
                .toList();
        return Optional.of(Stream.concat(
                                Stream.of(literal(log.folder.resolve(log.before))),
                                rotated.stream().sorted().map(end -> start + end))
                        .distinct()
                        .toList())
                .filter(all -> rotated.stream().allMatch(end -> matchesNone(escaped(log.before) + end, others)));
    }

    private static boolean matchesNone(String glob, List<String> names) {
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
        return names.stream().map(Path::of).noneMatch(matcher::matches);
    }

    private static List<String> literally(List<Path> files) {
        return files.stream().map(SourcePaths::literal).toList();
    }

    /** A name is a glob only if it has a wildcard, so only then does a backslash escape. */
    private static String literal(Path path) {
        return Stream.of(path.toString().split("/", -1))
                .map(name -> name.matches("(?s).*[*?\\[{].*") ? escaped(name) : name)
                .collect(Collectors.joining("/"));
    }

    /** A star goes into brackets, as two in a row are refused. */
    private static String escaped(String name) {
        return name.replaceAll("[?\\[{\\\\]", "\\\\$0").replace("*", "[*]");
    }
}
