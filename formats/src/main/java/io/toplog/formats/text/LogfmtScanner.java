package io.toplog.formats.text;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.SharedFields;
import io.toplog.formats.field.SharedName;
import io.toplog.formats.field.WantedFields;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lines of {@code key=value key="a value"}. The first two words must be such pairs; after them, bare words are passed. */
public final class LogfmtScanner implements RecordScanner {

    private static final int HEAD_PAIRS = 2;
    private static final Set<String> TIME_KEYS = Set.of("timestamp", "time", "ts");

    private static final class PairName {
        final byte[] name;
        final FieldValues[] targets;
        final boolean wanted;
        boolean holdsTime;
        long metAt;

        PairName(String name, FieldValues[] targets, boolean wanted) {
            this.name = name.getBytes(StandardCharsets.UTF_8);
            this.targets = targets;
            this.wanted = wanted;
        }
    }

    private final WantedFields fields;
    private final SharedFields shared;
    private final PairName[] keys;
    private final Map<String, PairName> discovered = new HashMap<>();
    private final int wanted;
    private final boolean guessed;
    private final FieldValues ip;
    private final @Nullable PairName timeKey;
    private final ClientWords clients = new ClientWords();

    /** A bit for the length of each key, modulo 64. */
    private long lengths;

    private long clock;
    private int valueEnd;

    /** It is {@code guessed} when nobody has named the format, so that a line may as well be a sentence. */
    public LogfmtScanner(WantedFields fields, List<SharedName> table, boolean guessed) {
        this.fields = fields;
        this.guessed = guessed;
        shared = SharedFields.ofVarying(table, fields);
        Set<String> known = fields.isOpen() ? Set.of() : fields.known().keySet();
        keys = Stream.concat(known.stream(), shared.sources().stream())
                .distinct()
                .map(name -> new PairName(name, shared.targetsOf(name), known.contains(name)))
                .toArray(PairName[]::new);
        for (PairName key : keys) {
            lengths |= 1L << key.name.length;
        }
        wanted = fields.isOpen() ? Integer.MAX_VALUE : known.size();
        ip = fields.get("ip");
        PairName ofTime = null;
        for (PairName key : keys) {
            String name = new String(key.name, StandardCharsets.UTF_8);
            key.holdsTime = !key.wanted && TIME_KEYS.contains(name);
            ofTime = name.equals(fields.timeName()) ? key : ofTime;
        }
        timeKey = ofTime;
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        if (!startsWithPairs(bytes, from, to)) {
            return Rejection.WRONG_FORMAT;
        }
        clock++;
        int unmet = wanted;
        boolean converts = false;
        Rejection problem = null;
        for (int at = from; at < to && unmet > 0; ) {
            int equals = ByteSearch.indexOfEither(bytes, at, to, '=', ' ');
            if (peek(bytes, equals, to) != '=') {
                at = equals + 1;
                continue;
            }
            int next = passValue(bytes, equals + 1, to);
            if (next < 0) {
                fields.misfit().note(equals + 1, "the quoted value that starts here has no proper end");
                problem = Rejection.DAMAGED_LINE;
                break;
            }
            if (guessed
                    && endsClause(bytes, next)
                    && next < to
                    && peek(bytes, ByteSearch.indexOfEither(bytes, next + 1, to, '=', ' '), to) != '=') {
                fields.misfit().note(next - 1, "the line goes on as a sentence, so this may not be part of the value");
                problem = Rejection.DAMAGED_LINE;
                break;
            }
            PairName key = find(bytes, at, equals);
            if (key != null && key.metAt != clock) {
                key.metAt = clock;
                // The first whole time is the line's, so that reading can stop. A time of day waits for its date.
                if (key.holdsTime
                        && timeKey != null
                        && timeKey.metAt != clock
                        && valueEnd - equals > "2026-01-15T10:00:10".length()) {
                    key = timeKey;
                    key.metAt = clock;
                }
                unmet -= key.wanted ? 1 : 0;
                converts |= !key.wanted || key.targets.length > 1;
                add(key, bytes, equals + 1, next > valueEnd);
            }
            at = next + 1;
        }
        if (converts) {
            shared.fill();
        }
        if (ip.count() > 0 && !clients.isClient(ip.bytes(), ip.start(0), ip.end(0))) {
            fields.misfit().insist(from, "its ip is neither an address nor a host name");
            return Rejection.WRONG_FORMAT;
        }
        return problem;
    }

    private void add(PairName key, byte[] bytes, int from, boolean quoted) {
        for (FieldValues target : key.targets) {
            if (quoted) {
                target.addLogged(bytes, from + 1, valueEnd);
            } else if (valueEnd > from && !ByteSearch.is(bytes, from, valueEnd, "-")) {
                target.addRaw(bytes, from, valueEnd, false);
            }
        }
    }

    private boolean startsWithPairs(byte[] bytes, int from, int to) {
        int at = from;
        for (int pair = 0; pair < HEAD_PAIRS && at < to; pair++) {
            int start = at;
            while (at < to && isOfKey(bytes[at])) {
                at++;
            }
            int next = at > start && peek(bytes, at, to) == '=' ? passValue(bytes, at + 1, to) : -1;
            if (next < 0 || (guessed && pair == 0 && endsClause(bytes, next))) {
                return false;
            }
            at = ByteSearch.skip(bytes, next, to, ' ');
        }
        return true;
    }

    /** Whether the value that ends here ends in punctuation. */
    private static boolean endsClause(byte[] bytes, int end) {
        byte last = bytes[end - 1];
        return last == ',' || last == ';' || last == '.' || last == ')' || (last == ':' && bytes[end - 2] != ':');
    }

    private static boolean isOfKey(byte character) {
        return ByteSearch.isLetter(character)
                || Numbers.isDigit(character)
                || character == '_'
                || character == '@'
                || character == '#'
                || (character >= '-' && character <= '/');
    }

    /** Returns the position after a value and any closing quote, or -1 if that quote is not in its place. */
    private int passValue(byte[] bytes, int from, int to) {
        if (peek(bytes, from, to) != '"') {
            valueEnd = ByteSearch.indexOf(bytes, from, to, ' ');
            return valueEnd;
        }
        valueEnd = ByteSearch.indexOfQuote(bytes, from + 1, to);
        return valueEnd + 1 == to || peek(bytes, valueEnd + 1, to) == ' ' ? valueEnd + 1 : -1;
    }

    private @Nullable PairName find(byte[] bytes, int from, int to) {
        if (((lengths >>> (to - from)) & 1) != 0) {
            for (PairName key : keys) {
                if (key.name.length == to - from
                        && key.name[0] == bytes[from]
                        && Arrays.equals(key.name, 0, to - from, bytes, from, to)) {
                    return key;
                }
            }
        }
        if (!fields.isOpen() || to == from || to - from > WantedFields.MAX_NAME_LENGTH) {
            return null;
        }
        return discovered.computeIfAbsent(
                new String(bytes, from, to - from, StandardCharsets.UTF_8),
                name -> new PairName(name, shared.targetsOf(name), false));
    }
}
