package io.toplog.formats.text;

import static io.toplog.formats.bytes.ByteSearch.peek;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.bytes.GluedLines;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.Doubt;
import io.toplog.formats.field.Escapes;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.RequestLine;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.pattern.LinePattern;
import io.toplog.formats.pattern.PatternScanner;
import io.toplog.formats.time.TimeParser;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The common and combined formats of Apache and nginx, with anything but a quote before them:
 *
 * <pre>ip ident user [time] "request" status bytes "referer" "user_agent" "forwarded_for"</pre>
 *
 * <p>Every line is read up to the end of its time, whatever is wanted, so that the first word of some other kind of line
 * is never counted as a host name.
 */
public final class AccessScanner implements RecordScanner {

    private static final Set<String> NAMES =
            Set.of("ip", "user", "request", "status", "bytes", "referer", "user_agent", "forwarded_for");
    private static final long ANONYMOUS = ByteSearch.read(" - - [".getBytes(StandardCharsets.US_ASCII), 0);
    private static final int ANONYMOUS_LENGTH = 6;
    private static final long BEFORE_REQUEST = ByteSearch.read("] \"".getBytes(StandardCharsets.US_ASCII), 0);
    private static final int STATUS_LENGTH = 3;

    private final AccessHead head;
    private final FieldValues ip;
    private final FieldValues user;
    private final FieldValues host;
    private final FieldValues time;
    private final RequestLine request;
    private final FieldValues status;
    private final FieldValues size;
    private final FieldValues[] quoted;
    private final int quotedWanted;
    private final boolean needsSize;
    private final boolean needsStatus;
    private final @Nullable PatternScanner longer;
    private final Misfit misfit;
    private final Remarks remarks;
    private final FieldValues[] guarded;

    /** Lines that fit the {@code extension}, which starts as they do, are read by it if it has a wanted field more. */
    public AccessScanner(WantedFields fields, LinePattern extension) {
        misfit = fields.misfit();
        remarks = fields.remarks();
        head = new AccessHead(misfit);
        guarded =
                fields.known().values().stream().filter(FieldValues::isGuarded).toArray(FieldValues[]::new);
        ip = fields.get("ip");
        user = fields.get("user");
        time = fields.time();
        request = new RequestLine(fields::get, FieldValues.UNWANTED, Escapes.BACKSLASH);
        host = fields.get("host");
        status = fields.get("status");
        size = fields.get("bytes");
        quoted = new FieldValues[] {fields.get("referer"), fields.get("user_agent"), fields.get("forwarded_for")};
        int count = quoted.length;
        while (count > 0 && !quoted[count - 1].isWanted()) {
            count--;
        }
        quotedWanted = count;
        needsSize = size.isWanted() || quotedWanted > 0;
        needsStatus = status.isWanted() || needsSize;
        boolean wantsMore = extension.names().stream()
                .anyMatch(name -> !NAMES.contains(name) && fields.get(name).isWanted());
        longer = wantsMore ? PatternScanner.ofNamed(extension, fields, true) : null;
    }

    /** Reads the line if it starts with its client and has the usual time, which is quick to tell. */
    public @Nullable Rejection scanUsual(byte[] bytes, int from, int to) {
        int ipEnd = ByteSearch.indexOf(bytes, from, to, ' ');
        int timeStart = ipEnd + ANONYMOUS_LENGTH;
        if (timeStart >= to) {
            return Rejection.WRONG_FORMAT;
        }
        if ((ByteSearch.read(bytes, ipEnd) & ByteSearch.firstBytes(ANONYMOUS_LENGTH)) != ANONYMOUS) {
            if (!ByteSearch.startsWith(bytes, ipEnd, to, " - ")) {
                return Rejection.WRONG_FORMAT;
            }
            timeStart = ByteSearch.indexOf(bytes, ipEnd + 3, to, ' ') + 2;
        }
        int timeEnd = timeStart + TimeParser.ACCESS_LENGTH;
        if (timeEnd + 3 > to
                || (ByteSearch.read(bytes, timeEnd) & ByteSearch.firstBytes(3)) != BEFORE_REQUEST
                || bytes[timeStart - 1] != '['
                || bytes[timeStart + 2] != '/'
                || bytes[timeEnd - 6] != ' ') {
            return Rejection.WRONG_FORMAT;
        }
        boolean plain = ClientWords.isPlainV4(bytes, from, ipEnd);
        if (!plain && !head.isClient(bytes, from, ipEnd)) {
            return Rejection.WRONG_FORMAT;
        }
        return scanFrom(bytes, from, ipEnd, plain, ipEnd + 3, timeStart, timeEnd, to);
    }

    /** The same for a line that has one word before that, such as a virtual host. */
    public @Nullable Rejection scanUsualAfterWord(byte[] bytes, int from, int to) {
        int end = ByteSearch.indexOfEither(bytes, from, to, ' ', '"');
        if (end + 1 >= to
                || bytes[end] != ' '
                || !Numbers.isDigit(bytes[end + 1])
                || !ByteSearch.isLetter(bytes[from])) {
            return Rejection.WRONG_FORMAT;
        }
        // An IPv6 address may start with a letter too.
        int group = Math.min(from + "ffff:".length(), end);
        if (ByteSearch.indexOf(bytes, from, group, ':') < group
                || !ClientWords.isPlainV4(bytes, end + 1, ByteSearch.indexOf(bytes, end + 1, to, ' '))) {
            return Rejection.WRONG_FORMAT;
        }
        Rejection problem = scanUsual(bytes, end + 1, to);
        if (problem != Rejection.WRONG_FORMAT && (host.isWanted() || guarded.length > 0)) {
            head.findHost(bytes, from, end);
            addHost(bytes);
            if (!head.hasHostWithPort(bytes)) {
                doubtAll();
            }
        }
        return problem;
    }

