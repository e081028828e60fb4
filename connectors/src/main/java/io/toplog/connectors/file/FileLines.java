package io.toplog.connectors.file;

import io.toplog.connectors.file.lines.Lines;
import io.toplog.history.input.LogFile;
import java.io.IOException;

/** The lines of a file, for those who want their bytes and not their events. */
public final class FileLines {

    private FileLines() {}

    /** A line that is too long to be a record comes empty. */
    public static void read(FileRange file, LogFile.LineHandler visitor) throws IOException {
        try (Lines lines = new Lines(file.text(), Lines.CHUNK_BYTES, Long.MAX_VALUE)) {
            for (boolean more = true; more && lines.next(); ) {
                int length = lines.isTooLong() ? 0 : lines.length();
                more = visitor.take(
                        lines.bytes(),
                        lines.from(),
                        length,
                        lines.offset(),
                        lines.nextOffset(),
                        lines.nextOffset() - lines.offset() > length);
            }
        }
    }
}
