package io.toplog.connectors.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.FileRecords;
import io.toplog.connectors.file.LogNames;
import io.toplog.core.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Says which files hold one log's lines now, however it is rotated. A file is known by its first bytes, unpacked, so a copy or an
 * archive takes the place of what it was made from, and never stands beside it.
 */
final class RotatedLog {
    private static final int HEAD_BYTES = 4 << 10;
    private static final int MOST_LISTINGS = 5;

    /** A file as the folder lists it. While this stays the same, so does its head. */
    private record Listed(Path path, Object key, long size, FileTime modified) {}

    private static final class Version {
        final Listed listed;
        final FileRange file;
        final String head;
        private long length = -1;

        Version(Listed listed, FileRange file, String head) {
            this.listed = listed;
            this.file = file;
            this.head = head;
        }

        boolean isPlain() {
            return file.medium() == FileRange.Medium.PLAIN;
        }

        /** Of its text. An archive is unpacked for it, unless it is just being made. */
        long length() {
            if (isPlain() || hasPlainTwin(listed.path)) {
                return isPlain() ? listed.size : 0;
            }
            if (length < 0) {
                length = 0;
                try (InputStream text = FileRecords.text(file.path())) {
                    byte[] some = new byte[HEAD_BYTES];
                    for (int count; (count = text.read(some)) >= 0; ) {
                        length += count;
                    }
                } catch (IOException | StopException cutShort) {
                    // It has as much as could be read.
                }
            }
            return length;
        }
    }

    /** Of files that begin alike, the longest comes first, and of equals a plain one. */
    private static final Comparator<Version> FULLEST_FIRST = Comparator.comparingInt((Version one) -> one.head.length())
            .thenComparing(one -> one.head)
            .thenComparingLong(Version::length)
            .thenComparing(Version::isPlain)
            .reversed()
            .thenComparing(one -> one.listed.path);

    private final Path base;
    private final Set<Path> named;

    /** The file that is being written was named, so whatever is rotated from now on belongs to the log. */
    private final boolean live;

    /** The heads of the rotated files that were there at the start, and were not named. */
    private final List<String> unwanted;

    private Map<Listed, Version> versions = Map.of();
    private List<Version> present = List.of();

    private RotatedLog(Path base, List<Path> named) throws IOException {
        this.base = base;
        this.named = Set.copyOf(named);
        live = named.stream().anyMatch(path -> real(path).equals(base));
        List<Version> all = look();
        present = all.stream().filter(one -> named.contains(one.listed.path)).toList();
        unwanted = all.stream()
                .map(one -> one.head)
                .filter(head -> !head.isEmpty() && present.stream().noneMatch(one -> one.head.startsWith(head)))
                .toList();
    }

