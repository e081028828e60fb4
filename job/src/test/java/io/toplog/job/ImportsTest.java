package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports that do not fit each other: with other windows, or with the same first lines. */
class ImportsTest {
    private static final Instant START = Instant.parse("2026-01-15T00:00:00Z");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "10m, 15m, 0, 135",
        "2m, 5m, 0, 125",
        "5m, 7m, 0, 124",
        "1h, 10m/2m, 120, 300",
        "10m/2m, 15m/5m, 30, 200"
    })
    void aRangeOverAChangeOfWindowsIsWholeOrMarked(String old, String current, int from, int to) throws IOException {
        write(old, log("a", minutes(from, to, "192.0.2.1")));
        write(current, log("b", minutes(0, 300, "192.0.2.2")));
        Random random = new Random(20);
        int whole = 0;

        for (int round = 0; round < 25; round++) {
            int step = round % 2 == 0 ? 2 : 30;
            int start = random.nextInt(120 / step) * step;
            int end = start + (1 + random.nextInt(150 / step)) * step;
            JsonNode answer = toplog(
                            "query",
                            "ips",
                            "--config",
                            job(current),
                            "--from",
                            at(start),
                            "--to",
                            at(end),
                            "--output=json")
                    .json()
                    .get(0);
            long first = minuteOf(answer.get("window_start"));
            long last = minuteOf(answer.get("window_end"));
            long truth = LongStream.range(first, last)
                    .map(minute -> (minute >= from && minute < to ? 1 : 0) + (minute >= 0 && minute < 300 ? 1 : 0))
                    .sum();

            assertThat(answer.get("total").asLong()).as("%s", answer).isLessThanOrEqualTo(truth);
            if (!answer.path("partial").asBoolean() && answer.get("gaps").isEmpty()) {
                assertThat(answer.get("total").asLong()).as("%s", answer).isEqualTo(truth);
                whole++;
            }
        }
        assertThat(whole).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 10})
    void twoServersMayBeginWithTheSameLines(int checks) throws IOException {
        write("1m", log("a", Stream.concat(minutes(0, checks, "10.0.0.1"), minutes(10, 110, "192.0.2.1"))));
        Path other = log("b", Stream.concat(minutes(0, checks, "10.0.0.1"), minutes(10, 110, "192.0.2.2")));

        assertThat(toplog("run", other, "--config", job("1m"), "--write").err())
                .contains("nothing was stored", "--add");
        assertThat(toplog("run", other, "--config", job("1m"), "--write", "--add")
                        .exit())
                .isZero();
        assertThat(toplog("query", "ips", "--config", job("1m"), "--from", at(0), "--to", at(110), "--output=json")
                        .json()
                        .get(0)
                        .get("total")
                        .asInt())
                .isEqualTo(2 * (checks + 100));
    }

    private void write(String window, Path log) throws IOException {
        CommandOutcome outcome = toplog("run", log, "--config", job(window), "--write");
        assertThat(outcome.exit()).as(outcome.err()).isZero();
    }

    private Path job(String window) throws IOException {
        return Files.writeString(
                folder.resolve("job.yaml"),
                "{sink: {directory: '%s'}, windows: [%s], aggregations: {ips: {topk: {field: ip}}}}"
                        .formatted(folder.resolve("store"), window));
    }

    private Path log(String name, Stream<String> lines) throws IOException {
        return Files.write(folder.resolve(name), lines.toList());
    }

    private static Stream<String> minutes(int from, int to, String ip) {
        return IntStream.range(from, to)
                .mapToObj(minute -> "{\"@timestamp\":\"%s\",\"ip\":\"%s\"}".formatted(at(minute), ip));
    }

    private static Instant at(int minute) {
        return START.plusSeconds(60L * minute);
    }

    private static long minuteOf(JsonNode time) {
        return Duration.between(START, Instant.parse(time.asText())).toMinutes();
    }
}
