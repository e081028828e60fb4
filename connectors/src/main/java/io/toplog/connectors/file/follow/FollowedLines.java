package io.toplog.connectors.file.follow;

import io.toplog.core.event.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;

/**
 * Reads lines of a followed file back. By then its name may stand for another file, so the origin of its events also
 * tells how it begins.
 */
public final class FollowedLines {

    private static final int CHUNK_BYTES = 8 << 10;

    private final ListedFile file;
    private final int knownLines;

    private FollowedLines(ListedFile file, int knownLines) {
        this.file = file;
        this.knownLines = knownLines;
    }

    static Origin.File origin(Path path, Head head) {
        return Origin.File.of(path.toString(), edition(head, head.size()));
    }

    private static String edition(Head head, int lines) {
        return lines + ":" + HexFormat.of().toHexDigits(head.digest(lines));
    }

    /** The plain file that has this origin's lines now. An archive would have to be unpacked for every result. */
    private static Optional<FollowedLines> of(Origin.File origin) throws IOException {
        int lines = Integer.parseInt(origin.edition(), 0, origin.edition().indexOf(':'), 10);
        Path was = Path.of(origin.name());
        List<String> names = List.of(was.toString(), Matching.logOf(was).toString());
        List<LogPaths.Entry> entries = new LogPaths(names, (path, failure) -> {})
                .list().values().stream()
                        .sorted(Comparator.comparingLong(entry -> -entry.stamp().modifiedNanos()))
                        .toList();
        for (LogPaths.Entry entry : entries) {
            ListedFile file = new ListedFile(entry, null, 0);
            if (!file.isPacked()
                    && file.head().size() >= lines
                    && edition(file.head(), lines).equals(origin.edition())) {
                return Optional.of(new FollowedLines(file, lines));
            }
        }
        return Optional.empty();
    }

    /** Hands over the lines that are still there. */
    public static void read(Origin.File origin, SortedSet<Long> offsets, ObjLongConsumer<byte[]> receiver)
            throws IOException {
        Optional<FollowedLines> lines = of(origin);
        if (lines.isPresent()) {
            lines.get().read(offsets, receiver);
        }
    }

    private void read(SortedSet<Long> offsets, ObjLongConsumer<byte[]> receiver) throws IOException {
        Map<Long, byte[]> found = new TreeMap<>();
        long vouched = vouchedUntil();
        try (LogLines walk = new LogLines(file.text(), CHUNK_BYTES)) {
            for (long offset : offsets.headSet(vouched)) {
                walk.lines.skipTo(offset);
                if (walk.lines.nextOffset() == offset
                        && walk.next(false)
                        && walk.lines.offset() == offset
                        && walk.length() > 0) {
                    found.put(offset, walk.lines.copy());
                }
            }
        }
        file.confirm();
        found.forEach((offset, line) -> receiver.accept(line, offset));
    }

    /** A few lines may be a header that other files have too, so they vouch for nothing beyond themselves. */
    private long vouchedUntil() throws IOException {
        try (LogLines walk = new LogLines(file.text(), CHUNK_BYTES)) {
            int lines = 0;
            while (lines < knownLines && walk.next(false)) {
                lines++;
            }
            return lines == Head.LINES ? Long.MAX_VALUE : walk.lines.nextOffset();
        }
    }

    /** From its first byte. */
    public static InputStream text(Origin.File origin) throws IOException {
        return of(origin).orElseThrow(MovedException::new).file.text();
    }
}
