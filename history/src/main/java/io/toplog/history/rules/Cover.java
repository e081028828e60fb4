package io.toplog.history.rules;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.Extent;
import io.toplog.history.store.LedgerRun;
import io.toplog.history.store.ResultEntry;
import io.toplog.history.store.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the stored results that answer a range.
 *
 * <p>The answer is the one that each run's smallest windows give. A larger window is read in their place only where it
 * leaves no doubt that they add up to it, so it changes nothing, and a year takes about a hundred results.
 */
public record Cover(Storage storage, Precedence rules) {

    /** The results that count, in order of time, and how well their time is known. */
    public record Choice(List<Portion> portions, Coverage coverage) {}

    /** What the runs say of one window, and whether smaller windows need no look. */
    private record Look(List<Portion> portions, boolean sure) {}

    /** What was met, the smallest first; by size, the time that was looked at; and the time that needed no smaller size. */
    private record Descent(Deque<Look> looks, Map<WindowSpec, Spans> rows, Spans sure) {}

    /** For some parts of the layout's range. */
    public Choice choose(RangeLayout layout, Spans wanted) throws InterruptedException {
        return choose(layout, wanted, Collections.emptyNavigableSet());
    }

    /** The same from windows that cross none of these moments, at each of which some window must end. */
    public Choice choose(RangeLayout layout, Spans wanted, NavigableSet<Long> cuts) throws InterruptedException {
        Spans present = storage.checkReadable(layout.range());
        Map<Long, NavigableMap<Long, Portion>> byRun = new HashMap<>();
        Descent descent = descend(layout, wanted, cuts);
        for (Look look : descent.looks) {
            look.portions.forEach(portion -> offer(
                    portion,
                    look.sure,
                    layout,
                    byRun.computeIfAbsent(portion.first().run(), run -> new TreeMap<>())));
        }
        List<Portion> windows =
                byRun.values().stream().flatMap(own -> own.values().stream()).toList();
        List<Portion> winners = rules.winners(windows);
        Coverage coverage = Coverage.of(rules, layout, wanted, present, silences(wanted), windows, winners);
        return new Choice(winners, coverage.lacking(unfilled(layout, wanted, descent, windows)));
    }

    /** Where sizes do not fit each other, a row of a run's windows can end short of the time that it should fill. */
    private Spans unfilled(RangeLayout layout, Spans wanted, Descent descent, List<Portion> windows) {
        List<Holding> present = present(layout);
        if (!layout.thinned() && present.stream().map(Holding::sizes).distinct().count() <= 1) {
            return Spans.NONE;
        }
        Spans unfilled = Spans.NONE;
        for (Holding holding : present) {
            Spans lacking = holding.own(layout.range())
                    .within(wanted)
                    .minus(descent.sure)
                    .within(Spans.of(holding.sizes().stream().flatMap(size -> holding.stored(size).parts().stream())));
            // Runs on the same topics stand for each other.
            for (Holding other : present) {
                if (other == holding
                        || (!holding.isFiles()
                                && !other.isFiles()
                                && other.run().layer() == holding.run().layer())) {
                    Spans read = filled(other, descent, windows);
                    lacking = lacking.minus(other == holding ? read : read.within(other.seen()));
                }
            }
            unfilled = unfilled.plus(lacking);
        }
        return unfilled;
    }

    /** The time of a run's chosen windows, and that in which its smallest were looked at. */
    private static Spans filled(Holding holding, Descent descent, List<Portion> windows) {
        Spans filled = Spans.of(windows.stream()
                .filter(window -> window.first().run() == holding.run().id())
                .map(Portion::time));
        Spans finer = Spans.NONE;
        for (WindowSpec size : holding.sizes()) {
            if (descent.rows.containsKey(size)) {
                filled = filled.plus(descent.rows
                        .getOrDefault(size, Spans.NONE)
                        .within(holding.stored(size))
                        .minus(finer));
                finer = finer.plus(holding.stored(size));
            }
        }
        return filled;
    }

    private List<Holding> present(RangeLayout layout) {
        return rules.holdings().stream()
                .filter(holding -> holding.seen().overlaps(layout.range()))
                .toList();
    }

    /** By run, the long silences of which it has no record, as far as its hours show them. */
    private Map<Long, Spans> silences(Spans wanted) throws InterruptedException {
        Map<Long, Spans> silences = new HashMap<>();
        for (Holding holding : List.copyOf(rules.holdings())) {
            Spans unrecorded = holding.unrecorded().within(wanted);
            if (unrecorded.hasAny()) {
                WindowSpec size = holding.sizes().contains(ListSpec.ROLLUPS.get(0))
                        ? ListSpec.ROLLUPS.get(0)
                        : holding.sizes().get(0);
                Interval around = new Interval(
                        unrecorded.hull().start() - Spans.LONG_SILENCE,
                        unrecorded.hull().end() + Spans.LONG_SILENCE);
                List<Interval> found = new ArrayList<>();
                storage.scan(
                        rules.list(),
                        size,
                        List.of(around.reachOf(size)),
                        false,
                        page -> page.stream()
                                .filter(slot -> rules.current(slot)
                                        .containsKey(holding.run().id()))
                                .forEach(slot -> found.add(slot.get(0).time())));
                Spans stored = Spans.of(rules.extents()
                        .filter(extent -> extent.run() == holding.run().id()
                                && extent.window().equals(size))
                        .map(Extent::time));
                silences.put(
                        holding.run().id(),
                        unrecorded.within(stored).minus(Spans.of(found.stream()).bridged()));
            }
        }
        return silences;
    }

