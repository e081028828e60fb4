package io.toplog.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A report's days, weeks and comparisons are those of its zone, from the store as from the files. */
class ZoneDaysIT {
    private static final Instant START = Instant.parse("2025-10-01T00:00:00Z");

    @TempDir
    static Path folder;

    private static List<Instant> events;
    private static Path log;
    private static Path job;

    @BeforeAll
    static void storeHalfAYear() throws IOException {
        events = new Random(1)
                .longs(4_000, 0, Duration.ofDays(200).toSeconds())
                .sorted()
                .mapToObj(START::plusSeconds)
                .toList();
        log = Files.write(
                folder.resolve("access.log"),
                events.stream()
                        .map(time -> "{\"@timestamp\":\"" + time + "\",\"ip\":\"192.0.2.1\"}")
                        .toList());
        job = Files.writeString(
                folder.resolve("job.yaml"), "sink: {directory: store}\naggs: {ips: {topk: {field: ip}}}\n");
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
    }

    private static Stream<JsonNode> views(Object... options) {
        return Stream.of(List.of(), List.of(log))
                .map(files -> ReportIT.replies(Toplog.inThisJvm(Stream.of(
                                                List.of("report", "--config", job, "-o", "-"), files, List.of(options))
                                        .flatMap(List::stream)
                                        .toArray())
                                .succeeded()
                                .stdout())
                        .at("/views/0"));
    }

    private static long count(Instant from, Instant to) {
        return events.stream()
                .filter(time -> !time.isBefore(from) && time.isBefore(to))
                .count();
    }

    private static Instant midnight(LocalDate day, ZoneId zone) {
        return day.atStartOfDay(zone).toInstant();
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin,2025-10-10,2025-11-10,1", "Asia/Kathmandu,2026-01-01,2026-02-01,1",
                "America/New_York,2026-03-01,2026-04-01,1",
        "Europe/Berlin,2025-10-06,2026-04-13,7", "Asia/Kathmandu,2025-10-06,2026-04-13,7", "UTC,2025-10-06,2026-04-13,7"
    })
    void barsBeginAtMidnightAndOnMonday(ZoneId zone, LocalDate from, LocalDate to, int days) {
        List<String> expected = from.datesUntil(to, Period.ofDays(days))
                .map(day -> midnight(day, zone) + " " + midnight(day.plusDays(days), zone) + " "
                        + count(midnight(day, zone), midnight(day.plusDays(days), zone)))
                .toList();
        assertThat(views("--zone", zone, "--from", from, "--to", to)).hasSize(2).allSatisfy(view -> {
            assertThat(view.at("/chart/steps")
                            .valueStream()
                            .map(step -> step.path("window_start").asText() + " "
                                    + step.path("window_end").asText() + " " + step.path("total")))
                    .isEqualTo(expected);
            assertThat(view.path("total").asLong()).isEqualTo(count(midnight(from, zone), midnight(to, zone)));
            assertThat(view.path("gaps")).isEmpty();
        });
    }

    /** The clocks went back on 26 October, and forward on 29 March. */
    @ParameterizedTest
    @CsvSource({
        "2025-10-26,1,1d",
        "2025-10-27,1,1d",
        "2026-03-30,1,previous",
        "2026-03-30,7,previous",
        "2025-10-27,7,7d"
    })
    void anEarlierDayOrWeekBeginsAtMidnightToo(LocalDate from, int days, String compare) {
        ZoneId zone = ZoneId.of("Europe/Berlin");
        assertThat(views("--zone", zone, "--from", from, "--to", from.plusDays(days), "--compare", compare))
                .hasSize(2)
                .allSatisfy(view -> {
                    assertThat(view.path("compare").asText()).isEqualTo(compare);
                    assertThat(view.at("/comparison/before/window_start").asText())
                            .isEqualTo(midnight(from.minusDays(days), zone).toString());
                    assertThat(view.at("/comparison/before/window_end").asText())
                            .isEqualTo(midnight(from, zone).toString());
                });
    }

    @Test
    void withoutATimeItIsOfAllEvents() {
        assertThat(views("--zone", "Asia/Kathmandu")
                        .map(view -> view.path("total").asInt()))
                .containsExactly(events.size(), events.size());
    }
}
