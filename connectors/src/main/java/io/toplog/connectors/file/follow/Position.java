package io.toplog.connectors.file.follow;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far one content has been read, in whichever file it now is. */
final class Position {

    /** Of the file with the position's stamp. Their names are part of the format of state. */
    enum Read {
        IN_PART,
        WHOLE_LINES,
        ALL,
        /** It lay beside a followed file before the job began, and no path or glob names it. */
        PASSED_OVER
    }

    /** Where it was last seen. */
    Path path;

    Stamp stamp;
    Head head;
    Read read = Read.IN_PART;
    /** Absent until a line has been read. */
    @Nullable
    LineMark last;
    /** The last line of its file, if that is a copy which ends before {@link #last}. */
    @Nullable
    LineMark endOfCopy;
    /** When it was found to have no file, or else 0. */
    long goneSince;
    /** The times of its last events, while the watermark has yet to pass them. */
    List<Long> recentTimes = List.of();

    /** Not saved, as it is found anew by each listing. */
    @Nullable
    ListedFile file;

    Position(Path path, Stamp stamp, Head head) {
        this.path = path;
        this.stamp = stamp;
        this.head = head;
    }

    /** Where its last line starts, or -1. */
    long reach() {
        return last == null ? -1 : last.start();
    }

    boolean hasUnread(long now) {
        return file != null && (read == Read.IN_PART || (read == Read.WHOLE_LINES && file.isFinished(now)));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(path.toString());
        out.writeUTF(stamp.inode());
        out.writeUTF(read.name());
        writeLongs(List.of(stamp.size(), stamp.modifiedNanos(), goneSince), out);
        writeLongs(head.hashes(), out);
        writeMark(last, out);
        writeMark(endOfCopy, out);
        writeLongs(recentTimes, out);
    }

    static Position read(DataInput in) throws IOException {
        Path path = Path.of(in.readUTF());
        String inode = in.readUTF();
        Read read = Read.valueOf(in.readUTF());
        List<Long> numbers = readLongs(in);
        Position position =
                new Position(path, new Stamp(inode, numbers.get(0), numbers.get(1)), new Head(readLongs(in)));
        position.read = read;
        position.goneSince = numbers.get(2);
        position.last = readMark(in);
        position.endOfCopy = readMark(in);
        position.recentTimes = readLongs(in);
        return position;
    }

    private static void writeLongs(List<Long> numbers, DataOutput out) throws IOException {
        out.writeByte(numbers.size());
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    private static List<Long> readLongs(DataInput in) throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
            numbers.add(in.readLong());
        }
        return List.copyOf(numbers);
    }

    private static void writeMark(@Nullable LineMark mark, DataOutput out) throws IOException {
        writeLongs(mark == null ? List.of() : List.of(mark.start(), (long) mark.length(), mark.hash()), out);
    }

    private static @Nullable LineMark readMark(DataInput in) throws IOException {
        List<Long> mark = readLongs(in);
        return mark.isEmpty() ? null : new LineMark(mark.get(0), mark.get(1).intValue(), mark.get(2));
    }
}
