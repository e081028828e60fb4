package io.toplog.formats.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.formats.field.Rejection;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeParserTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "uuuu-MM-dd'T'HH:mm:ssXXX",
                "uuuu-MM-dd'T'HH:mm:ss.SSSXXX",
                "uuuu-MM-dd HH:mm:ss,S xx",
                "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSxxx",
                "uuuu-MM-dd'T'HH:mmX",
                "uuuuMMdd'T'HHmmss.SSX",
                "dd/MMM/uuuu:HH:mm:ss xx"
            })
    void agreesWithJavaTime(String pattern) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
        Random random = new Random(11);
        TimeParser times = new TimeParser(ZoneId.of("Asia/Tokyo"));
        for (int round = 0; round < 400; round++) {
            OffsetDateTime time = Instant.ofEpochSecond(random.nextLong(250_000_000_000L))
                    .atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(3) * 900 * random.nextInt(-28, 29)));
            for (int neighbour = 0; neighbour < 10; neighbour++) {
                String text = format.format(time.plusNanos(random.nextLong(60_000_000_000L)));

                assertThat(read(times, text))
                        .as(text)
                        .isEqualTo(OffsetDateTime.parse(text, format)
                                .toInstant()
                                .truncatedTo(ChronoUnit.MILLIS)
                                .toString());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Paris", "America/St_Johns", "Australia/Lord_Howe", "UTC"})
    void localTimesFollowTheZoneThroughItsChanges(String name) {
        ZoneId zone = ZoneId.of(name);
        TimeParser times = new TimeParser(zone);
        Random random = new Random(12);
        for (int step = 0; step < 365 * 48; step++) {
            LocalDateTime local = LocalDateTime.of(2026, 1, 1, 0, 0).plusMinutes(30L * step - random.nextInt(120));

            assertThat(read(times, local.toString()))
                    .isEqualTo(local.atZone(zone).toInstant().toString());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1768471210, 2026-01-15T10:00:10Z",
        "1768471210.1239, 2026-01-15T10:00:10.123Z",
        "1768471259.999999999999, 2026-01-15T10:00:59.999Z",
        "1768471210123, 2026-01-15T10:00:10.123Z",
        "1768471210123.9, 2026-01-15T10:00:10.123Z",
        "1768471210123999, 2026-01-15T10:00:10.123Z",
        "1768471210123999999, 2026-01-15T10:00:10.123Z",
        "1.7684712105E9, 2026-01-15T10:00:10.500Z",
        "1.76847121e+18, 2026-01-15T10:00:10Z",
        "0, 1970-01-01T00:00:00Z",
        "0.05, 1970-01-01T00:00:00.050Z",
        "[15/Jan/2026:10:00:10 -0130], 2026-01-15T11:30:10Z",
        "2026-01-15 10:00:10 UTC, 2026-01-15T10:00:10Z",
        "2016-12-31T23:59:60Z, 2016-12-31T23:59:59Z",
        "2026-01-15T10:00:10, TIME_WITHOUT_ZONE",
        "2026-01-15, BAD_TIME",
        "2026-02-29T10:00:10Z, BAD_TIME",
        "2026-01-15T24:00:10Z, BAD_TIME",
        "2026-01-15T10:00:61Z, BAD_TIME",
        "2026-01-15T10:00:1:Z, BAD_TIME",
        "2026-01-15T10:00:10+19:00, BAD_TIME",
        "2026-01-15T10:00:10Zulu, BAD_TIME",
        "15/Foo/2026:10:00:10 +0000, BAD_TIME",
        "-5, BAD_TIME",
        "1e, BAD_TIME",
        "1e99, BAD_TIME",
        "'', BAD_TIME"
    })
    void readsOtherSpellingsOrSaysWhyNot(String text, String expected) {
        TimeParser times = new TimeParser(null);
        read(times, "2026-01-15T10:00:01Z");
        read(times, "2026-01-15T10:00:02Z");

        assertThat(read(times, text)).isEqualTo(expected);
    }

    private static String read(TimeParser times, String text) {
        Rejection problem = times.read(text.getBytes(UTF_8), 0, text.length());
        return problem == null ? Instant.ofEpochMilli(times.millis()).toString() : problem.name();
    }
}
