package io.toplog.connectors.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.toplog.config.Job;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.finite.FiniteInput;
import io.toplog.core.StopException;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Bounds;
import io.toplog.core.time.Interval;
import io.toplog.history.explore.EventLog;
import io.toplog.history.explore.Piece;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some files, which may grow and be rotated. A file that is renamed within its folder stays one of them. */
public final class FileLog extends ParsedLog {

    private static final long SAMPLED_BYTES = 32 << 10;
    private static final long LEAST_PART = 1 << 20;
    private static final long MOST_PART = 64 << 20;

    /** So many bytes at both ends show that a file still begins with what it had. */
    private static final int WITNESS_BYTES = 256;

    /**
     * A file as it was last seen.
     *
     * @param identity changes unless it has only grown
     */
    private record Seen(FileRange file, String identity, String ends) {}

    private final List<FileRange> named;
    private final boolean following;
    private boolean oneLog;

    /** Absent unless the files are served. */
    private final @Nullable List<RotatedLog> rotated;

    /** By the file system's key. */
    private Map<Object, Seen> seen = new LinkedHashMap<>();

    private final Map<Origin, FileRange> byOrigin = new ConcurrentHashMap<>();
    private long identities;

    /** None may be a pipe. For one that is {@code following} them, an unfinished last line is not there yet. */
    public FileLog(Job job, List<FileRange> files, boolean following) {
        this(job, files, following, null);
    }

    /** For a server, which outlives rotations: the lines of the files stay its own while any copy or archive beside them has them. */
    public static FileLog served(Job job, List<FileRange> files) throws IOException {
        Map<Boolean, List<FileRange>> byOwnName = files.stream()
                .collect(Collectors.partitioningBy(file -> file.path().equals(file.origin())));
        List<Path> paths = requireNonNull(byOwnName.get(true)).stream()
                .map(file -> Path.of(file.path()))
                .toList();
        return new FileLog(job, requireNonNull(byOwnName.get(false)), false, RotatedLog.of(paths));
    }

    private FileLog(Job job, List<FileRange> files, boolean following, @Nullable List<RotatedLog> rotated) {
        super(job);
        this.rotated = rotated;
        named = files;
        this.following = following;
    }

    @Override
    public boolean isStream() {
        return false;
    }

    /** Says whether its files are the job's own source. */
    public FileLog ofTheJob(boolean own) {
        oneLog = own;
        return this;
    }

    @Override
    public boolean isOneLog() {
        return oneLog;
    }

    @Override
    public boolean isFollowed() {
        return rotated != null;
    }

    @Override
    public synchronized List<Piece> extents() {
        Map<Object, Seen> now = new LinkedHashMap<>();
        List<Piece> extents = new ArrayList<>();
        try {
            for (Map.Entry<Object, FileRange> found : present().entrySet()) {
                FileRange file = found.getValue();
                Seen before = seen.get(found.getKey());
                boolean plain = file.medium() == FileRange.Medium.PLAIN;
                // An archive that turns up later holds lines that have been followed already.
                if (following && !plain && before == null && !seen.isEmpty()) {
                    continue;
                }
                boolean same = before != null
                        && (plain
                                ? file.diskBytes() >= before.file.diskBytes()
                                : file.diskBytes() == before.file.diskBytes())
                        && ends(file, before.file.diskBytes()).equals(before.ends);
                String identity = before != null && same ? before.identity : "file " + identities++;
                now.put(found.getKey(), new Seen(file, identity, ends(file, file.diskBytes())));

                Origin origin = new Origin.File(file.origin());
                byOrigin.put(origin, file);
                long whole = plain ? endOfLines(file) : Bounds.FAR_FUTURE >> 16;
                extents.add(new Piece(origin, identity, new Interval(0, whole)));
                if (plain && whole < file.diskBytes() && !following) {
                    extents.add(new Piece(
                            origin, identity + " at " + file.diskBytes(), new Interval(whole, file.diskBytes())));
                }
            }
        } catch (IOException e) {
            throw StopException.of("cannot read the files: " + e.getMessage(), e);
        }
        seen = now;
        return extents;
    }

    /** Those that have the names now, and those that had them before. */
    private Map<Object, FileRange> present() throws IOException {
        Map<Object, FileRange> files = new LinkedHashMap<>();
        for (FileRange file : named) {
            if (Files.isRegularFile(Path.of(file.path()))) {
                files.putIfAbsent(
                        key(Path.of(file.path())), FileRange.whole(file.path()).copyOf(file.origin()));
            }
        }
        if (rotated != null) {
            for (RotatedLog log : rotated) {
                for (FileRange file : log.files()) {
                    files.putIfAbsent(key(Path.of(file.path())), file);
                }
            }
            return files;
        }
        for (Map.Entry<Object, Seen> earlier : seen.entrySet()) {
            if (!files.containsKey(earlier.getKey())) {
                renamed(earlier.getKey(), earlier.getValue()).ifPresent(file -> files.put(earlier.getKey(), file));
            }
        }
        return files;
    }

