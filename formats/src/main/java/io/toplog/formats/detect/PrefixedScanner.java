package io.toplog.formats.detect;

import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.pattern.LinePattern;
import io.toplog.formats.pattern.PatternScanner;
import io.toplog.formats.text.LinePrefix;
import io.toplog.formats.text.QuotedLine;
import org.jspecify.annotations.Nullable;

/** Lines of a job's pattern, also behind a prefix. A pattern may describe the prefix itself, or begin as one does. */
public final class PrefixedScanner implements RecordScanner {

    private final PatternScanner lines;
    private final LinePrefix prefix;
    private final QuotedLine quoted;

    public PrefixedScanner(LinePattern pattern, WantedFields fields) {
        lines = PatternScanner.ofJob(pattern, fields);
        prefix = new LinePrefix(fields, true);
        quoted = new QuotedLine(fields);
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        if (quoted.is(bytes, from, to) && lines.isNotQuoted()) {
            return quoted.scan(this, bytes, from, to);
        }
        int start = prefix.end(bytes, from, to);
        int end = prefix.limit();
        if (start == end) {
            return Rejection.EMPTY;
        }
        if (!prefix.isSyslog()
                || ((lines.startsWithTime() || !lines.fitsWhole(bytes, start, end))
                        && lines.fitsWhole(bytes, from, to))) {
            Rejection problem = lines.scan(bytes, from, to);
            if (problem != Rejection.WRONG_FORMAT || start == from) {
                return problem;
            }
        }
        Rejection problem = lines.scan(bytes, start, end);
        if (problem == null || problem.isDamage()) {
            prefix.complete(bytes, true);
        }
        return problem;
    }
}
