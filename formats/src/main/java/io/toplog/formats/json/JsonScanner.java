package io.toplog.formats.json;

import static io.toplog.formats.bytes.ByteSearch.peek;
import static io.toplog.formats.bytes.ByteSearch.skipDigits;
import static io.toplog.formats.bytes.ByteSearch.skipSpace;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.bytes.Unescaper;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.named.JsonDialect;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON object in one pass, and stops once every wanted field has been met.
 *
 * <p>A field is settled by the first key that leads to it, so its values do not depend on how far the scan goes. Inside
 * an array each element may add to it, and it is settled when the outermost array ends. A clock that ticks at every
 * record and array element tells these cases apart without any state to clear.
 *
 * <p>Web servers write JSON from templates, so this takes a little more than RFC 8259: any bytes and escapes in a
 * string, leading zeros, a bare {@code -} or nothing for null, and the {@code NaN} and {@code Infinity} of Python. A
 * bare word that nobody wants is passed over.
 */
public final class JsonScanner implements RecordScanner {

    private static final int MAX_DEPTH = 64;

    /** In place of a position: the scan is over, and {@link #problem} says whether for a bad reason. */
    private static final int STOP = Integer.MAX_VALUE;

    private static final long NO_ARRAY = Long.MAX_VALUE;

    private final WantedFields fields;
    private final Misfit misfit;
    private final Remarks remarks;
    private final boolean outermost;
    private final JsonPlace root;
    private final int wanted;
    private final Unescaper unescaper = new Unescaper();
    private final JsonMember.MemberStore members = new JsonMember.MemberStore();

    /** Stands for the member whose value is the whole record. */
    private final JsonMember record = new JsonMember();

    private long clock;
    private long recordStart;
    private long arrayStart;
    private long elementStart;
    private int unmet;
    private int finishedAt;

    private int decodedLength;
    private @Nullable Rejection problem;

    public JsonScanner(WantedFields fields) {
        this.fields = fields;
        misfit = fields.misfit();
        outermost = fields.isOutermost();
        remarks = fields.remarks();
        root = JsonPlace.root(fields);
        if (outermost) {
            fields.consulted().addAll(fields.known().keySet());
            JsonDialect.BATCH_FIELDS.forEach(name -> root.add(name, fields).ofBatch = true);
        }
        int known = fields.known().size();
        wanted = fields.isOpen() || known == 0 ? Integer.MAX_VALUE : known;
    }

    /** Has the scanner note where this field is, which costs far less than reading it. Call it before any scan. */
    public JsonPlace watch(String name) {
        JsonPlace place = root.add(name, fields);
        place.watched = true;
        if (outermost) {
            fields.consulted().add(name);
        }
        return place;
    }

    /** The place of a wanted field that an object does not settle, as a value for it may be found elsewhere. */
    public JsonPlace await(String name) {
        JsonPlace place = root.add(name, fields);
        place.awaitsValue = true;
        return place;
    }

    /** Whether the last record had every wanted field. If not, it was read to its end. */
    public boolean metAll() {
        return unmet == 0;
    }

    /** Whether the last record had this wanted field, if only as null. */
    public boolean met(JsonPlace wantedPlace) {
        return wantedPlace.metAt >= recordStart;
    }

    /** Whether the last record had this watched field. */
    public boolean noted(JsonPlace watched) {
        return watched.notedAt == recordStart;
    }

    /** Adds the value of a {@link #noted} field of the last record: the first of an array, and none if it is cut off. */
    public void read(JsonPlace watched, byte[] bytes, int to, FieldValues target) {
        boolean array = peek(bytes, watched.position, to) == '[';
        readScalar(bytes, array ? skipSpace(bytes, watched.position + 1, to) : watched.position, to, target);
    }

    /** The same with all the texts and numbers that an array begins with. */
    public void readAll(JsonPlace watched, byte[] bytes, int to, FieldValues target) {
        if (peek(bytes, watched.position, to) != '[') {
            readScalar(bytes, watched.position, to, target);
            return;
        }
        int at = watched.position;
        do {
            at = skipSpace(bytes, readScalar(bytes, skipSpace(bytes, at + 1, to), to, target), to);
        } while (peek(bytes, at, to) == ',');
    }

    /** Returns where it ends. */
    private int readScalar(byte[] bytes, int at, int to, FieldValues target) {
        if (peek(bytes, at, to) == '"') {
            int quote = readString(bytes, at + 1, to);
            if (quote < to) {
                target.add(unescaper.text(), 0, decodedLength);
            }
            return Math.min(quote + 1, to);
        }
        int end = endOfLiteral(bytes, at, to);
        if (end > at && end < to && endsValue(bytes, end, to) && bytes[at] != 'n') {
            target.addLogged(bytes, at, end);
        }
        return Math.min(end, to);
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        int start = skipSpace(bytes, from, to);
        if (peek(bytes, start, to) != '{') {
            misfit.note(start, "a JSON object starts with {");
            return Rejection.WRONG_FORMAT;
        }
        recordStart = ++clock;
        arrayStart = NO_ARRAY;
        unmet = wanted;
        problem = null;
        int end = object(bytes, start, to, root, record, 1);
        if (end != STOP) {
            finishedAt = to;
            problem = skipSpace(bytes, end, to) == to ? null : Rejection.MALFORMED_JSON;
        }
        if (problem == null && outermost) {
            remarks.soundUntil = finishedAt;
        }
        return problem;
    }

