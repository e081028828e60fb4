package io.toplog.history.compare;

import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which moment of an earlier period stands beside each of a later one. An hour that only one of them has is in no pair. */
public final class TimePairs {
    /** Clocks change at multiples of it, and by such. */
    private static final long STEP = Duration.ofMinutes(15).toMillis();

    /** The later times, by how much earlier their partners are. */
    private final Map<Long, Spans> byShift;

    private TimePairs(Map<Long, Spans> byShift) {
        this.byShift = byShift;
    }

    static TimePairs shiftedBy(long shift) {
        return new TimePairs(Map.of(shift, Spans.of(Interval.ALWAYS)));
    }

    /** The same time on the zone's clock, so many days earlier. */
    static TimePairs onTheClock(Interval range, long days, ZoneId zone) {
        Map<Long, List<Interval>> steps = new HashMap<>();
        long pairedUntil = Long.MIN_VALUE;
        for (long start = range.start() - Math.floorMod(range.start(), STEP); start < range.end(); start += STEP) {
            ZonedDateTime later = Instant.ofEpochMilli(start).atZone(zone);
            ZonedDateTime earlier = later.minusDays(days);
            long partner = earlier.toInstant().toEpochMilli();
            if (earlier.toLocalTime().equals(later.toLocalTime()) && partner >= pairedUntil) {
                pairedUntil = partner + STEP;
                steps.computeIfAbsent(start - partner, shift -> new ArrayList<>())
                        .add(new Interval(start, start + STEP));
            }
        }
        Map<Long, Spans> byShift = new HashMap<>();
        steps.forEach((shift, some) -> byShift.put(shift, Spans.of(some.stream())));
        return new TimePairs(byShift);
    }

    /** The part of the later time whose partners are in the earlier. */
    public Spans shared(Spans later, Spans earlier) {
        return byShift.entrySet().stream()
                .map(pairs -> later.within(pairs.getValue()).within(earlier.movedBy(pairs.getKey())))
                .reduce(Spans.NONE, Spans::plus);
    }

    public Spans partnersOf(Spans later) {
        return byShift.entrySet().stream()
                .map(pairs -> later.within(pairs.getValue()).movedBy(-pairs.getKey()))
                .reduce(Spans.NONE, Spans::plus);
    }
}
