package io.toplog.formats.unpack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;

/** JSON as it is being written. Each member and element begins with a comma, of which {@link #enclose} replaces the first. */
final class RecordText {
    /** It bounds the depth of the walk for shadowed members. */
    private static final int LONGEST_PATH = 256;

    private static final HexFormat HEX = HexFormat.of();

    byte[] bytes = new byte[256];
    int length;

    /** A member's comma, name and colon. */
    static byte[] key(String name) {
        RecordText text = new RecordText();
        text.add(',');
        text.addString(name);
        text.add(':');
        return Arrays.copyOf(text.bytes, text.length);
    }

    private void reserve(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (length + more));
        }
    }

    void add(int character) {
        reserve(1);
        bytes[length++] = (byte) character;
    }

    void add(byte[] text) {
        add(text, 0, text.length);
    }

    void add(byte[] text, int from, int to) {
        reserve(to - from);
        System.arraycopy(text, from, bytes, length, to - from);
        length += to - from;
    }

    void add(String ascii) {
        for (int at = 0; at < ascii.length(); at++) {
            add(ascii.charAt(at));
        }
    }

    void addNumber(long number) {
        reserve("-9223372036854775808".length());
        length = NumberOutput.outputLong(number, bytes, length);
    }

    /** A whole one has no point, so that it is the same key as in JSON. Java's own spelling differs between versions. */
    void addNumber(double number) {
        if (Numbers.isWhole(number)) {
            addNumber((long) number);
        } else {
            add(NumberOutput.toString(number, true));
        }
    }

    void addString(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        addString(encoded, 0, encoded.length);
    }

    void addString(byte[] text, int from, int to) {
        add('"');
        for (int at = from; at < to; ) {
            int end = endOfPlain(text, at, to);
            add(text, at, end);
            if (end < to) {
                add('\\');
                if (text[end] < ' ') {
                    add("u00" + HEX.toHexDigits(text[end]));
                } else {
                    add(text[end]);
                }
            }
            at = end + 1;
        }
        add('"');
    }

    private static int endOfPlain(byte[] text, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long word = ByteSearch.read(text, at);
            long marks = ByteSearch.mark(word, '"')
                    | ByteSearch.mark(word, '\\')
                    | ByteSearch.mark(word & (0xe0 * ByteSearch.ONES), 0);
            if (marks != 0) {
                return Math.min(at + ByteSearch.firstMarked(marks), to);
            }
        }
        return to;
    }

    /** Makes an object or an array of all since {@code start}. */
    void enclose(int start, char opener, char closer) {
        if (length == start) {
            add(opener);
        } else {
            bytes[start] = (byte) opener;
        }
        add(closer);
    }

    /** Moves what was written since {@code middle} before what was written from {@code start} up to there. */
    void swap(int start, int middle) {
        if (middle > start) {
            int end = length;
            add(bytes, start, middle);
            System.arraycopy(bytes, middle, bytes, start, end - start);
            length = end;
        }
    }

    /** Of an object that was put together from several, leaves only the value that each field has: its first. */
    void dropShadowed() {
        byte[] all = Arrays.copyOf(bytes, length);
        length = 0;
        if (!addUnshadowed(all, 0, all.length, "", new HashSet<>())) {
            length = 0;
            add(all);
        }
    }

    /** Returns false for an object that is damaged, and must stay so. */
    private boolean addUnshadowed(byte[] all, int brace, int to, String path, Set<String> met) {
        int start = length;
        int at = JsonValues.next(all, brace + 1, to);
        while (ByteSearch.peek(all, at, to) == '"') {
            int quote = ByteSearch.indexOfQuote(all, at + 1, to);
            int value = JsonValues.afterName(all, quote, to);
            if (value == to) {
                return false;
            }
            int end = JsonValues.end(all, value, to);
            String name = path + new String(all, at + 1, quote - at - 1, UTF_8);
            boolean opens = all[value] == '{' && name.length() < LONGEST_PATH;
            if (opens || met.add(name)) {
                add(',');
                add(all, at, opens ? value : end);
                if (opens && !addUnshadowed(all, value, end, name + ".", met)) {
                    return false;
                }
            }
            at = JsonValues.next(all, end, to);
            if (at < to - 1 && all[ByteSearch.skipSpace(all, end, to)] != ',') {
                return false;
            }
        }
        enclose(start, '{', '}');
        return at == to - 1;
    }
}
