package io.toplog.connectors.file.follow;

import java.io.Closeable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The positions in all followed files, kept up with what happens to those. */
final class Positions implements Closeable {

    /** The lines of a file that comes back after longer are too old for a stream to count. */
    private static final long REMEMBERED_MILLIS = Duration.ofDays(31).toMillis();

    private static final int MOST_GONE = 1_000;

    private final List<String> patterns;
    private final LogPaths paths;
    private final Consumer<String> say;
    private final HeldFiles held = new HeldFiles();
    private final List<Position> all = new ArrayList<>();
    /** By log: up to when it had lines in files that were passed over, until its first event has been told of that. */
    final Map<Path, Long> missed = new HashMap<>();

    /** No listing has been made yet for these patterns. */
    private boolean beginning = true;

    /** Each position has its file among those of the last listing. */
    private boolean settled;

    private Map<String, ListedFile> files = Map.of();
    private Set<String> troubles = new HashSet<>();
    private Set<String> toldTroubles = Set.of();

    Positions(List<String> patterns, Consumer<String> say) {
        this.patterns = patterns;
        this.say = say;
        paths = new LogPaths(patterns, this::trouble);
    }

    List<Position> all() {
        return all;
    }

    static String describe(Path path, IOException cause) {
        return "cannot read " + path + ": "
                + (cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage());
    }

    /** It is told once for as long as it lasts. */
    private void trouble(Path path, IOException cause) {
        String line = describe(path, cause);
        if (troubles.add(line) && !toldTroubles.contains(line)) {
            say.accept(line);
        }
    }

    /** Whether no rotation has got in the way since the last look, so that no file is missing. */
    boolean areSettled() {
        return settled;
    }

    /** The file has turned out not to be what the last look found. */
    void doubt(Position position) {
        files.values().remove(position.file);
        position.file = null;
        position.stamp = new Stamp(position.stamp.inode(), -1, position.stamp.modifiedNanos());
        settled = false;
    }

    /** Lists the files, and gives each position its own. */
    void look(long now) {
        toldTroubles = troubles;
        troubles = new HashSet<>();
        try {
            Map<String, LogPaths.Entry> listing = paths.list();
            Map<String, ListedFile> found = open(listing, now);
            if (!settled || !found.equals(files)) {
                files = found;
                settled = match(listing, now);
            }
        } catch (IOException e) {
            settled = false;
            if (!(e instanceof MovedException)) {
                trouble(Path.of(patterns.get(0)), e);
            }
        }
        if (settled) {
            held.release(file -> file.isFinished(now)
                    && all.stream().noneMatch(position -> file.equals(position.file) && position.hasUnread(now)));
        }
    }

    /** The files that can be read, by inode. Those that have not changed are the same objects as before. */
    private Map<String, ListedFile> open(Map<String, LogPaths.Entry> listing, long now) throws IOException {
        Map<String, ListedFile> found = new LinkedHashMap<>();
        for (LogPaths.Entry entry : listing.values()) {
            ListedFile file = files.get(entry.stamp().inode());
            try {
                if (file == null || file.hasLeft() || !file.entry.equals(entry) || !settled) {
                    file = new ListedFile(entry, null, now);
                    if (!file.isPacked()) {
                        held.hold(file);
                    }
                }
                found.put(entry.stamp().inode(), file);
            } catch (MovedException e) {
                throw e;
            } catch (IOException e) {
                trouble(entry.path(), e);
            }
        }
        held.others(found.keySet(), now).forEach(file -> found.put(file.stamp().inode(), file));
        return found;
    }

