package io.toplog.formats.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches bytes eight at a time. A word may reach past the end of the slice, though never of the array, and what lies
 * there has no effect on any answer. A search that finds nothing returns the end of its slice.
 */
public final class ByteSearch {

    /** A byte times this is a word of eight such bytes. */
    public static final long ONES = 0x0101010101010101L;

    public static final long HIGH_BITS = ONES << 7;

    /** What {@link #peek} sees at the end of a slice. It equals no byte. */
    public static final int END = 0x100;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /**
     * Always eight. The JIT compiler unrolls a loop with a constant step and sets it up for long runs, which costs more
     * than the few words of a typical field; it leaves a loop with this step alone.
     */
    public static int stride = Long.BYTES;

    private ByteSearch() {}

    public static int peek(byte[] bytes, int at, int to) {
        return at < to ? bytes[at] : END;
    }

    /** The eight bytes from {@code at} on, the first one lowest, with zeros where a word runs off the array. */
    public static long read(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES ? (long) LONGS.get(bytes, at) : readTail(bytes, at);
    }

    private static long readTail(byte[] bytes, int at) {
        int last = bytes.length - Long.BYTES;
        return last >= 0 ? (long) LONGS.get(bytes, last) >>> 8 >>> ((at - last - 1) << 3) : readShort(bytes, at);
    }

    private static long readShort(byte[] bytes, int at) {
        long word = 0;
        for (int index = bytes.length - 1; index >= at; index--) {
            word = (word << 8) | (bytes[index] & 0xff);
        }
        return word;
    }

    public static void write(byte[] bytes, int at, long word) {
        LONGS.set(bytes, at, word);
    }

    /** A mask of a word's first {@code count} bytes: all of them for eight or more. */
    public static long firstBytes(int count) {
        return count >= Long.BYTES ? -1L : (1L << (count << 3)) - 1;
    }

    /** Sets the high bit of the first byte that equals {@code wanted}, and of none before it. */
    public static long mark(long word, int wanted) {
        long difference = word ^ (wanted * ONES);
        return (difference - ONES) & ~difference & HIGH_BITS;
    }

    /** Sets the high bit of each byte that equals {@code wanted}, and of no other. */
    public static long markAll(long word, int wanted) {
        long difference = word ^ (wanted * ONES);
        return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
    }

