package io.toplog.formats.derive;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.FieldValues;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** Each value of one parameter, decoded as a form's is. It reads a URL, or a query alone as in nginx's {@code $args}. */
final class ParameterDerivation implements Derivation {
    private final byte[] name;
    private byte[] decoded = new byte[0];

    ParameterDerivation(String name) {
        this.name = name.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void derive(byte[] bytes, int from, int to, FieldValues target) {
        int end = ByteSearch.indexOf(bytes, from, to, '#');
        if (decoded.length < end - from) {
            decoded = new byte[2 * (end - from)];
        }
        for (int start = queryStart(bytes, from, end); start < end; ) {
            int pairEnd = ByteSearch.indexOf(bytes, start, end, '&');
            int equals = ByteSearch.indexOf(bytes, start, pairEnd, '=');
            if (Arrays.equals(decoded, 0, decode(bytes, start, equals), name, 0, name.length)) {
                target.addRaw(decoded, 0, decode(bytes, equals + 1, pairEnd), false);
            }
            start = pairEnd + 1;
        }
    }

    private static int queryStart(byte[] bytes, int from, int to) {
        int mark = ByteSearch.indexOf(bytes, from, to, '?');
        boolean alone = ByteSearch.indexOf(bytes, from, mark, '=') < ByteSearch.indexOf(bytes, from, mark, '/');
        return alone ? from : mark + 1;
    }

    private int decode(byte[] bytes, int from, int to) {
        int length = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] == '%'
                    && at + 2 < to
                    && HexFormat.isHexDigit(bytes[at + 1])
                    && HexFormat.isHexDigit(bytes[at + 2])) {
                decoded[length++] =
                        (byte) ((HexFormat.fromHexDigit(bytes[at + 1]) << 4) | HexFormat.fromHexDigit(bytes[at + 2]));
                at += 2;
            } else {
                decoded[length++] = bytes[at] == '+' ? (byte) ' ' : bytes[at];
            }
        }
        return length;
    }
}
