package io.toplog.core.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a chart. In a zone they follow its wall clock: a day begins at its midnight and may have 23 or 25 hours, a
 * week begins on Monday, and 30 days stand for a month. Without a zone they are multiples of their length since 1970.
 */
public record ZoneSteps(long length, @Nullable ZoneId zone) {
    public static final long DAY = 86_400_000;
    public static final long WEEK = 7 * DAY;
    public static final long MONTH = 30 * DAY;

    private static final LocalDate FIRST_MONDAY = LocalDate.of(1970, 1, 5);

    /** The shortest steps of at least this length that the zone's calendar has. */
    public static ZoneSteps atLeast(long length, @Nullable ZoneId zone) {
        if (zone == null || length <= DAY) {
            return new ZoneSteps(length, DAY % length == 0 ? zone : null);
        }
        long unit = length <= 2 * WEEK ? WEEK : MONTH;
        return new ZoneSteps((length + unit - 1) / unit * unit, zone);
    }

    /** The step that has this moment. */
    public Interval at(long time) {
        if (zone == null) {
            return new Interval(time, time + 1).widenedTo(length);
        }
        if (length < DAY) {
            return new Interval(start(time, zone), end(time, zone));
        }
        LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(time), zone);
        if (length % MONTH == 0) {
            long months = length / MONTH;
            LocalDate first = day.withDayOfMonth(1)
                    .minusMonths(Math.floorMod(day.getYear() * 12L + day.getMonthValue() - 1, months));
            return new Interval(midnight(first, zone), midnight(first.plusMonths(months), zone));
        }
        long days = length / DAY;
        LocalDate first = day.minusDays(Math.floorMod(day.toEpochDay() - FIRST_MONDAY.toEpochDay(), days));
        return new Interval(midnight(first, zone), midnight(first.plusDays(days), zone));
    }

    /** Outward to whole steps. */
    public Interval widen(Interval time) {
        return new Interval(at(time.start()).start(), at(time.end() - 1).end());
    }

    private static long midnight(LocalDate day, ZoneId zone) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    private long lastRound(long time, ZoneId zone) {
        return time - Math.floorMod(time + offset(time, zone), length);
    }

    private static long offset(long time, ZoneId zone) {
        return zone.getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds() * 1_000L;
    }

    /** A step whose round time the clocks skip begins when they do. */
    private long start(long time, ZoneId zone) {
        long round = lastRound(time, zone);
        ZoneOffsetTransition change = zone.getRules().previousTransition(Instant.ofEpochMilli(time + 1));
        if (change == null || change.getInstant().toEpochMilli() <= round) {
            return round;
        }
        long changed = change.getInstant().toEpochMilli();
        return round >= changed - change.getDuration().toMillis() ? changed : start(changed - 1, zone);
    }

    private long end(long time, ZoneId zone) {
        long round = lastRound(time, zone) + length;
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochMilli(time));
        if (change == null || change.getInstant().toEpochMilli() > round) {
            return round;
        }
        long changed = change.getInstant().toEpochMilli();
        return start(changed, zone) == changed ? changed : end(changed, zone);
    }
}