    /** By run, the time for which the layout's windows stand in for all smaller ones. */
    public Map<Long, Spans> sureTime(RangeLayout layout) throws InterruptedException {
        return descend(layout, Spans.of(layout.range()), Collections.emptyNavigableSet()).looks.stream()
                .filter(Look::sure)
                .flatMap(look -> look.portions.stream())
                .filter(Portion::settled)
                .collect(Collectors.groupingBy(
                        portion -> portion.first().run(),
                        Collectors.collectingAndThen(
                                Collectors.toList(),
                                all -> Spans.of(all.stream().map(Portion::time)))));
    }

    /** Goes down from the largest size as far as there is doubt. */
    private Descent descend(RangeLayout layout, Spans wanted, NavigableSet<Long> cuts) throws InterruptedException {
        List<Holding> present = present(layout);
        Deque<Look> looks = new ArrayDeque<>();
        Map<WindowSpec, Spans> looked = new HashMap<>();
        Spans open = wanted;
        for (WindowSpec size : layout.windows()) {
            Spans stored = Spans.of(rules.extents()
                    .filter(extent -> extent.window().equals(size))
                    .map(Extent::time));
            List<Interval> fitting = open.parts().stream()
                    .flatMap(part -> part.cutAt(cuts).stream())
                    .map(part -> layout.rowWithin(part, size))
                    .filter(row -> row.length() > 0)
                    .toList();
            looked.put(size, Spans.of(fitting.stream()));
            List<Interval> rows = fitting.stream().filter(stored::overlaps).toList();
            List<Interval> sure = new ArrayList<>();
            storage.scan(
                    rules.list(),
                    size,
                    rows,
                    true,
                    page -> page.forEach(slot -> {
                        List<Portion> portions = rules.portions(slot);
                        looks.push(new Look(portions, leavesNoDoubt(slot.get(0), portions, present)));
                        if (looks.element().sure) {
                            sure.add(slot.get(0).time());
                        }
                    }));
            open = open.minus(Spans.of(sure.stream()));
        }
        return new Descent(looks, looked, wanted.minus(open));
    }

    private boolean leavesNoDoubt(ResultEntry window, List<Portion> portions, List<Holding> present) {
        Interval time = window.time();
        for (Holding holding : present) {
            // The last window of another size may reach into this one.
            long reach = holding.sizes().isEmpty() || holding.sizes().contains(window.window())
                    ? 0
                    : holding.sizes().get(0).size();
            boolean silent = holding.seen().overlaps(new Interval(time.start() - reach, time.end() + reach))
                    && portions.stream().noneMatch(portion -> rules.holding(portion) == holding);
            boolean hasNothing = holding.isHiddenAround(time)
                    || (holding.isFiles() && holding.stored(window.window()).contains(time))
                    || (holding.run().kind() != LedgerRun.RunKind.STREAM
                            && holding.recounted(time, 0).contains(time));
            if (silent && !hasNothing) {
                return false;
            }
        }
        Map<Long, List<Portion>> layers = new HashMap<>();
        for (Portion portion : portions) {
            Holding holding = rules.holding(portion);
            if (holding.isHiddenAround(time)
                    || (portion.settled()
                            && holding.recounted(time, portion.written()).contains(time))) {
                continue;
            }
            if (!portion.settled() || holding.isReplacedIn(time)) {
                return false;
            }
            layers.computeIfAbsent(holding.run().layer(), layer -> new ArrayList<>())
                    .add(portion);
        }
        return !portions.isEmpty() && layers.values().stream().allMatch(this::agree);
    }

    /** Imports add in any window. Of two runs on the same records, one has read all that the other has, so equal totals are equal parts. */
    private boolean agree(List<Portion> rivals) {
        Holding first = rules.holding(rivals.get(0));
        return rivals.size() == 1
                || rivals.stream()
                        .allMatch(rival -> first.isFiles()
                                ? rules.holding(rival).isFiles()
                                : rules.holding(rival).source().equals(first.source())
                                        && rival.total() == rivals.get(0).total());
    }

    /** Puts a run's window in the place of those inside it, if they are not all that it has. */
    private void offer(Portion large, boolean sure, RangeLayout layout, NavigableMap<Long, Portion> chosen) {
        Interval time = large.time();
        Holding holding = rules.holding(large);
        if (LongStream.of(time.start(), time.end()).anyMatch(end -> crosses(chosen.lowerEntry(end), end))) {
            return;
        }
        Collection<Portion> inside = chosen.subMap(time.start(), time.end()).values();
        boolean hasMore = inside.isEmpty()
                ? large.total() > 0
                : large.total() > Portion.sum(inside).total();
        List<WindowSpec> finer = layout.windows().stream()
                .filter(size -> size.size() < time.length()
                        && holding.keptFrom(size) <= time.start()
                        && holding.stored(size).overlaps(time))
                .toList();
        // Smaller windows lack events only where a stream has just begun to keep their size, or has ceased to.
        boolean resized = !holding.isReplacedIn(time)
                && !holding.isFiles()
                && (finer.stream().noneMatch(rules.usual()::contains)
                        || (large.settled() && !inside.stream().allMatch(Portion::settled)));
        if (sure || (finer.isEmpty() ? hasMore || inside.isEmpty() : hasMore && resized)) {
            inside.clear();
            chosen.put(time.start(), large);
        }
    }

    private static boolean crosses(Map.@Nullable Entry<Long, Portion> before, long boundary) {
        return before != null && before.getValue().time().end() > boundary;
    }
}
