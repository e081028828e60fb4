package io.toplog.connectors.file.follow;

import io.toplog.connectors.file.lines.Lines;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.watermark.OpenSlides;
import io.toplog.formats.RecordParser;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Parses a file from its position on, and moves the position along. */
final class FileReading implements Closeable {

    private static final int LEAST_CHUNK_BYTES = 4 << 10;
    private static final int CHUNK_BYTES = 64 << 10;

    final ListedFile file;
    final Origin.File origin;
    private final Position position;
    private final LogLines walk;
    private final long worthUntil;
    private boolean confirmed;

    FileReading(Position position) throws IOException {
        this.position = position;
        file = Objects.requireNonNull(position.file);
        origin = FollowedLines.origin(file.path(), position.head);
        long left = file.isPacked() ? CHUNK_BYTES : file.stamp().size() - position.reach();
        walk = new LogLines(file.text(), (int) Math.max(LEAST_CHUNK_BYTES, Math.min(CHUNK_BYTES, left)));
        worthUntil = file.isPacked() ? position.reach() + position.reach() / 2 : 0;
        try {
            if (position.last != null && walk.seek(position.last) != LineMark.Fit.THAT_LINE) {
                throw new MovedException();
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Lets the parser see the header that holds here. */
    void introduce(RecordParser parser) throws IOException {
        parser.open(origin, walk.lines.nextOffset(), file::text);
    }

    /** An archive that had to be unpacked up to its position is read on for a while, or many would take for ever. */
    boolean owesReading() {
        return walk.lines.nextOffset() < worthUntil;
    }

    /**
     * Parses up to so many lines into the batch, and runs {@code emit} whenever that is full. Returns whether the file
     * has more. The position has passed all that is in the batch, even if this fails.
     */
    boolean parse(int most, boolean finished, RecordParser parser, EventBatch batch, OpenSlides slides, Runnable emit)
            throws IOException {
        Lines lines = walk.lines;
        long start = -1;
        int length = 0;
        long hash = 0;
        try {
            for (int count = 0; count < most; count++) {
                if (!walk.next(false) && !(finished && walk.damage() == null && walk.next(true))) {
                    return false;
                }
                if (!confirmed) {
                    file.confirm();
                    confirmed = true;
                }
                start = lines.offset();
                length = walk.length();
                hash = walk.hash(length);
                if (lines.isTooLong()) {
                    parser.rejectTooLarge(start, batch);
                } else if (!parser.parse(lines.bytes(), lines.from(), length, start, batch)) {
                    do {
                        emit.run();
                    } while (!parser.resume(batch));
                }
                if (batch.isFull() || (batch.size() > 0 && slides.isFilledBy(batch.time(batch.size() - 1)))) {
                    break;
                }
            }
            return true;
        } finally {
            if (start >= 0) {
                position.last = new LineMark(start, length, hash);
            }
        }
    }

    /** Why an archive ended early. */
    @Nullable
    String damage() {
        return walk.damage();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(walk);
    }
}
