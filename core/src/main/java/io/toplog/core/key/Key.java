package io.toplog.core.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a list counts by: one text for each of its fields.
 *
 * <p>Tables hold a key as bytes. One part is its UTF-8 text. Several are joined by a 0 byte, and a 0 inside one is
 * followed by FF, which UTF-8 never has: so keys sort as their parts do. Notes and saved state hold it as a JSON array.
 */
public record Key(@JsonValue List<String> parts) implements Comparable<Key> {
    /** The longest part of a key, in bytes. */
    public static final int LIMIT = 4096;

    /** In place of a key, for what concerns no single one. */
    public static final Key NONE = new Key(List.of());

    static final byte SEPARATOR = 0;
    static final byte ESCAPE = (byte) 0xFF;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Key {
        parts = List.copyOf(parts);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Key of(String part) {
        return new Key(List.of(part));
    }

    public static Key of(String... parts) {
        return new Key(List.of(parts));
    }

    public static Key decode(byte[] key, int parts) {
        if (parts <= 1) {
            return parts == 0 ? NONE : of(new String(key, UTF_8));
        }
        List<String> texts = new ArrayList<>(parts);
        byte[] part = new byte[key.length];
        int length = 0;
        for (int i = 0; i <= key.length; i++) {
            boolean escaped = i + 1 < key.length && key[i + 1] == ESCAPE;
            if (i == key.length || (key[i] == SEPARATOR && !escaped)) {
                texts.add(new String(part, 0, length, UTF_8));
                length = 0;
            } else if (key[i] != ESCAPE) {
                part[length++] = key[i];
            }
        }
        return new Key(texts);
    }

    /** As a table holds it, with each part that is over the limit shortened. */
    public byte[] bytes() {
        KeyBuffer key = new KeyBuffer(parts.size());
        for (String part : parts) {
            byte[] bytes = part.getBytes(UTF_8);
            key.append(bytes, 0, bytes.length);
        }
        return Arrays.copyOf(key.bytes(), key.length());
    }

    public boolean isEmpty() {
        return parts.isEmpty();
    }

    public String first() {
        return parts.get(0);
    }

    public String joined(String separator) {
        return String.join(separator, parts);
    }

    /** The field {@code key} of a reply: a string, or an array of them for several fields. */
    public void write(JsonGenerator json) throws IOException {
        json.writeFieldName("key");
        writeValue(json);
    }

    /** A field with an array of keys. */
    public static void write(String name, List<Key> keys, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart(name);
        for (Key key : keys) {
            key.writeValue(json);
        }
        json.writeEndArray();
    }

    private void writeValue(JsonGenerator json) throws IOException {
        if (parts.size() == 1) {
            json.writeString(first());
        } else {
            json.writeArray(parts.toArray(String[]::new), 0, parts.size());
        }
    }

    /** As tables show it, and the documents of buckets. */
    @Override
    public String toString() {
        return joined(" | ");
    }

    /** In the order of tables. */
    @Override
    public int compareTo(Key other) {
        for (int i = 0; i < Math.min(parts.size(), other.parts.size()); i++) {
            int order = Arrays.compareUnsigned(
                    parts.get(i).getBytes(UTF_8), other.parts.get(i).getBytes(UTF_8));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(parts.size(), other.parts.size());
    }
}
