package io.toplog.formats.detect;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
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
        byte[] bytes = text.bytes();
        int to = RecordSplitter.endOfText(bytes, text.start(0), text.end(0));
        int firstEnd = ByteSearch.indexOfDistant(bytes, text.start(0), to, '\n');
        return firstEnd < to && readsFirstLine(bytes, text.start(0), firstEnd, to)
                ? null
                : scanLine(bytes, text.start(0), to);
    }

    private boolean readsFirstLine(byte[] bytes, int from, int firstEnd, int to) {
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
        if (scanLine(bytes, from, firstEnd) != null) {
            forget.run();
            return false;
        }
        fields.remarks().glued += others;
        return true;
    }

    private @Nullable Rejection scanLine(byte[] bytes, int start, int end) {
        int to = RecordSplitter.endOfText(bytes, start, end);
        int from = RecordSplitter.startOfText(bytes, start, to);
        return ByteSearch.skipSpace(bytes, from, to) == to ? Rejection.EMPTY : scanner.scan(bytes, from, to);
    }
}