    /** The index of the first marked byte; eight when there is none. */
    public static int firstMarked(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** As {@link #indexOf}, for a byte that is usually many words away. */
    public static int indexOfDistant(byte[] bytes, int from, int to, int wanted) {
        int at = from;
        for (; at <= to - 4 * Long.BYTES; at += 4 * stride) {
            long marks = mark((long) LONGS.get(bytes, at), wanted)
                    | mark((long) LONGS.get(bytes, at + Long.BYTES), wanted)
                    | mark((long) LONGS.get(bytes, at + 2 * Long.BYTES), wanted)
                    | mark((long) LONGS.get(bytes, at + 3 * Long.BYTES), wanted);
            if (marks != 0) {
                break;
            }
        }
        return indexOf(bytes, at, to, wanted);
    }

    public static int indexOf(byte[] bytes, int from, int to, int wanted) {
        for (int at = from; at < to; at += stride) {
            long marks = mark(read(bytes, at), wanted);
            if (marks != 0) {
                return Math.min(at + firstMarked(marks), to);
            }
        }
        return to;
    }

    /** The first byte that is {@code wanted} or a backslash. */
    public static int indexOfOrEscape(byte[] bytes, int from, int to, int wanted) {
        return indexOfEither(bytes, from, to, wanted, '\\');
    }

    /** The first quote that no backslash escapes. */
    public static int indexOfQuote(byte[] bytes, int from, int to) {
        int at = indexOf(bytes, from, to, '"');
        return at > from && at < to && bytes[at - 1] == '\\' ? skipEscapedQuotes(bytes, from, to) : at;
    }

    private static int skipEscapedQuotes(byte[] bytes, int from, int to) {
        int at = indexOfOrEscape(bytes, from, to, '"');
        while (at < to && bytes[at] != '"') {
            at = indexOfOrEscape(bytes, at + 2, to, '"');
        }
        return at;
    }

    /**
     * The quote that ends a field of a text line: one that a space or the end of the line follows. Some servers leave
     * quotes unescaped, but one after {@code "] "} opens the request of a line that was glued to this one.
     */
    public static int indexOfClosingQuote(byte[] bytes, int from, int to) {
        int at = indexOfQuote(bytes, from, to);
        while (at + 1 < to && bytes[at + 1] != ' ') {
            if (at - from >= 2 && bytes[at - 1] == ' ' && bytes[at - 2] == ']') {
                return to;
            }
            at = indexOfQuote(bytes, at + 1, to);
        }
        return at;
    }

    /**
     * False if no byte is an opening brace or above, which takes half the steps of a search: adding five carries those
     * into their high bit.
     */
    public static boolean mayHaveBrace(byte[] bytes, int from, int to) {
        if (to - from < 4 * Long.BYTES) {
            return indexOf(bytes, from, to, '{') < to;
        }
        int last = to - 4 * Long.BYTES;
        long sums = sumsOfFour(bytes, last);
        for (int at = from; at < last; at += 4 * stride) {
            sums |= sumsOfFour(bytes, at);
        }
        return (sums & HIGH_BITS) != 0;
    }

    private static long sumsOfFour(byte[] bytes, int at) {
        long step = (0x80 - '{') * ONES;
        return ((long) LONGS.get(bytes, at + 3 * Long.BYTES) + step)
                | ((long) LONGS.get(bytes, at) + step)
                | ((long) LONGS.get(bytes, at + Long.BYTES) + step)
                | ((long) LONGS.get(bytes, at + 2 * Long.BYTES) + step);
    }

    /** The first byte that is one of two. */
    public static int indexOfEither(byte[] bytes, int from, int to, int one, int other) {
        for (int at = from; at < to; at += stride) {
            long word = read(bytes, at);
            long marks = mark(word, one) | mark(word, other);
            if (marks != 0) {
                return Math.min(at + firstMarked(marks), to);
            }
        }
        return to;
    }

    /** How many bytes are {@code wanted}. */
    public static int count(byte[] bytes, int from, int to, int wanted) {
        int count = 0;
        for (int at = from; at < to; at += stride) {
            count += Long.bitCount(markAll(read(bytes, at), wanted) & firstBytes(to - at));
        }
        return count;
    }

    /** Whether the slice is {@code text}, which is ASCII. */
    public static boolean is(byte[] bytes, int from, int to, String text) {
        return to - from == text.length() && startsWith(bytes, from, to, text);
    }

    /** Whether the slice is these bytes, with letters in either case. */
    public static boolean isInAnyCase(byte[] bytes, int from, int to, byte[] text) {
        if (to - from != text.length) {
            return false;
        }
        for (int index = 0; index < text.length; index++) {
            if ((bytes[from + index] | 0x20) != (text[index] | 0x20)) {
                return false;
            }
        }
        return true;
    }

    public static boolean isLetter(int character) {
        return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    }

    /** Skips a run of one byte. */
    public static int skip(byte[] bytes, int from, int to, int skipped) {
        int at = from;
        while (at < to && bytes[at] == skipped) {
            at++;
        }
        return at;
    }

    /** The last {@code wanted} byte, or {@code from - 1}. */
    public static int lastIndexOf(byte[] bytes, int from, int to, int wanted) {
        int at = to - 1;
        while (at >= from && bytes[at] != wanted) {
            at--;
        }
        return at;
    }

    /** Whether the slice starts with {@code text}, which is ASCII. */
    public static boolean startsWith(byte[] bytes, int from, int to, String text) {
        if (to - from < text.length()) {
            return false;
        }
        for (int index = 0; index < text.length(); index++) {
            if (bytes[from + index] != text.charAt(index)) {
                return false;
            }
        }
        return true;
    }

    /** How many bytes at the start of a word are digits. */
    public static int leadingDigits(long word) {
        long values = word ^ ('0' * ONES);
        return firstMarked(((values + (0x80 - 10) * ONES) | values) & HIGH_BITS);
    }

    public static int skipDigits(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += stride) {
            int digits = leadingDigits(read(bytes, at));
            if (digits < Long.BYTES) {
                return Math.min(at + digits, to);
            }
        }
        return Math.max(from, to);
    }

    /** Skips what JSON calls white space. */
    public static int skipSpace(byte[] bytes, int from, int to) {
        return peek(bytes, from, to) > ' ' ? from : skipSomeSpace(bytes, from, to);
    }

    private static int skipSomeSpace(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && isSpace(bytes[at])) {
            at++;
        }
        return at;
    }

    /** Where the slice ends without its trailing white space. */
    public static int trimEnd(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from && isSpace(bytes[end - 1])) {
            end--;
        }
        return end;
    }

    private static boolean isSpace(byte character) {
        return character <= ' ' && (character == ' ' || character == '\t' || character == '\n' || character == '\r');
    }

    /** Whether the three bytes of UTF-8's are at {@code at}. */
    public static boolean hasByteOrderMark(byte[] bytes, int at, int to) {
        return to - at >= 3 && (read(bytes, at) & 0xffffff) == 0xbfbbef;
    }
}