    /** Whether the line starts with a client and the ident's dash, whatever the user name after them looks like. */
    public static boolean startsWithClient(byte[] bytes, int from, int to) {
        int end = ByteSearch.indexOf(bytes, from, to, ' ');
        return ByteSearch.startsWith(bytes, end, to, " - ") && AccessHead.isSure(bytes, from, end);
    }

    /** Takes back a host that has no port, where the word before the client may as well be a machine's name or a tag. */
    public void dropBareHost(byte[] bytes) {
        if (host.count() > 0 && !head.hasHostWithPort(bytes)) {
            host.clear();
        }
    }

    private void doubtAll() {
        for (FieldValues field : guarded) {
            field.doubt(Doubt.UNKNOWN_PREFIX);
        }
    }

    private void addHost(byte[] bytes) {
        if (head.hostEnd > head.hostStart) {
            host.addLogged(bytes, head.hostStart, head.hostEnd);
        }
    }

    @Override
    public @Nullable Rejection scan(byte[] bytes, int from, int to) {
        Rejection problem = head.find(bytes, from, to);
        if (problem != null) {
            return problem;
        }
        addHost(bytes);
        if (head.followsUnknownText) {
            doubtAll();
        }
        return scanFrom(
                bytes, head.clientStart, head.clientEnd, false, head.userStart, head.timeStart, head.timeEnd, to);
    }

    private @Nullable Rejection scanFrom(
            byte[] bytes, int from, int ipEnd, boolean plain, int userStart, int timeStart, int timeEnd, int to) {
        if (longer != null) {
            Rejection problem = longer.scan(bytes, from, to);
            if (problem != Rejection.WRONG_FORMAT) {
                return problem;
            }
        }
        remarks.glued = GluedLines.byTimes(bytes, Math.min(timeEnd + 3, to), to);
        if (plain) {
            ip.addVerbatim(bytes, from, ipEnd);
        } else {
            ip.addLogged(bytes, from, ipEnd);
        }
        if (user.isWanted()) {
            boolean apachesEmptyName = ByteSearch.is(bytes, userStart, timeStart - 2, "\"\"");
            user.addLogged(bytes, userStart, apachesEmptyName ? userStart : timeStart - 2);
        }
        time.addLogged(bytes, timeStart, timeEnd);
        return needsStatus || request.isWanted() ? scanRequest(bytes, timeEnd + 3, to) : null;
    }

    private @Nullable Rejection scanRequest(byte[] bytes, int from, int to) {
        // Old servers did not escape quotes, so the request ends at the one that the status follows.
        int end = ByteSearch.indexOfClosingQuote(bytes, from, to);
        int next = ByteSearch.skip(bytes, end + 2, to, ' ');
        while (next < to && !Numbers.isDigit(bytes[next]) && bytes[next] != '-') {
            int quote = ByteSearch.indexOfQuote(bytes, next, to);
            if (quote == to || bytes[quote - 1] == ' ') {
                return damaged(next, "an access log has a status of three digits here");
            }
            end = ByteSearch.indexOfClosingQuote(bytes, quote, to);
            next = ByteSearch.skip(bytes, end + 2, to, ' ');
        }
        if (end == to) {
            return damaged(Math.min(from, to), "the request that starts here has no end");
        }
        request.add(bytes, from, end);
        return needsStatus ? scanResponse(bytes, next, to) : null;
    }

    private @Nullable Rejection scanResponse(byte[] bytes, int from, int to) {
        int statusEnd = endOfNumber(bytes, from, to);
        if (statusEnd == from || (bytes[from] != '-' && statusEnd - from != STATUS_LENGTH)) {
            return damaged(Math.min(from, to), "an access log has a status of three digits here");
        }
        status.addLogged(bytes, from, statusEnd);
        if (!needsSize) {
            return null;
        }
        int at = endOfNumber(bytes, statusEnd + 1, to);
        if (at == statusEnd + 1) {
            return damaged(Math.min(at, to), "an access log has a number of bytes here");
        }
        size.addLogged(bytes, statusEnd + 1, at);
        for (int index = 0; index < quotedWanted && peek(bytes, at + 1, to) == '"'; index++) {
            int end = ByteSearch.indexOfClosingQuote(bytes, at + 2, to);
            if (end == to) {
                return damaged(at + 1, "the quoted text that starts here has no end");
            }
            // A format with one quoted text may as well have the user agent there.
            if (index > 0 || peek(bytes, end + 2, to) == '"' || isUrl(bytes, at + 2, end)) {
                quoted[index].addLogged(bytes, at + 2, end);
            }
            at = end + 1;
        }
        return null;
    }

    private static boolean isUrl(byte[] bytes, int from, int to) {
        return bytes[from] == '/' || RequestLine.pathStart(bytes, from, to) > from;
    }

    private Rejection damaged(int at, String cause) {
        misfit.note(at, cause);
        return Rejection.DAMAGED_LINE;
    }

    /** The end of a word that is digits or a dash; {@code from} for any other. */
    private static int endOfNumber(byte[] bytes, int from, int to) {
        int end = peek(bytes, from, to) == '-' ? from + 1 : ByteSearch.skipDigits(bytes, from, to);
        return end >= to || bytes[end] == ' ' ? end : from;
    }
}
