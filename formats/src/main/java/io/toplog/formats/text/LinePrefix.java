package io.toplog.formats.text;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.WantedFields;

/**
 * Passes over what syslog, journald, container runtimes and their tools put before a line. No format starts as any of
 * these do. An instance holds what it found in the last line.
 */
public final class LinePrefix {

    private static final int MAX_LAYERS = 4;
    private static final int ISO_SECONDS_LENGTH = "2026-01-15T10:00:10".length();
    private static final int BSD_TIME_LENGTH = "Jan 15 10:00:10".length();

    private static final String REPEATED = "message repeated ";

    private final FieldValues hostField;
    private final FieldValues programField;
    private final FieldValues time;
    private final Remarks remarks;
    private final boolean keepsTags;
    private int timeStart;
    private int timeEnd;
    private int hostStart;
    private int hostEnd;
    private int programStart;
    private int programEnd;
    private int limit;
    private boolean fromSyslog;
    private boolean endsInTime;

    /** A job that describes its lines itself {@code keepsTags}: a word such as {@code warning:} after a time is the line's. */
    public LinePrefix(WantedFields fields, boolean keepsTags) {
        this.keepsTags = keepsTags;
        hostField = fields.get("syslog_host");
        programField = fields.get("program");
        time = fields.time();
        remarks = fields.remarks();
    }

    /** Where the line proper starts. */
    public int end(byte[] bytes, int from, int to) {
        timeStart = from;
        timeEnd = from;
        hostEnd = hostStart;
        programEnd = programStart;
        limit = to;
        fromSyslog = false;
        endsInTime = false;
        int at = ByteSearch.skipSpace(bytes, from, to);
        for (int layer = 0; layer < MAX_LAYERS && at < to && bytes[at] != '{' && !(keepsTags && fromSyslog); layer++) {
            int next = ByteSearch.skipSpace(bytes, endOfLayer(bytes, at, to), to);
            if (next == at || next >= to) {
                break;
            }
            at = next;
        }
        // A shipper may have taken the header off.
        return timeEnd > timeStart || (at == from && peek(bytes, at, to) == 'm') ? afterRepetition(bytes, at, to) : at;
    }

    /** Whether a text has the words with which rsyslog repeats a line. */
    public static boolean mayRepeat(byte[] bytes, int from, int to) {
        int before = " times: ".length();
        for (int at = ByteSearch.indexOfDistant(bytes, from, to, '[');
                at < to;
                at = ByteSearch.indexOfDistant(bytes, at + 1, to, '[')) {
            if (at - before >= from && ByteSearch.startsWith(bytes, at - before, to, " times: ")) {
                return true;
            }
        }
        return false;
    }

    /** Where it ends. */
    public int limit() {
        return limit;
    }

    /** Whether the prefix has a time and a tag, as a syslog header does. */
    public boolean isSyslog() {
        return fromSyslog;
    }

    /** Whether only a time was passed, so that the next words may be a machine's name and a tag as well as the line's own. */
    public boolean endsInTime() {
        return endsInTime;
    }

    /** Where the pairs begin that netfilter writes after a text of the user's; for any other line, at {@code from}. */
    public int afterKernelText(byte[] bytes, int from, int to) {
        if (bytes[from] == '[' || ByteSearch.is(bytes, programStart, programEnd, "kernel")) {
            int at = ByteSearch.indexOf(bytes, from, to, '=') - "IN".length();
            return at > from && ByteSearch.startsWith(bytes, at, to, "IN=") ? at : from;
        }
        return from;
    }

    /** Gives a line that was read what it lacks: the header's host and program and, if it is {@code whole}, the time. */
    public void complete(byte[] bytes, boolean whole) {
        fill(hostField, bytes, hostStart, hostEnd);
        fill(programField, bytes, programStart, programEnd);
        if (whole) {
            fill(time, bytes, timeStart, timeEnd);
        }
    }

    private static void fill(FieldValues field, byte[] bytes, int from, int to) {
        if (to > from && field.isWanted() && field.count() == 0) {
            field.addLogged(bytes, from, to);
        }
    }