    /** The logs that these files are parts of. */
    static List<RotatedLog> of(List<Path> named) throws IOException {
        Map<Path, List<Path>> byBase = new LinkedHashMap<>();
        named.forEach(path -> byBase.computeIfAbsent(base(real(path)), absent -> new ArrayList<>())
                .add(path));
        List<RotatedLog> logs = new ArrayList<>();
        for (Map.Entry<Path, List<Path>> log : byBase.entrySet()) {
            logs.add(new RotatedLog(log.getKey(), log.getValue()));
        }
        return logs;
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException goneMeanwhile) {
            return path;
        }
    }

    private static Path base(Path path) {
        return path.resolveSibling(LogNames.stem(String.valueOf(path.getFileName())));
    }

    List<FileRange> files() throws IOException {
        List<Version> found = new ArrayList<>();
        for (Version version : look()) {
            if (!version.head.isEmpty()
                    && belongs(version)
                    && found.stream().noneMatch(fuller -> fuller.head.startsWith(version.head))) {
                found.add(version);
            }
        }
        present = found;
        return found.stream().map(one -> one.file).toList();
    }

    private boolean belongs(Version version) {
        String head = version.head;
        if (unwanted.stream().anyMatch(other -> other.startsWith(head) || (!live && head.startsWith(other)))) {
            return false;
        }
        return named.contains(version.listed.path)
                || (live && base(version.listed.path).equals(base))
                || present.stream().anyMatch(earlier -> !earlier.head.isEmpty() && head.startsWith(earlier.head));
    }

    /** A rotation renames one file after another, so the folder is looked at until it has held still. */
    private List<Version> look() throws IOException {
        List<Listed> listing = list();
        for (int tried = 1; ; tried++) {
            Map<Listed, Version> now = new HashMap<>();
            for (Listed listed : listing) {
                Optional.ofNullable(versions.get(listed))
                        .or(() -> read(listed))
                        .ifPresent(version -> now.put(listed, version));
            }
            List<Listed> again = list();
            if (isStill(listing, again)) {
                versions = now;
                return now.values().stream().sorted(FULLEST_FIRST).toList();
            }
            if (tried == MOST_LISTINGS) {
                throw StopException.of(base + " was rotated while it was read; ask again");
            }
            listing = again;
        }
    }

    private static boolean isStill(List<Listed> before, List<Listed> after) {
        return before.size() == after.size()
                && IntStream.range(0, before.size()).allMatch(index -> {
                    Listed was = before.get(index);
                    Listed is = after.get(index);
                    return was.path.equals(is.path) && was.key.equals(is.key) && was.size <= is.size;
                });
    }

    /** The named files, those with a rotated name, and those that were the log's under any other. */
    private List<Listed> list() throws IOException {
        Set<Path> paths = new TreeSet<>(named);
        try (DirectoryStream<Path> folder = Files.newDirectoryStream(requireNonNull(base.getParent()))) {
            folder.forEach(paths::add);
        } catch (AccessDeniedException | NoSuchFileException onlyTheNamedOnes) {
            // A folder may let its files be read, and not be listed.
        }
        Set<Object> keys = present.stream().map(one -> one.listed.key).collect(Collectors.toSet());
        List<Listed> listing = new ArrayList<>();
        for (Path path : paths) {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                Object key = requireNonNullElse(file.fileKey(), path);
                if (file.isRegularFile() && (named.contains(path) || base(path).equals(base) || keys.contains(key))) {
                    listing.add(new Listed(path, key, file.size(), file.lastModifiedTime()));
                }
            } catch (FileSystemException goneOrNotOurs) {
                // Such as a link that leads nowhere.
            }
        }
        return listing;
    }

    /** A named file that cannot be read is a failure, as its lines would be missing without a word. */
    private Optional<Version> read(Listed listed) {
        try {
            FileRange file = FileRange.whole(listed.path.toString());
            try (InputStream text = FileRecords.text(file.path())) {
                return Optional.of(new Version(listed, file, head(text)));
            }
        } catch (IOException | StopException e) {
            if (named.contains(listed.path) && Files.isRegularFile(listed.path) && !hasPlainTwin(listed.path)) {
                throw e instanceof StopException stop
                        ? stop
                        : StopException.of("cannot read " + listed.path + ": " + e.getMessage(), e);
            }
            return Optional.empty();
        }
    }

    /** A writer that does not append goes on at its old place after a truncation, so each of its files begins with zeros. */
    private static String head(InputStream text) throws IOException {
        byte[] zeros = new byte[HEAD_BYTES];
        for (long passed = 0; ; passed += HEAD_BYTES) {
            byte[] some = text.readNBytes(HEAD_BYTES);
            int first = Arrays.mismatch(some, zeros);
            if (first == some.length) {
                return "";
            } else if (first >= 0) {
                return (passed + first) + " " + new String(some, first, some.length - first, ISO_8859_1)
                        + new String(text.readNBytes(first), ISO_8859_1);
            }
        }
    }

    /** Then it is still being packed. */
    private static boolean hasPlainTwin(Path archive) {
        String plain = archive.toString().replaceFirst("\\.(gz|zst)$", "");
        return !plain.equals(archive.toString()) && Files.isRegularFile(Path.of(plain));
    }
}
