package io.toplog.formats.text;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.bytes.Unescaper;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.WantedFields;
import org.jspecify.annotations.Nullable;

/** Reads a record that is one JSON string, as the OpenTelemetry Collector's {@code raw} encoding writes a line. */
public final class QuotedLine {

    private final Unescaper unescaper = new Unescaper();
    private final Misfit misfit;
    private final Remarks remarks;
    private boolean inside;

    public QuotedLine(WantedFields fields) {
        misfit = fields.misfit();
        remarks = fields.remarks();
    }

    public boolean is(byte[] bytes, int from, int to) {
        return bytes[from] == '"' && !inside && to - from > 2 && ByteSearch.indexOfQuote(bytes, from + 1, to) == to - 1;
    }

    public @Nullable Rejection scan(RecordScanner scanner, byte[] bytes, int from, int to) {
        int length = unescaper.decode(bytes, from + 1, to, '"');
        byte[] line = unescaper.text();
        while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r')) {
            length--;
        }
        if (ByteSearch.skipSpace(line, 0, length) == length) {
            return Rejection.EMPTY;
        }
        misfit.enter(line, 0, length);
        inside = true;
        Rejection problem = scanner.scan(line, 0, length);
        inside = false;
        remarks.syslogTimeEnd = 0;
        return problem;
    }
}
