package io.toplog.history.compare;

import io.toplog.config.text.Durations;
import io.toplog.core.time.Interval;
import io.toplog.core.time.ZoneSteps;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which earlier time a period is compared with.
 *
 * @param text as it was typed
 * @param shift how many milliseconds earlier; 0 for the time just before
 * @param zone in it, a day earlier is the same time on the clock, and whole days follow whole days
 */
public record EarlierTime(String text, long shift, @Nullable ZoneId zone) {

    public static final EarlierTime PREVIOUS = new EarlierTime("previous", 0);

    public static final String HELP = "previous, for the time just before, or how much earlier, such as 1d.";

    public EarlierTime(String text, long shift) {
        this(text, shift, null);
    }

    public static EarlierTime parse(String text, Interval range) {
        return parse(text, range, null);
    }

    /** Reads {@code previous} or a duration, and throws {@link IllegalArgumentException} for what does not fit the range. */
    public static EarlierTime parse(String text, Interval range, @Nullable ZoneId zone) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        EarlierTime baseline = new EarlierTime(PREVIOUS.text, 0, zone);
        if (!word.equals("previous")) {
            try {
                baseline = new EarlierTime(text, Durations.parse(word).toMillis(), zone);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "expected previous or a duration such as 1h or 7d, found '" + text + "'", e);
            }
            if (baseline.shift == 0 ? range.length() > 0 : baseline.overlaps(range)) {
                throw new IllegalArgumentException(
                        word + " is shorter than the range, so the two periods would overlap");
            }
        }
        if (baseline.of(range).start() < 0) {
            throw new IllegalArgumentException("the earlier period would begin before 1970");
        }
        return baseline;
    }

    public Interval of(Interval range) {
        long days = days(range);
        if (zone == null || days == 0) {
            long earlier = shift == 0 ? range.length() : shift;
            return new Interval(range.start() - earlier, range.end() - earlier);
        }
        return new Interval(daysBefore(range.start(), days, zone), daysBefore(range.end(), days, zone));
    }

    public TimePairs pairs(Interval range) {
        long days = days(range);
        return zone == null || days == 0
                ? TimePairs.shiftedBy(range.start() - of(range).start())
                : TimePairs.onTheClock(range, days, zone);
    }

    /** How many days of the calendar earlier it is; 0 if it does not go by those. */
    private long days(Interval range) {
        boolean inDays = shift == 0
                ? new ZoneSteps(ZoneSteps.DAY, zone).widen(range).equals(range)
                : shift % ZoneSteps.DAY == 0 && text.matches("(?i).*[dw]\\s*");
        return inDays ? ((shift == 0 ? range.length() : shift) + ZoneSteps.DAY / 2) / ZoneSteps.DAY : 0;
    }

    private static long daysBefore(long time, long days, ZoneId zone) {
        ZonedDateTime local = Instant.ofEpochMilli(time).atZone(zone);
        // Where the clocks skip midnight, a day begins at another time than the days before it.
        boolean beginsDay = local.equals(local.toLocalDate().atStartOfDay(zone));
        return (beginsDay ? local.toLocalDate().minusDays(days).atStartOfDay(zone) : local.minusDays(days))
                .toInstant()
                .toEpochMilli();
    }

    private boolean overlaps(Interval range) {
        return of(range).end() > range.start();
    }

    /** This, unless the range is too long for it: then the time just before. */
    public EarlierTime orPrevious(Interval range) {
        return overlaps(range) ? new EarlierTime(PREVIOUS.text, 0, zone) : this;
    }
}
