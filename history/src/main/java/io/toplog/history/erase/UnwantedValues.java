package io.toplog.history.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.Job;
import io.toplog.config.address.Networks;
import io.toplog.config.list.DerivedField;
import io.toplog.core.key.Key;
import io.toplog.core.key.Pseudonyms;
import io.toplog.history.question.AddressText;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds values in keys and texts, though it knows only their hashes. A search takes one pass for each length that the
 * values have, however many they are.
 */
public final class UnwantedValues {
    private static final String BAR = " | ";

    /** Whether a value counts at this place of a text. */
    @FunctionalInterface
    private interface Placement {
        boolean holds(byte[] text, int from, int to);
    }

    public static final UnwantedValues NONE = new UnwantedValues("", List.of());

    /** Some hashes, arranged for searching. */
    private record HashIndex(String salt, Map<Integer, BitSet> checksByLength, Map<String, Long> untilByDigest) {
        static HashIndex of(String salt, List<ValueHash> hashes) {
            Map<Integer, BitSet> checks = new HashMap<>();
            hashes.forEach(hash -> checks.computeIfAbsent(hash.length(), length -> new BitSet())
                    .set(hash.check()));
            return new HashIndex(
                    salt,
                    checks,
                    hashes.stream().collect(Collectors.toMap(ValueHash::digest, ValueHash::until, Math::max)));
        }
    }

    private final HashIndex all;
    private final HashIndex withinKeys;
    private final long lastUntil;
    private final long start;

    UnwantedValues(String salt, List<ValueHash> hashes) {
        this(
                HashIndex.of(salt, hashes),
                HashIndex.of(salt, hashes.stream().filter(ValueHash::withinKeys).toList()),
                hashes.stream().mapToLong(ValueHash::until).max().orElse(Long.MIN_VALUE),
                Long.MIN_VALUE);
    }

    private UnwantedValues(HashIndex all, HashIndex withinKeys, long lastUntil, long start) {
        this.all = all;
        this.withinKeys = withinKeys;
        this.lastUntil = lastUntil;
        this.start = start;
    }

    /** One value, at any time. */
    public static UnwantedValues of(String value, boolean withinKeys, Job job) {
        return new UnwantedValues("", hashes("", value, withinKeys, Long.MAX_VALUE, job));
    }

    /** Of every spelling that a job can store the value in, apart from those that a search reduces to the usual one. */
    static List<ValueHash> hashes(String salt, String value, boolean withinKeys, long until, Job job) {
        List<String> raw = List.of(value, Networks.canonical(value), AddressText.usual(value));
        Set<String> spellings = new LinkedHashSet<>(raw);
        spellings.add(new String(Key.of(value).bytes(), UTF_8));
        for (DerivedField field : job.fields().values()) {
            if (field instanceof DerivedField.Anonymize anonymized) {
                raw.stream().map(new Pseudonyms(anonymized)::of).forEach(spellings::add);
                if (job.fields().get(anonymized.field()) instanceof DerivedField.Simple) {
                    spellings.add(new Pseudonyms(anonymized).of(DerivedField.Simple.lower(value)));
                }
            } else if (field instanceof DerivedField.Simple) {
                spellings.add(DerivedField.Simple.lower(value));
            }
        }
        return spellings.stream()
                .map(spelling -> ValueHash.of(salt, spelling, withinKeys, until))
                .toList();
    }

    /** Those that are unwanted in a window or an alert which began at this time. */
    public UnwantedValues at(long time) {
        return new UnwantedValues(all, withinKeys, lastUntil, time);
    }

    public boolean isEmpty() {
        return lastUntil <= start;
    }

    /** Whether a key goes for this part of it. */
    public boolean isKey(String part) {
        // Other spellings of an address have a colon, or are the subnet of that address alone.
        return is(part)
                || ((part.contains(":") || part.endsWith("/32")) && is(AddressText.usual(part)))
                || hasWord(withinKeys, part);
    }

    /** The same for a key's bytes, of however many parts. */
    boolean isKey(byte[] key) {
        String whole = new String(key, UTF_8);
        return isKey(whole)
                || (whole.contains("\0") && Key.decode(key, 2).parts().stream().anyMatch(this::isKey));
    }

    /** The same for parts that are joined by bars, which a part may hold too. */
    boolean isJoinedKey(String key) {
        return Stream.of(key.split(" \\| ", -1)).anyMatch(this::isKey)
                || (key.contains(BAR)
                        && count(all, (BAR + key + BAR).getBytes(UTF_8), UnwantedValues::isBetweenBars) > 0);
    }

    /** Whether a line or a field shows one, also behind escapes or in another spelling of an address. */
    public boolean areIn(String text) {
        return !all.checksByLength.isEmpty()
                && (is(Networks.canonical(text))
                        || Spellings.anyIn(text, reading -> count(all, reading, UnwantedValues::isWord) > 0, this::is));
    }

    /** How often their bytes occur, as keys or by chance. */
    int occurrencesIn(byte[] block) {
        return count(all, block, (text, from, to) -> true);
    }

    private boolean hasWord(HashIndex index, String text) {
        return !index.checksByLength.isEmpty()
                && Escapes.anyReading(text, reading -> count(index, reading, UnwantedValues::isWord) > 0);
    }

    private boolean is(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        BitSet checks = all.checksByLength.get(bytes.length);
        return checks != null && checks.get(ValueHash.check(bytes)) && has(all, bytes, 0, bytes.length);
    }

    private boolean has(HashIndex index, byte[] text, int from, int to) {
        return index.untilByDigest.getOrDefault(ValueHash.digest(index.salt, text, from, to), Long.MIN_VALUE) > start;
    }

    /** Rabin and Karp's search. */
    private int count(HashIndex index, byte[] text, Placement placement) {
        int found = 0;
        for (Map.Entry<Integer, BitSet> checks : index.checksByLength.entrySet()) {
            int length = checks.getKey();
            long hash = 0;
            long weightOfFirst = 1;
            for (int to = 1; to <= text.length && length <= text.length; to++) {
                int from = to - length;
                if (from > 0) {
                    hash -= text[from - 1] * weightOfFirst;
                } else {
                    weightOfFirst *= ValueHash.FACTOR;
                }
                hash = ValueHash.roll(hash, text[to - 1]);
                if (from >= 0
                        && checks.getValue().get(ValueHash.check(hash))
                        && placement.holds(text, from, to)
                        && has(index, text, from, to)) {
                    found++;
                }
            }
        }
        return found;
    }

    /** Not a piece of a longer name or number: 10.0.0.1 is not in 10.0.0.12. An escape such as %20 ends a word. */
    private static boolean isWord(byte[] text, int from, int to) {
        boolean afterEscape = from >= 3
                && text[from - 3] == '%'
                && HexFormat.isHexDigit(text[from - 2])
                && HexFormat.isHexDigit(text[from - 1]);
        return (from == 0 || afterEscape || !continues(text[from], text[from - 1]))
                && (to == text.length || !continues(text[to - 1], text[to]));
    }

    /** Beyond ASCII, a value's own end is taken for a letter, and its neighbour for none. */
    private static boolean continues(byte end, byte neighbour) {
        return (end < 0 || Character.isLetterOrDigit(end)) && neighbour >= 0 && Character.isLetterOrDigit(neighbour);
    }

    private static boolean isBetweenBars(byte[] text, int from, int to) {
        return new String(text, 0, from, UTF_8).endsWith(BAR)
                && new String(text, to, text.length - to, UTF_8).startsWith(BAR);
    }
}
