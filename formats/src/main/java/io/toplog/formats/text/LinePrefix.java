package io.toplog.formats.text;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;

/**
 * Passes over what syslog, journald, container runtimes and their tools put before a line. No format starts as any of
 * these do. An instance holds what it found in the last line.
 */
public final class LinePrefix {

    private static final int MAX_LAYERS = 4;
    private static final int ISO_SECONDS_LENGTH = "2026-01-15T10:00:10".length();
    private static final int BSD_TIME_LENGTH = "Jan 15 10:00:10".length();

    private int timeStart;
    private int timeEnd;
    private boolean fromSyslog;

    /** Where the line proper starts. */
    public int end(byte[] bytes, int from, int to) {
        timeStart = from;
        timeEnd = from;
        fromSyslog = false;
        int at = ByteSearch.skipSpace(bytes, from, to);
        for (int layer = 0; layer < MAX_LAYERS && at < to && bytes[at] != '{'; layer++) {
            int next = ByteSearch.skipSpace(bytes, endOfLayer(bytes, at, to), to);
            if (next == at || next >= to) {
                break;
            }
            at = next;
        }
        return at;
    }

    /** Adds the prefix's time, if it has one with a year and a zone. */
    public void addTime(byte[] bytes, FieldValues time) {
        if (timeEnd > timeStart) {
            time.addLogged(bytes, timeStart, timeEnd);
        }
    }

    /** Where the offset from UTC starts in a syslog header's time, which ends at {@link #timeEnd}; else that end. */
    public int offsetStart(byte[] bytes) {
        int at = timeEnd - 1;
        while (fromSyslog && at >= timeStart + ISO_SECONDS_LENGTH) {
            if (bytes[at] == '+' || bytes[at] == '-' || bytes[at] == 'Z') {
                return at;
            }
            at--;
        }
        return timeEnd;
    }

    public int timeEnd() {
        return timeEnd;
    }

    private int endOfLayer(byte[] bytes, int from, int to) {
        if (bytes[from] == '<') {
            int close = ByteSearch.skipDigits(bytes, from + 1, to);
            if (peek(bytes, close, to) != '>') {
                return from;
            }
            return ByteSearch.startsWith(bytes, close + 1, to, "1 ") ? endOfRfc5424(bytes, close + 3, to) : close + 1;
        }
        if (isBsdTime(bytes, from, to)) {
            return endOfTag(bytes, nextWord(bytes, from + BSD_TIME_LENGTH, to), to);
        }
        int end = ByteSearch.indexOf(bytes, from, to, ' ');
        if (isIsoTime(bytes, from, end)) {
            timeStart = from;
            timeEnd = end;
            int next = Math.min(end + 1, to);
            if (ByteSearch.startsWith(bytes, next, to, "stdout ")
                    || ByteSearch.startsWith(bytes, next, to, "stderr ")) {
                return nextWord(bytes, next + "stdout ".length(), to);
            }
            int afterTag = endOfTag(bytes, next, to);
            fromSyslog = afterTag > next;
            return afterTag;
        }
        if (ByteSearch.startsWith(bytes, from, end, "[pod/") || isTag(bytes, from, end)) {
            return end;
        }
        int bar = ByteSearch.skip(bytes, end, to, ' ');
        return ByteSearch.startsWith(bytes, bar, to, "| ") ? bar + 1 : from;
    }

    private static boolean isIsoTime(byte[] bytes, int from, int to) {
        return to - from > ISO_SECONDS_LENGTH
                && bytes[from + 4] == '-'
                && bytes[from + 10] == 'T'
                && bytes[from + 13] == ':';
    }

    private static boolean isBsdTime(byte[] bytes, int from, int to) {
        return to - from > BSD_TIME_LENGTH
                && bytes[from + 3] == ' '
                && bytes[from + 4] != '-'
                && bytes[from + 6] == ' '
                && bytes[from + 9] == ':'
                && bytes[from + 12] == ':';
    }

    /** Passes {@code host tag:} or {@code tag:}, if either is there. */
    private static int endOfTag(byte[] bytes, int from, int to) {
        int first = ByteSearch.indexOf(bytes, from, to, ' ');
        if (first == to || bytes[from] == '{' || isTag(bytes, from, first)) {
            return first == to || bytes[from] == '{' ? from : first;
        }
        int second = ByteSearch.indexOf(bytes, first + 1, to, ' ');
        return isTag(bytes, first + 1, second) ? second : from;
    }

    /** An IPv6 address may end in two colons, and nginx calls a local socket {@code unix:}. */
    private static boolean isTag(byte[] bytes, int from, int to) {
        return to - from > 1
                && bytes[to - 1] == ':'
                && bytes[to - 2] != ':'
                && bytes[to - 2] != '"'
                && !ByteSearch.is(bytes, from, to, "unix:");
    }

    /** The time, four more words, and a dash or bracketed elements. */
    private int endOfRfc5424(byte[] bytes, int from, int to) {
        int end = ByteSearch.indexOf(bytes, from, to, ' ');
        fromSyslog = isIsoTime(bytes, from, end);
        timeStart = from;
        timeEnd = fromSyslog ? end : from;
        int at = from;
        for (int word = 0; word < 5; word++) {
            at = nextWord(bytes, at, to);
        }
        if (peek(bytes, at, to) != '[') {
            return nextWord(bytes, at, to);
        }
        while (peek(bytes, at, to) == '[') {
            at = ByteSearch.indexOfOrEscape(bytes, at, to, ']');
            while (peek(bytes, at, to) == '\\') {
                at = ByteSearch.indexOfOrEscape(bytes, at + 2, to, ']');
            }
            at = Math.min(at + 1, to);
        }
        return at;
    }

    private static int nextWord(byte[] bytes, int from, int to) {
        return Math.min(ByteSearch.indexOf(bytes, from, to, ' ') + 1, to);
    }
}
