package io.toplog.formats;

import io.toplog.core.event.EventBatch;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.detect.HeaderReplay;
import io.toplog.formats.detect.RecordSplitter;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.time.RepeatedHour;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a line owes to those before it in its file or partition: which pass of a repeated hour it is of, and what a syslog
 * daemon means by its last message. A reader that begins amid a file goes back for that only when a line needs it.
 */
final class LineOrder {

    private static final long FIRST_LOOK_BACK = 64 << 10;

    private RepeatedHour hour = new RepeatedHour();

    /** The lines before this offset have been through {@link #hour}. */
    private long placedUntil;

    private byte[] previous = {};
    private int previousTimeStart;
    private int previousTimeEnd;
    private int previousLength;
    private byte[] repetition = {};

    /** Absent unless there are lines before {@link #start} that have not been looked at. */
    private RecordParser.@Nullable FileText text;

    private long start;

    /** The lines that follow start at this byte of the file or later. */
    void open(long offset, RecordParser.FileText file) {
        if (offset < placedUntil) {
            hour = new RepeatedHour();
            placedUntil = 0;
        }
        start = offset;
        text = file;
        previousLength = 0;
    }

    /** The time of a line whose own comes twice. {@code spare} makes a reader for the lines before it. */
    long place(long early, long later, long offset, Supplier<EventReader> spare) {
        if (text != null && placedUntil < start) {
            EventReader reader = spare.get();
            long back = FIRST_LOOK_BACK;
            while (start - back > placedUntil && beginsInRepeatedHour(start - back, reader)) {
                back *= 4;
            }
            reread(Math.max(placedUntil, start - back), reader, (line, isTimed) -> {
                if (isTimed && reader.repeatedAfter() > 0) {
                    hour.place(reader.millis(), reader.repeatedAfter());
                }
                return true;
            });
        }
        placedUntil = offset + 1;
        return hour.place(early, later);
    }

    private boolean beginsInRepeatedHour(long from, EventReader reader) {
        boolean[] repeated = {true};
        reread(from, reader, (line, isTimed) -> {
            repeated[0] = !isTimed || reader.repeatedAfter() > 0;
            return !isTimed;
        });
        return repeated[0];
    }

    /** Keeps a line that has a syslog header. */
    void remember(byte[] bytes, int from, Remarks remarks, int to) {
        if (previous.length < to - from) {
            previous = new byte[2 * (to - from)];
        }
        System.arraycopy(bytes, from, previous, 0, to - from);
        previousTimeStart = remarks.syslogTimeStart - from;
        previousTimeEnd = remarks.syslogTimeEnd - from;
        previousLength = to - from;
    }

    /** Makes the line that is said to have come again, with this one's time. Returns its length, or 0 if it is not known. */
    int repeat(byte[] bytes, Remarks remarks, int to, Supplier<EventReader> spare) {
        int timeStart = remarks.syslogTimeStart;
        int timeEnd = remarks.syslogTimeEnd;
        if (previousLength == 0 && text != null && start > 0) {
            EventReader reader = spare.get();
            reread(Math.max(0, start - FIRST_LOOK_BACK), reader, (line, isTimed) -> {
                if (reader.remarks().syslogTimeEnd > 0 && !reader.remarks().repeatsPrevious) {
                    remember(line, 0, reader.remarks(), RecordSplitter.endOfText(line, 0, line.length));
                }
                return true;
            });
        }
        // On a central server, the line before may be another machine's.
        int host = Math.min(ByteSearch.indexOf(bytes, timeEnd + 1, to, ' ') + 1, to) - timeEnd;
        if (previousLength < previousTimeEnd + host
                || !Arrays.equals(bytes, timeEnd, timeEnd + host, previous, previousTimeEnd, previousTimeEnd + host)) {
            return 0;
        }
        // The header of RFC 5424 has no place for a time with spaces.
        if (ByteSearch.indexOf(bytes, timeStart, timeEnd, ' ') < timeEnd
                && previousTimeStart > 2
                && ByteSearch.is(previous, previousTimeStart - 3, previousTimeStart, ">1 ")) {
            return 0;
        }
        repetition = ByteBuffer.allocate(previousLength - (previousTimeEnd - previousTimeStart) + timeEnd - timeStart)
                .put(previous, 0, previousTimeStart)
                .put(bytes, timeStart, timeEnd - timeStart)
                .put(previous, previousTimeEnd, previousLength - previousTimeEnd)
                .array();
        return repetition.length;
    }

    byte[] repetition() {
        return repetition;
    }

    /** Reads the lines that start from there up to {@link #start}, for as long as they are wanted. */
    private void reread(long from, EventReader reader, BiPredicate<byte[], Boolean> wanted) {
        EventBatch scratch = reader.newBatch();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (InputStream in =
                new BufferedInputStream(Objects.requireNonNull(text).open())) {
            long position = Math.max(0, from - 1);
            in.skipNBytes(position);
            position += from == 0 ? 0 : HeaderReplay.readLine(in, line);
            for (long length = 1; position < start && length > 0; position += length) {
                length = HeaderReplay.readLine(in, line);
                byte[] bytes = line.toByteArray();
                int to = RecordSplitter.endOfText(bytes, 0, bytes.length);
                if (to > 0) {
                    reader.read(bytes, 0, to, scratch);
                    if (!wanted.test(bytes, reader.isTimed())) {
                        return;
                    }
                }
                scratch.discard();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
