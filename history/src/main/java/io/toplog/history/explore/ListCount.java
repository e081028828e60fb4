package io.toplog.history.explore;

import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.core.columns.BlockFilter;
import io.toplog.core.columns.BlockTally;
import io.toplog.core.columns.EventBlock;
import io.toplog.core.columns.RowGroups;
import io.toplog.core.count.Counter;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.result.Body;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.core.time.ZoneSteps;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One list's counts of some time, in one step or in several. It is exact while its memory lasts. */
final class ListCount {

    /** The one step of a count that has no others. */
    private static final long ALL = 0;

    /** The rows that a count takes. A list's sum, its steps and its comparison mostly take the same. */
    private record Selection(Spans time, @Nullable Filter filter) {}

    final ListPlan plan;
    final Spans time;

    private final ReentrantLock lock = new ReentrantLock();
    private final Selection selection;
    private final BlockTally tally;
    private final @Nullable ZoneSteps steps;
    private final boolean keyed;
    private final Selector selector = new Selector();
    private final NavigableMap<Long, Counter> counters = new TreeMap<>();

    /** Of a list of networks: the addresses that have yet to be counted under their networks, by step. */
    private final Map<Long, Counter> addresses = new HashMap<>();

    private long memory;

    /**
     * @param steps absent for none
     * @param keyed more than the totals is wanted
     */
    ListCount(ListSpec list, Spans time, @Nullable ZoneSteps steps, boolean keyed) {
        this.time = time;
        this.steps = steps;
        ListSpec unfiltered = list.counting(null, list.top());
        plan = ListPlan.stored(unfiltered);
        // Whether a key counts in a list of networks depends on what it is.
        this.keyed = keyed || plan.topk().ofNetworks();
        selection = new Selection(time, list.filter());
        tally = new BlockTally(plan.topk(), FieldLayout.of(List.of(unfiltered)));
    }

    /** Counts the events of these counts' times, in one pass. */
    static void countAll(Scan scan, List<ListCount> counts) throws InterruptedException {
        if (counts.isEmpty()) {
            return;
        }
        counts.forEach(count -> count.memory = scan.explorer.counterMemory() / counts.size());
        scan.pass(() -> {
            RowGroups groups = new RowGroups();
            Map<Selection, BlockFilter> filters = new HashMap<>();
            return (block, origin, rows) -> {
                Map<Spans, int[]> byTime = new HashMap<>();
                Map<Selection, int[]> selected = new HashMap<>();
                Deque<ListCount> left = new ArrayDeque<>(counts);
                // Threads pass over the counts that are busy, so that they do not queue behind the slowest.
                for (int busy = 0; !left.isEmpty(); ) {
                    ListCount count = left.remove();
                    int[] ofTheTime = byTime.computeIfAbsent(count.time, time -> block.within(time, rows));
                    int[] own = ofTheTime.length == 0
                            ? ofTheTime
                            : selected.computeIfAbsent(
                                    count.selection,
                                    one -> filters.computeIfAbsent(one, absent -> new BlockFilter(one.filter))
                                            .select(block, ofTheTime));
                    if (own.length > 0 && !count.add(block, origin, own, groups, busy > left.size())) {
                        left.add(count);
                        busy++;
                    } else {
                        busy = 0;
                    }
                }
            };
        });
    }

    private boolean add(EventBlock block, Origin origin, int[] rows, RowGroups groups, boolean waits) {
        if (waits) {
            lock.lock();
        } else if (!lock.tryLock()) {
            return false;
        }
        try {
            Map<Long, Counter> target = plan.topk().ofNetworks() ? addresses : counters;
            bySteps(block, rows)
                    .forEach((start, own) -> tally.count(block, origin, own, counter(target, start), keyed, groups));
            if (bytes(addresses) > memory / 2) {
                expand();
            }
            evict();
            return true;
        } finally {
            lock.unlock();
        }
    }

    private Map<Long, int[]> bySteps(EventBlock block, int[] rows) {
        if (steps == null) {
            return Map.of(ALL, rows);
        }
        Map<Long, List<int[]>> runs = new HashMap<>();
        for (int first = 0, end = 0; first < rows.length; first = end) {
            Interval own = steps.at(block.time(rows[first]));
            long start = own.start();
            long step = own.length();
            do {
                end++;
            } while (end < rows.length && Long.compareUnsigned(block.time(rows[end]) - start, step) < 0);
            runs.computeIfAbsent(start, absent -> new ArrayList<>()).add(Arrays.copyOfRange(rows, first, end));
        }
        Map<Long, int[]> found = new HashMap<>();
        runs.forEach((start, parts) -> {
            IntBuffer all = IntBuffer.allocate(
                    parts.stream().mapToInt(run -> run.length).sum());
            parts.forEach(all::put);
            found.put(start, all.array());
        });
        return found;
    }

    private Counter counter(Map<Long, Counter> of, long start) {
        return of.computeIfAbsent(start, absent -> new Counter(plan.shape(), Counter.UNLIMITED, selector));
    }

    private static long bytes(Map<Long, Counter> of) {
        return of.values().stream().mapToLong(Counter::bytes).sum();
    }

    private void expand() {
        addresses.forEach((start, counted) -> plan.send(counted.summary(), networks -> {
            counter(counters, start).add(networks);
            evict();
        }));
        addresses.clear();
    }

    private void evict() {
        boolean full = bytes(counters) > memory;
        for (Counter counter : counters.values()) {
            counter.shortenNestedTo(memory / 2);
            if ((full && counter.bytes() > memory / counters.size()) || counter.isNearArrayLimit()) {
                counter.evictTo(Math.max(plan.depth(), counter.size() / 2));
            }
        }
    }

    /** The counters of the steps that have events, by their starts. The pass must be over. */
    NavigableMap<Long, Counter> steps() {
        expand();
        return counters;
    }

    /** The same for a count without steps. */
    Counter counter() {
        return counter(steps(), ALL);
    }

    /** What users see of one of its counters. */
    Body publish(Counter counter, int size) {
        // The ranking of networks looks at every row that it is given.
        return plan.publish(
                plan.topk().ofNetworks()
                        ? counter.summary().cut(Math.max(plan.depth(), 4 * size), selector)
                        : counter.summary(),
                size,
                selector);
    }

    /** The leaders at this moment of a pass, if it has keys. */
    Optional<Body.Ranking> soFar(int size) {
        lock.lock();
        try {
            if (!(publish(counter(), size) instanceof Body.Ranking all)) {
                return Optional.empty();
            }
            List<Body.Bucket> buckets = all.buckets().stream()
                    .map(one ->
                            new Body.Bucket(one.key(), one.docCount(), one.weight(), one.maxError(), false, one.aggs()))
                    .toList();
            return Optional.of(new Body.Ranking(
                    all.total(), all.unlistedMax(), all.missingCount(), buckets, all.decimals(), false, null));
        } finally {
            lock.unlock();
        }
    }
}
