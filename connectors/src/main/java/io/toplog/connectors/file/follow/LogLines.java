package io.toplog.connectors.file.follow;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.toplog.connectors.file.lines.Lines;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One walk over a file's lines, which tells an unfinished last line from the others. */
final class LogLines implements Closeable {

    /** Part of the format of state. */
    static final Hasher64 HASH = Hashing.komihash5_0();

    final Lines lines;
    private final LogText text;
    private boolean unfinished;

    LogLines(LogText text, int chunkBytes) {
        this.text = text.waiting(true);
        lines = new Lines(text, chunkBytes, Long.MAX_VALUE);
    }

    /** Moves to the next line, and takes a last one that has no newline only if told so. */
    boolean next(boolean evenUnfinished) throws IOException {
        if (lines.next()) {
            return true;
        }
        if (!evenUnfinished || unfinished) {
            return false;
        }
        unfinished = true;
        text.waiting(false);
        return lines.next();
    }

    /** Moves to the marked line, so that the next one is the first after it. */
    LineMark.Fit seek(LineMark mark) throws IOException {
        lines.skipTo(mark.start());
        if (!next(true) || (unfinished && lines.offset() == mark.start() && length() < mark.length())) {
            return LineMark.Fit.LESS;
        }
        return lines.offset() == mark.start() && length() >= mark.length() && hash(mark.length()) == mark.hash()
                ? LineMark.Fit.THAT_LINE
                : LineMark.Fit.ANOTHER_LINE;
    }

    int length() {
        return lines.isTooLong() ? 0 : lines.length();
    }

    /** Of the line's first bytes. */
    long hash(int length) {
        return HASH.hashBytesToLong(lines.bytes(), length == 0 ? 0 : lines.from(), length);
    }

    @Nullable
    String damage() {
        return text.damage();
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
