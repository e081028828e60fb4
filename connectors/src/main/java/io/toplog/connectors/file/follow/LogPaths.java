package io.toplog.connectors.file.follow;

import io.toplog.connectors.file.LogNames;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the files that paths and globs name, and the rotated files beside them. */
final class LogPaths {

    /**
     * A file in a listing.
     *
     * @param log the path under which it was written, as far as its name tells
     * @param named a path or glob names it; otherwise it only lies beside such a file
     */
    record Entry(Path path, Path log, boolean named, Stamp stamp) {

        boolean isRotated() {
            return !path.equals(log);
        }
    }

    /** Names in one folder. Each stands for itself too, so that a path with brackets in it needs no escapes. */
    private static final class Names {

        private final Set<String> plain = new TreeSet<>();
        private final Map<String, PathMatcher> globs = new HashMap<>();

        Names add(String name) {
            plain.add(name);
            if (name.chars().anyMatch(sign -> "*?[{".indexOf(sign) >= 0)) {
                try {
                    globs.put(name, FileSystems.getDefault().getPathMatcher("glob:" + name));
                } catch (PatternSyntaxException noGlob) {
                    // It is a plain name, then.
                }
            }
            return this;
        }

        /** As in a shell, a wildcard finds no hidden file. Editors and rsync keep their copies in those. */
        boolean match(String name) {
            return plain.contains(name)
                    || globs.entrySet().stream()
                            .anyMatch(glob ->
                                    (!name.startsWith(".") || glob.getKey().startsWith("."))
                                            && glob.getValue().matches(Path.of(name)));
        }
    }

    /** What a path is to us, which never changes. */
    private record Role(Path log, boolean named, boolean listed) {}

    private final Map<Path, Names> byFolder = new LinkedHashMap<>();
    private final BiConsumer<Path, IOException> trouble;
    private final Map<Names, Map<Path, Role>> roles = new HashMap<>();

    /** Takes absolute paths, and tells {@code trouble} of what is there and cannot be looked at. */
    LogPaths(List<String> patterns, BiConsumer<Path, IOException> trouble) {
        this.trouble = trouble;
        for (String pattern : patterns) {
            Path path = Path.of(pattern);
            byFolder.computeIfAbsent(Objects.requireNonNullElse(path.getParent(), path), folder -> new Names())
                    .add(name(path));
        }
    }

    static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    /** By inode, so that a file with several names is there once: under its live name, if it has one. */
    Map<String, Entry> list() {
        Map<String, Entry> files = new LinkedHashMap<>();
        byFolder.forEach((pattern, names) -> {
            Map<Path, Role> known = roles.getOrDefault(names, Map.of());
            Map<Path, Role> present = new HashMap<>();
            for (Path folder : folders(pattern)) {
                for (Path path : children(folder, names)) {
                    Role role = known.containsKey(path) ? known.get(path) : role(path, names);
                    present.put(path, role);
                    if (role.listed) {
                        entry(path, role).ifPresent(entry -> files.merge(entry.stamp.inode(), entry, LogPaths::better));
                    }
                }
            }
            roles.put(names, present);
        });
        return files;
    }

    private static Role role(Path path, Names names) {
        String name = name(path);
        String stem = LogNames.stem(name);
        boolean named = names.match(name);
        return new Role(
                path.resolveSibling(stem),
                named,
                named || names.match(stem) || names.match(LogNames.withoutEnding(name)));
    }

    private static Entry better(Entry one, Entry other) {
        Comparator<Entry> order = Comparator.comparing((Entry entry) -> !entry.named)
                .thenComparing(Entry::isRotated)
                .thenComparing(Entry::path);
        return order.compare(one, other) <= 0 ? one : other;
    }

    private Optional<Entry> entry(Path path, Role role) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            if (file.isRegularFile()) {
                return Optional.of(new Entry(path, role.log, role.named, Stamp.of(path, file)));
            } else if (role.named && file.isOther()) {
                trouble.accept(path, new IOException("it is a pipe or a device, and only files are followed"));
            }
        } catch (NoSuchFileException gone) {
            // A dead link, or it was renamed just now.
        } catch (IOException e) {
            trouble.accept(path, e);
        }
        return Optional.empty();
    }

    private List<Path> folders(Path pattern) {
        Path parent = pattern.getParent();
        if (parent == null || Files.isDirectory(pattern)) {
            return List.of(pattern);
        }
        Names names = new Names().add(name(pattern));
        return folders(parent).stream()
                .flatMap(folder -> names.globs.isEmpty()
                        ? Stream.of(folder.resolve(name(pattern)))
                        : children(folder, names).stream().filter(child -> names.match(name(child))))
                .toList();
    }

    private List<Path> children(Path folder, Names names) {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            entries.forEach(children::add);
        } catch (NoSuchFileException | NotDirectoryException notYet) {
            return List.of();
        } catch (IOException | DirectoryIteratorException e) {
            trouble.accept(folder, e instanceof IOException failure ? failure : new IOException(e.getCause()));
            // A folder that cannot be listed may still let its files be opened.
            return names.plain.stream().map(folder::resolve).toList();
        }
        return children;
    }
}
