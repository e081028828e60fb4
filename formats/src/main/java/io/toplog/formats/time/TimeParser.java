package io.toplog.formats.time;

import io.toplog.core.event.Numbers;
import io.toplog.formats.bytes.ByteSearch;
import io.toplog.formats.field.Rejection;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads times without allocating: ISO 8601, the forms of access logs and of syslog, and epoch numbers from seconds to nanoseconds. Digits
 * past the millisecond are dropped. An instance holds the time that it read last, and belongs to one thread.
 */
public final class TimeParser {

    public static final int ACCESS_LENGTH = "15/Jan/2026:10:00:10 +0000".length();

    private static final byte[][] MONTHS = Stream.of(Month.values())
            .map(month -> month.name().getBytes(StandardCharsets.US_ASCII))
            .toArray(byte[][]::new);
    private static final int DAYS_FROM_YEAR_0_TO_EPOCH = 719_528;
    private static final int MAX_OFFSET_MINUTES = 18 * 60;

    private final @Nullable ZoneOffsets zone;
    private final MinuteCache recent = new MinuteCache();
    private long millis;
    private int repeatedAfter;
    private boolean onlyDate;
    private LocalDate latest = LocalDate.EPOCH;

    /** A minute is worth keeping once it has come twice: a stray one does not push the current one out. */
    private long lastMinute;

    /** Where reading has got to, and whether all was well up to there. */
    private int at;

    private boolean valid;

    public TimeParser(@Nullable ZoneId zone) {
        this.zone = zone == null ? null : new ZoneOffsets(zone);
    }

    /** Milliseconds since the epoch. */
    public long millis() {
        return millis;
    }

    /** If the time had no zone and comes twice, {@link #millis} is its first occurrence, and this how many later the second is. */
    public long repeatedAfter() {
        return 1000L * repeatedAfter;
    }

    /** Whether the last text was no time because it has no time of day. */
    public boolean wasOnlyDate() {
        return onlyDate;
    }

    /** Returns why the text is no time, if it is none. */
    @Nullable
    public Rejection read(byte[] bytes, int from, int to) {
        repeatedAfter = 0;
        millis = recent.millis(bytes, from, to);
        if (millis != MinuteCache.MISS) {
            return null;
        }
        valid = true;
        onlyDate = false;
        boolean bracketed = to - from > 2 && bytes[from] == '[' && bytes[to - 1] == ']';
        return bracketed ? readAnew(bytes, from + 1, to - 1) : readAnew(bytes, from, to);
    }

    private @Nullable Rejection readAnew(byte[] bytes, int from, int to) {
        int digitsEnd = ByteSearch.skipDigits(bytes, from, to);
        int next = ByteSearch.peek(bytes, digitsEnd, to);
        at = from;
        if (next == ByteSearch.END && to - from == "20260115".length()) {
            onlyDate = readIsoDate(bytes, to) > 0 && valid;
            valid = true;
        }
        if (!onlyDate && (next == ByteSearch.END || next == '.' || ((next | 0x20) == 'e' && digitsEnd > from))) {
            return readEpoch(bytes, from, digitsEnd, to);
        }
        at = from;
        boolean access = next == '/' && digitsEnd - from <= 2;
        long seconds = 86_400
                * (digitsEnd == from
                        ? readSyslogDate(bytes, to)
                        : access ? readAccessDate(bytes, to) : readIsoDate(bytes, to));
        if (at == to) {
            onlyDate = valid;
            return Rejection.BAD_TIME;
        }
        valid &= access
                ? skip(bytes, to, ':') || skip(bytes, to, ' ')
                : skip(bytes, to, 'T') || skip(bytes, to, ' ') || skip(bytes, to, 't');
        seconds += 3600L * number(bytes, to, ByteSearch.peek(bytes, at + 1, to) == ':' ? 1 : 2, 0, 23);
        skip(bytes, to, ':');
        seconds += 60L * number(bytes, to, 2, 0, 59);
        return readAfterMinute(bytes, from, to, seconds);
    }