    private boolean match(Map<String, LogPaths.Entry> listing, long now) throws IOException {
        Matching matching = new Matching(files.values(), all);
        boolean onlyGrown = matching.fresh.isEmpty()
                && all.stream().allMatch(position -> {
                    ListedFile file = matching.continued.get(position);
                    return file == null
                            ? position.goneSince != 0
                            : file.stamp().inode().equals(position.stamp.inode());
                });
        Set<Path> moving = onlyGrown ? Set.of() : moving(listing);
        Set<Path> known = !beginning
                ? Set.of()
                : all.stream()
                        .filter(position -> position.last != null)
                        .map(position -> Matching.logOf(position.path))
                        .collect(Collectors.toSet());
        for (Position position : all) {
            ListedFile file = matching.continued.get(position);
            if (file != null && !moving.contains(file.entry.log())) {
                move(position, file);
            } else {
                position.file = null;
                position.goneSince = position.goneSince == 0 && file == null ? now : position.goneSince;
            }
        }
        for (ListedFile file : matching.fresh) {
            if (!moving.contains(file.entry.log())) {
                Position position = new Position(file.path(), file.stamp(), file.head());
                position.file = file;
                if (beginning && !file.entry.named() && !known.contains(file.entry.log())) {
                    position.read = Position.Read.PASSED_OVER;
                    missed.merge(file.entry.log(), file.stamp().modifiedMillis(), Math::max);
                }
                all.add(position);
            }
        }
        forget(now);
        beginning &= !moving.isEmpty();
        return moving.isEmpty();
    }

    /** The logs that were being rotated while they were matched: a listing is no snapshot, and may miss a renamed file. */
    private Set<Path> moving(Map<String, LogPaths.Entry> before) throws IOException {
        Map<String, LogPaths.Entry> after = paths.list();
        Set<Path> moving = new HashSet<>();
        for (LogPaths.Entry was : before.values()) {
            LogPaths.Entry is = after.remove(was.stamp().inode());
            ListedFile file = files.get(was.stamp().inode());
            if (is == null
                    || !is.path().equals(was.path())
                    || is.stamp().size() < was.stamp().size()) {
                moving.add(was.log());
            } else if (file != null && !is.equals(was) && !file.isPacked()) {
                file.confirm();
            }
        }
        after.values().forEach(entry -> moving.add(entry.log()));
        return moving;
    }

    private static void move(Position position, ListedFile file) throws IOException {
        LineMark last = position.last;
        if (position.read == Position.Read.PASSED_OVER && file.entry.named()) {
            position.read = Position.Read.IN_PART;
        } else if (last != null && !position.stamp.equals(file.stamp())) {
            boolean whole = file.fit(last) == LineMark.Fit.THAT_LINE;
            position.read = whole ? Position.Read.IN_PART : Position.Read.ALL;
            position.head = whole ? file.head() : position.head;
            position.endOfCopy = whole ? null : file.end().orElse(null);
        }
        position.file = file;
        position.path = file.path();
        position.stamp = file.stamp();
        position.goneSince = 0;
    }

    private void forget(long now) {
        all.removeIf(position ->
                position.file == null && position.read != Position.Read.PASSED_OVER && position.last == null);
        all.removeIf(position -> position.goneSince != 0 && now - position.goneSince > REMEMBERED_MILLIS);
        all.removeAll(all.stream()
                .filter(position -> position.goneSince != 0)
                .sorted(Comparator.comparingLong(position -> -position.goneSince))
                .skip(Math.max(MOST_GONE, files.size()))
                .collect(Collectors.toSet()));
    }

    void write(DataOutput out) throws IOException {
        held.sync();
        out.writeLong(beginning ? 0 : digest());
        out.writeInt(all.size());
        for (Position position : all) {
            position.write(out);
        }
        out.writeInt(missed.size());
        for (Map.Entry<Path, Long> log : missed.entrySet()) {
            out.writeUTF(log.getKey().toString());
            out.writeLong(log.getValue());
        }
    }

    void restore(DataInput in) throws IOException {
        beginning = in.readLong() != digest();
        for (int left = in.readInt(); left > 0; left--) {
            all.add(Position.read(in));
        }
        for (int left = in.readInt(); left > 0; left--) {
            missed.put(Path.of(in.readUTF()), in.readLong());
        }
    }

    private long digest() {
        return LogLines.HASH.hashCharsToLong(new TreeSet<>(patterns).toString());
    }

    @Override
    public void close() {
        held.close();
    }
}
