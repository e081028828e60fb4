package io.toplog.formats.unpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.named.JsonDialect;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object with an array of records. Each record also gets the object's other members, behind its own.
 *
 * <p>An event may have a list under one of the usual names too, as a DNS answer has. So unless the job names the array, it
 * must be all that the object has, or its elements must have times of their own.
 */
final class JsonBatch implements Batch {

    private static final List<String> TIMES = List.of("@timestamp", "timestamp", "time", "ts", "eventTime");
    private static final Pattern OWN_TIME = Pattern.compile("(?i)\"(" + String.join("|", TIMES) + ")\"\\s*:");
    private static final byte[] ENVELOPE = "envelope".getBytes(UTF_8);
    private static final byte[] ENVELOPE_KEY = RecordText.key("envelope");

    private final @Nullable String named;
    private final RecordText others = new RecordText();
    private final RecordText shared = new RecordText();
    private final RecordText text = new RecordText();
    private byte[] bytes = {};
    private int[] bounds = new int[64];
    private int count;
    private int next;
    private @Nullable String found;
    private boolean hasOthers;
    private boolean isShown;
    private boolean isCutOff;

    /** The array's name, if the job reads fields by way of it, as in {@code records.ip}. */
    private byte @Nullable [] alias;

    JsonBatch(@Nullable String named) {
        this.named = named;
    }

    /** Returns whether the object is a batch. */
    boolean open(byte[] value, int from, int to, Projection projection) {
        count = 0;
        isCutOff = false;
        if (named == null && !hasUsualArray(value, from, to)) {
            return false;
        }
        bytes = value;
        isShown = projection.whole();
        next = 0;
        found = null;
        hasOthers = false;
        others.length = 0;
        shared.length = 0;
        walk(from, to, "", projection);
        String name = found;
        if (name == null || (named == null && !isPlainlyBatch())) {
            count = 0;
            isCutOff = false;
            return false;
        }
        if (projection.consults(ENVELOPE)) {
            shared.add(ENVELOPE_KEY);
            int start = shared.length;
            shared.add(others.bytes, 0, others.length);
            shared.enclose(start, '{', '}');
        }
        alias = projection.reads(name) ? RecordText.key(name) : null;
        return true;
    }

    /** Most objects have none, and are spared the walk, which allocates. */
    private static boolean hasUsualArray(byte[] value, int from, int to) {
        for (int at = ByteSearch.indexOfDistant(value, from, to, '[');
                at < to;
                at = ByteSearch.indexOfDistant(value, at + 1, to, '[')) {
            int quote = at - 1;
            while (quote > from && (value[quote] == ':' || value[quote] <= ' ')) {
                quote--;
            }
            for (int index = 0; index < JsonDialect.BATCH_FIELDS.size(); index++) {
                String name = JsonDialect.BATCH_FIELDS.get(index);
                if (ByteSearch.is(value, Math.max(from, quote - name.length()), quote, name)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isPlainlyBatch() {
        return count == 0 ? !hasOthers : bytes[bounds[0]] == '{' && (!hasOthers || hasOwnTime());
    }

    private boolean hasOwnTime() {
        return OWN_TIME.matcher(new String(bytes, bounds[0], bounds[1] - bounds[0], ISO_8859_1))
                .find();
    }

    /** Whether a record that was decoded, and may lack its other members, is a batch itself. */
    boolean isInside(Unpacked record, Projection projection) {
        return open(record.bytes, record.from, record.to, projection) && count > 0 && hasOwnTime();
    }

    /** What must be written of a record for that. */
    static Stream<String> telltales() {
        return JsonDialect.BATCH_FIELDS.stream().flatMap(array -> TIMES.stream().map(time -> array + "." + time));
    }

    /** Returns where the object ends. */
    private int walk(int brace, int to, String path, Projection projection) {
        int at = JsonValues.next(bytes, brace + 1, to);
        while (ByteSearch.peek(bytes, at, to) == '"') {
            int quote = ByteSearch.indexOfQuote(bytes, at + 1, to);
            int value = JsonValues.afterName(bytes, quote, to);
            if (value == to) {
                return to;
            }
            String name = path + new String(bytes, at + 1, quote - at - 1, UTF_8);
            int end;
            if (found == null
                    && bytes[value] == '['
                    && (named == null ? JsonDialect.BATCH_FIELDS.contains(name) : name.equals(named))) {
                found = name;
                end = elements(value, to);
            } else if (named != null && bytes[value] == '{' && named.startsWith(name + ".")) {
                end = walk(value, to, name + ".", projection);
            } else {
                end = JsonValues.end(bytes, value, to);
                keep(name, value, end, to, projection);
            }
            at = JsonValues.next(bytes, end, to);
        }
        return Math.min(at + 1, to);
    }

    private void keep(String name, int from, int end, int to, Projection projection) {
        hasOthers = true;
        if (end < to) {
            int start = others.length;
            others.add(RecordText.key(name));
            others.add(bytes, from, end);
            // The time at which a batch was sent must not hide its records' own.
            if (!name.equals(TimeSettings.DEFAULT_FIELD)
                    && projection.root().child(name.getBytes(UTF_8)).matters()) {
                shared.add(others.bytes, start, others.length);
            }
        }
    }

    private int elements(int bracket, int to) {
        int at = JsonValues.next(bytes, bracket + 1, to);
        while (at < to && bytes[at] != ']') {
            if (2 * count == bounds.length) {
                bounds = Arrays.copyOf(bounds, 4 * count);
            }
            int end = Math.max(at + 1, JsonValues.end(bytes, at, to));
            bounds[2 * count] = at;
            bounds[2 * count++ + 1] = end;
            at = JsonValues.next(bytes, end, to);
        }
        isCutOff = at >= to;
        return Math.min(at + 1, to);
    }

    @Override
    public boolean hasMore() {
        return next < count || isCutOff;
    }

    @Override
    public void next(Unpacked record) {
        if (next == count) {
            isCutOff = false;
            record.fail(Rejection.MALFORMED_JSON, "its batch is cut off, and the rest of its records is lost");
            return;
        }
        int from = bounds[2 * next];
        int to = bounds[2 * next++ + 1];
        record.set(bytes, from, to);
        if ((long) others.length * count > Unpacked.MOST_BYTES) {
            record.fail(Rejection.TOO_LARGE, "its batch has too many records for all that it says of each");
        } else if ((shared.length > 0 || alias != null) && bytes[from] == '{' && bytes[to - 1] == '}') {
            text.length = 0;
            if (ByteSearch.skipSpace(bytes, from + 1, to) < to - 1) {
                text.add(',');
                text.add(bytes, from + 1, to - 1);
            }
            if (alias != null) {
                text.add(alias);
                text.add(bytes, from, to);
            }
            text.add(shared.bytes, 0, shared.length);
            text.enclose(0, '{', '}');
            if (isShown) {
                text.dropShadowed();
            }
            record.set(text);
        }
    }
}
