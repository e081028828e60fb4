package io.toplog.formats.unpack;

import static io.toplog.formats.unpack.OtlpMessage.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.json.JsonPlace;
import io.toplog.formats.named.JsonDialect;
import io.toplog.formats.unpack.OtlpCursor.Scalar;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch of OpenTelemetry's log records. Each becomes one object: its time, its own members, and then its scope's and its
 * resource's attributes, so that of two with one name the record's counts. The batch is read at once, as a resource may come
 * after its records.
 */
final class OtlpLogs implements Batch {

    /** A member that is no attribute. */
    @SuppressWarnings("ImmutableEnumChecker") // Never changed.
    private enum Member {
        TIME(TimeSettings.DEFAULT_FIELD),
        SEVERITY_NUMBER(JsonDialect.OF_OTLP),
        SEVERITY_TEXT("severity_text"),
        BODY(JsonDialect.BODY),
        TRACE_ID("trace_id"),
        SPAN_ID("span_id"),
        EVENT_NAME("event_name"),
        SCOPE_NAME("scope.name"),
        SCOPE_VERSION("scope.version"),
        /** Where the body is in OTLP's JSON, which a job may name in its place. */
        BODY_PATH("resourceLogs.scopeLogs.logRecords.body.stringValue");

        final byte[] text;
        final byte[] key;

        Member(String name) {
            text = name.getBytes(UTF_8);
            key = RecordText.key(name);
        }
    }

    /** The members that all records of a scope or a resource have. */
    private static final class Shared {
        final @Nullable Shared outer;
        int from;
        int to;

        Shared(@Nullable Shared outer) {
            this.outer = outer;
        }
    }

    private final RecordText members = new RecordText();
    private final RecordText text = new RecordText();
    private OtlpCursor cursor = new JsonCursor();
    private JsonPlace root = JsonPlace.ELSEWHERE;
    private final Set<Member> wanted = EnumSet.noneOf(Member.class);
    private boolean whole;
    private boolean namesBodyByPath;
    private int[] bounds = new int[128];
    private long[] times = new long[64];
    private Shared[] scopes = new Shared[64];
    private int count;
    private int next;
    private long unpacked;
    private boolean broken;

    /** Returns whether it is sound to its end. If not, it has the records before the damage, and then a fault. */
    boolean open(OtlpCursor encoding, byte[] value, int from, int to, Projection projection) {
        cursor = encoding;
        if (!root.equals(projection.root())) {
            root = projection.root();
            wanted.clear();
            Stream.of(Member.values())
                    .filter(member -> root.child(member.text).matters())
                    .forEach(wanted::add);
        }
        whole = projection.whole();
        namesBodyByPath = projection.consults(Member.BODY_PATH.text);
        members.length = 0;
        count = 0;
        next = 0;
        unpacked = 0;
        broken = false;
        try {
            cursor.start(value, from, to);
            while (cursor.next(OtlpMessage.LOGS) != NONE) {
                readResourceLogs();
            }
        } catch (IOException damage) {
            broken = true;
        }
        return !broken;
    }

    boolean hasRecords() {
        return count > 0;
    }

