package io.toplog.connectors.file.follow;

import io.toplog.connectors.file.LogNames;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which file goes on from which position. It looks at what the files hold now, and never at how they came to, so
 * it is the same for every kind of rotation, and whether or not the job ran meanwhile.
 *
 * <ol>
 *   <li>A rotated file is a <i>copy</i> if another file of its log begins with all that it holds. It is left alone, as it
 *       is being written by gzip or copytruncate, or has nothing of its own.
 *   <li>A file goes on from a position if it has the position's first lines, and its last line in the same place. A
 *       rotated file that ends before that place does so too, and has nothing to read: copytruncate may have made its
 *       copy before the last lines came.
 *   <li>Any other file is new.
 * </ol>
 *
 * <p>A position goes to one file only, of its own log or with its inode. So two servers' files that have equal lines are
 * both read. The positions that have come furthest choose first, as one that has passed only a header fits many files.
 */
final class Matching {

    /** Lines may be written for so long after a copy was, before the truncation. */
    private static final long COPYING_NANOS = Duration.ofMinutes(10).toNanos();

    /** The file of each position that has one. */
    final Map<Position, ListedFile> continued = new LinkedHashMap<>();

    final List<ListedFile> fresh = new ArrayList<>();

    private final Set<Path> livePaths = new HashSet<>();
    /** By name, the logs that have a live file. */
    private final Map<String, Set<Path>> homes = new HashMap<>();
    /** The files that have changed since a position had them, or that none had. */
    private final Set<ListedFile> open = new LinkedHashSet<>();

    private final Map<ListedFile, Position> unchanged = new LinkedHashMap<>();

    Matching(Collection<ListedFile> files, Collection<Position> positions) throws IOException {
        Map<Stamp, Position> byStamp = new HashMap<>();
        positions.forEach(
                position -> byStamp.merge(position.stamp, position, (one, other) -> one.goneSince == 0 ? one : other));
        for (ListedFile file : files) {
            if (!file.isRotated()) {
                livePaths.add(file.path());
            }
            Position owner = byStamp.get(file.stamp());
            if (owner != null) {
                unchanged.put(file, owner);
            } else if (file.stamp().size() > 0) {
                open.add(file);
            }
        }
        Map<Path, List<ListedFile>> logs = Map.of();
        if (!open.isEmpty()) {
            findHomes(files, positions);
            logs = Stream.concat(open.stream(), unchanged.keySet().stream())
                    .collect(Collectors.groupingBy(file -> home(file.entry.log())));
        }
        for (List<ListedFile> log : logs.values()) {
            dropCopies(log);
        }
        unchanged.forEach((file, owner) -> continued.put(owner, file));
        if (!open.isEmpty()) {
            choose(positions, logs);
        }
        fresh.addAll(open);
    }

    private void findHomes(Collection<ListedFile> files, Collection<Position> positions) {
        Stream.concat(
                        files.stream()
                                .map(file -> file.entry)
                                .filter(entry -> !entry.isRotated())
                                .map(LogPaths.Entry::log),
                        positions.stream()
                                .filter(position -> position.file == null && position.goneSince == 0)
                                .map(position -> position.path)
                                .filter(path -> path.equals(logOf(path))))
                .forEach(log -> homes.computeIfAbsent(LogPaths.name(log), name -> new HashSet<>())
                        .add(log));
    }

    static Path logOf(Path file) {
        return file.resolveSibling(LogNames.stem(LogPaths.name(file)));
    }

    /** Rotated files in a folder of their own, as with logrotate's olddir, belong to the one live file of their name. */
    private Path home(Path log) {
        Set<Path> live = homes.getOrDefault(LogPaths.name(log), Set.of());
        return live.size() == 1 ? live.iterator().next() : log;
    }

