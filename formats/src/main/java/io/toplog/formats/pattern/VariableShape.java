package io.toplog.formats.pattern;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.ClientWords;

/** What is known of a variable's values. The more that is, the sooner a line of another format is found out. */
enum VariableShape {
    TEXT("a value"),
    /** Without spaces, or in quotes of its own. */
    WORD("a word or a quoted text"),
    REQUEST("a request line"),
    /** As nginx joins the values of several servers or proxies. */
    LIST("a value"),
    CLIENT("an address or a host name"),
    ADDRESS("an address"),
    /** An endpoint, or a dash. */
    PEER("an address with a port"),
    ENDPOINT("an address with a port"),
    QUOTED("a quoted text"),
    METHOD("a method"),
    WHOLE("a whole number"),
    NUMBER("a number"),
    STATUS("a status of three digits"),
    TIME("a time"),
    ISO_TIME("a time such as 2026-01-15T10:00:10Z"),
    EPOCH("a time such as 1768471210.123"),
    LOCAL_TIME("a time such as 15/Jan/2026:10:00:10 +0000");

    static final int LONGEST_TIME = 40;

    final String description;

    VariableShape(String description) {
        this.description = description;
    }

    /** Whether few texts fit, so that one that does bears out what came before it. */
    boolean isChecked() {
        return this != TEXT && this != WORD && this != REQUEST && this != LIST;
    }

    /** Whether a value that does not fit shows that the whole line was misread. */
    boolean isAddress() {
        return this == CLIENT || this == ADDRESS || this == PEER || this == ENDPOINT;
    }

    boolean isTime() {
        return this == TIME || this == ISO_TIME || this == EPOCH || this == LOCAL_TIME;
    }

    boolean fits(byte[] bytes, int from, int to, ClientWords clients) {
        int length = to - from;
        return switch (this) {
            case TEXT, REQUEST, LIST -> true;
            // The start of a time in brackets belongs to a line that was glued on.
            case WORD -> length < 4 || bytes[from] != '[' || bytes[from + 3] != '/';
            case WHOLE -> ByteSearch.skipDigits(bytes, from, to) == to;
            case CLIENT -> clients.isClient(bytes, from, to);
            case ADDRESS -> clients.isAddress(bytes, from, to) || ByteSearch.is(bytes, from, to, "-");
            case PEER -> ByteSearch.is(bytes, from, to, "-") || ENDPOINT.fits(bytes, from, to, clients);
            case ENDPOINT -> {
                int colon = ByteSearch.lastIndexOf(bytes, from, to, ':');
                yield colon > from
                        && ByteSearch.skipDigits(bytes, colon + 1, to) == to
                        && clients.isAddress(bytes, from, colon);
            }
            case QUOTED -> ByteSearch.peek(bytes, from, to) == '"' || ByteSearch.is(bytes, from, to, "-");
            case METHOD -> length > 0 && !Numbers.isDigit(bytes[to - 1]);
            case NUMBER -> isNumberOrNone(bytes, from, to);
            case STATUS ->
                length == 3
                        ? ByteSearch.skipDigits(bytes, from, to) == to
                        : length == 0 || ByteSearch.is(bytes, from, to, "-");
            case TIME -> length > 0 && length <= LONGEST_TIME && Numbers.isDigit(bytes[from]);
            case ISO_TIME ->
                length >= 20 && length <= LONGEST_TIME && bytes[from + 4] == '-' && bytes[from + 10] == 'T';
            case EPOCH -> length == 14 && bytes[from + 10] == '.' && isNumberOrNone(bytes, from, to);
            case LOCAL_TIME ->
                length >= 19
                        && length <= LONGEST_TIME
                        && Numbers.isDigit(bytes[from])
                        && (bytes[from + 2] == '/' || bytes[from + 1] == '/');
        };
    }

    private static boolean isNumberOrNone(byte[] bytes, int from, int to) {
        int sign = ByteSearch.peek(bytes, from, to);
        int end = ByteSearch.skipDigits(bytes, sign == '-' || sign == '+' ? from + 1 : from, to);
        return end == to || (bytes[end] == '.' && ByteSearch.skipDigits(bytes, end + 1, to) == to);
    }
}
