package io.toplog.formats.field;

import io.toplog.formats.bytes.ByteSearch;
import java.util.function.Function;

/** Splits {@code GET /a?b HTTP/1.1} into its fields. What a scanner or a TLS client sent in its place has none. */
public final class RequestLine {

    private static final byte[] ROOT = {'/'};
    private static final long PROTOCOL = ByteSearch.read(new byte[] {' ', 'H', 'T', 'T', 'P', '/'}, 0);
    private static final long PROTOCOL_MASK = ByteSearch.firstBytes(" HTTP/".length());
    private static final int MAX_SCHEME_LENGTH = 16;

    private final FieldValues request;
    private final FieldValues method;
    private final FieldValues url;
    private final FieldValues path;
    private final FieldValues protocol;
    private final FieldValues host;
    private final boolean anyPartWanted;
    private final Escapes escapes;

    /** A field of the URL's host name is only for formats that log whole URLs and no host. */
    public RequestLine(Function<String, FieldValues> targets, FieldValues host, Escapes escapes) {
        this.escapes = escapes;
        this.request = targets.apply("request");
        this.method = targets.apply("method");
        this.url = targets.apply("url");
        this.path = targets.apply("path");
        this.protocol = targets.apply("protocol");
        this.host = host;
        anyPartWanted =
                method.isWanted() || url.isWanted() || path.isWanted() || protocol.isWanted() || host.isWanted();
    }

    public boolean isWanted() {
        return anyPartWanted || request.isWanted();
    }

    public void add(byte[] bytes, int from, int to) {
        request.add(escapes, bytes, from, to);
        if (anyPartWanted) {
            split(bytes, from, ByteSearch.trimEnd(bytes, from, to));
        }
    }

    private void split(byte[] bytes, int from, int to) {
        int methodEnd = from;
        boolean upperCase = true;
        for (; methodEnd < to && isMethodCharacter(bytes[methodEnd]); methodEnd++) {
            upperCase &= bytes[methodEnd] < 'a';
        }
        if (methodEnd == from || ByteSearch.peek(bytes, methodEnd, to) != ' ') {
            return;
        }
        int urlStart = ByteSearch.skipSpace(bytes, methodEnd, to);
        int usualStart = to - "HTTP/1.1".length();
        boolean usual = usualStart > urlStart && (ByteSearch.read(bytes, usualStart - 1) & PROTOCOL_MASK) == PROTOCOL;
        int lastWord = usual ? usualStart : ByteSearch.lastIndexOf(bytes, urlStart, to, ' ') + 1;
        boolean hasProtocol = usual || (lastWord > urlStart && isProtocol(bytes, lastWord, to));
        if (!hasProtocol && !upperCase) {
            return;
        }
        int urlEnd = hasProtocol ? ByteSearch.trimEnd(bytes, urlStart, lastWord) : to;
        method.add(escapes, bytes, from, methodEnd);
        url.add(escapes, bytes, urlStart, urlEnd);
        addPath(path, bytes, urlStart, urlEnd, escapes);
        if (hasProtocol) {
            protocol.add(escapes, bytes, lastWord, to);
        }
        if (host.isWanted()) {
            addHost(host, bytes, urlStart, urlEnd);
        }
    }

    /** A load balancer writes a dash for a protocol that it could not read. */
    private static boolean isProtocol(byte[] bytes, int from, int to) {
        return ByteSearch.startsWith(bytes, from, to, "HTTP/") || (from == to - 1 && bytes[from] == '-');
    }

    private static boolean isMethodCharacter(byte character) {
        return ByteSearch.isLetter(character) || character == '-' || character == '_';
    }

    /** Adds the host of a whole URL, without its port. */
    static void addHost(FieldValues host, byte[] bytes, int from, int to) {
        int start = authorityStart(bytes, from, to);
        if (start > from) {
            host.addRaw(bytes, start, hostEnd(bytes, start, pathStart(bytes, from, pathEnd(bytes, from, to))), false);
        }
    }

    /** Where {@code host:port} ends without its port. */
    public static int hostEnd(byte[] bytes, int from, int to) {
        int colon = ByteSearch.lastIndexOf(bytes, from, to, ':');
        return colon >= from && bytes[to - 1] != ']' ? colon : to;
    }

    /** Adds a URL without its origin and its query.  */
    public static void addPath(FieldValues path, byte[] bytes, int from, int to, Escapes escapes) {
        if (path.isWanted()) {
            int end = pathEnd(bytes, from, to);
            int start = pathStart(bytes, from, end);
            if (start == end && start > from) {
                path.add(ROOT, 0, ROOT.length);
            } else {
                path.add(escapes, bytes, start, end);
            }
        }
    }

    public static int pathEnd(byte[] bytes, int from, int to) {
        return ByteSearch.indexOf(bytes, from, to, '?');
    }

    public static int pathStart(byte[] bytes, int from, int pathEnd) {
        int authority = authorityStart(bytes, from, pathEnd);
        return authority == from ? from : ByteSearch.indexOf(bytes, authority, pathEnd, '/');
    }

    /** The position after {@code scheme://}, or {@code from} when the URL has none. */
    private static int authorityStart(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && at - from < MAX_SCHEME_LENGTH && ByteSearch.isLetter(bytes[at])) {
            at++;
        }
        return at > from && ByteSearch.startsWith(bytes, at, to, "://") ? at + 3 : from;
    }
}
