package io.toplog.formats.unpack;

import java.io.IOException;

/** Walks OTLP in one of its encodings. Each field must be entered, read or skipped before the next. Damage is an exception. */
abstract class OtlpCursor {

    static final int DEEPEST = 100;

    /** The kinds of a field that is no message. */
    enum Scalar {
        TEXT,
        BOOLEAN,
        WHOLE,
        FRACTION,
        /** Bytes that are spelled in hexadecimal digits. */
        ID,
        /** Bytes that are spelled in Base64. */
        BYTES
    }

    byte[] bytes = {};

    /** Where the text is that was {@link #pass}ed last. */
    int textFrom;

    int textTo;

    /** Enters the outermost message. */
    abstract void start(byte[] value, int from, int to) throws IOException;

    /** The number of the message's next field. At its end that is {@link OtlpMessage#NONE}, and the message is left. */
    abstract int next(OtlpMessage message) throws IOException;

    abstract void enter() throws IOException;

    abstract void skip() throws IOException;

    /** Passes a text, and notes where it is. */
    abstract void pass() throws IOException;

    /** Writes the text that was passed last. */
    abstract void writePassed(RecordText out);

    abstract void write(Scalar kind, RecordText out) throws IOException;

    abstract long nanos() throws IOException;

    static void require(boolean sound) throws IOException {
        if (!sound) {
            throw new IOException("not OTLP");
        }
    }
}
