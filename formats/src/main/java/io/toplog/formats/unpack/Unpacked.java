package io.toplog.formats.unpack;

import io.toplog.formats.field.Rejection;
import org.jspecify.annotations.Nullable;

/** Where one record is, or why there is none in its place. */
public final class Unpacked {

    /** What one value may unpack to. Records repeat what their batch says of all, which could multiply without end. */
    static final long MOST_BYTES = 256 << 20;

    public byte[] bytes = {};
    public int from;
    public int to;
    public @Nullable Rejection fault;

    /** For the user, if there is a fault. */
    public String cause = "";

    public void set(byte[] text, int start, int end) {
        // Storing a reference costs more than comparing it.
        if (bytes != text) {
            bytes = text;
        }
        from = start;
        to = end;
        fault = null;
    }

    void set(RecordText text) {
        set(text.bytes, 0, text.length);
    }

    void fail(Rejection why, String explanation) {
        fault = why;
        cause = explanation;
    }
}
