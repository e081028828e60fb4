package io.toplog.formats.json;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.WantedFields;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A place in a JSON document, by its dotted name. Its keys are every run of segments that leads on to a wanted field:
 * for {@code a.b.c} the root has {@code a}, {@code a.b} and {@code a.b.c}. So nested, dotted and mixed documents all
 * arrive at the same place, with one look-up per key.
 */
public final class JsonPlace {

    /** Where nothing is wanted, at any depth. */
    public static final JsonPlace ELSEWHERE = new JsonPlace("", FieldValues.UNWANTED, null, Map.of());

    /** Where everything is, for a writer of records. */
    public static final JsonPlace EVERYWHERE = new JsonPlace("", FieldValues.UNWANTED, null, Map.of());

    static {
        EVERYWHERE.lengths = -1;
    }

    /** A key, with its first and last eight bytes, which is all of most keys. */
    private static final class MemberName {
        final byte[] bytes;
        final long head;
        final long tail;
        final JsonPlace target;

        MemberName(String text, JsonPlace target) {
            this.bytes = text.getBytes(StandardCharsets.UTF_8);
            this.head = ByteSearch.read(bytes, 0);
            this.tail = ByteSearch.read(bytes, Math.max(0, bytes.length - Long.BYTES));
            this.target = target;
        }

        /** Whether a key that has the same head is the same. */
        boolean matches(byte[] source, int from, int to) {
            int length = to - from;
            return length == bytes.length
                    && (length <= Long.BYTES || ByteSearch.read(source, to - Long.BYTES) == tail)
                    && (length <= 2 * Long.BYTES || Arrays.equals(bytes, 0, length, source, from, to));
        }
    }

    private static final int MAX_DISCOVERED = 20_000;

    private final String prefix;
    private final FieldValues field;

    /** Present when all fields are wanted, and places are made as keys are met. */
    private final @Nullable WantedFields discovered;

    /** All places of the document, by prefix. */
    private final Map<String, JsonPlace> places;

    /** Open addressing, at most a quarter full. The dialects alone give the root some hundred keys. */
    private @Nullable MemberName[] keys = new MemberName[1];

    private int keyCount;

    /** A bit for the length of each key, modulo 64. It turns most other keys away unread. */
    private long lengths;

    /** When the scanner last met the field, by its own clock. */
    long metAt;

    /** Whether the scanner notes where the value is, to read it later if need be. */
    boolean watched;

    /** The record in which it did so last, and the position. */
    long notedAt;

    int position;

    /** Whether an object here leaves the field open, since a value may come from elsewhere. */
    boolean awaitsValue;

    /** Whether an array here may hold the records of a batch. */
    boolean ofBatch;

    private JsonPlace(
            String prefix, FieldValues field, @Nullable WantedFields discovered, Map<String, JsonPlace> places) {
        this.prefix = prefix;
        this.field = field;
        this.discovered = discovered;
        this.places = places;
        this.lengths = discovered == null ? 0 : -1L;
    }

    static JsonPlace root(WantedFields fields) {
        JsonPlace root = new JsonPlace("", FieldValues.UNWANTED, fields.isOpen() ? fields : null, new HashMap<>());
        root.places.put("", root);
        if (!fields.isOpen()) {
            fields.known().keySet().forEach(name -> root.add(name, fields));
        }
        return root;
    }

    /** The root of a record in which only these names are looked at. */
    public static JsonPlace leadingTo(Set<String> names) {
        WantedFields fields = WantedFields.chosen(null);
        names.forEach(fields::want);
        return root(fields);
    }

    /** Whether anything is wanted at this place or under it. */
    @SuppressWarnings("ReferenceEquality") // a sentinel
    public boolean matters() {
        return this != ELSEWHERE;
    }

    public JsonPlace child(byte[] key) {
        return child(key, 0, key.length);
    }

    /** The place of this name under the root, which keys lead to from now on. */
    JsonPlace add(String name, WantedFields fields) {
        if (fields.isOpen()) {
            return places.computeIfAbsent(name + ".", path -> new JsonPlace(path, fields.get(name), fields, places));
        }
        String dotted = name + ".";
        JsonPlace place = this;
        for (int dot = dotted.indexOf('.'); dot >= 0; dot = dotted.indexOf('.', dot + 1)) {
            String path = name.substring(0, dot);
            place = places.get(path + ".");
            if (place == null) {
                place = new JsonPlace(path + ".", fields.get(path), null, places);
                for (JsonPlace other : places.values()) {
                    other.leadTo(path, place);
                }
                places.put(place.prefix, place);
            }
        }
        return place;
    }

    private void leadTo(String path, JsonPlace place) {
        if (path.startsWith(prefix)) {
            MemberName key = new MemberName(path.substring(prefix.length()), place);
            if (4 * ++keyCount > keys.length) {
                @Nullable MemberName[] earlier = keys;
                keys = new MemberName[8 * Integer.highestOneBit(keyCount)];
                Arrays.stream(earlier).filter(Objects::nonNull).forEach(this::put);
            }
            put(key);
            lengths |= 1L << key.bytes.length;
        }
    }

    private void put(MemberName key) {
        int slot = slot(key.head, key.bytes.length);
        while (keys[slot] != null) {
            slot = (slot + 1) & (keys.length - 1);
        }
        keys[slot] = key;
    }

    private int slot(long head, int length) {
        return (int) (((head + length) * 0x9e3779b97f4a7c15L) >>> 40) & (keys.length - 1);
    }

    FieldValues field() {
        return field;
    }

    /** Where a key of the object at this place leads. */
    public JsonPlace child(byte[] bytes, int from, int to) {
        return ((lengths >>> (to - from)) & 1) == 0 ? ELSEWHERE : find(bytes, from, to);
    }

    @SuppressWarnings("ReferenceEquality") // a sentinel
    private JsonPlace find(byte[] bytes, int from, int to) {
        long head = ByteSearch.read(bytes, from) & ByteSearch.firstBytes(to - from);
        MemberName key;
        for (int slot = slot(head, to - from); (key = keys[slot]) != null; slot = (slot + 1) & (keys.length - 1)) {
            if (key.head == head && key.matches(bytes, from, to)) {
                return key.target;
            }
        }
        return discovered == null ? (this == EVERYWHERE ? this : ELSEWHERE) : discover(discovered, bytes, from, to);
    }

    private JsonPlace discover(WantedFields fields, byte[] bytes, int from, int to) {
        if (prefix.length() + (to - from) > WantedFields.MAX_NAME_LENGTH || places.size() > MAX_DISCOVERED) {
            return ELSEWHERE;
        }
        return add(prefix + new String(bytes, from, to - from, StandardCharsets.UTF_8), fields);
    }
}
