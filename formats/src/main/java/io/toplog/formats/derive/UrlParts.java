package io.toplog.formats.derive;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.RequestLine;

/** The host and the extension of a URL, both in lower case. */
final class UrlParts {
    private static final int LONGEST_EXTENSION = 12;

    private UrlParts() {}

    /** Without its login, its port and a last dot. A path, a dash and other text have none. */
    static Derivation host() {
        LowerCase lower = new LowerCase();
        return (bytes, from, to, target) -> {
            int start = authorityStart(bytes, from, to);
            if (start == from) {
                return;
            }
            int end = start;
            // Browsers take a backslash for a slash.
            for (;
                    end < to && bytes[end] != '/' && bytes[end] != '?' && bytes[end] != '#' && bytes[end] != '\\';
                    end++) {
                start = bytes[end] == '@' ? end + 1 : start;
            }
            end = RequestLine.hostEnd(bytes, start, end);
            end -= end > start && bytes[end - 1] == '.' ? 1 : 0;
            if (end > start) {
                lower.derive(bytes, start, end, target);
            }
        };
    }

    /** What follows the last dot of a file's name. That of {@code /v1.2} or {@code /.env} is no kind of file. */
    static Derivation extension() {
        LowerCase lower = new LowerCase();
        return (bytes, from, to, target) -> {
            int pathEnd = ByteSearch.indexOfEither(bytes, from, to, '?', '#');
            int name = Math.max(from, ByteSearch.lastIndexOf(bytes, from, pathEnd, '/') + 1);
            if (name > from && name == authorityStart(bytes, from, pathEnd)) {
                return;
            }
            int end = ByteSearch.indexOf(bytes, name, pathEnd, ';');
            int start = end;
            boolean anyLetter = false;
            for (;
                    start > name && (ByteSearch.isLetter(bytes[start - 1]) || Numbers.isDigit(bytes[start - 1]));
                    start--) {
                anyLetter |= ByteSearch.isLetter(bytes[start - 1]);
            }
            if (anyLetter && start - 1 > name && bytes[start - 1] == '.' && end - start <= LONGEST_EXTENSION) {
                lower.derive(bytes, start, end, target);
            }
        };
    }

    /** The position after {@code scheme://}, or {@code from}. An app that refers has a scheme such as {@code android-app}. */
    static int authorityStart(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (ByteSearch.isLetter(bytes[at]) || (at > from && isLaterInScheme(bytes[at])))) {
            at++;
        }
        return at > from && ByteSearch.startsWith(bytes, at, to, "://") ? at + "://".length() : from;
    }

    private static boolean isLaterInScheme(byte character) {
        return Numbers.isDigit(character) || character == '-' || character == '+' || character == '.';
    }
}
