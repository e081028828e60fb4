package io.toplog.formats.bytes;

import io.toplog.core.event.Numbers;

/** Counts the lines that were glued behind one whose line break was lost, by a text that each line has once. */
public final class GluedLines {

    private GluedLines() {}

    /** Each time that a request follows: {@code ] "GET}. A server escapes the quotes that a client sends. */
    public static int byTimes(byte[] bytes, int from, int to) {
        int count = 0;
        for (int at = ByteSearch.indexOfDistant(bytes, from, to, ']');
                at < to;
                at = ByteSearch.indexOf(bytes, at + 1, to, ']')) {
            count += ByteSearch.startsWith(bytes, at, to, "] \"")
                            && ByteSearch.isLetter(ByteSearch.peek(bytes, at + 3, to))
                            && Numbers.isDigit(bytes[at - 2])
                    ? 1
                    : 0;
        }
        return count;
    }

    /** Each end of a quoted request, such as {@code HTTP/1.1"}, but the first. */
    public static int byRequests(byte[] bytes, int from, int to) {
        int count = 0;
        for (int at = ByteSearch.indexOfDistant(bytes, from, to, 'H');
                at < to;
                at = ByteSearch.indexOfDistant(bytes, at + 1, to, 'H')) {
            count += ByteSearch.peek(bytes, at + "HTTP/1.1".length(), to) == '"'
                            && ByteSearch.startsWith(bytes, at, to, "HTTP/")
                    ? 1
                    : 0;
        }
        return Math.max(0, count - 1);
    }
}
