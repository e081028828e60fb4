package io.toplog.formats.pattern;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RequestLine;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One variable of a pattern: how its end is found, and where it is in the line at hand. */
final class VariableSpan {

    /** The variables for which nginx may write nothing, so that two spaces in a row are no padding. */
    private static final Pattern MAY_BE_EMPTY = Pattern.compile(
            "(sent_)?http_.*|(arg|cookie|upstream|ssl|content|geoip2?)_.*|args|query_string|is_args|https|remote_user"
                    + "|request_(body|completion)|gzip_ratio|host");

    private static final int NOWHERE = ClientText.NOWHERE;

    final VariableShape shape;
    final byte[] following;
    private final int ownSpaces;
    final boolean last;
    final boolean loose;
    final boolean padded;
    final boolean quotable;
    private final boolean inJson;
    private final boolean beforeQuote;
    final @Nullable ClientText text;

    /** A name that a client logs in with has no colon, unless by Digest, so it cannot imitate such a time. */
    final boolean hasColon;

    final int mostSpaces;

    /** Its value ends at the first space or first byte of what follows, which is eight bytes at most. */
    final boolean simple;

    final int first;
    private final long word;
    private final long mask;
    final FieldValues[] targets;
    final @Nullable RequestLine request;
    int start;
    int end;

    VariableSpan(LinePattern pattern, int index, FieldValues[] targets, @Nullable RequestLine request) {
        LinePattern.Variable variable = pattern.variables().get(index);
        String before = index == 0
                ? pattern.opening()
                : pattern.variables().get(index - 1).following();
        this.shape = variable.shape();
        this.following = variable.following().getBytes(StandardCharsets.UTF_8);
        this.ownSpaces = variable.ownSpaces();
        this.last = index + 1 == pattern.variables().size();
        this.loose = !shape.isChecked() && !last && variable.following().isBlank();
        this.padded = (before.isEmpty() || before.endsWith(" "))
                && (shape == VariableShape.WORD
                        || !MAY_BE_EMPTY.matcher(variable.name()).matches());
        this.quotable = shape == VariableShape.WORD || shape == VariableShape.QUOTED;
        this.beforeQuote = variable.following().contains("\"");
        this.inJson = pattern.writesJson();
        this.text = ClientText.of(pattern.variables(), index);
        this.hasColon = variable.name().startsWith("time_") && shape.isTime();
        this.mostSpaces = ClientText.spacesOf(variable);
        this.first = following.length == 0 ? ' ' : following[0] & 0xff;
        this.word = ByteSearch.read(following, 0);
        this.mask = ByteSearch.firstBytes(following.length);
        this.simple = (shape.isChecked() || quotable)
                && following.length > 0
                && following.length <= Long.BYTES
                && ownSpaces == 0
                && shape != VariableShape.LOCAL_TIME
                && !(shape == VariableShape.CLIENT && first == ':');
        this.targets = targets;
        this.request = request;
    }

    /** Most values are a bare word in its place, with more of the line behind it. */
    int endOfUsual(byte[] bytes, int from, int to, ClientWords clients) {
        int stop = ByteSearch.indexOfEither(bytes, from, to, first, ' ');
        return stop > from
                        && stop + following.length < to
                        && (ByteSearch.read(bytes, stop) & mask) == word
                        && bytes[from] != '"'
                        && shape.fits(bytes, from, stop, clients)
                ? stop
                : NOWHERE;
    }

    static int endOfQuoted(byte[] bytes, int from, int to) {
        int at = ByteSearch.indexOfQuote(bytes, from, to);
        while (at + 1 < to && bytes[at + 1] != ' ') {
            if (bytes[at - 1] == ' ') {
                return NOWHERE;
            }
            at = ByteSearch.indexOfQuote(bytes, at + 1, to);
        }
        return at;
    }

    /** Some servers leave quotes unescaped, but one in this place is that of a line that was glued to a cut one. */
    private boolean opensAnotherLinesText(byte[] bytes, int quote) {
        return bytes[quote - 1] == ' ' || (inJson && bytes[quote - 1] == '{');
    }

