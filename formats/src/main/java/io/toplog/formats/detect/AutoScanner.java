package io.toplog.formats.detect;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.config.settings.FormatSettings;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.named.FlatNames;
import io.toplog.formats.named.JsonDialect;
import io.toplog.formats.named.NamedLines;
import io.toplog.formats.pattern.PatternScanner;
import io.toplog.formats.text.AccessScanner;
import io.toplog.formats.text.LinePrefix;
import io.toplog.formats.text.LogfmtScanner;
import io.toplog.formats.text.QuotedLine;
import org.jspecify.annotations.Nullable;

/**
 * Finds each line's format among those that a type allows, behind any prefix. What a line gives depends on that line
 * alone, so the result is the same however the input is divided.
 */
final class AutoScanner implements RecordScanner {

    /** Filebeat may carry Docker's record of a line. */
    private static final int MAX_ENVELOPES = 2;

    private final FormatSettings.Type type;
    private final WantedFields fields;
    private final boolean hasZone;
    private final boolean isCarried;
    private final RecordSplitter objects = new RecordSplitter();
    private final @Nullable JsonDialectScanner json;
    private final @Nullable AccessScanner access;
    private final LinePrefix prefix;
    private final QuotedLine quoted;
    private final FieldValues time;
    private final byte[] zoned = new byte[64];

    /** Made for the first line that needs them. The one that fitted last is at the front. */
    private PatternScanner @Nullable [] named;

    private @Nullable LogfmtScanner logfmt;

    /** {@code hasZone} says that the job has a zone for times without one. */
    AutoScanner(FormatSettings.Type type, WantedFields fields, boolean hasZone, int envelopes) {
        this.type = type;
        this.fields = fields;
        this.hasZone = hasZone;
        isCarried = envelopes > 0 || !fields.isOutermost();
        time = fields.time();
        prefix = new LinePrefix(fields, false);
        quoted = new QuotedLine(fields);
        boolean unwraps = type == FormatSettings.Type.AUTO && envelopes < MAX_ENVELOPES;
        access = allows(FormatSettings.Type.ACCESS) || type == FormatSettings.Type.INGRESS_NGINX
                ? new AccessScanner(fields, NamedLines.INGRESS_NGINX)
                : null;
        json = allows(FormatSettings.Type.JSON)
                ? new JsonDialectScanner(
                        fields, unwraps ? inner -> new AutoScanner(type, inner, hasZone, envelopes + 1) : null)
                : null;
    }

    private boolean allows(FormatSettings.Type format) {
        return type == FormatSettings.Type.AUTO || type == format;
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        if (json != null && bytes[from] == '{') {
            Rejection problem = isCarried ? scanUnsplit(json, bytes, from, to) : json.scan(bytes, from, to);
            return problem == null ? null : unlessAccessLine(problem, bytes, from, to);
        }
        Rejection problem = access == null ? Rejection.WRONG_FORMAT : access.scanUsual(bytes, from, to);
        return problem == Rejection.WRONG_FORMAT ? scanOther(bytes, from, to) : problem;
    }

    /** Behind a prefix or in an envelope, nobody has looked whether the text is more than one object. */
    private @Nullable Rejection scanUnsplit(JsonDialectScanner scanner, byte[] bytes, int from, int to) {
        Rejection problem = scanner.scan(bytes, from, to);
        if (bytes[from] == '{' && !RecordSplitter.startsNoObject(bytes, from + 1, to)) {
            objects.start(bytes, from, to, true, true);
            for (objects.next(); objects.next(); ) {
                fields.remarks().glued++;
            }
        }
        return isCarried && startsWithBatch(bytes, from, to) ? Rejection.MISSING_RECORDS : problem;
    }

    private static boolean startsWithBatch(byte[] bytes, int from, int to) {
        int name = ByteSearch.skipSpace(bytes, from + 1, to) + 1;
        for (int index = 0; index < JsonDialect.BATCH_FIELDS.size(); index++) {
            String batch = JsonDialect.BATCH_FIELDS.get(index);
            if (ByteSearch.startsWith(bytes, name, to, batch)
                    && ByteSearch.startsWith(bytes, name + batch.length(), to, "\":")) {
                int array = ByteSearch.skipSpace(bytes, name + batch.length() + 2, to);
                return opensArrayOfObjects(bytes, array, to);
            }
        }
        return false;
    }

    private static boolean opensArrayOfObjects(byte[] bytes, int from, int to) {
        int brace = ByteSearch.skipSpace(bytes, from + 1, to);
        return peek(bytes, from, to) == '['
                && peek(bytes, brace, to) == '{'
                && RecordSplitter.opensObject(bytes, brace, to);
    }