    private int object(byte[] bytes, int brace, int to, JsonPlace place, JsonMember owner, int depth) {
        int at = brace;
        JsonMember member = owner.inner;
        if (!member.isAt(bytes, at, to, place)) {
            member = readMember(bytes, at, to, place);
            if (member == null) {
                return close(bytes, skipSpace(bytes, at + 1, to), to, '}');
            }
            owner.inner = member;
        }
        while (true) {
            at += member.length;
            if (member.watched && member.place.notedAt != recordStart) {
                member.place.notedAt = recordStart;
                member.place.position = member.opensString ? at - 1 : at;
            }
            if (!member.opensString) {
                at = value(bytes, at, to, member.place, member, depth);
            } else if (member.wanted) {
                at = takeString(bytes, at, to, member.place);
            } else {
                at = skipString(bytes, at, to);
            }
            if (peek(bytes, at, to) != ',') {
                at = skipSpace(bytes, at, to);
                if (peek(bytes, at, to) != ',') {
                    return close(bytes, at, to, '}');
                }
            }
            JsonMember next = member.next;
            if (!next.isAt(bytes, at, to, place)) {
                next = readMember(bytes, at, to, place);
                if (next == null) {
                    return malformed(at + 1);
                }
                member.next = next;
            }
            member = next;
        }
    }

    /** Reads from a brace or comma to the start of the next value, if a key and a colon are there. */
    private @Nullable JsonMember readMember(byte[] bytes, int from, int to, JsonPlace place) {
        int quote = skipSpace(bytes, from + 1, to);
        if (peek(bytes, quote, to) != '"') {
            return null;
        }
        int keyEnd = Unescaper.endOfPlain(bytes, quote + 1, to, '"');
        JsonPlace child;
        if (peek(bytes, keyEnd, to) == '"') {
            child = place.child(bytes, quote + 1, keyEnd);
        } else {
            int length = unescaper.decode(bytes, quote + 1, to, '"');
            keyEnd = unescaper.end();
            child = place.child(unescaper.text(), 0, length);
        }
        int colon = skipSpace(bytes, keyEnd + 1, to);
        if (peek(bytes, colon, to) != ':') {
            return null;
        }
        int value = skipSpace(bytes, colon + 1, to);
        return members.of(bytes, from, peek(bytes, value, to) == '"' ? value + 1 : value, place, child);
    }

    private int array(byte[] bytes, int bracket, int to, JsonPlace place, JsonMember owner, int depth) {
        remarks.mayBeBatch |= place.ofBatch;
        long outerArray = arrayStart;
        long outerElement = elementStart;
        arrayStart = Math.min(outerArray, clock + 1);
        int at = skipSpace(bytes, bracket + 1, to);
        if (peek(bytes, at, to) != ']') {
            at = bracket;
            do {
                elementStart = ++clock;
                at = skipSpace(bytes, value(bytes, at + 1, to, place, owner, depth), to);
            } while (peek(bytes, at, to) == ',');
        }
        arrayStart = outerArray;
        elementStart = outerElement;
        return close(bytes, at, to, ']');
    }

    private int close(byte[] bytes, int at, int to, char closer) {
        if (at == STOP) {
            return STOP;
        }
        return peek(bytes, at, to) == closer ? at + 1 : malformed(at);
    }

    private int value(byte[] bytes, int from, int to, JsonPlace place, JsonMember owner, int depth) {
        int at = skipSpace(bytes, from, to);
        int first = peek(bytes, at, to);
        if (first == '"') {
            return place.field().isWanted() ? takeString(bytes, at + 1, to, place) : skipString(bytes, at + 1, to);
        }
        return first == '{' || first == '['
                ? container(bytes, at, to, place, owner, depth)
                : literal(bytes, at, to, place);
    }

    private int container(byte[] bytes, int at, int to, JsonPlace place, JsonMember owner, int depth) {
        if (depth == MAX_DEPTH) {
            return stop(Rejection.TOO_DEEP);
        }
        int end = bytes[at] == '{'
                ? object(bytes, at, to, place, owner, depth + 1)
                : array(bytes, at, to, place, owner, depth + 1);
        if (end != STOP && place.field().isWanted() && !(place.awaitsValue && bytes[at] == '{')) {
            meet(place);
        }
        return unlessFinished(end);
    }

    /** Reads on from after the opening quote. */
    private int skipString(byte[] bytes, int from, int to) {
        int end = ByteSearch.indexOfQuote(bytes, from, to);
        return end == to ? malformed(from - 1) : end + 1;
    }