    int endOf(byte[] bytes, int from, int endOfLine) {
        // A client's text may begin a time in thousands of places.
        int to = shape.isTime() ? Math.min(endOfLine, from + 2 * VariableShape.LONGEST_TIME) : endOfLine;
        int after = skipOwnSeparators(bytes, from, to);
        if (following.length == 0) {
            if (!last) {
                return ByteSearch.indexOf(bytes, from, to, '/');
            }
            return shape.isChecked() || shape == VariableShape.WORD ? ByteSearch.indexOf(bytes, after, to, ' ') : to;
        }
        if (shape.isChecked() || shape == VariableShape.WORD) {
            int stop = ByteSearch.indexOfEither(bytes, after, to, first, shape.isTime() ? first : ' ');
            if (continuesWith(following, bytes, stop, to)) {
                return stop;
            }
            if (bytes[stop] == ' ' && !shape.isTime()) {
                return NOWHERE;
            }
        }
        int at = ByteSearch.indexOfOrEscape(bytes, after, to, first);
        while (at < to && !endsAt(bytes, from, at, to)) {
            if (bytes[at] == '"' && at > from && opensAnotherLinesText(bytes, at)) {
                return NOWHERE;
            }
            at = ByteSearch.indexOfOrEscape(bytes, bytes[at] == '\\' ? at + 2 : at + 1, to, first);
        }
        return at;
    }

    private boolean endsAt(byte[] bytes, int from, int at, int to) {
        if (!continuesWith(following, bytes, at, to)) {
            return false;
        }
        if (last && following.length == 1 && bytes[at] == '"') {
            return at + 1 == to || bytes[at + 1] == ' ' || at == from || !opensAnotherLinesText(bytes, at);
        }
        // No list goes on with a quote, whatever a client has ended it with.
        return shape != VariableShape.LIST || beforeQuote || !joinsList(bytes, from, at, to);
    }

    /** nginx joins the values of several upstream servers or proxies with ", " and " : ". */
    static boolean joinsList(byte[] bytes, int from, int at, int to) {
        return at > from
                && bytes[at] == ' '
                && (bytes[at - 1] == ',' || bytes[at - 1] == ':' || ByteSearch.startsWith(bytes, at, to, " : "));
    }

    /** A time and a request have spaces of their own, and an address colons, which matter when one also follows. */
    private int skipOwnSeparators(byte[] bytes, int from, int to) {
        int next = following.length == 0 ? ' ' : following[0];
        if (shape == VariableShape.LOCAL_TIME && next != ']') {
            int space = ByteSearch.indexOf(bytes, from, to, ' ');
            int sign = peek(bytes, space + 1, to);
            return (sign == '+' || sign == '-') && Numbers.isDigit(peek(bytes, space + 2, to)) ? space + 2 : from;
        }
        if (shape == VariableShape.REQUEST && next == ' ') {
            int second = ByteSearch.indexOf(bytes, ByteSearch.indexOf(bytes, from, to, ' ') + 1, to, ' ');
            return ByteSearch.startsWith(bytes, second, to, " HTTP/") ? second + 1 : from;
        }
        if (shape == VariableShape.CLIENT && next == ':') {
            return Math.max(from, ByteSearch.lastIndexOf(bytes, from, endOfEndpoint(bytes, from, to), ':'));
        }
        int at = from;
        for (int space = 0; space < ownSpaces; space++) {
            at = Math.min(to, ByteSearch.indexOf(bytes, at, to, ' ') + 1);
        }
        return at;
    }

    /** An IPv4 address or a name ends at its first colon, and an IPv6 address at the last among its digits. */
    private static int endOfEndpoint(byte[] bytes, int from, int to) {
        int colon = ByteSearch.indexOf(bytes, from, to, ':');
        if (colon - from > "[ffff".length()) {
            return Math.min(colon + 1, to);
        }
        int at = colon;
        while (at < to
                && (HexFormat.isHexDigit(bytes[at]) || bytes[at] == ':' || bytes[at] == '.' || bytes[at] == ']')) {
            at++;
        }
        return at;
    }

    /** Whether the line goes on with {@code expected}, for as long as it goes on at all. */
    static boolean continuesWith(byte[] expected, byte[] bytes, int at, int to) {
        int length = Math.min(expected.length, to - at);
        for (int index = 0; index < length; index++) {
            if (bytes[at + index] != expected[index]) {
                return false;
            }
        }
        return true;
    }
}
