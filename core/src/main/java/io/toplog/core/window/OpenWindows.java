package io.toplog.core.window;

import static java.util.Objects.requireNonNullElse;

import io.toplog.core.StopException;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Leaders;
import io.toplog.core.count.Summary;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Series;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/**
 * The open windows of one series. Events are kept once, in <i>slices</i> of one slide each; a tumbling window is one
 * slice, and a hopping window is added up from its slices when it is asked for.
 */
public final class OpenWindows {

    /** The most slices that a series may have open. */
    public static final int LIMIT = 100_000;

    /** A backfill changes thousands of windows a second, and their finals will follow soon enough. */
    private static final int LIVE_PER_REFRESH = 64;

    /** So many slices at either end are never sent on early: those are about to close, or are being watched. */
    private static final int KEPT_AT_EACH_END = 8;

    /** Takes a window's summary, which holds only during the call. A keyed list's may be cut to its depth. */
    @FunctionalInterface
    public interface WindowConsumer {
        void accept(long windowStart, Summary summary);
    }

    private final Series series;
    private final TablePool pool;
    private final long size;
    private final long slide;
    private final NavigableMap<Long, Table> slices = new TreeMap<>();

    /** The last slices of the windows that have changed. */
    private final NavigableSet<Long> stale = new TreeSet<>();

    /** The newest slice that has changed since the last refresh. */
    private long newestChanged = Long.MIN_VALUE;

    private long closedUntil;

    public OpenWindows(Series series, TablePool pool) {
        this.series = series;
        this.pool = pool;
        this.size = series.window().size();
        this.slide = series.window().slide();
    }

    /** Adds events of one slice to its open windows, and gives {@code late} the start of each that has closed. */
    public void add(long time, Summary summary, LongConsumer late) {
        long slice = series.slice(time);
        for (long start = slice + slide - size; start <= slice && start + size <= closedUntil; start += slide) {
            late.accept(start);
        }
        // An empty summary only opens its slice.
        if (slice + size > closedUntil && !(summary.isEmpty() && slices.containsKey(slice))) {
            pool.add(changing(slice), summary);
        }
    }

    /** The slice's table, made if need be, whose windows count as changed. */
    public Table changing(long slice) {
        Table table = slices.get(slice);
        if (table == null) {
            if (slices.size() == LIMIT) {
                throw StopException.of("list '" + series.list().name() + "' has more than " + LIMIT
                        + " open windows of " + series.window().label()
                        + ": look for wrong timestamps or a stalled partition, or shorten `time.final_after`");
            }
            table = pool.create(series, Table.Role.SLICE, slice);
            long newest = slices.isEmpty() ? slice : slices.lastKey();
            slices.put(slice, table);
            markStale(newest + slide, Math.min(newest + size, slice));
        }
        markStale(slice, Math.min(slice + size, slices.lastKey() + slide));
        newestChanged = Math.max(newestChanged, slice);
        return table;
    }

    private void markStale(long firstSlice, long end) {
        for (long last = firstSlice; last < end; last += slide) {
            stale.add(last);
        }
    }

    /**
     * Gives out the open windows that have changed, the newest first. A hopping window waits until an event has
     * reached its last slice: before that it is only a part of the window that ends now. When there are too
     * many for one refresh, those beyond the changed slices come last, or a stray event would keep the present waiting.
     */
    public void refresh(WindowConsumer receiver) {
        boolean pressed = stale.size() > LIVE_PER_REFRESH && newestChanged != Long.MIN_VALUE;
        for (int given = 0; given < LIVE_PER_REFRESH && !stale.isEmpty(); given++) {
            long last = pressed ? requireNonNullElse(stale.floor(newestChanged), stale.first()) : stale.last();
            stale.remove(last);
            if (last + slide > closedUntil
                    && !slices.subMap(last + slide - size, last + slide).isEmpty()) {
                receiver.accept(last + slide - size, window(last + slide));
            }
        }
        newestChanged = Long.MIN_VALUE;
    }

    public boolean hasChanges() {
        return !stale.isEmpty();
    }

    /** Gives out, oldest first and once only, each window with events that ends by {@code watermark}. */
    public void close(long watermark, WindowConsumer receiver) {
        while (!slices.isEmpty()) {
            long end = Math.max(slices.firstKey(), series.slice(closedUntil)) + slide;
            if (end > watermark) {
                break;
            }
            receiver.accept(end - size, window(end));
            closedUntil = end;
            Table spent = slices.remove(end - size);
            if (spent != null) {
                pool.release(spent);
            }
        }
        closedUntil = Math.max(closedUntil, watermark);
        stale.headSet(closedUntil - slide, true).clear();
    }

    /**
     * Gives up small slices for as long as the pool wants it, the furthest from closing first. Each goes to every open
     * window that it is in, as events beside those that the window will close with.
     */
    public void sendOn(WindowConsumer receiver) {
        List<Table> open = List.copyOf(slices.values());
        for (int index = open.size() - 1 - KEPT_AT_EACH_END; index >= KEPT_AT_EACH_END && pool.wantsRelief(); index--) {
            Table table = open.get(index);
            if (pool.isSendable(table)) {
                slices.remove(table.start());
                stale.remove(table.start());
                pool.release(table);
                for (long start = table.start();
                        start > table.start() - size && start + size > closedUntil;
                        start -= slide) {
                    receiver.accept(start, table.counter().summary());
                }
            }
        }
    }

    /** Resumes from state, before any slice is restored. */
    public void resume(long closed) {
        closedUntil = closed;
    }

    /** Windows that end by this time have closed. */
    public long closedUntil() {
        return closedUntil;
    }

    private Summary window(long end) {
        List<Counter> parts = slices.subMap(end - size, end).values().stream()
                .map(Table::counter)
                .toList();
        if (parts.size() == 1) {
            return parts.get(0).summary();
        }
        ListPlan list = series.list();
        // Only the keyed route may cut before it publishes.
        Optional<Summary> top = list.keyed() && !parts.isEmpty()
                ? Leaders.ofSum(
                        parts,
                        list.depth(
                                parts.stream()
                                        .mapToLong(part -> part.summary().total())
                                        .sum(),
                                0),
                        pool.selector())
                : Optional.empty();
        return top.orElseGet(() -> {
            Counter sum = list.newCounter(pool.selector());
            parts.forEach(part -> sum.add(part.summary()));
            return sum.summary();
        });
    }
}