    private void readResourceLogs() throws IOException {
        Shared resource = new Shared(null);
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.RESOURCE_LOGS)) != NONE; ) {
            if (field == 1) {
                int start = members.length;
                readAttributes(OtlpMessage.RESOURCE, root);
                resource.from = start;
                resource.to = members.length;
            } else {
                readScopeLogs(new Shared(resource));
            }
        }
    }

    private void readScopeLogs(Shared scope) throws IOException {
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.SCOPE_LOGS)) != NONE; ) {
            if (field == 1) {
                int start = members.length;
                readScope();
                scope.from = start;
                scope.to = members.length;
            } else {
                readRecord(scope);
            }
        }
    }

    private void readScope() throws IOException {
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.SCOPE)) != NONE; ) {
            switch (field) {
                case 1 -> readMember(Member.SCOPE_NAME, Scalar.TEXT);
                case 2 -> readMember(Member.SCOPE_VERSION, Scalar.TEXT);
                default -> readAttribute(root);
            }
        }
    }

    private void readRecord(Shared scope) throws IOException {
        int start = members.length;
        long time = 0;
        long observed = 0;
        boolean hasSeverity = false;
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.RECORD)) != NONE; ) {
            switch (field) {
                case 1 -> time = cursor.nanos();
                case 2 -> {
                    readMember(Member.SEVERITY_NUMBER, Scalar.WHOLE);
                    hasSeverity = true;
                }
                case 3 -> readMember(Member.SEVERITY_TEXT, Scalar.TEXT);
                case 5 -> {
                    // In either order of JSON, as in protobuf, the body comes before the attributes.
                    int middle = members.length;
                    readBody();
                    members.swap(start, middle);
                }
                case 6 -> readAttribute(root);
                case 9 -> readMember(Member.TRACE_ID, Scalar.ID);
                case 10 -> readMember(Member.SPAN_ID, Scalar.ID);
                case 11 -> observed = cursor.nanos();
                default -> readMember(Member.EVENT_NAME, Scalar.TEXT);
            }
        }
        if (!hasSeverity) {
            members.add(Member.SEVERITY_NUMBER.key);
            members.add('0');
        }
        if (count == times.length) {
            bounds = Arrays.copyOf(bounds, 4 * count);
            times = Arrays.copyOf(times, 2 * count);
            scopes = Arrays.copyOf(scopes, 2 * count);
        }
        bounds[2 * count] = start;
        bounds[2 * count + 1] = members.length;
        times[count] = time != 0 ? time : observed;
        scopes[count++] = scope;
    }

    /** The Collector writes an empty text for an id that a record does not have. */
    private void readMember(Member member, Scalar kind) throws IOException {
        int start = members.length;
        if (wanted.contains(member)) {
            members.add(member.key);
            cursor.write(kind, members);
            if (ByteSearch.is(members.bytes, start + member.key.length, members.length, "\"\"")) {
                members.length = start;
            }
        } else {
            cursor.skip();
        }
    }

    /** The entries of a body that is a map are members of the record. */
    private void readBody() throws IOException {
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.ANY_VALUE)) != NONE; ) {
            if (field == 6) {
                readAttributes(OtlpMessage.LIST, root);
            } else if (wanted.contains(Member.BODY) || namesBodyByPath) {
                members.add(Member.BODY.key);
                int start = members.length;
                readKind(field, JsonPlace.EVERYWHERE);
                int end = members.length;
                if (namesBodyByPath) {
                    members.add(Member.BODY_PATH.key);
                    members.add(members.bytes, start, end);
                }
            } else {
                cursor.skip();
            }
        }
    }

    private void readAttributes(OtlpMessage holder, JsonPlace parent) throws IOException {
        cursor.enter();
        while (cursor.next(holder) != NONE) {
            readAttribute(parent);
        }
    }

    private void readAttribute(JsonPlace parent) throws IOException {
        int start = members.length;
        JsonPlace place = null;
        boolean hasValue = false;
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.KEY_VALUE)) != NONE; ) {
            if (field == 1 && place == null) {
                cursor.pass();
                place = parent.child(cursor.bytes, cursor.textFrom, cursor.textTo);
                if (place.matters()) {
                    int middle = members.length;
                    members.add(',');
                    cursor.writePassed(members);
                    members.add(':');
                    members.swap(start, middle);
                }
            } else if (field == 2 && !hasValue && (place == null || place.matters())) {
                readValue(place == null ? JsonPlace.EVERYWHERE : place);
                hasValue = true;
            } else {
                cursor.skip();
            }
        }
        if (place == null || !place.matters() || !hasValue) {
            members.length = start;
        }
    }

    private void readValue(JsonPlace place) throws IOException {
        int start = members.length;
        cursor.enter();
        for (int field; (field = cursor.next(OtlpMessage.ANY_VALUE)) != NONE; ) {
            members.length = start;
            readKind(field, place);
        }
        if (members.length == start) {
            members.add("null");
        }
    }

    private void readKind(int field, JsonPlace place) throws IOException {
        int start = members.length;
        switch (field) {
            case 1 -> cursor.write(Scalar.TEXT, members);
            case 2 -> cursor.write(Scalar.BOOLEAN, members);
            case 3 -> cursor.write(Scalar.WHOLE, members);
            case 4 -> cursor.write(Scalar.FRACTION, members);
            case 5 -> {
                cursor.enter();
                while (cursor.next(OtlpMessage.LIST) != NONE) {
                    members.add(',');
                    readValue(place);
                }
                members.enclose(start, '[', ']');
            }
            case 6 -> {
                readAttributes(OtlpMessage.LIST, place);
                members.enclose(start, '{', '}');
            }
            default -> cursor.write(Scalar.BYTES, members);
        }
    }

    @Override
    public boolean hasMore() {
        return next < count || broken;
    }

    @Override
    public void next(Unpacked record) {
        if (next == count) {
            broken = false;
            record.fail(
                    Rejection.BAD_ENCODING,
                    (count == 0 ? "it is" : "after " + count + " records it is") + " damaged, or not OTLP's logs");
            return;
        }
        if (unpacked > Unpacked.MOST_BYTES) {
            next++;
            record.fail(Rejection.TOO_LARGE, "its batch has too many records for all that it says of each");
            return;
        }
        text.length = 0;
        if (times[next] != 0) {
            text.add(Member.TIME.key);
            if (whole) {
                text.addString(Instant.ofEpochSecond(0, times[next]).toString());
            } else {
                text.addNumber(times[next]);
            }
        }
        text.add(members.bytes, bounds[2 * next], bounds[2 * next + 1]);
        for (Shared shared = scopes[next++]; shared != null; shared = shared.outer) {
            text.add(members.bytes, shared.from, shared.to);
        }
        text.enclose(0, '{', '}');
        unpacked += text.length;
        if (whole) {
            text.dropShadowed();
        }
        record.set(text);
    }
}
