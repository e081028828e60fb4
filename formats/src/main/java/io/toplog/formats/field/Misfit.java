package io.toplog.formats.field;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where a record stopped fitting, and what was expected there. Of several formats that were tried, it keeps the one
 * that got furthest. Scanners tell it of every failure, but it listens only while a record is being explained.
 */
public final class Misfit {

    private boolean listening;
    private int at = -1;
    private String cause = "";
    private @Nullable ByteBuffer line;

    public void listen() {
        listening = true;
    }

    /** A cause that has to be put together is worth that only when this is true. */
    public boolean isListening() {
        return listening;
    }

    public void note(int position, String why) {
        if (listening && position > at) {
            at = position;
            cause = why;
        }
    }

    /** Notes a cause that settles the matter, however far other formats got. */
    public void insist(int position, String why) {
        at = -1;
        note(position, why);
    }

    /** What is noted from now on is about this line, which was taken out of the record. */
    public void enter(byte[] bytes, int from, int to) {
        if (listening) {
            line = ByteBuffer.wrap(bytes, from, to - from);
            at = -1;
        }
    }

    /** The line that {@link #at} points into, where that is not the record itself. */
    public @Nullable ByteBuffer line() {
        return line;
    }

    /** Negative when nothing was noted. */
    public int at() {
        return at;
    }

    public String cause() {
        return cause;
    }

    /** Log text for a terminal: every byte but printable ASCII as {@code \xHH}. */
    public static String escape(byte[] bytes, int from, int to) {
        StringBuilder text = new StringBuilder();
        for (int index = from; index < to; index++) {
            byte character = bytes[index];
            text.append(character >= ' ' && character <= '~' ? (char) character : "\\x%02X".formatted(character));
        }
        return text.toString();
    }
}