    /** Of equal files the last stays: one that is being read already, and a plain one before an archive. */
    private void dropCopies(List<ListedFile> log) throws IOException {
        List<ListedFile> changed = log.stream().filter(open::contains).toList();
        List<ListedFile> suspects = new ArrayList<>();
        for (ListedFile file : changed) {
            suspects.add(file.isPacked() ? 0 : suspects.size(), file);
        }
        // A short file that has been read as itself stays so, although its successor begins with the same lines.
        log.stream()
                .filter(file -> !changed.isEmpty() && unchanged.containsKey(file))
                .filter(file -> file.hasLeft() || headOf(file).isFull())
                .forEach(suspects::add);
        for (ListedFile suspect : suspects) {
            for (ListedFile other :
                    !suspect.isRotated() ? List.<ListedFile>of() : open.contains(suspect) ? log : changed) {
                if (!other.equals(suspect)
                        && (open.contains(other) || unchanged.containsKey(other))
                        && isCopy(suspect, other)) {
                    open.remove(suspect);
                    unchanged.remove(suspect);
                    break;
                }
            }
        }
    }

    private Head headOf(ListedFile unchangedFile) {
        return Objects.requireNonNull(unchanged.get(unchangedFile)).head;
    }

    private boolean isCopy(ListedFile suspect, ListedFile other) throws IOException {
        Head start = open.contains(suspect) ? suspect.head() : headOf(suspect);
        if (!(open.contains(other) ? other.head() : headOf(other)).agreesWith(start)
                || !other.head().startsWith(suspect.head())) {
            return false;
        }
        // The names spare unpacking an archive again and again while it grows.
        String name = suspect.path().toString();
        if (!other.hasLeft() && (name.equals(other.path() + ".gz") || name.equals(other.path() + ".zst"))) {
            return true;
        }
        Optional<LineMark> end = suspect.end();
        return end.isEmpty() || other.fit(end.get()) == LineMark.Fit.THAT_LINE;
    }

    private void choose(Collection<Position> positions, Map<Path, List<ListedFile>> logs) throws IOException {
        Map<String, ListedFile> byInode = new HashMap<>();
        open.forEach(file -> byInode.put(file.stamp().inode(), file));
        List<Position> free = positions.stream()
                .filter(position -> !continued.containsKey(position))
                .sorted(Comparator.comparingLong((Position position) -> -position.reach())
                        .thenComparing(position -> position.goneSince != 0))
                .toList();
        for (Position position : free) {
            ListedFile hinted = byInode.get(position.stamp.inode());
            List<ListedFile> kin = logs.getOrDefault(home(logOf(position.path)), List.of());
            // A live file under another inode comes last: more often it is a successor that begins alike than a new
            // edition.
            List<ListedFile> candidates = Stream.of(
                            kin.stream().filter(file -> file.equals(hinted)),
                            kin.stream().filter(ListedFile::isRotated),
                            Stream.ofNullable(hinted),
                            kin.stream())
                    .flatMap(some -> some)
                    .filter(open::contains)
                    .distinct()
                    .toList();
            ListedFile chosen = successor(position, candidates);
            if (chosen != null) {
                open.remove(chosen);
                continued.put(position, chosen);
            }
        }
    }

    private @Nullable ListedFile successor(Position position, List<ListedFile> candidates) throws IOException {
        LineMark last = position.last;
        ListedFile shorter = null;
        for (ListedFile file : candidates) {
            if (last == null) {
                if (position.read == Position.Read.PASSED_OVER
                        && file.isRotated()
                        && file.head().equals(position.head)) {
                    return file;
                }
            } else if (file.head().agreesWith(position.head)) {
                LineMark.Fit fit = file.fit(last);
                if (fit == LineMark.Fit.THAT_LINE) {
                    return file;
                } else if (fit == LineMark.Fit.LESS
                        && mayBeShortCopy(position, file)
                        && (shorter == null
                                || file.stamp().modifiedNanos()
                                        < shorter.stamp().modifiedNanos())) {
                    shorter = file;
                }
            }
        }
        return shorter;
    }

    /** Files may be alike for longer than a head, so a short one needs more to speak for it: that it came of a truncation. */
    private boolean mayBeShortCopy(Position position, ListedFile file) throws IOException {
        if (!file.isRotated() || file.head().size() == 0) {
            return false;
        }
        if (position.endOfCopy != null) {
            return file.fit(position.endOfCopy) == LineMark.Fit.THAT_LINE;
        }
        return !file.head().isFull()
                || (livePaths.contains(position.path)
                        && file.stamp().modifiedNanos() >= position.stamp.modifiedNanos() - COPYING_NANOS);
    }
}
