package io.toplog.history.input;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * Judges an input that has some lines of known ones, though none of those whole. They are copies, as from {@code tail} or
 * {@code grep}; or they only read the same, as a health check does on two servers, or a flood on both sides of a rotation.
 */
final class SharedLines {

    /** What the known lines are. */
    enum Verdict {
        /** Other events. */
        CHANCE,
        /** Copies, which end at {@link #firstNew}. */
        LEADING,
        /** Copies, of which it cannot be told which they are. */
        UNCLEAR
    }

    private final Map<KnownFile, long[]> samples;
    private final Map<Long, KnownFile> owners = new HashMap<>();
    private final long ceiling;

    /** How often each known line has come. */
    private final Map<Long, Integer> hits = new HashMap<>();

    private long tested;
    private long known;
    private long leading;
    private long later;
    private int row;
    private int longestRow;
    private long firstNew = Long.MAX_VALUE;

    SharedLines(Map<KnownFile, long[]> samples) {
        this.samples = samples;
        samples.forEach((file, hashes) -> Arrays.stream(hashes).forEach(hash -> owners.put(hash, file)));
        ceiling = samples.keySet().stream().mapToLong(KnownFile::ceiling).min().orElseThrow();
    }

    /** Takes a line that has a time. */
    void add(long hash, long line) {
        boolean hit = owners.containsKey(hash);
        tested += hash <= ceiling ? 1 : 0;
        if (hit) {
            known += hash <= ceiling ? 1 : 0;
            leading += firstNew > line ? 1 : 0;
            later += firstNew > line ? 0 : 1;
            row += hits.merge(hash, 1, Integer::sum) == 1 ? 1 : 0;
            longestRow = Math.max(longestRow, row);
        } else if (hash <= ceiling) {
            firstNew = Math.min(firstNew, line);
            row = 0;
        }
    }

    long firstNew() {
        return firstNew;
    }

    /**
     * If the user has said that the events are {@code other} ones, only plain copies are taken for that. The line {@code
     * whole} is the first that is known for sure, or else the input's end. It is an {@code edition} if it begins with a whole known file, as the original does. */
    Verdict verdict(boolean other, long whole, boolean edition) {
        long single = hits.values().stream().filter(times -> times == 1).count();
        if (later * WholeFiles.TELLING_LINES <= leading && (single >= 2 || (leading > 0 && firstNew >= whole))) {
            // The logs of two servers may well begin with the same few health checks.
            if (ceiling == Long.MAX_VALUE
                    && leading < WholeFiles.TELLING_LINES
                    && firstNew < whole
                    && (other || !(edition || isTail()))) {
                return other ? Verdict.CHANCE : Verdict.UNCLEAR;
            }
            return ceiling == Long.MAX_VALUE
                    ? Verdict.LEADING
                    : other && leading < 2 ? Verdict.CHANCE : Verdict.UNCLEAR;
        }
        boolean copied = other
                ? known >= 2 && 10 * known >= 9 * tested
                : (single > 0 && 2 * known >= tested)
                        || longestRow >= WholeFiles.TELLING_LINES
                        || samples.values().stream()
                                .anyMatch(sample -> shared(sample) >= Math.max(2, (sample.length + 1) / 2));
        return copied ? Verdict.UNCLEAR : Verdict.CHANCE;
    }

    private boolean isTail() {
        return samples.keySet().stream()
                .anyMatch(file -> hits.containsKey(file.print().last()));
    }

    private long shared(long[] sample) {
        return Arrays.stream(sample).filter(hits::containsKey).count();
    }

    /** The one that has most of the lines. */
    KnownFile original() {
        return Collections.max(samples.entrySet(), Comparator.comparingLong(file -> shared(file.getValue())))
                .getKey();
    }
}
