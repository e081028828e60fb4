package io.toplog.formats.unpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import java.io.IOException;
import java.util.Base64;

/** OTLP as JSON. A repeated field comes once for each element, as in protobuf. */
final class JsonCursor extends OtlpCursor {

    /** For each open message, the field whose array is being read. */
    private final int[] repeated = new int[DEEPEST + 1];

    private int depth;
    private int at;
    private int to;

    @Override
    void start(byte[] value, int from, int end) throws IOException {
        bytes = value;
        at = from;
        to = end;
        depth = 0;
        enter();
    }

    /** How far it has read. */
    int position() {
        return at;
    }

    @Override
    int next(OtlpMessage message) throws IOException {
        while (true) {
            at = JsonValues.next(bytes, at, to);
            int first = ByteSearch.peek(bytes, at, to);
            if (repeated[depth] != OtlpMessage.NONE) {
                if (first != ']') {
                    return repeated[depth];
                }
                repeated[depth] = OtlpMessage.NONE;
                at++;
                continue;
            }
            if (first == '}') {
                at++;
                depth--;
                return OtlpMessage.NONE;
            }
            pass();
            int number = message.numberOf(bytes, textFrom, textTo);
            at = JsonValues.afterName(bytes, textTo, to);
            first = ByteSearch.peek(bytes, at, to);
            if (number == OtlpMessage.NONE || first == 'n') {
                skip();
            } else if (first == '[') {
                repeated[depth] = number;
                at++;
            } else {
                return number;
            }
        }
    }

    @Override
    void enter() throws IOException {
        require(ByteSearch.peek(bytes, at++, to) == '{' && depth < DEEPEST);
        repeated[++depth] = OtlpMessage.NONE;
    }

    @Override
    void skip() throws IOException {
        int end = JsonValues.end(bytes, at, to);
        require(end > at && end < to);
        at = end;
    }

    @Override
    void pass() throws IOException {
        require(ByteSearch.peek(bytes, at, to) == '"');
        textFrom = at + 1;
        textTo = ByteSearch.indexOfQuote(bytes, textFrom, to);
        require(textTo < to);
        at = textTo + 1;
    }

    @Override
    void writePassed(RecordText out) {
        out.add(bytes, textFrom - 1, textTo + 1);
    }

    @Override
    void write(Scalar kind, RecordText out) throws IOException {
        int from = at;
        skip();
        if (kind == Scalar.BYTES && bytes[from] == '"') {
            // As text, so that a line in it is read, and an address in it is masked.
            byte[] decoded = decode(new String(bytes, from + 1, at - from - 2, ISO_8859_1));
            out.addString(decoded, 0, decoded.length);
        } else if (kind == Scalar.FRACTION
                && bytes[from] != '"'
                && !Double.isNaN(Numbers.parse(bytes, from, at - from))) {
            out.addNumber(Numbers.parse(bytes, from, at - from));
        } else {
            out.add(bytes, from, at);
        }
    }

    private static byte[] decode(String base64) throws IOException {
        try {
            return Base64.getDecoder().decode(base64.replace("\\u003d", "=").replace("\\/", "/"));
        } catch (IllegalArgumentException e) {
            throw new IOException(e);
        }
    }

    @Override
    long nanos() throws IOException {
        int from = at;
        skip();
        int quotes = bytes[from] == '"' ? 1 : 0;
        long nanos = 0;
        for (int digit = from + quotes; digit < at - quotes; digit++) {
            require(Numbers.isDigit(bytes[digit]));
            nanos = 10 * nanos + (bytes[digit] - '0');
        }
        return nanos;
    }
}
