package io.toplog.connectors.file.follow;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;

/** Keeps the files that grew last open, so that one which is deleted, or moved out of sight, can be read to its end. */
final class HeldFiles implements Closeable {

    private static final int MOST = 256;

    private static final class Held {

        final FileChannel channel;
        ListedFile file;
        boolean synced;

        Held(FileChannel channel, ListedFile file) {
            this.channel = channel;
            this.file = file;
        }
    }

    /** By inode; the one that changed last is last. */
    private final Map<String, Held> held = new LinkedHashMap<>();

    /** Takes note that a file is new or has changed. */
    void hold(ListedFile file) throws IOException {
        Held known = held.remove(file.stamp().inode());
        Held one = known == null ? new Held(file.channel(), file) : known;
        one.file = file;
        one.synced = false;
        held.put(file.stamp().inode(), one);
        if (held.size() > MOST) {
            held.values().stream()
                    .map(other -> other.file)
                    .filter(other -> !other.hasLeft())
                    .findFirst()
                    .ifPresent(eldest -> release(eldest::equals));
        }
    }

    /** Those that are not among these inodes. */
    List<ListedFile> others(Set<String> listed, long now) throws IOException {
        List<ListedFile> others = new ArrayList<>();
        for (Held one : held.values()) {
            LogPaths.Entry was = one.file.entry;
            if (!listed.contains(was.stamp().inode())) {
                long size = one.channel.size();
                if (!one.file.hasLeft() || size != was.stamp().size()) {
                    Stamp stamp = size == was.stamp().size()
                            ? was.stamp()
                            : new Stamp(was.stamp().inode(), size, TimeUnit.MILLISECONDS.toNanos(now));
                    one.file = new ListedFile(
                            new LogPaths.Entry(was.path(), was.log(), was.named(), stamp), one.channel, now);
                }
                others.add(one.file);
            }
        }
        return others;
    }

    void release(Predicate<ListedFile> done) {
        for (Iterator<Held> all = held.values().iterator(); all.hasNext(); ) {
            Held one = all.next();
            if (done.test(one.file)) {
                all.remove();
                IOUtils.closeQuietly(one.channel);
            }
        }
    }

    /** Puts what has been read on the disk. A log that a power cut left shorter than its position would count as new. */
    void sync() {
        for (Held one : held.values()) {
            try {
                if (!one.synced) {
                    one.synced = true;
                    one.channel.force(false);
                }
            } catch (IOException unsupported) {
                // Some file systems refuse this to a reader.
            }
        }
    }

    @Override
    public void close() {
        release(file -> true);
    }
}
