package io.toplog.core.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZoneStepsTest {
    private static final long MINUTE = 60_000;

    /** Among them are a change by half an hour, a midnight that is skipped, and one that comes twice. */
    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin,2026-03-29", "Europe/Berlin,2026-10-25", "Asia/Kathmandu,2026-01-15",
                "Australia/Lord_Howe,2026-04-05",
        "Australia/Lord_Howe,2026-10-04", "America/Sao_Paulo,2017-10-15", "America/Sao_Paulo,2018-02-18",
                "America/Havana,2026-11-01"
    })
    void stepsBeginWhereTheClockReadsARoundTime(ZoneId zone, LocalDate day) {
        long start = day.minusDays(2).atStartOfDay(zone).toInstant().toEpochMilli();
        for (int minutes : new int[] {15, 60, 120, 180, 360, 720, 1_440}) {
            ZoneSteps steps = new ZoneSteps(minutes * MINUTE, zone);
            long began = start;
            for (long time = start + MINUTE; time < start + 4 * ZoneSteps.DAY; time += MINUTE) {
                long before = clock(time - MINUTE, zone);
                long now = clock(time, zone);
                boolean begins = now / minutes > before / minutes || (minutes < 1_440 && now % minutes == 0);
                assertThat(steps.at(time - 1).start()).isEqualTo(began);
                assertThat(steps.at(time - 1).end() == time)
                        .as("%d minutes at %s", minutes, Instant.ofEpochMilli(time))
                        .isEqualTo(begins);
                began = begins ? time : began;
            }
        }
    }

    private static long clock(long time, ZoneId zone) {
        return Instant.ofEpochMilli(time).atZone(zone).toLocalDateTime().toEpochSecond(ZoneOffset.UTC) / 60;
    }

    @ParameterizedTest
    @CsvSource({
        "2,2026-03-23T00:00+01:00,2026-03-30T00:00+02:00",
        "15,2026-03-01T00:00+01:00,2026-04-01T00:00+02:00",
        "90,2026-01-01T00:00+01:00,2026-04-01T00:00+02:00"
    })
    void longerStepsAreWeeksFromMondayOrMonths(int days, OffsetDateTime from, OffsetDateTime to) {
        ZoneSteps steps = ZoneSteps.atLeast(days * ZoneSteps.DAY, ZoneId.of("Europe/Berlin"));
        assertThat(steps.at(Instant.parse("2026-03-29T21:59:59Z").toEpochMilli()))
                .isEqualTo(new Interval(
                        from.toInstant().toEpochMilli(), to.toInstant().toEpochMilli()));
    }
}
