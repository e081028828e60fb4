package io.toplog.formats.detect;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.formats.bytes.ByteSearch;

/**
 * Walks the records in a Kafka value or a line of a file: its lines, JSON objects that follow each other with or
 * without commas, or the objects of an array. A record has no byte order mark, NUL padding or line ending, and is not
 * blank.
 */
public final class RecordSplitter {

    private byte[] bytes = {};
    private int position;
    private int limit;
    private boolean oneLine;
    private boolean json;
    private int from;
    private int to;

    /** {@code oneLine} promises that there is no line break in the value, and {@code json} allows objects. */
    public void start(byte[] value, int start, int end, boolean oneLine, boolean json) {
        // Storing a reference costs more than comparing it.
        if (bytes != value) {
            bytes = value;
        }
        position = start;
        limit = endOfText(value, start, end);
        this.oneLine = oneLine;
        this.json = json;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    /** Whether there is anything after the current record. */
    public boolean hasMore() {
        return position < limit;
    }

    /** Moves to the next record, if there is one. */
    public boolean next() {
        while (position < limit) {
            from = startOfText(bytes, position, limit);
            int first = ByteSearch.skipSpace(bytes, from, limit);
            if (first == limit) {
                break;
            }
            int brace = bytes[first] == '[' ? ByteSearch.skipSpace(bytes, first + 1, limit) : first;
            if (json && peek(bytes, brace, limit) == '{' && opensObject(bytes, brace, limit)) {
                from = brace;
                to = endOfObject();
                position = to == limit ? limit : afterObject(to);
                return true;
            }
            int newline = oneLine ? limit : ByteSearch.indexOfDistant(bytes, first, limit, '\n');
            from = first == from ? from : Math.max(from, ByteSearch.lastIndexOf(bytes, from, first, '\n') + 1);
            to = endOfText(bytes, from, newline);
            position = newline + 1;
            if (to > first) {
                return true;
            }
        }
        position = limit;
        return false;
    }

    public static boolean opensObject(byte[] bytes, int brace, int limit) {
        int next = peek(bytes, ByteSearch.skipSpace(bytes, brace + 1, limit), limit);
        return next == '"' || next == '}' || next == ByteSearch.END;
    }

    /** Whether each brace in the rest of an object is plainly a member's or in a string, so that no other starts. */
    public static boolean startsNoObject(byte[] bytes, int from, int to) {
        if (!ByteSearch.mayHaveBrace(bytes, from, to - 1)) {
            return true;
        }
        for (int at = ByteSearch.indexOf(bytes, from, to, '{');
                at < to;
                at = ByteSearch.indexOf(bytes, at + 1, to, '{')) {
            boolean ofMember = bytes[at - 1] == ':' || (bytes[at - 1] == ' ' && bytes[at - 2] == ':');
            if (!ofMember && opensObject(bytes, at, to)) {
                return false;
            }
        }
        return true;
    }

    /** The end of the object at {@link #from}. One that was cut off ends where the next plainly starts. */
    private int endOfObject() {
        int depth = 0;
        boolean indented = peek(bytes, from + 1, limit) <= '\r';
        byte previous = ':';
        for (int at = from; at < limit; at++) {
            byte character = bytes[at];
            if (character == '"') {
                int close = ByteSearch.indexOfQuote(bytes, at + 1, limit);
                int next = peek(bytes, close + 1, limit);
                if (close < limit
                        && bytes[close - 1] == '{'
                        && (ByteSearch.isLetter(next) || next == '@' || next == '_')) {
                    return close - 1;
                }
                at = close;
            } else if (character == '{' || character == '[') {
                boolean inPlace = previous == ':' || ((previous == '[' || previous == ',') && depth > 1);
                if (character == '{'
                        && at > from
                        && opensObject(bytes, at, limit)
                        && (!inPlace || (bytes[at - 1] == '\n' && !indented))) {
                    return at;
                }
                depth++;
            } else if ((character == '}' || character == ']') && --depth == 0) {
                return at + 1;
            }
            previous = character > ' ' ? character : previous;
        }
        return limit;
    }

    /** Passes the comma or bracket of an array. */
    private int afterObject(int end) {
        int at = ByteSearch.skipSpace(bytes, end, limit);
        return at < limit && (bytes[at] == ',' || bytes[at] == ']') ? at + 1 : at;
    }

    /** Passes NULs, which a truncated log has before its first line, and byte order marks. */
    static int startOfText(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] <= 0) {
            if (bytes[at] == 0) {
                at++;
            } else if (ByteSearch.hasByteOrderMark(bytes, at, to)) {
                at += 3;
            } else {
                break;
            }
        }
        return at;
    }

    public static int endOfText(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from
                && bytes[end - 1] <= '\r'
                && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r' || bytes[end - 1] == 0)) {
            end--;
        }
        return end;
    }
}
