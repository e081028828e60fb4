package io.toplog.history.question;

import io.toplog.config.text.Durations;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the times that users type, or paste from a log. Both ends of a range should be read with the same {@code now}. */
final class TypedTimes {
    private static final Pattern RELATIVE = Pattern.compile("now([-+])(.+)|(.+) ago");
    private static final Pattern ON_A_DAY =
            Pattern.compile("(today|yesterday|this week|last week)?[ T]?(\\d\\d?:[\\d:.]+)?");
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    private TypedTimes() {}

    /** For a text that must say its own zone. */
    static Instant parse(String text, Instant now) {
        return parse(text, now, "now, now-15m", () -> {
            throw new IllegalArgumentException("'" + text + "' has no zone: write it as in 2026-01-15T10:00:00Z");
        });
    }

    /**
     * The instant that {@code text} names.
     *
     * @param zone asked only if the text has none
     * @throws IllegalArgumentException with one line for the user
     */
    static Instant parse(String text, Instant now, Supplier<ZoneId> zone) {
        return parse(text, now, "now, now-15m, 14:05, yesterday, '2026-01-15 14:05'", zone);
    }

    private static Instant parse(String text, Instant now, String forms, Supplier<ZoneId> zone) {
        Instant time;
        try {
            time = read(text.strip(), now, zone);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time: write " + forms + " or 2026-01-15T14:05:00Z", e);
        }
        if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
            throw new IllegalArgumentException("'" + text + "' is outside the years 1 to 9999");
        }
        return time;
    }

    private static Instant read(String text, Instant now, Supplier<ZoneId> zone) {
        if (text.equals("now")) {
            return now;
        }
        Matcher relative = RELATIVE.matcher(text);
        if (relative.matches()) {
            Duration length = length(Objects.requireNonNullElse(relative.group(2), relative.group(3)));
            return "+".equals(relative.group(1)) ? now.plus(length) : now.minus(length);
        }
        Matcher onADay = ON_A_DAY.matcher(text);
        if (!text.isEmpty() && onADay.matches()) {
            String clock = Objects.requireNonNullElse(onADay.group(2), "00:00");
            LocalTime time = LocalTime.parse(clock.charAt(1) == ':' ? "0" + clock : clock);
            LocalDate today = LocalDate.ofInstant(now, zone.get());
            LocalDate day = switch (Objects.requireNonNullElse(onADay.group(1), "today")) {
                case "yesterday" -> today.minusDays(1);
                case "this week" -> today.with(DayOfWeek.MONDAY);
                case "last week" -> today.with(DayOfWeek.MONDAY).minusWeeks(1);
                default -> today;
            };
            return inZone(text, day.atTime(time), zone.get());
        }
        TemporalAccessor time = dated(text);
        return time instanceof ZonedDateTime zoned ? zoned.toInstant() : inZone(text, (LocalDateTime) time, zone.get());
    }

    private static Duration length(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new DateTimeException(text, e);
        }
    }

    private static TemporalAccessor dated(String text) {
        if (text.matches("\\[?\\d\\d?/\\p{Alpha}.*")) {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern("d/MMM/uuuu:HH:mm[:ss][ xx]")
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT)
                    .parseBest(text.replaceAll("^\\[|]$", ""), ZonedDateTime::from, LocalDateTime::from);
        }
        String iso = text.replaceFirst("^([\\d-]+)$", "$1T00:00")
                .replaceFirst(" ", "T")
                .replaceFirst(" ?UTC$", "Z")
                .replaceFirst("(:[\\d.]+) ?([-+]\\d\\d):?(\\d\\d)$", "$1$2:$3");
        return DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
    }

    private static Instant inZone(String text, LocalDateTime time, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.size() > 1) {
            throw new IllegalArgumentException("'" + text + "' comes twice in " + zone
                    + ", as the clocks go back: write " + time + offsets.get(0) + " or " + time + offsets.get(1));
        }
        return time.atZone(zone).toInstant();
    }
}