    /** An access line may begin with the host that its client asked for, and that with a brace. */
    private @Nullable Rejection unlessAccessLine(Rejection ofJson, byte[] bytes, int from, int to) {
        if (access == null || RecordSplitter.opensObject(bytes, from, to)) {
            return ofJson;
        }
        Rejection problem = access.scan(bytes, from, to);
        return problem == Rejection.WRONG_FORMAT ? ofJson : problem;
    }

    private @Nullable Rejection scanOther(byte[] bytes, int from, int to) {
        if (quoted.is(bytes, from, to)) {
            return quoted.scan(this, bytes, from, to);
        }
        int start = prefix.end(bytes, from, to);
        if (start == prefix.limit()) {
            return Rejection.EMPTY;
        }
        Rejection problem = scanAfterPrefix(bytes, from, start, prefix.limit());
        if (start > from && (problem == null || problem.isDamage())) {
            addZone(bytes);
            prefix.complete(bytes, problem == null);
        }
        return problem;
    }

    private @Nullable Rejection scanAfterPrefix(byte[] bytes, int from, int start, int to) {
        if (isCarried && json != null && opensArrayOfObjects(bytes, start, to)) {
            return Rejection.MISSING_RECORDS;
        }
        Rejection problem = Rejection.WRONG_FORMAT;
        if (json != null && (bytes[start] == '{' || type == FormatSettings.Type.JSON)) {
            problem = scanUnsplit(json, bytes, start, to);
            problem = problem == null ? null : unlessAccessLine(problem, bytes, start, to);
        } else if (access != null && start > from) {
            problem = access.scanUsual(bytes, start, to);
        }
        if (problem != Rejection.WRONG_FORMAT) {
            return problem;
        }
        problem = access == null ? problem : unlessMachine(access, access.scanUsualAfterWord(bytes, start, to), bytes);
        // A user name can make an access line begin as S3's do.
        if (problem == Rejection.WRONG_FORMAT
                && !startsWithKey(bytes, start, to)
                && (access == null || !AccessScanner.startsWithClient(bytes, start, to))) {
            // A Classic Load Balancer's own time looks like a prefix.
            problem = prefix.endsInTime() ? scanNamed(bytes, from, to) : problem;
            problem = problem == Rejection.WRONG_FORMAT ? scanNamed(bytes, start, to) : problem;
        }
        if (problem == Rejection.WRONG_FORMAT && access != null) {
            problem = unlessMachine(access, access.scan(bytes, start, to), bytes);
        }
        if (problem == Rejection.WRONG_FORMAT && allows(FormatSettings.Type.LOGFMT)) {
            if (logfmt == null) {
                logfmt = new LogfmtScanner(fields, FlatNames.ofAnyWriter(fields), type == FormatSettings.Type.AUTO);
            }
            problem = logfmt.scan(bytes, prefix.afterKernelText(bytes, start, to), to);
        }
        return problem;
    }

    private @Nullable Rejection unlessMachine(AccessScanner scanner, @Nullable Rejection problem, byte[] bytes) {
        if (prefix.endsInTime()) {
            scanner.dropBareHost(bytes);
        }
        return problem;
    }

    /** No named format does, and logfmt should not have to fail them all. */
    private static boolean startsWithKey(byte[] bytes, int from, int to) {
        int head = Math.min(from + 2 * Long.BYTES, to);
        return peek(bytes, ByteSearch.indexOfEither(bytes, from, head, '=', ' '), head) == '=';
    }

    private @Nullable Rejection scanNamed(byte[] bytes, int from, int to) {
        if (named == null) {
            named = NamedLines.of(type).stream()
                    .map(pattern -> PatternScanner.ofNamed(pattern, fields, type == FormatSettings.Type.AUTO))
                    .toArray(PatternScanner[]::new);
        }
        for (int index = 0; index < named.length; index++) {
            PatternScanner scanner = named[index];
            Rejection problem = scanner.scan(bytes, from, to);
            if (problem != Rejection.WRONG_FORMAT) {
                named[index] = named[0];
                named[0] = scanner;
                return problem;
            }
        }
        return Rejection.WRONG_FORMAT;
    }

    /** HAProxy's time has no zone, and takes that of its syslog header. */
    private void addZone(byte[] bytes) {
        if (time.count() == 0) {
            return;
        }
        int length = time.end(0) - time.start(0);
        if (hasZone || length != "15/Jan/2026:10:00:10.123".length() || time.bytes()[time.start(0) + 2] != '/') {
            return;
        }
        int offset = prefix.offsetStart(bytes);
        int offsetLength = Math.min(prefix.timeEnd() - offset, zoned.length - length);
        System.arraycopy(time.bytes(), time.start(0), zoned, 0, length);
        System.arraycopy(bytes, offset, zoned, length, offsetLength);
        time.clear();
        time.addRaw(zoned, 0, length + offsetLength, false);
    }
}
