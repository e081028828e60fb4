package io.toplog.connectors.file.follow;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The hashes of a file's first whole lines. They reach well beyond any header, and grow with a file that has fewer. */
record Head(List<Long> hashes) {

    static final int LINES = 32;

    static Head of(LogLines walk) throws IOException {
        List<Long> hashes = new ArrayList<>();
        while (hashes.size() < LINES && walk.next(false)) {
            hashes.add(walk.hash(walk.length()));
        }
        return new Head(List.copyOf(hashes));
    }

    int size() {
        return hashes.size();
    }

    boolean isFull() {
        return size() == LINES;
    }

    boolean startsWith(Head other) {
        return size() >= other.size() && hashes.subList(0, other.size()).equals(other.hashes);
    }

    boolean agreesWith(Head other) {
        return startsWith(other) || other.startsWith(this);
    }

    /** One hash of the first so many lines. */
    long digest(int lines) {
        return LogLines.HASH.hashToLong(hashes.subList(0, lines), (all, sink) -> all.forEach(sink::putLong));
    }
}
