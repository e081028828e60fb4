package io.toplog.formats.unpack;

import io.toplog.formats.bytes.ByteSearch;

/** Passes over JSON without looking closely. */
final class JsonValues {

    private JsonValues() {}

    /** Where the value that starts here ends; {@code to} if it is cut off. */
    static int end(byte[] bytes, int from, int to) {
        int depth = 0;
        for (int at = from; at < to; at++) {
            byte character = bytes[at];
            if (character == '"') {
                at = ByteSearch.indexOfQuote(bytes, at + 1, to);
                if (depth == 0) {
                    return Math.min(at + 1, to);
                }
            } else if (character == '{' || character == '[') {
                depth++;
            } else if (character == '}' || character == ']') {
                if (--depth <= 0) {
                    return depth == 0 ? at + 1 : at;
                }
            } else if (depth == 0 && (character == ',' || character <= ' ')) {
                return at;
            }
        }
        return to;
    }

    /** Where the next member or element starts, or the bracket that closes them. */
    static int next(byte[] bytes, int from, int to) {
        int at = ByteSearch.skipSpace(bytes, from, to);
        return ByteSearch.peek(bytes, at, to) == ',' ? ByteSearch.skipSpace(bytes, at + 1, to) : at;
    }

    /** Where a member's value starts, given its name's closing quote; {@code to} if no colon follows that. */
    static int afterName(byte[] bytes, int quote, int to) {
        int colon = ByteSearch.skipSpace(bytes, Math.min(quote + 1, to), to);
        return ByteSearch.peek(bytes, colon, to) == ':' ? ByteSearch.skipSpace(bytes, colon + 1, to) : to;
    }
}
