package io.toplog.formats.field;

import io.toplog.formats.bytes.ByteSearch;
import java.util.HexFormat;

/** How a format writes the characters that would break its lines. */
public enum Escapes {
    NONE(0),
    /** As nginx, Apache and Zeek do. */
    BACKSLASH('\\'),
    /** IIS writes a plus for a space. */
    PLUS('+'),
    /** As CloudFront does. */
    PERCENT('%'),
    /** HAProxy writes {@code #22} for a quote. */
    HASH('#');

    private final int mark;

    Escapes(int mark) {
        this.mark = mark;
    }

    boolean areIn(byte[] bytes, int from, int to) {
        return this != NONE && ByteSearch.indexOf(bytes, from, to, mark) < to;
    }

    /** Returns the length of the text. Of two pluses, the second is real: crawlers write {@code Googlebot/2.1; +http://...}. */
    int undo(byte[] bytes, int from, int to, byte[] text) {
        int length = 0;
        boolean afterSpace = false;
        for (int at = from; at < to; at++) {
            byte character = bytes[at];
            afterSpace = this == PLUS && character == '+' && !afterSpace;
            if (this != PLUS
                    && character == mark
                    && at + 2 < to
                    && HexFormat.isHexDigit(bytes[at + 1])
                    && HexFormat.isHexDigit(bytes[at + 2])) {
                character = (byte) (16 * HexFormat.fromHexDigit(bytes[at + 1]) + HexFormat.fromHexDigit(bytes[at + 2]));
                at += 2;
            }
            text[length++] = afterSpace ? (byte) ' ' : character;
        }
        return length;
    }
}
