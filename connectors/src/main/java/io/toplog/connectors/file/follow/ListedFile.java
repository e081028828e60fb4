package io.toplog.connectors.file.follow;

import io.toplog.connectors.file.lines.StreamContent;
import io.toplog.formats.RecordParser;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file as one listing found it, with what has been learned of its content. It is replaced when the file changes. */
final class ListedFile {

    /** A server's workers write to a rotated file until each has been told. */
    static final long QUIET_MILLIS = Duration.ofMinutes(1).toMillis();

    private static final int PROBE_BYTES = 8 << 10;

    final LogPaths.Entry entry;
    /** Of a file that has left the listing, and can be read only because it was held open. */
    private final @Nullable FileChannel held;

    private final long seenAt;
    private final Map<LineMark, LineMark.Fit> fits = new HashMap<>();
    private @Nullable Boolean packed;
    private @Nullable Head head;
    private @Nullable LineMark end;

    ListedFile(LogPaths.Entry entry, @Nullable FileChannel held, long now) {
        this.entry = entry;
        this.held = held;
        seenAt = now;
    }

    Path path() {
        return entry.path();
    }

    Stamp stamp() {
        return entry.stamp();
    }

    boolean hasLeft() {
        return held != null;
    }

    /** No writer will open it again. */
    boolean isRotated() {
        return hasLeft() || entry.isRotated();
    }

    /** Nothing more is expected, so that a last line needs no newline. */
    boolean isFinished(long now) {
        return Boolean.TRUE.equals(packed) || (isRotated() && now - seenAt >= QUIET_MILLIS);
    }

    boolean isPacked() throws IOException {
        if (packed == null) {
            try (LogText start = plain()) {
                packed = StreamContent.of(new BufferedInputStream(start)) != StreamContent.TEXT;
            }
        }
        return packed;
    }

    /** Opens this very file, and no other that has taken its name. */
    FileChannel channel() throws IOException {
        try {
            return unlessMoved(FileChannel.open(path()));
        } catch (NoSuchFileException e) {
            throw new MovedException();
        }
    }

    private FileChannel unlessMoved(FileChannel opened) throws IOException {
        try {
            if (Stamp.of(path()).inode().equals(stamp().inode())) {
                return opened;
            }
        } catch (IOException gone) {
            // The same as another file under its name.
        }
        opened.close();
        throw new MovedException();
    }

    private LogText plain() throws IOException {
        return new LogText.Plain(held == null ? channel() : held, held == null, stamp().size());
    }

    LogText text() throws IOException {
        if (!isPacked()) {
            return plain();
        }
        return new LogText.Packed(path().toString(), channel());
    }

    Head head() throws IOException {
        if (head == null) {
            head = readHead();
        }
        return head;
    }

    private Head readHead() throws IOException {
        try (LogLines walk = new LogLines(text(), PROBE_BYTES)) {
            return Head.of(walk);
        }
    }

    /** Fails unless it still begins as it did, which shows that what has been read of it meanwhile is of one content. */
    void confirm() throws IOException {
        if (!head().equals(readHead())) {
            throw new MovedException();
        }
    }

    LineMark.Fit fit(LineMark mark) throws IOException {
        LineMark.Fit fit = fits.get(mark);
        if (fit == null) {
            try (LogLines walk = new LogLines(text(), PROBE_BYTES)) {
                fit = walk.seek(mark);
            }
            if (fits.size() > Head.LINES) {
                fits.clear();
            }
            fits.put(mark, fit);
        }
        return fit;
    }

    /** Its last line, finished or not. */
    Optional<LineMark> end() throws IOException {
        for (long back : new long[] {PROBE_BYTES, 2L * RecordParser.MAX_RECORD_BYTES, Long.MAX_VALUE}) {
            if (end == null && (back == Long.MAX_VALUE || (!isPacked() && back < stamp().size()))) {
                try (LogLines walk = new LogLines(text(), PROBE_BYTES)) {
                    walk.lines.skipTo(Math.max(0, stamp().size() - back));
                    while (walk.next(true)) {
                        end = new LineMark(walk.lines.offset(), walk.length(), walk.hash(walk.length()));
                    }
                }
            }
        }
        return Optional.ofNullable(end);
    }
}
