package io.toplog.alerts.rule;

import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.measure.ValueRange;
import io.toplog.core.select.Selector;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a rise or a fall is measured against: a key's mean over the whole windows of an earlier time. That time ends {@code
 * final_after} before the window that is judged, so it is closed by then and gives the same mean live and in a replay.
 */
final class Baseline {
    private static final int ROWS = 2_000;

    /** The sum of so many windows. */
    record EarlierRows(Summary rows, Map<ByteBuffer, Integer> index, int windows) {
        /** A mean below 1 counts as 1, or a new key's first event would be an endless rise. */
        ValueRange rise(byte[] key, ValueRange now) {
            ValueRange before = ranked(rows, index.getOrDefault(ByteBuffer.wrap(key), rows.size()));
            return new ValueRange(
                    now.low() * windows / Math.max(windows, before.high()),
                    now.high() * windows / Math.max(windows, before.low()));
        }

        /** Likewise an amount below 1 counts as 1, so a key that was rare cannot fall far. */
        ValueRange fall(byte[] key, ValueRange now) {
            ValueRange before = ranked(rows, index.getOrDefault(ByteBuffer.wrap(key), rows.size()));
            return new ValueRange(
                    before.low() / windows / Math.max(1, now.high()), before.high() / windows / Math.max(1, now.low()));
        }
    }

    private final long size;
    private final long over;
    private final long finalAfter;
    private final Selector selector;
    private final NavigableMap<Long, byte[]> windows;
    private final NavigableMap<Long, Optional<EarlierRows>> sums = new TreeMap<>();

    Baseline(long size, long over, long finalAfter, Selector selector, Map<Long, byte[]> saved) {
        this.size = size;
        this.over = over;
        this.finalAfter = finalAfter;
        this.selector = selector;
        windows = new TreeMap<>(saved);
    }

    /** Takes the whole windows in order. Of hopping ones it keeps those that lie end to end. */
    void add(long start, Summary summary) {
        if (start % size == 0) {
            Summary counts = SummaryCodec.decodeCounts(SummaryCodec.encode(summary.cut(ROWS, selector)));
            windows.put(start, SummaryCodec.encode(counts));
        }
        windows.headMap(end(start) - over).clear();
        sums.headMap(end(start)).clear();
    }

    /** Absent while that time is not closed, or if fewer than half of its windows had data. */
    Optional<EarlierRows> before(long start, long closedUntil) {
        return end(start) > closedUntil ? Optional.empty() : sums.computeIfAbsent(end(start), this::sum);
    }

    private long end(long start) {
        return Math.floorDiv(start - finalAfter, size) * size;
    }

    private Optional<EarlierRows> sum(long end) {
        List<Summary> parts = windows.subMap(end - over, end).values().stream()
                .map(SummaryCodec::decodeCounts)
                .toList();
        if (2 * size * parts.size() < over) {
            return Optional.empty();
        }
        Counter counter = new Counter(parts.get(0).shape(), Counter.UNLIMITED, selector);
        parts.forEach(counter::add);
        Summary rows = counter.summary();
        Map<ByteBuffer, Integer> index = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            index.put(ByteBuffer.wrap(rows.key(row)), row);
        }
        return Optional.of(new EarlierRows(rows, index, parts.size()));
    }

    Map<Long, byte[]> saved() {
        return new TreeMap<>(windows);
    }

    /** A key's events or weight. A row that the summary does not have stands for any key without one. */
    static ValueRange ranked(Summary summary, int row) {
        return inUnitsOf(Math.pow(10, summary.decimals()), summary, row);
    }

    /** The same as a part of the total. */
    static ValueRange share(Summary summary, int row) {
        return inUnitsOf((double) Math.max(1, summary.total()), summary, row);
    }

    private static ValueRange inUnitsOf(double unit, Summary summary, int row) {
        return row >= summary.size()
                ? new ValueRange(0, (double) summary.floor() / unit)
                : new ValueRange(
                        (double) summary.count(row) / unit, (double) (summary.count(row) + summary.error(row)) / unit);
    }
}
