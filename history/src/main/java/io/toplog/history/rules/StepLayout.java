package io.toplog.history.rules;

import static java.util.Objects.requireNonNull;

import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.time.Interval;
import io.toplog.core.time.ZoneSteps;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A range that is added up and told step by step from the same windows, so that the steps make up its sum. Steps are cut
 * at the range's ends.
 *
 * @param layout of all the time that is told
 * @param counted the part of it that is added up
 * @param origin a moment at which a step begins
 * @param cuts the ends of all steps, if they follow a zone and are not multiples of their length
 */
public record StepLayout(RangeLayout layout, Interval counted, long step, long origin, NavigableSet<Long> cuts) {

    /** The most windows of one size that are read for one answer: a week of minutes, and a little more. */
    public static final int MOST_WINDOWS = 12_000;

    private static final int FEW_WINDOWS = 200;
    private static final int FEWEST_STEPS = 12;
    private static final int MOST_STEPS = 120;
    private static final long[] ROUND_MULTIPLES = {1, 2, 3, 5, 6, 10, 12, 15, 20, 30, 60};
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** Which steps are told. */
    public enum Steps {
        NONE,
        WITHIN,
        /** Those of a short range, and of the time around it. */
        AROUND
    }

    public static StepLayout of(
            ListSpec list, Precedence rules, Interval wanted, long now, Steps steps, @Nullable ZoneId zone) {
        WindowSpec base = base(list, wanted);
        RangeLayout own = RangeLayout.of(rules, wanted, base);
        Interval counted = own.range();
        if (steps == Steps.NONE) {
            return new StepLayout(own, counted, counted.length(), counted.start(), Collections.emptyNavigableSet());
        }
        long step = RangeLayout.stepFor(rules, counted, step(list, wanted));
        long origin = base.isTumbling() ? 0 : counted.start();
        Interval told = steps == Steps.AROUND ? around(counted, step, now) : counted;
        ZoneSteps zoned = ZoneSteps.atLeast(step, base.isTumbling() ? zone : null);
        if (zoned.zone() != null
                && starts(zoned, told).anyMatch(start -> zoned.length() != step || start % step != 0 || step > DAY)) {
            return inZone(own, rules, zoned, told);
        }
        boolean fits = (counted.start() - origin) % step == 0
                && counted.length() % step == 0
                && RangeLayout.stepFor(rules, told, step) == step;
        List<WindowSpec> windows = own.windows().stream()
                .filter(window -> step % window.size() == 0)
                .toList();
        return new StepLayout(
                new RangeLayout(fits ? told : counted, windows, base, own.thinned()),
                counted,
                step,
                origin,
                Collections.emptyNavigableSet());
    }

    private static LongStream starts(ZoneSteps steps, Interval time) {
        return LongStream.iterate(
                steps.at(time.start()).start(),
                start -> start < time.end(),
                start -> steps.at(start).end());
    }

    /** Where only windows are left that a zone's step would cut, the step begins with such a window, and says so. */
    private static StepLayout inZone(RangeLayout own, Precedence rules, ZoneSteps steps, Interval around) {
        Interval counted = own.range();
        Interval wider = steps.widen(around);
        boolean fits = steps.widen(counted).equals(counted)
                && RangeLayout.of(rules, wider, own.base()).range().equals(wider);
        RangeLayout layout = new RangeLayout(fits ? wider : counted, own.windows(), own.base(), own.thinned());
        NavigableSet<Long> cuts = new TreeSet<>(List.of(
                layout.range().start(),
                counted.start(),
                counted.end(),
                layout.range().end()));
        starts(steps, layout.range())
                .map(start -> layout.boundaryBefore(start, rules))
                .filter(start -> start > layout.range().start())
                .forEach(cuts::add);
        return new StepLayout(layout, counted, steps.length(), 0, cuts);
    }

    /** The step that has this moment. */
    public Interval stepAt(long time) {
        if (!cuts.isEmpty()) {
            return new Interval(requireNonNull(cuts.floor(time)), requireNonNull(cuts.higher(time)));
        }
        long start = time - Math.floorMod(time - origin, step);
        Interval told = layout.range();
        return new Interval(Math.max(start, told.start()), Math.min(start + step, told.end()));
    }

    /** A step that cuts the range into at most about 120 pieces, from windows that are quick to read. */
    public static long step(ListSpec list, Interval range) {
        WindowSpec base = base(list, range);
        long[] sizes = list.storedWindows().stream()
                .filter(window -> window.equals(base)
                        || (base.isTumbling() && window.isTumbling() && window.size() % base.size() == 0))
                .mapToLong(WindowSpec::size)
                .toArray();
        long coarse = LongStream.of(sizes)
                .filter(size -> range.length() / size >= FEWEST_STEPS)
                .max()
                .orElse(sizes[0]);
        // Finer windows serve while they are few. Where sizes are far apart, even the coarse ones could be too many.
        long unit = LongStream.of(sizes)
                .filter(size -> range.length() / size <= (size < coarse ? FEW_WINDOWS : MOST_WINDOWS))
                .min()
                .orElse(sizes[sizes.length - 1]);
        long least = (range.length() - 1) / (unit * MOST_STEPS) + 1;
        return unit
                * LongStream.of(ROUND_MULTIPLES)
                        .filter(multiple -> multiple >= least && (unit >= DAY || DAY % (unit * multiple) == 0))
                        .findFirst()
                        .orElse(least);
    }

    /** Widens a range so that no step is cut, unless its steps are single windows, to which it is widened anyway. */
    public static Interval inWholeSteps(ListSpec list, Interval range, @Nullable ZoneId zone) {
        WindowSpec base = base(list, range);
        long step = step(list, range);
        return base.isTumbling() && step > base.size()
                ? ZoneSteps.atLeast(step, zone).widen(range)
                : range;
    }

    /** The smallest tumbling window, unless a hopping one fits a short range better. */
    private static WindowSpec base(ListSpec list, Interval range) {
        List<WindowSpec> smallestFirst = list.windows().stream()
                .sorted(Comparator.comparingLong(WindowSpec::size).thenComparing(window -> !window.isTumbling()))
                .toList();
        WindowSpec smallest = smallestFirst.get(0);
        return smallestFirst.stream()
                .filter(WindowSpec::isTumbling)
                .findFirst()
                .filter(window -> window.equals(smallest) || range.length() >= FEWEST_STEPS * window.size())
                .orElse(smallest);
    }

    /** An hour of minutes or a day of hours, and at least three times the range: on both sides, but not in the future. */
    private static Interval around(Interval range, long step, long now) {
        long own = range.length() / step;
        long usual = step < Duration.ofMinutes(5).toMillis() ? 60 : 24;
        long further = Math.max(0, Math.min(MOST_STEPS, Math.max(usual, 3 * own)) - own);
        long after = Math.max(0, Math.min(further / 2, Math.floorDiv(now - range.end() + step - 1, step)));
        long before = Math.min(further - after, Math.max(0, range.start() / step));
        return new Interval(range.start() - before * step, range.end() + after * step);
    }
}
