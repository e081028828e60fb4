package io.toplog.connectors.file;

import io.toplog.connectors.file.lines.InputText;
import io.toplog.connectors.file.lines.Lines;
import io.toplog.connectors.file.lines.MappedFile;
import io.toplog.connectors.file.lines.ReadAhead;
import io.toplog.connectors.finite.InputReading;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.formats.RecordParser;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Parses the lines of one range into a batch. */
public final class RangeParser implements InputReading {
    private static final String SHRUNK = "it became shorter during the run";

    private final FileRange range;
    private final RecordParser parser;
    private final EventBatch batch;
    private final LongConsumer progress;
    private final Origin.File origin;
    private final @Nullable InputText stream;
    private final Lines lines;

    /** A plain file. */
    private final @Nullable FileChannel file;

    private long reported;

    /** The last line has records for which the last batch had no room. */
    private boolean unfinished;

    /** Tells {@code progress} of each further piece of the file as stored that it has read, in bytes. */
    public RangeParser(FileRange range, RecordParser parser, EventBatch batch, LongConsumer progress) {

        this.range = range;

        this.parser = parser;
        this.batch = batch;
        this.progress = progress;
        origin = new Origin.File(range.origin());
        boolean plain = range.medium() == FileRange.Medium.PLAIN;
        stream = plain && range.mark().size() > 0 ? null : range.text();
        try {
            parser.open(origin, range.start(), textOf(range, stream == null));
            file = stream == null ? range.bytes().getChannel() : null;
            lines = new Lines(
                    file != null
                            ? new MappedFile(file, range.diskBytes())
                            : new ReadAhead(Objects.requireNonNull(stream)),
                    Lines.CHUNK_BYTES,
                    range.end());
        } catch (IOException e) {
            throw InputText.failure(range.path(), "it was removed during the run, or this machine does not have it");
        }
    }

    /** The parser keeps this for each file that it has met, so it must hold on to no reading's buffers. */
    private static RecordParser.FileText textOf(FileRange range, boolean plain) {
        return range.medium() == FileRange.Medium.PIPE
                ? InputStream::nullInputStream
                : plain ? range::bytes : range::text;
    }

    /** Returns whether there may be more. It does not wait long, so the batch may be left empty. */
    public boolean fillBatch() {
        batch.reset(origin);
        boolean more = true;
        try {
            lines.skipTo(range.start());
            unfinished = unfinished && !parser.resume(batch);
            while (!unfinished && !batch.isFull() && (more = lines.next())) {
                if (lines.isTooLong()) {
                    parser.rejectTooLarge(lines.offset(), batch);
                } else {
                    unfinished = !parser.parse(lines.bytes(), lines.from(), lines.length(), lines.offset(), batch);
                }
            }
            // A file that was emptied may have grown back, so that the lines since then were others.
            if (!more && file != null && !range.mark().fits(file)) {
                throw InputText.failure(range.path(), file.size() < range.mark().size() ? SHRUNK : FileRange.REPLACED);
            }
        } catch (EOFException | InternalError e) {
            throw InputText.failure(range.path(), SHRUNK);
        } catch (IOException e) {
            throw InputText.failure(range.path(), String.valueOf(e.getMessage()));
        }
        more |= lines.isWaiting();
        if (!more && file != null && lines.nextOffset() < range.start() + range.diskBytes()) {
            throw InputText.failure(range.path(), SHRUNK);
        }
        long done =
                stream == null ? Math.min(lines.nextOffset() - range.start(), range.diskBytes()) : stream.rawBytes();
        progress.accept(done - reported);
        reported = done;
        return more;
    }

    @Override
    public boolean readSome(Consumer<EventBatch> batches) {
        boolean more = fillBatch();
        if (batch.size() + batch.rejected() > 0) {
            batches.accept(batch);
        }
        return more;
    }

    /** Whether the last batch took all that a pipe had for now. */
    public boolean isCaughtUp() {
        return lines.isWaiting();
    }

    @Override
    public void close() throws IOException {
        try {
            lines.close();
        } catch (EOFException e) {
            throw InputText.failure(range.path(), SHRUNK);
        }
    }
}
