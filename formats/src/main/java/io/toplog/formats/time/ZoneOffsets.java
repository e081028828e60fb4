package io.toplog.formats.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * A zone's offset at local times. Asking the rules allocates, so an answer is kept for all the time between two changes
 * of the clocks. A local time that a change repeats or skips takes the offset from before it, as in {@code java.time}.
 */
final class ZoneOffsets {

    private final ZoneRules rules;
    private long from;
    private long until;
    private int offset;
    private int setBack;

    ZoneOffsets(ZoneId zone) {
        rules = zone.getRules();
    }

    /** The offset in seconds, at a local time that is counted in seconds as if it were UTC. */
    int at(long localSeconds) {
        if (localSeconds < from || localSeconds >= until) {
            lookUp(LocalDateTime.ofEpochSecond(localSeconds, 0, ZoneOffset.UTC));
        }
        return offset;
    }

    /** By how many seconds the clocks go back, if the time that was asked for last comes twice; else 0. */
    int repeatedAfter(long localSeconds) {
        return setBack > 0 && localSeconds >= until - setBack ? setBack : 0;
    }

    private void lookUp(LocalDateTime local) {
        ZoneOffsetTransition during = rules.getTransition(local);
        Instant instant = during == null
                ? local.toInstant(rules.getOffset(local))
                : during.getInstant().minusSeconds(1);
        ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        offset = rules.getOffset(instant).getTotalSeconds();
        from = previous == null ? Long.MIN_VALUE : localEnd(previous);
        setBack = next == null ? 0 : (int) -next.getDuration().toSeconds();
        until = next == null ? Long.MAX_VALUE : localEnd(next);
    }

    private static long localEnd(ZoneOffsetTransition change) {
        return change.toEpochSecond()
                + Math.max(
                        change.getOffsetBefore().getTotalSeconds(),
                        change.getOffsetAfter().getTotalSeconds());
    }
}