    /** The key of a deleted file is used again, so its bytes must bear it out. */
    private static Optional<FileRange> renamed(Object key, Seen earlier) throws IOException {
        try (DirectoryStream<Path> folder =
                Files.newDirectoryStream(Path.of(earlier.file.path()).getParent(), Files::isRegularFile)) {
            for (Path path : folder) {
                if (key(path).equals(key)) {
                    FileRange file = FileRange.whole(path.toString());
                    long size = earlier.file.diskBytes();
                    boolean same = size > 0
                            && file.diskBytes() >= size
                            && ends(file, size).equals(earlier.ends);
                    return same ? Optional.of(file) : Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    private static Object key(Path path) throws IOException {
        return requireNonNullElse(
                Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path);
    }

    private static String ends(FileRange file, long size) throws IOException {
        int length = (int) Math.min(size, WITNESS_BYTES);
        return text(file, 0, length) + text(file, size - length, length);
    }

    /** Where the last line begins, if it has no end yet. */
    private static long endOfLines(FileRange file) throws IOException {
        long end = file.diskBytes();
        for (int length = WITNESS_BYTES; end > 0; end -= length, length = Math.min(2 * length, 1 << 20)) {
            long start = Math.max(0, end - length);
            int newline = text(file, start, (int) (end - start)).lastIndexOf('\n');
            if (newline >= 0) {
                return start + newline + 1;
            }
        }
        return 0;
    }

    private static String text(FileRange file, long start, int length) throws IOException {
        try (InputStream in = Files.newInputStream(Path.of(file.path()))) {
            in.skipNBytes(start);
            return new String(in.readNBytes(length), ISO_8859_1);
        }
    }

    @Override
    public List<Piece> narrowed(List<Piece> extents, Interval time, long unknown) {
        return extents;
    }

    private FileRange file(Origin origin) {
        return requireNonNull(byOrigin.get(origin));
    }

    private boolean isPlain(Piece piece) {
        return file(piece.origin()).medium() == FileRange.Medium.PLAIN;
    }

    @Override
    public long size(Piece piece) {
        return isPlain(piece) ? piece.offsets().length() : file(piece.origin()).diskBytes();
    }

    @Override
    public List<List<Piece>> divide(List<Piece> pieces, int readers) {
        long length = Math.max(
                LEAST_PART,
                Math.min(MOST_PART, pieces.stream().mapToLong(this::size).sum() / readers / 2 + 1));
        return pieces.stream()
                .flatMap(piece -> isPlain(piece) ? piece.cut(length).stream() : Stream.of(piece))
                .map(List::of)
                .toList();
    }

    /** What is read is kept under the piece's identity, so the name must still stand for that file. */
    @Override
    protected synchronized FiniteInput input(List<Piece> part) {
        Piece piece = part.get(0);
        FileRange file = file(piece.origin());
        try {
            Seen now = seen.get(key(Path.of(file.path())));
            if (now != null && (piece.identity() + " ").startsWith(now.identity + " ")) {
                return file.between(piece.offsets().start(), piece.offsets().end());
            }
        } catch (IOException gone) {
            throw StopException.of(file.name() + " was removed while it was read; ask again", gone);
        }
        throw StopException.of(file.name() + " was rotated while it was read; ask again");
    }

    /** Lines are read back by the file's name, which must still stand for the file that had them. */
    @Override
    public Map<EventLog.Place, String> lines(List<EventLog.Place> places) {
        Map<EventLog.Place, String> lines = super.lines(places);
        places.stream().map(EventLog.Place::origin).distinct().forEach(this::requireUnrotated);
        return lines;
    }

    private synchronized void requireUnrotated(Origin origin) {
        FileRange file = file(origin);
        try {
            Seen now = seen.get(key(Path.of(file.path())));
            if (now == null
                    || !now.file.equals(file)
                    || !ends(file, file.diskBytes()).equals(now.ends)) {
                throw StopException.of(file.name() + " was rotated while it was read; ask again");
            }
        } catch (IOException gone) {
            throw StopException.of(file.name() + " was rotated while it was read; ask again", gone);
        }
    }

    @Override
    protected Piece sampleOf(Piece extent) {
        Interval offsets = extent.offsets();
        return isPlain(extent)
                ? extent.at(new Interval(Math.max(offsets.start(), offsets.end() - SAMPLED_BYTES), offsets.end()))
                : extent;
    }

    @Override
    String pathOf(Origin.File origin) {
        return file(origin).path();
    }

    @Override
    public void close() {}
}
