package io.toplog.history.rules;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.ResultEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How well some time is known. It follows from what the runs have seen, so it is the same whichever windows are read.
 *
 * @param covered the time that some run has seen
 * @param live a stream can still add to this
 * @param partial this was not seen whole
 */
public record Coverage(Spans covered, Spans live, Spans partial) {

    /** For the {@code wanted} part of a layout, in which the runs have these {@code windows}, and the {@code winners} count. Only time that is {@code present} in the store can have been quiet. */
    static Coverage of(
            Precedence rules,
            RangeLayout layout,
            Spans wanted,
            Spans present,
            Map<Long, Spans> silences,
            List<Portion> windows,
            List<Portion> winners) {
        List<Interval> covered = new ArrayList<>();
        List<Interval> live = new ArrayList<>();
        List<Interval> partial = new ArrayList<>();
        List<Interval> unread = new ArrayList<>();
        for (List<Holding> layer : rules.holdings().stream()
                .collect(Collectors.groupingBy(holding -> holding.run().layer()))
                .values()) {
            List<Interval> closed = new ArrayList<>();
            List<Interval> running = new ArrayList<>();
            List<Interval> left = new ArrayList<>();
            List<Interval> unreadOfTopics = new ArrayList<>();
            int coveredBefore = covered.size();
            for (Holding holding : layer) {
                Spans readable = Spans.of(layout.windows().stream()
                        .flatMap(size -> wanted.within(holding.stored(size)).parts().stream()
                                .map(part -> layout.rowWithin(part, size))));
                Spans watched = holding.watched()
                        .within(readable)
                        .within(present)
                        .minus(silences.getOrDefault(holding.run().id(), Spans.NONE));
                covered.addAll(watched.parts());
                (holding.isFiles() ? unread : unreadOfTopics)
                        .addAll(inOtherWindows(
                                        holding, wanted.minus(readable).minus(holding.stored(layout.base())), windows)
                                .parts());
                closed.addAll(
                        holding.isFiles()
                                ? List.of()
                                : watched.minus(Spans.of(holding.open())).parts());
                (holding.hasEnded() ? left : running)
                        .addAll(watched.within(holding.open()).parts());
            }
            // Runs on the same topics stand for each other.
            unread.addAll(Spans.of(unreadOfTopics.stream())
                    .minus(Spans.of(covered.subList(coveredBefore, covered.size()).stream()))
                    .parts());
            Spans open = Spans.of(running.stream()).minus(Spans.of(closed.stream()));
            live.addAll(open.parts());
            partial.addAll(Spans.of(left.stream())
                    .minus(Spans.of(closed.stream()))
                    .minus(open)
                    .parts());
        }
        for (Portion winner : winners) {
            for (ResultEntry entry : winner.entries()) {
                Spans seen = rules.holding(entry.run())
                        .coveredBy(entry)
                        .minus(silences.getOrDefault(entry.run(), Spans.NONE));
                covered.addAll(seen.hasAny() || entry.total() == 0 ? seen.parts() : List.of(entry.time()));
            }
            live.addAll(winner.live() ? List.of(winner.time()) : List.of());
            partial.addAll(winner.partial() ? List.of(winner.time()) : List.of());
        }
        windows.stream()
                .filter(window -> isMissed(rules, window, winners))
                .forEach(window -> partial.add(window.time()));
        Spans known = Spans.of(covered.stream());
        return new Coverage(
                known,
                Spans.of(live.stream()),
                Spans.of(partial.stream()).plus(known.within(layout.windowsAround(Spans.of(unread.stream())))));
    }

    /** With this time, of which some run's counts could not be read, as partial. */
    Coverage lacking(Spans unread) {
        return new Coverage(covered, live, partial.plus(covered.within(unread)));
    }

    /** The part of this time for which a run has only windows that do not fit the range. Others' counts of it are not all. */
    private static Spans inOtherWindows(Holding holding, Spans time, List<Portion> windows) {
        if (!time.hasAny()) {
            return time;
        }
        Spans stored = Spans.of(holding.sizes().stream().flatMap(size -> holding.stored(size).parts().stream()));
        Spans read = Spans.of(windows.stream()
                .filter(window -> window.first().run() == holding.run().id())
                .map(Portion::time));
        return holding.own(time.hull()).within(time).within(stored).minus(read);
    }

    /** Whether a window that does not count may have events that nothing has brought again. */
    private static boolean isMissed(Precedence rules, Portion window, List<Portion> winners) {
        Holding holding = rules.holding(window);
        // A file begins and ends somewhere within its first and last window.
        return holding.isHiddenAtEdge(window.time())
                ? window.total()
                        > winners.stream()
                                .filter(winner -> window.time().contains(winner.time())
                                        && rules.holding(winner).run().layer() == 0)
                                .mapToLong(Portion::total)
                                .sum()
                : holding.isSpoiled(window) && !holding.isReplaced(window);
    }
}
