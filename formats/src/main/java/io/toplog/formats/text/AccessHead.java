package io.toplog.formats.text;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.ClientWords;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.RequestLine;
import org.jspecify.annotations.Nullable;

/**
 * Finds the client among the words before an access line's time.
 *
 * <p>It cannot be counted back from the time, because a client chooses its user name, which may be as long as a header and
 * hold anything but a bare quote. So the client is the first word that the ident's dash follows, and nothing after that
 * has a say. A line that was cut before its request, with another glued on, looks just like such a name.
 */
final class AccessHead {

    private static final int SHORTEST_TIME = "1768471210".length();
    private static final int LONGEST_TIME = 40;

    private static final int NONE = -1;

    private final ClientWords clients = new ClientWords();
    private final Misfit misfit;

    int hostStart;
    int hostEnd;
    int clientStart;
    int clientEnd;
    int userStart;
    int timeStart;
    int timeEnd;

    /** Before the client is text of which nothing is known, so a stranger may have written both. */
    boolean followsUnknownText;

    AccessHead(Misfit misfit) {
        this.misfit = misfit;
    }

    boolean isClient(byte[] bytes, int from, int to) {
        return clients.isClient(bytes, from, to);
    }

    /** Sets the positions, or returns why there are none. */
    @Nullable
    Rejection find(byte[] bytes, int from, int to) {
        if (!findTime(bytes, from, to)) {
            int end = ByteSearch.indexOf(bytes, from, to, ' ');
            if (misfit.isListening() && clients.isAddress(bytes, from, end)) {
                misfit.note(end, "an access log goes on with ' - - [15/Jan/2026:10:00:10 +0000] \"GET' here");
            }
            return Rejection.WRONG_FORMAT;
        }
        int limit = timeStart - 2;
        hostStart = from;
        hostEnd = from;
        clientStart = NONE;
        followsUnknownText = false;
        int address = NONE;
        int previous = NONE;
        for (int start = from; start < limit; ) {
            int end = ByteSearch.indexOf(bytes, start, limit, ' ');
            int client = startOfClient(bytes, start, end, limit, start == from);
            if (client != NONE) {
                boolean sure = isSure(bytes, client, end);
                if (sure && address != NONE && clientStart == NONE) {
                    return ambiguous(bytes, address, client, to);
                }
                // A bare word may as well be a prefix's, so it gives way to a later client.
                if (sure || start == from) {
                    take(bytes, previous, client, end, limit);
                    followsUnknownText = start > from && !(previous == from && hasHostWithPort(bytes));
                }
                if (sure) {
                    return null;
                }
            } else if (clientStart == NONE && ByteSearch.indexOfQuote(bytes, start, end) < end) {
                break;
            } else if (address == NONE && isStrayAddress(bytes, start, end)) {
                address = start;
            }
            previous = start;
            start = ByteSearch.skip(bytes, end, limit, ' ');
        }
        return clientStart != NONE ? null : withIdent(bytes, from, limit, to);
    }

    /** Whether a word that the ident's dash follows is no word of a prefix. */
    static boolean isSure(byte[] bytes, int from, int to) {
        return ByteSearch.indexOfEither(bytes, from, to, '.', ':') < to || ByteSearch.is(bytes, from, to, "localhost");
    }

    /** Of the host that was found last. So Apache's {@code vhost_combined} begins, with a name that is the server's own. */
    boolean hasHostWithPort(byte[] bytes) {
        return hostEnd > hostStart && bytes[hostEnd] == ':';
    }

    /** The server escapes any quote in a user name, so the first bracket with one after it ends the time. */
    private boolean findTime(byte[] bytes, int from, int to) {
        int at = ByteSearch.indexOf(bytes, from, to, ']');
        while (at + 1 < to && !(bytes[at + 1] == ' ' && (at + 2 == to || bytes[at + 2] == '"'))) {
            at = ByteSearch.indexOf(bytes, at + 1, to, ']');
        }
        if (at == to) {
            return false;
        }
        timeEnd = at;
        int earliest = Math.max(from, at - LONGEST_TIME - 1);
        timeStart = ByteSearch.lastIndexOf(bytes, earliest, at, '[') + 1;
        return timeStart > earliest
                && timeStart - from > 2
                && bytes[timeStart - 2] == ' '
                && timeEnd - timeStart >= SHORTEST_TIME
                && Numbers.isDigit(bytes[timeStart]);
    }

