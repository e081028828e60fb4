package io.toplog.history.rules;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.LedgerRun;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A range, widened so that stored windows can fill it, and the sizes that may.
 *
 * @param windows largest first
 * @param base the range is a row of these. If they hop, a larger window must lie on that row's boundaries, so that what
 *     it leaves can be filled.
 * @param thinned the range is wider than the list's own windows would need, as only larger ones are stored there
 */
public record RangeLayout(Interval range, List<WindowSpec> windows, WindowSpec base, boolean thinned) {

    /** For one answer, from windows of any size. The base is the list's window that widens the range least. */
    public static RangeLayout of(ListSpec list, Precedence rules, Interval wanted) {
        WindowSpec base = list.windows().stream()
                .min(Comparator.<WindowSpec>comparingLong(
                                window -> widen(wanted, window).length())
                        .thenComparingLong(WindowSpec::size))
                .orElseThrow();
        return of(rules, wanted, base);
    }

    static RangeLayout of(Precedence rules, Interval wanted, WindowSpec base) {
        Interval own = widen(rules, wanted, base);
        Interval range = own;
        Set<WindowSpec> sizes = sizes(rules);
        // Widening for one run can cut a window of another; sizes that share no multiple would go on for long.
        for (int round = 0; round < sizes.size(); round++) {
            for (Holding holding : rules.holdings()) {
                range = new Interval(
                        fitted(range.start(), range, holding).start(),
                        fitted(range.end(), range, holding).end());
            }
        }
        return new RangeLayout(range, usable(rules, base, size -> true), base, !range.equals(own));
    }

    /** For one answer from windows of this size, with the smaller ones inside them. */
    public static RangeLayout only(Precedence rules, WindowSpec window, Interval wanted) {
        return new RangeLayout(widen(rules, wanted, window), inside(rules, window), window, false);
    }

    /** The same for one window. */
    public static RangeLayout window(Precedence rules, WindowSpec window, long start) {
        return new RangeLayout(new Interval(start, start + window.size()), inside(rules, window), window, false);
    }

    private static List<WindowSpec> inside(Precedence rules, WindowSpec window) {
        return usable(
                rules, window, size -> size.equals(window) || (size.isTumbling() && window.slide() % size.size() == 0));
    }

    /** For one answer in each step. No window crosses a multiple of {@code step}, which one of the list's must divide. */
    public static RangeLayout inSteps(ListSpec list, Precedence rules, Interval wanted, long step) {
        WindowSpec base = list.storedWindows().stream()
                .filter(window -> step % window.size() == 0)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no stored window divides a step of " + step + " ms"));
        return new RangeLayout(
                wanted.widenedTo(step), usable(rules, base, size -> step % size.size() == 0), base, false);
    }

    /** The least multiple of {@code step} that the windows which are stored for this time divide. */
    public static long stepFor(Precedence rules, Interval range, long step) {
        long fitting = step;
        for (Holding holding : rules.holdings()) {
            Spans seen = holding.seen().within(range);
            for (WindowSpec size : holding.sizes()) {
                Spans stored = seen.within(holding.stored(size));
                long tried = fitting;
                List<WindowSpec> sizes =
                        stored.hasAny() ? storedAt(stored.hull().start(), holding) : List.of();
                if (!sizes.isEmpty() && sizes.stream().noneMatch(window -> tried % window.size() == 0)) {
                    fitting = commonMultiple(tried, sizes.get(0).size());
                }
            }
        }
        return fitting;
    }

    /** The least one. */
    public static long commonMultiple(long one, long other) {
        return one / BigInteger.valueOf(one).gcd(BigInteger.valueOf(other)).longValue() * other;
    }

    private static Set<WindowSpec> sizes(Precedence rules) {
        return rules.holdings().stream()
                .flatMap(holding -> holding.sizes().stream())
                .collect(Collectors.toSet());
    }

