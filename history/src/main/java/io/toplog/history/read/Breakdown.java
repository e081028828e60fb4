package io.toplog.history.read;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.rules.StepLayout;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A range's sum with its steps. Each stored result was read once for all of it, so its numbers agree even while they rise.
 *
 * @param sum its hits have no sources yet
 * @param whole the same range, as it is compared
 * @param told the time of the steps, which may reach beyond the sum's
 * @param steps what was kept of each step that has data, in order
 * @param covered the part of the time that is told that has been seen
 * @param listEnd the list has counted no event later than this; absent if it has stored nothing
 */
public record Breakdown<T>(
        RangeResult sum,
        WholeWindows whole,
        Interval told,
        long step,
        List<T> steps,
        Spans covered,
        OptionalLong listEnd) {

    /** Reads one, and keeps what is needed of each step, so that many need not hold every key. */
    public interface Reader {
        <T> Breakdown<T> read(Function<RangeResult, T> keep) throws InterruptedException;
    }

    /**
     * What is asked for.
     *
     * @param time is widened to whole windows
     * @param size how many keys or events the sum lists
     * @param measured whether those have their sub-aggregations
     */
    public record Wanted(
            Interval time,
            long now,
            int size,
            boolean measured,
            StepLayout.Steps steps,
            @Nullable ZoneId zone) {
        /** With steps that follow no zone. */
        public Wanted(Interval time, long now, int size, boolean measured, StepLayout.Steps steps) {
            this(time, now, size, measured, steps, null);
        }
    }
}