    private int takeString(byte[] bytes, int from, int to, JsonPlace place) {
        int end = Unescaper.endOfPlain(bytes, from, to, '"');
        if (peek(bytes, end, to) == '"' && endsValue(bytes, end + 1, to)) {
            if (meet(place)) {
                place.field().add(bytes, from, end);
            }
            return unlessFinished(end + 1);
        }
        end = readString(bytes, from, to);
        if (end == to) {
            return malformed(from - 1);
        }
        if (meet(place)) {
            place.field().add(unescaper.text(), 0, decodedLength);
        }
        return unlessFinished(end + 1);
    }

    /** Decodes a string, and returns the position of its closing quote, or {@code to} if it has no proper one. */
    private int readString(byte[] bytes, int from, int to) {
        decodedLength = unescaper.decode(bytes, from, to, '"');
        int end = unescaper.end();
        // A quote that its writer failed to escape would otherwise pass for the end of the value.
        return end < to && endsValue(bytes, end + 1, to) ? end : to;
    }

    private int literal(byte[] bytes, int from, int to, JsonPlace place) {
        int end = endOfLiteral(bytes, from, to);
        if (end + 1 < to && (bytes[end] == ' ' || bytes[end + 1] == ' ')) {
            end = endOfAttempts(bytes, from, end, to);
        }
        FieldValues field = place.field();
        if (!field.isWanted()) {
            return peek(bytes, end, to) == ',' ? end : endOfWord(bytes, end, to);
        }
        if (end == to || !endsValue(bytes, end, to)) {
            return malformed(from);
        }
        if (meet(place) && end > from && bytes[from] != 'n') {
            field.addLogged(bytes, from, end);
        }
        return unlessFinished(end);
    }

    /** A template without quotes around {@code $upstream_response_time} gives {@code 1.000, 0.031} after a retry. */
    private int endOfAttempts(byte[] bytes, int from, int firstEnd, int to) {
        int end = firstEnd;
        while (arrayStart == NO_ARRAY && end > from) {
            int next = ByteSearch.startsWith(bytes, end, to, ", ")
                    ? end + 2
                    : ByteSearch.startsWith(bytes, end, to, " : ") ? end + 3 : to;
            int nextEnd = peek(bytes, next, to) <= '9' ? endOfLiteral(bytes, next, to) : next;
            if (nextEnd == next) {
                break;
            }
            end = nextEnd;
        }
        return end;
    }

    private static int endOfWord(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to
                && (ByteSearch.isLetter(bytes[at])
                        || Numbers.isDigit(bytes[at])
                        || bytes[at] == '.'
                        || bytes[at] == '+'
                        || bytes[at] == '-')) {
            at++;
        }
        return at;
    }

    /** Returns {@code from} when no number, boolean or null starts there. */
    private static int endOfLiteral(byte[] bytes, int from, int to) {
        int first = peek(bytes, from, to);
        if (first > '9') {
            String word = first == 't'
                    ? "true"
                    : first == 'f' ? "false" : first == 'N' ? "NaN" : first == 'I' ? "Infinity" : "null";
            return ByteSearch.startsWith(bytes, from, to, word) ? from + word.length() : from;
        }
        int digits = first == '-' ? from + 1 : from;
        int end = skipDigits(bytes, digits, to);
        if (end > digits && peek(bytes, end, to) == '.') {
            digits = end + 1;
            end = skipDigits(bytes, digits, to);
        }
        if (end > digits && (peek(bytes, end, to) | 0x20) == 'e') {
            int sign = peek(bytes, end + 1, to);
            digits = sign == '+' || sign == '-' ? end + 2 : end + 1;
            end = skipDigits(bytes, digits, to);
        }
        if (end > digits) {
            return end;
        }
        return ByteSearch.startsWith(bytes, from, to, "-Infinity")
                ? from + "-Infinity".length()
                : first == '-' ? from + 1 : from;
    }

    private static boolean endsValue(byte[] bytes, int at, int to) {
        int next = peek(bytes, skipSpace(bytes, at, to), to);
        return next == ',' || next == '}' || next == ']' || next == ByteSearch.END;
    }

    /** Notes that the field occurs here, and returns whether this occurrence counts. */
    private boolean meet(JsonPlace place) {
        if (place.metAt < recordStart) {
            unmet--;
        } else if (place.metAt < arrayStart || place.metAt >= elementStart) {
            return false;
        }
        place.metAt = clock;
        return true;
    }

    private int unlessFinished(int position) {
        if (unmet != 0 || arrayStart != NO_ARRAY || position == STOP) {
            return position;
        }
        finishedAt = position;
        return STOP;
    }

    private int malformed(int at) {
        misfit.note(at, "the JSON breaks off here");
        return stop(Rejection.MALFORMED_JSON);
    }

    private int stop(Rejection reason) {
        problem = reason;
        return STOP;
    }
}