    /** Where the client starts in a word that the ident's dash and a user follow. grep puts a file's name before it. */
    private int startOfClient(byte[] bytes, int from, int to, int limit, boolean first) {
        if (!ByteSearch.startsWith(bytes, to, limit, " - ") || (!first && ByteSearch.is(bytes, from, to, "-"))) {
            return NONE;
        }
        if (clients.isClient(bytes, from, to)) {
            return from;
        }
        int colon = ByteSearch.indexOf(bytes, from, to, ':');
        if (!first || colon == to || !namesALog(bytes, from, colon)) {
            return NONE;
        }
        int afterNumber = ByteSearch.skipDigits(bytes, colon + 1, to) + 1;
        if (clients.isAddress(bytes, colon + 1, to)) {
            return colon + 1;
        }
        return afterNumber < to && bytes[afterNumber - 1] == ':' && clients.isAddress(bytes, afterNumber, to)
                ? afterNumber
                : NONE;
    }

    private static boolean namesALog(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (ByteSearch.startsWith(bytes, at, to, "log")) {
                return true;
            }
        }
        return false;
    }

    /** An address that is not a virtual host's, which has a port. It may be the client as well as a proxy. */
    private boolean isStrayAddress(byte[] bytes, int from, int to) {
        int end = bytes[to - 1] == ',' || (bytes[to - 1] == ']' && bytes[from] != '[') ? to - 1 : to;
        int colons = ByteSearch.count(bytes, from, end, ':');
        return (end < to || (colons != 1 && bytes[from] != '[')) && clients.isAddress(bytes, from, end);
    }

    private void take(byte[] bytes, int previous, int client, int end, int limit) {
        clientStart = client;
        clientEnd = end;
        userStart = Math.min(end + " - ".length(), limit);
        if (previous != NONE) {
            findHost(bytes, previous, ByteSearch.indexOf(bytes, previous, client, ' '));
        }
    }

    /** The word before the client is a virtual host if it has a dot or a port. */
    void findHost(byte[] bytes, int from, int to) {
        int nameEnd = RequestLine.hostEnd(bytes, from, to);
        boolean isHost = nameEnd == to
                ? ByteSearch.indexOf(bytes, from, to, '.') < to
                : nameEnd + 1 < to && ByteSearch.skipDigits(bytes, nameEnd + 1, to) == to;
        hostStart = from;
        hostEnd = isHost && clients.isClient(bytes, from, nameEnd) ? nameEnd : from;
    }

    /** An ident other than the dash is believed only in a line that starts with an address, or with just its three words. */
    private @Nullable Rejection withIdent(byte[] bytes, int from, int limit, int to) {
        clientStart = from;
        clientEnd = ByteSearch.indexOf(bytes, from, limit, ' ');
        userStart = ByteSearch.indexOf(bytes, Math.min(clientEnd + 1, limit), limit, ' ') + 1;
        if (userStart <= limit
                && (ByteSearch.indexOf(bytes, userStart, limit, ' ') == limit
                        || clients.isAddress(bytes, from, clientEnd))
                && clients.isClient(bytes, from, clientEnd)) {
            boolean identIsAddress = clients.isAddress(bytes, clientEnd + 1, userStart - 1);
            return identIsAddress && !clients.isAddress(bytes, from, clientEnd)
                    ? ambiguous(bytes, from, clientEnd + 1, to)
                    : null;
        }
        int word = limit;
        for (int count = 0; count < 3 && word >= from; count++) {
            word = ByteSearch.lastIndexOf(bytes, from, word, ' ');
        }
        misfit.note(word + 1, "an access log has its client here, an address or a host name, and then '- user [time]'");
        return Rejection.WRONG_FORMAT;
    }

    private Rejection ambiguous(byte[] bytes, int one, int other, int to) {
        if (misfit.isListening()) {
            misfit.insist(other, "the client may be %s or %s".formatted(word(bytes, one, to), word(bytes, other, to)));
        }
        return Rejection.AMBIGUOUS;
    }

    private static String word(byte[] bytes, int from, int to) {
        return Misfit.escape(bytes, from, ByteSearch.indexOfEither(bytes, from, to, ' ', ','));
    }
}
