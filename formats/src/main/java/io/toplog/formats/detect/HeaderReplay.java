package io.toplog.formats.detect;

import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.text.Columns;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Brings a {@link HeaderTracker} to where it would be had it seen a file up to the start of a range. */
public final class HeaderReplay {

    private static final int CHUNK_BYTES = 64 << 10;
    private static final int LONGEST_LINE = 1 << 20;

    private final HeaderTracker tracker;
    private final boolean json;
    private final RecordSplitter splitter = new RecordSplitter();

    /** The W3C header that holds before the byte {@link #searched}, so that a file is searched only once. */
    private byte[] directive = {};

    private long searched;

    public HeaderReplay(HeaderTracker tracker, boolean json) {
        this.tracker = tracker;
        this.json = json;
    }

    /** Offers the lines that start before {@code start} and can matter. The stream is the file from its first byte. */
    public void catchUp(InputStream file, long start) throws IOException {
        InputStream in = new BufferedInputStream(file);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        long position = 0;
        for (long length = 1; position < start && length > 0 && tracker.isUndecided(); position += length) {
            length = readLine(in, line);
            offer(line.toByteArray());
        }
        Columns columns = tracker.columns();
        if (columns == null || !columns.isDirective()) {
            return;
        }
        if (searched > position && searched <= start) {
            in.skipNBytes(searched - position);
            position = searched;
        } else {
            directive = new byte[0];
        }
        searched = search(in, position, start);
        offer(directive);
    }

    /** Looks through whole lines for the last {@code #Fields:}, and returns where the line after them starts. */
    private long search(InputStream in, long from, long to) throws IOException {
        byte[] chunk = new byte[CHUNK_BYTES];
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        long position = from;
        while (position < to) {
            int length = in.readNBytes(chunk, 0, (int) Math.min(CHUNK_BYTES, to - position));
            if (length == 0) {
                break;
            }
            position += length;
            rest.reset();
            if (chunk[length - 1] != '\n') {
                position += readLine(in, rest);
            }
            for (int at = ByteSearch.indexOfDistant(chunk, 0, length, '#'); at < length; ) {
                int end = ByteSearch.indexOf(chunk, at, length, '\n');
                if (RecordSplitter.startOfText(chunk, ByteSearch.lastIndexOf(chunk, 0, at, '\n') + 1, at) == at) {
                    keep(Arrays.copyOfRange(chunk, at, end), end == length ? rest.toByteArray() : new byte[0]);
                }
                at = ByteSearch.indexOfDistant(chunk, end, length, '#');
            }
        }
        return position;
    }

    private void keep(byte[] head, byte[] tail) {
        byte[] line = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, line, head.length, tail.length);
        if (new String(line, StandardCharsets.ISO_8859_1).matches("(?is)#Fields[:\t].*")) {
            directive = line;
        }
    }

    private void offer(byte[] line) {
        splitter.start(line, 0, line.length, true, json);
        while (splitter.next() && tracker.watches(line[splitter.from()])) {
            tracker.offer(line, splitter.from(), splitter.to());
        }
    }

    /** Returns how many bytes it took, with the line break. Of an endless line, such as a whole export, the start will do. */
    public static long readLine(InputStream in, ByteArrayOutputStream line) throws IOException {
        line.reset();
        long length = 0;
        while (line.size() < LONGEST_LINE) {
            int next = in.read();
            length += next < 0 ? 0 : 1;
            if (next < 0 || next == '\n') {
                break;
            }
            if (next != 0 || line.size() > 0) {
                line.write(next);
            }
        }
        return length;
    }
}