    /** Windows that the base fills or is filled by, and any other where a run has nothing else. */
    private static List<WindowSpec> usable(Precedence rules, WindowSpec base, Predicate<WindowSpec> fits) {
        Predicate<WindowSpec> inLine = window -> window.equals(base)
                || (window.isTumbling()
                        && (window.size() > base.size() ? window.size() % base.slide() : base.slide() % window.size())
                                == 0);
        Predicate<WindowSpec> alone = window -> rules.holdings().stream()
                .anyMatch(holding -> holding.sizes().contains(window)
                        && (!holding.sizes().contains(base) || !rules.usual().contains(window))
                        && (window.isTumbling()
                                || holding.sizes().stream().noneMatch(size -> size.isTumbling() || size.equals(base))));
        return sizes(rules).stream()
                .filter(fits.and(inLine.or(alone)))
                .sorted(Comparator.comparingLong(WindowSpec::size)
                        .thenComparingLong(WindowSpec::slide)
                        .reversed())
                .toList();
    }

    /**
     * A stream has not stored the hopping windows that end after its newest, though they have events. A row that would need
     * one of them begins earlier, so that it has the newest.
     */
    private static Interval widen(Precedence rules, Interval wanted, WindowSpec window) {
        Interval row = widen(wanted, window);
        long newest = rules.extents()
                .filter(extent -> extent.window().equals(window)
                        && rules.ledger().run(extent.run()).kind() == LedgerRun.RunKind.STREAM)
                .mapToLong(extent -> extent.time().end())
                .max()
                .orElse(0);

        return row.start() < newest && newest < row.end()
                ? widen(
                        new Interval(row.start() - Math.floorMod(row.start() - newest, window.size()), wanted.end()),
                        window)
                : row;
    }

    /** Hopping windows are laid from the start, so that a range which ends now grows only into the future. */
    private static Interval widen(Interval wanted, WindowSpec window) {
        long start = wanted.start() - Math.floorMod(wanted.start(), window.slide());
        return new Interval(start, wanted.end() + Math.floorMod(start - wanted.end(), window.size()));
    }

    /** The last moment up to this one at which the windows that are stored there can be parted. */
    long boundaryBefore(long time, Precedence rules) {
        long boundary = time - Math.floorMod(time, base.size());
        for (int round = 0; round < windows.size(); round++) {
            for (Holding holding : rules.holdings()) {
                Interval cut = fitted(boundary, range, holding);
                boundary = cut.equals(range) ? boundary : cut.start();
            }
        }
        return boundary;
    }

    /** The window that an end of the range cuts, if a run has seen some of the range in it and has no smaller one. */
    private static Interval fitted(long end, Interval range, Holding holding) {
        List<WindowSpec> sizes = storedAt(end, holding);
        if (sizes.isEmpty() || sizes.stream().anyMatch(window -> end % window.slide() == 0)) {
            return range;
        }
        Interval cut = new Interval(end, end).widenedTo(sizes.get(0).slide());
        return holding.seen().within(range).overlaps(cut) && !holding.isHiddenAround(cut) ? cut : range;
    }

    /** The sizes in which a run can be read at this moment, smallest first. A large window tells nothing where smaller ones end. */
    private static List<WindowSpec> storedAt(long moment, Holding holding) {
        List<WindowSpec> sizes = holding.sizes().stream()
                .filter(size -> holding.stored(size).overlaps(new Interval(moment, moment + 1)))
                .toList();
        Interval window = new Interval(moment, moment + 1)
                .widenedTo(sizes.isEmpty() ? 1 : sizes.get(0).slide());
        boolean hasSmaller = holding.sizes().stream()
                .anyMatch(size -> size.size() < window.length()
                        && holding.keptFrom(size) <= moment
                        && holding.stored(size).overlaps(window));
        return hasSmaller ? List.of() : sizes;
    }

    /** The base's windows that have some of this time. */
    public Spans windowsAround(Spans time) {
        return time.movedBy(-range.start())
                .widenedTo(base.size())
                .movedBy(range.start())
                .within(range);
    }

    /** The longest row of windows of this size that fits into the interval. */
    Interval rowWithin(Interval interval, WindowSpec window) {
        long first = interval.start() + Math.floorMod(-interval.start(), window.slide());
        boolean anywhere = base.isTumbling() || thinned || window.size() < base.size();
        for (long start = first; start < first + window.size() && start < interval.end(); start += window.slide()) {
            if (anywhere || ((start - range.start()) % base.size() == 0 && window.size() % base.size() == 0)) {
                return new Interval(start, interval.end() - (interval.end() - start) % window.size());
            }
        }
        return new Interval(first, first);
    }
}