    private long readIsoDate(byte[] bytes, int to) {
        int year = number(bytes, to, 4, 0, 9999);
        char separator = ByteSearch.peek(bytes, at, to) == '/' ? '/' : '-';
        boolean separated = skip(bytes, to, separator);
        int month = number(bytes, to, 2, 1, 12);
        valid &= skip(bytes, to, separator) == separated;
        return epochDay(year, month, number(bytes, to, 2, 1, 31));
    }

    private long readAccessDate(byte[] bytes, int to) {
        int day = number(bytes, to, ByteSearch.peek(bytes, at + 1, to) == '/' ? 1 : 2, 1, 31);
        valid &= skip(bytes, to, '/');
        int month = readMonth(bytes, to);
        skip(bytes, to, '.');
        valid &= skip(bytes, to, '/');
        return epochDay(number(bytes, to, 4, 0, 9999), month, day);
    }

    /** It names no year, and is taken for the latest such day that is not after tomorrow, in any zone. */
    private long readSyslogDate(byte[] bytes, int to) {
        int month = readMonth(bytes, to);
        valid &= skip(bytes, to, ' ');
        skip(bytes, to, ' ');
        int day = number(
                bytes,
                to,
                Numbers.isDigit(ByteSearch.peek(bytes, at + 1, to)) ? 2 : 1,
                1,
                Month.of(month).maxLength());
        long lastDay = System.currentTimeMillis() / 86_400_000 + 2;
        latest = latest.toEpochDay() == lastDay ? latest : LocalDate.ofEpochDay(lastDay);
        int year = latest.getYear() - (32 * month + day > 32 * latest.getMonthValue() + latest.getDayOfMonth() ? 1 : 0);
        while (day > Month.of(month).length(Year.isLeap(year))) {
            year--;
        }
        return epochDay(year, month, day);
    }

    /** Three or more letters of an English name, in any case. */
    private int readMonth(byte[] bytes, int to) {
        for (int month = 0; month < MONTHS.length; month++) {
            int length = 0;
            while (length < MONTHS[month].length
                    && (ByteSearch.peek(bytes, at + length, to) & ~0x20) == MONTHS[month][length]) {
                length++;
            }
            if (length >= 3) {
                at += length;
                return month + 1;
            }
        }
        valid = false;
        return 1;
    }

    /** As {@code LocalDate.toEpochDay}, which needs an object and throws for a wrong date. */
    private long epochDay(int year, int month, int day) {
        boolean leap = Year.isLeap(year);
        valid &= day <= Month.of(month).length(leap);
        int earlierLeapYears = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
        int dayOfYear = Month.of(month).firstDayOfYear(leap) + day - 2;
        return 365L * year + earlierLeapYears + dayOfYear - DAYS_FROM_YEAR_0_TO_EPOCH;
    }

    private @Nullable Rejection readAfterMinute(byte[] bytes, int from, int to, long localMinute) {
        boolean hasSeconds = skip(bytes, to, ':') || Numbers.isDigit(ByteSearch.peek(bytes, at, to));
        int secondsFrom = at;
        // A leap second stays in its minute.
        int intoMinute = hasSeconds ? 1000 * Math.min(59, number(bytes, to, 2, 0, 60)) : 0;
        if (hasSeconds && (skip(bytes, to, '.') || skip(bytes, to, ','))) {
            intoMinute += readFraction(bytes, to);
        }
        int secondsTo = at;
        if (at == to && zone == null) {
            return valid ? Rejection.TIME_WITHOUT_ZONE : Rejection.BAD_TIME;
        }
        boolean local = at == to;
        long minute = 1000 * (localMinute - (local && zone != null ? zone.at(localMinute) : readOffset(bytes, to)));
        repeatedAfter = local && zone != null ? zone.repeatedAfter(localMinute) : 0;
        if (!valid || at < to) {
            return Rejection.BAD_TIME;
        }
        boolean sameMinuteTwice = minute == lastMinute;
        if (hasSeconds && sameMinuteTwice && repeatedAfter == 0) {
            recent.keep(bytes, from, to, secondsFrom, secondsTo, minute);
        }
        lastMinute = minute;
        millis = minute + intoMinute;
        return null;
    }

    private int readFraction(byte[] bytes, int to) {
        int start = at;
        at = ByteSearch.skipDigits(bytes, start, to);
        valid &= at > start;
        int fraction = 0;
        for (int index = start; index < start + 3; index++) {
            fraction = fraction * 10 + (index < at ? bytes[index] - '0' : 0);
        }
        return fraction;
    }

