package io.toplog.formats.detect;

import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.json.JsonScanner;
import org.jspecify.annotations.Nullable;

/** A JSON object from a log shipper, one of whose fields holds the real line. */
final class EnvelopeScanner implements RecordScanner {

    private final FieldValues line;
    private final JsonScanner outer;
    private final CarriedText inner;
    private final Misfit misfit;
    private final Remarks remarks;

    EnvelopeScanner(String lineName, WantedFields outerFields, CarriedText inner) {
        this.line = outerFields.want(lineName);
        this.outer = new JsonScanner(outerFields);
        this.inner = inner;
        this.remarks = outerFields.remarks();
        this.misfit = outerFields.misfit();
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        Rejection problem = outer.scan(bytes, from, to);
        if (problem != null && !problem.isDamage()) {
            return problem;
        }
        if (line.count() == 0) {
            return problem != null ? problem : Rejection.MISSING_ENVELOPE;
        }
        misfit.enter(line.bytes(), line.start(0), line.end(0));
        Rejection innerProblem = inner.scan(line);
        remarks.syslogTimeEnd = 0;
        return innerProblem != null ? innerProblem : problem;
    }
}
