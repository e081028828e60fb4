package io.toplog.core.columns;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What is remembered of a block when its events have had to go.
 *
 * @param seen the minutes from its first event to its last, without long silences
 * @param firstTime of the event that comes first in its origin, apart from stragglers; absent if it has none
 * @param rejectedAt how many records were rejected in each minute, by the time of the events beside them
 * @param timeless how many were rejected with no event beside them
 */
public record BlockOutline(Spans seen, OptionalLong firstTime, Map<Long, Long> rejectedAt, long timeless) {

    static final long MINUTE = 60_000;

    /** How many rejected records may be of this time. */
    public long rejectedIn(Spans time) {
        return timeless
                + rejectedAt.entrySet().stream()
                        .filter(minute -> time.overlaps(new Interval(minute.getKey(), minute.getKey() + MINUTE)))
                        .mapToLong(Map.Entry::getValue)
                        .sum();
    }

    BlockOutline then(BlockOutline next) {
        Map<Long, Long> both = new HashMap<>(rejectedAt);
        next.rejectedAt.forEach((minute, count) -> both.merge(minute, count, Long::sum));
        return new BlockOutline(
                seen.plus(next.seen).bridged(),
                firstTime.isPresent() ? firstTime : next.firstTime,
                both,
                timeless + next.timeless);
    }
}