    private int readOffset(byte[] bytes, int to) {
        skip(bytes, to, ' ');
        if (skip(bytes, to, 'Z')) {
            return 0;
        }
        boolean behind = skip(bytes, to, '-');
        if (!behind && !skip(bytes, to, '+')) {
            valid &= skip(bytes, to, 'z') || skip(bytes, to, "UTC") || skip(bytes, to, "GMT");
            return 0;
        }
        int minutes = 60 * number(bytes, to, 2, 0, 18);
        if (at < to) {
            skip(bytes, to, ':');
            minutes += number(bytes, to, 2, 0, 59);
        }
        valid &= minutes <= MAX_OFFSET_MINUTES;
        return 60 * (behind ? -minutes : minutes);
    }

    /**
     * The unit follows from the size: up to 11 digits before the point are seconds, 14 milliseconds, 17 microseconds and
     * 20 nanoseconds. The milliseconds are then the leading digits, so nothing is rounded through a double.
     */
    private @Nullable Rejection readEpoch(byte[] bytes, int from, int point, int to) {
        boolean plainSeconds = point - from == 10 && to - point > 3 && bytes[point] == '.';
        boolean plainWhole = point == to && (to - from == 13 || to - from == 16 || to - from == 19);
        if ((plainWhole || (plainSeconds && ByteSearch.skipDigits(bytes, point + 1, to) == to)) && bytes[from] > '0') {
            int fraction = plainWhole ? from + 10 : point + 1;
            millis = 100_000 * eightDigits(ByteSearch.read(bytes, from))
                    + 1000L * (10 * bytes[from + 8] + bytes[from + 9] - 11 * '0')
                    + 100L * bytes[fraction]
                    + 10L * bytes[fraction + 1]
                    + bytes[fraction + 2]
                    - 111L * '0';
            return null;
        }
        at = point;
        if (skip(bytes, to, '.')) {
            at = ByteSearch.skipDigits(bytes, at, to);
        }
        int digitsEnd = at;
        int magnitude = point - from;
        if (skip(bytes, to, 'e') || skip(bytes, to, 'E')) {
            skip(bytes, to, '+');
            magnitude += number(bytes, to, Math.min(2, to - at), 0, 99);
            valid &= Numbers.isDigit(bytes[to - 1]);
        }
        int next = from;
        for (; next < digitsEnd && (next == point || bytes[next] == '0'); next++) {
            magnitude -= next == point ? 0 : 1;
        }
        if (!valid || point == from || at != to || magnitude > 20) {
            return Rejection.BAD_TIME;
        }
        int digits = magnitude + (magnitude <= 11 ? 3 : magnitude <= 14 ? 0 : magnitude <= 17 ? -3 : -6);
        long value = 0;
        for (; digits > 0; digits--, next++) {
            next += next == point ? 1 : 0;
            value = value * 10 + (next < digitsEnd ? bytes[next] - '0' : 0);
        }
        millis = value;
        return null;
    }

    /** Joins neighbouring digits, then pairs, then fours. */
    private static long eightDigits(long word) {
        long digits = word - '0' * ByteSearch.ONES;
        long pairs = (10 * digits + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        long fours = (100 * pairs + (pairs >>> 16)) & 0x0000ffff0000ffffL;
        return (10_000 * fours + (fours >>> 32)) & 0xffffffffL;
    }

    /** Reads so many digits. If they are not there or out of range, the time is invalid and the answer is harmless. */
    private int number(byte[] bytes, int to, int digits, int least, int most) {
        int value = 0;
        for (int count = 0; count < digits; count++) {
            if (at == to || !Numbers.isDigit(bytes[at])) {
                valid = false;
                return least;
            }
            value = value * 10 + (bytes[at++] - '0');
        }
        if (value < least || value > most) {
            valid = false;
            return least;
        }
        return value;
    }

    private boolean skip(byte[] bytes, int to, char expected) {
        if (at < to && bytes[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    private boolean skip(byte[] bytes, int to, String expected) {
        boolean found = ByteSearch.startsWith(bytes, at, to, expected);
        at += found ? expected.length() : 0;
        return found;
    }
}