    /** rsyslog writes {@code message repeated 3 times: [ LINE]}, and the BSD daemons {@code last message repeated 3 times}. */
    private int afterRepetition(byte[] bytes, int from, int to) {
        remarks.syslogTimeEnd = fromSyslog ? timeEnd : 0;
        remarks.syslogTimeStart = timeStart;
        int last = endsInTime ? nextWord(bytes, from, to) : from;
        boolean ofPrevious = ByteSearch.startsWith(bytes, last, to, "last " + REPEATED);
        if (!ofPrevious
                && !((fromSyslog || timeEnd == timeStart) && ByteSearch.startsWith(bytes, from, to, REPEATED))) {
            return from;
        }
        int digits = (ofPrevious ? last + "last ".length() : from) + REPEATED.length();
        int end = ByteSearch.skipDigits(bytes, digits, to);
        double times = Numbers.parse(bytes, digits, end - digits);
        if (times >= 1
                && ofPrevious
                && (ByteSearch.is(bytes, end, to, " times") || ByteSearch.is(bytes, end, to, " time"))) {
            remarks.times = (int) times;
            remarks.repeatsPrevious = true;
            remarks.syslogTimeEnd = timeEnd;
            return to;
        }
        if (times >= 1 && !ofPrevious && ByteSearch.startsWith(bytes, end, to, " times: [") && bytes[to - 1] == ']') {
            remarks.times = (int) times;
            remarks.syslogTimeEnd = 0;
            limit = to - 1;
            return ByteSearch.skipSpace(bytes, end + " times: [".length(), limit);
        }
        return from;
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
            return ByteSearch.startsWith(bytes, close + 1, to, "1 ")
                    ? afterMark(bytes, endOfRfc5424(bytes, close + 3, to), to)
                    : close + 1;
        }
        if (isBsdTime(bytes, from, to)) {
            timeStart = from;
            timeEnd = ByteSearch.indexOf(bytes, from + BSD_TIME_LENGTH, to, ' ');
            return endOfTag(bytes, nextWord(bytes, timeEnd, to), to);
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
            if (peek(bytes, next, to) == '{' && ByteSearch.isLetter(peek(bytes, next + 1, to))) {
                return endOfMap(bytes, next, to);
            }
            return endOfTag(bytes, next, to);
        }
        if (ByteSearch.startsWith(bytes, from, end, "[pod/")
                || (isTag(bytes, from, end) && !(keepsTags && timeEnd > timeStart))) {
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
                && ByteSearch.isLetter(bytes[from])
                && bytes[from + 4] != '-'
                && bytes[from + 6] == ' '
                && bytes[from + 9] == ':'
                && bytes[from + 12] == ':';
    }

    /** Passes {@code host tag:} or {@code tag:}, if either is there. */
    private int endOfTag(byte[] bytes, int from, int to) {
        int first = ByteSearch.indexOf(bytes, from, to, ' ');
        boolean lone = isTag(bytes, from, first);
        int end = lone || first == to ? first : ByteSearch.indexOf(bytes, first + 1, to, ' ');
        fromSyslog = first < to && bytes[from] != '{' && (lone || isTag(bytes, first + 1, end));
        endsInTime = !fromSyslog;
        if (!fromSyslog) {
            return from;
        }
        hostStart = from;
        hostEnd = lone ? from : first;
        programStart = lone ? from : first + 1;
        programEnd = ByteSearch.indexOf(bytes, programStart, end - 1, '[');
        return end;
    }

    /** Logstash 8 writes its host as Java does a map, such as <code>{name=web1}</code>. */
    private static int endOfMap(byte[] bytes, int from, int to) {
        int depth = 0;
        for (int at = from; at < to; at++) {
            depth += bytes[at] == '{' ? 1 : bytes[at] == '}' ? -1 : 0;
            if (depth == 0) {
                return at + 1;
            }
        }
        return from;
    }

    /** An IPv6 address may end in two colons, and nginx calls a local socket {@code unix:}. */
    private static boolean isTag(byte[] bytes, int from, int to) {
        return to - from > 1
                && bytes[to - 1] == ':'
                && bytes[to - 2] != ':'
                && bytes[to - 2] != '"'
                && !ByteSearch.is(bytes, from, to, "unix:");
    }

    /** RFC 5424 asks for a byte-order mark before a message in UTF-8. */
    private static int afterMark(byte[] bytes, int from, int to) {
        int at = ByteSearch.skipSpace(bytes, from, to);
        return ByteSearch.hasByteOrderMark(bytes, at, to) ? at + 3 : at;
    }

    /** The time, four more words, and a dash or bracketed elements. */
    private int endOfRfc5424(byte[] bytes, int from, int to) {
        int end = ByteSearch.indexOf(bytes, from, to, ' ');
        fromSyslog = isIsoTime(bytes, from, end);
        timeStart = from;
        timeEnd = fromSyslog ? end : from;
        hostStart = nextWord(bytes, from, to);
        hostEnd = ByteSearch.indexOf(bytes, hostStart, to, ' ');
        programStart = nextWord(bytes, hostStart, to);
        programEnd = ByteSearch.indexOf(bytes, programStart, to, ' ');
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
