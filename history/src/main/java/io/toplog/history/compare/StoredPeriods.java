package io.toplog.history.compare;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.read.RangeResult;
import io.toplog.history.read.WholeWindows;
import java.util.EnumSet;
import java.util.Set;

/**
 * Compares two periods of what a job has stored, on the time that both cover. Nobody knows for how much of its time a
 * partial window speaks, so it is left out, and so is the same time of the other period.
 */
public final class StoredPeriods {

    /** Reads the windows of a range that have some part of it. Earlier ones seldom change, so they may have been kept. */
    @FunctionalInterface
    public interface PeriodReader {
        WholeWindows read(ListSpec list, Interval time, Spans part) throws InterruptedException;
    }

    private StoredPeriods() {}

    /** The list must be one that {@link Comparison#suits}. */
    public static Comparison compare(
            ListSpec list, WholeWindows now, EarlierTime baseline, PeriodReader later, PeriodReader earlier)
            throws InterruptedException {
        Interval time = baseline.of(now.sum().time());
        TimePairs pairs = baseline.pairs(now.sum().time());
        WholeWindows before = earlier.read(list, time, Spans.of(Interval.ALWAYS));
        Spans both = pairs.shared(now.counted(), before.counted());
        Spans windows = pairs.shared(now.windows(), before.windows());
        // Without any time in common, only their rates can be compared.
        return new Comparison(
                list.name(),
                (Aggregation.TopK) list.top(),
                period(
                        now,
                        both.hasAny() && now.windows().minus(windows).hasAny()
                                ? later.read(list, now.sum().time(), both)
                                : now),
                period(
                        before,
                        both.hasAny()
                                        && before.windows()
                                                .minus(pairs.partnersOf(windows))
                                                .hasAny()
                                ? earlier.read(list, time, pairs.partnersOf(windows))
                                : before));
    }

    private static Period period(WholeWindows all, WholeWindows matching) {
        // Where only large windows are left, none may fit the matching time.
        WholeWindows compared = matching.counted().hasAny() ? matching : all;
        RangeResult sum = all.sum();
        Set<Period.Flaw> flaws = EnumSet.noneOf(Period.Flaw.class);
        if (sum.live()) {
            flaws.add(Period.Flaw.LIVE);
        }
        // What follows a live window is time that has yet to come.
        if (sum.gaps().stream()
                .anyMatch(gap -> !sum.live() || gap.time().end() < sum.time().end())) {
            flaws.add(Period.Flaw.GAPS);
        }
        if (sum.partial()) {
            flaws.add(all.onlyPartial() ? Period.Flaw.PARTIAL : Period.Flaw.PARTIAL_LEFT_OUT);
        }
        return new Period(sum.time(), compared.counted(), compared.sum().summary(), flaws);
    }
}
