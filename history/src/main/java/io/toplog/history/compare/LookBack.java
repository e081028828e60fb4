package io.toplog.history.compare;

import io.toplog.core.time.Interval;
import java.util.Optional;

/** In the middle of a spike, the time just before is a part of it, and its cause looks like the usual traffic. */
public final class LookBack {

    /** How many times the range's length before it a rise may have begun. */
    private static final int FURTHEST_BACK = 16;

    /** Traffic that is so many times what it was has risen already. */
    private static final double RISEN = 1.5;

    /** Counts the traffic of an earlier time. */
    public interface EarlierTraffic {
        Period at(EarlierTime earlier) throws InterruptedException;
    }

    private LookBack() {}

    /** The nearest time that had clearly less than both periods of {@code traffic}, which is that of {@code time}. */
    public static Optional<EarlierTime> beforeTheRise(Interval time, Comparison traffic, EarlierTraffic counter)
            throws InterruptedException {
        for (long shift = 2 * time.length();
                shift > 0 && shift <= Math.min(FURTHEST_BACK * time.length(), time.start());
                shift *= 2) {
            EarlierTime further = new EarlierTime(shift + "ms", shift);
            Period then = counter.at(further);
            if (then.covered() > 0
                    && !then.flaws().contains(Period.Flaw.GAPS)
                    && Math.min(rate(traffic.now()), rate(traffic.before())) >= RISEN * rate(then)) {
                return Optional.of(further);
            }
        }
        return Optional.empty();
    }

    private static double rate(Period period) {
        return period.total().doubleValue() / (double) period.covered();
    }
}
