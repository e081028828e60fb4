package io.toplog.history.input;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Tells which lines of one input are new. */
final class InputScan {
    private static final int LINES_OF_A_HEADER = 100;
    private static final int START_OF_A_LINE = 48;

    final LogFile file;

    /** The hashes of its first line with a time: of all of it, and of its start, in case that is all that was written. */
    private final long[] anchors = new long[2];

    private final int sampleSize;
    private long anchor;
    private long line;
    private long start;
    private long end;

    Fingerprint print = new Fingerprint.Builder().build();
    List<WholeFiles.Found> found = List.of();

    /** The new lines, by their numbers and by their offsets. */
    Spans lines = Spans.NONE;

    List<Interval> offsets = List.of();
    LineSample sample;

    /** The known input of which this has copied lines, if it has. */
    @Nullable
    KnownFile original;

    /** Whether it is known which those are. */
    boolean clear;

    InputScan(LogFile file, int sampleSize) throws IOException {
        this.file = file;
        this.sampleSize = sampleSize;
        sample = new LineSample(sampleSize);
        file.read((text, from, length, offset, next, ended) -> {
            boolean dated = LineSample.isDated(text, from, length);
            if (dated || line == 0) {
                anchors[0] = Fingerprint.HASHER.hashBytesToLong(text, from, length);
                anchors[1] = Fingerprint.HASHER.hashBytesToLong(text, from, Math.min(length, START_OF_A_LINE));
                anchor = anchors[ended ? 0 : 1];
            }
            return !dated && ++line < LINES_OF_A_HEADER;
        });
    }

    LongStream anchors() {
        return Arrays.stream(anchors);
    }

    /** {@code other} is whether the user has said that its events are other ones. */
    void examine(KnownFiles known, boolean other) throws IOException {
        Set<KnownFile> candidates = known.having(anchors());
        WholeFiles whole;
        do {
            whole = new WholeFiles(candidates, known.former);
            scan(whole);
        } while (candidates.addAll(known.having(sample.hashes())));
        Set<KnownFile> accounted = found.stream().map(WholeFiles.Found::file).collect(Collectors.toSet());
        Spans unknown = lines;
        original = whole.begun.stream()
                .filter(file -> unknown.hasAny()
                        && !other
                        && !file.isComplete()
                        && !accounted.contains(file)
                        && file.counted().overlaps(new Interval(0, print.lines())))
                .findFirst()
                .orElse(null);
        clear = original == null;
        Map<KnownFile, long[]> suspects =
                known.samplesOf(known.having(sample.hashes()).stream().filter(file -> !accounted.contains(file)));
        if (clear && !suspects.isEmpty()) {
            judge(new SharedLines(suspects), other);
        }
    }

    private void scan(WholeFiles whole) throws IOException {
        Fingerprint.Builder all = new Fingerprint.Builder();
        sample = new LineSample(sampleSize);
        file.read((text, from, length, offset, next, ended) -> {
            long hash = Fingerprint.HASHER.hashBytesToLong(text, from, length);
            all.add(hash, length, ended);
            whole.add(hash, text, from, length);
            sample.add(hash, text, from, length);
            end = next;
            return true;
        });
        whole.end();
        print = all.build();
        found = whole.found;
        Spans counted =
                Spans.of(found.stream().flatMap(part -> part.file().counted().movedBy(part.line()).parts().stream()));
        lines = Spans.of(new Interval(0, print.lines()));
        offsets = List.of(new Interval(0, end));
        sample.keep(sampleSize);
        if (counted.hasAny() || !lines.hasAny()) {
            narrowTo(lines.minus(counted));
        }
    }

    private void judge(SharedLines shared, boolean other) throws IOException {
        readNew((text, from, length, offset, next, ended) -> {
            if (LineSample.isDated(text, from, length)) {
                shared.add(Fingerprint.HASHER.hashBytesToLong(text, from, length), line);
            }
            return true;
        });
        SharedLines.Verdict verdict = shared.verdict(
                other,
                lines.parts().get(0).end(),
                lines.hull().start() > 0 && shared.original().anchor() == anchor);
        original = verdict == SharedLines.Verdict.CHANCE ? null : shared.original();
        clear = verdict != SharedLines.Verdict.UNCLEAR;
        if (verdict == SharedLines.Verdict.LEADING) {
            // A copy may end in the middle of a line.
            boolean cut = print.openLength() >= 0 && shared.firstNew() == print.lines() - 1;
            narrowTo(cut ? Spans.NONE : lines.within(new Interval(shared.firstNew(), Long.MAX_VALUE)));
        }
    }

    private void narrowTo(Spans left) throws IOException {
        lines = left;
        sample = new LineSample(sampleSize);

        List<Interval> ranges = new ArrayList<>();
        readNew((text, from, length, offset, next, ended) -> {
            sample.add(Fingerprint.HASHER.hashBytesToLong(text, from, length), text, from, length);
            Interval part = left.parts().get(ranges.size());
            start = line == part.start() ? offset : start;
            if (line == part.end() - 1) {
                ranges.add(new Interval(start, next));
            }
            return true;
        });
        offsets = ranges;
        sample.keep(sampleSize);
    }

    private void readNew(LogFile.LineHandler handler) throws IOException {
        Deque<Interval> left = new ArrayDeque<>(lines.parts());
        line = 0;
        if (lines.hasAny()) {
            file.read((text, from, length, offset, next, ended) -> {
                boolean unused =
                        line >= left.element().start() && handler.take(text, from, length, offset, next, ended);
                if (++line == left.element().end()) {
                    left.remove();
                }
                return !left.isEmpty();
            });
        }
    }

    /** The time of the last event before its new lines, if it has grown; otherwise 0. */
    long grownFrom() {
        return found.stream()
                .filter(part -> part.line() == 0
                        && (!lines.hasAny()
                                || part.file()
                                                .counted()
                                                .minus(Spans.of(new Interval(
                                                        0, lines.hull().start())))
                                                .length()
                                        == 0))
                .mapToLong(part -> part.file().until())
                .max()
                .orElse(0);
    }

    KnownFile asKnown(long imported, List<String> lists, long until) {
        return new KnownFile(imported, lists, anchor, print, lines, until, sample.ceiling());
    }
}
