package io.toplog.formats.detect;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The text that a field of an envelope holds. A shipper may have joined several lines, such as a message and its stack trace. The
 * first is the event, and each other that would be an event too is reported. If the first does not fit alone, all are one text.
 */
final class CarriedText {
    private final RecordScanner scanner;
    private final WantedFields fields;

    CarriedText(RecordScanner scanner, WantedFields fields) {
        this.scanner = scanner;
        this.fields = fields;
    }

    @Nullable
    Rejection scan(FieldValues text) {
        if (text.count() > 1) {
            byte[] joined = joined(text);
            return scan(joined, 0, joined.length);
        }
        return scan(text.bytes(), text.start(0), text.end(0));
    }

    /** An array has lines, or, from journald, the bytes of a text with a control character. */
    private static byte[] joined(FieldValues array) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int index = 0; index < array.count(); index++) {
            int length = array.end(index) - array.start(index);
            lines.write(array.bytes(), array.start(index), length);
            lines.write('\n');
            double number = Numbers.parse(array.bytes(), array.start(index), length);
            if (number >= 0 && number <= 255) {
                bytes.write((int) number);
            }
        }
        return (bytes.size() == array.count() ? bytes : lines).toByteArray();
    }

    private @Nullable Rejection scan(byte[] bytes, int from, int end) {
        int to = RecordSplitter.endOfText(bytes, from, end);
        int firstEnd = ByteSearch.indexOfDistant(bytes, from, to, '\n');
        return firstEnd < to ? scanLines(bytes, from, firstEnd, to) : scanLine(bytes, from, to);
    }

    private @Nullable Rejection scanLines(byte[] bytes, int from, int firstEnd, int to) {
        int soundUntil = fields.remarks().soundUntil;
        boolean mayBeBatch = fields.remarks().mayBeBatch;
        Runnable forget = () -> {
            fields.known().values().forEach(FieldValues::clear);
            fields.remarks().reset(soundUntil - 1);
            fields.remarks().mayBeBatch = mayBeBatch;
        };
        int others = 0;
        for (int end = firstEnd; end < to; ) {
            int start = end + 1;
            end = ByteSearch.indexOf(bytes, start, to, '\n');
            others += scanLine(bytes, start, end) == null ? 1 : 0;
            forget.run();
        }
        if (scanLine(bytes, from, firstEnd) == null) {
            fields.remarks().glued += others;
            return null;
        }
        forget.run();
        Rejection problem = scanLine(bytes, from, to);
        if (problem != null) {
            fields.remarks().glued = Math.max(fields.remarks().glued, others);
        }
        return problem;
    }

    private @Nullable Rejection scanLine(byte[] bytes, int start, int end) {
        int to = RecordSplitter.endOfText(bytes, start, end);
        int from = RecordSplitter.startOfText(bytes, start, to);
        return ByteSearch.skipSpace(bytes, from, to) == to ? Rejection.EMPTY : scanner.scan(bytes, from, to);
    }
}
