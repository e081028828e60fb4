package io.toplog.integration.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Quiet time between a job's rotated files is no gap, whichever list is asked, and from wherever. */
@Slow
final class QuietFilesIT {

    @Test
    void theStoreAndTheEventsAgree(@TempDir Path folder) throws IOException {
        Files.write(folder.resolve("a.log.1"), List.of(line("10:00"), "junk", line("10:30")));
        Files.write(folder.resolve("a.log"), List.of(line("11:00"), line("12:00")));
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                source: {files: ["%1$s/a.log*"]}
                aggregations: {ips: {topk: {field: ip}}}
                sink: {directory: "%1$s/store"}
                """.formatted(folder));

        try (Toplog.Running run = Toplog.command("run", "--config", job).start()) {
            run.await(
                    "store the log",
                    () -> Stream.of("ips", "_rejected")
                            .allMatch(list -> ask(job, list).stream()
                                    .anyMatch(answer -> answer.get("total").asInt() == (list.equals("ips") ? 3 : 1))));
            run.terminate();
        }

        assertThat(List.of(ask(job, "ips"), ask(job, "_rejected"), ask(job, "ips", "--filter=ip~")))
                .allSatisfy(answer -> assertThat(answer.get(0).get("gaps")).isEmpty());
    }

    @Test
    void aLogThatIsOlderThanItsMinutesAreKeptIsStoredAndReportedToItsEnd(@TempDir Path folder) throws IOException {
        Files.write(
                folder.resolve("a.log"),
                List.of(line("10:05"), line("10:30"), line("11:00"), line("11:10"), line("11:20")));
        Path job = Files.writeString(folder.resolve("job.yaml"), """
        source: {files: ["%1$s/a.log"]}
        aggregations: {ips: {topk: {field: ip}}}
        sink: {directory: {path: "%1$s/store", retention: {1m: 14d}}}
        """.formatted(folder));
        try (Toplog.Running run = Toplog.command("run", "--config", job).start()) {
            run.await(
                    "store the log",
                    () -> ask(job, "ips").stream()
                            .anyMatch(answer -> answer.get("total").asInt() == 5));

            assertThat(Toplog.inThisJvm("report", "--config", job, "-o", "-")
                            .succeeded()
                            .stdout())
                    .contains("\"total\":5,");
            run.terminate();
        }

        assertThat(ask(job, "ips").get(0).path("partial").asBoolean()).isFalse();
    }

    private static List<JsonNode> ask(Path job, String... words) {
        return Toplog.inThisJvm(Stream.of(
                                Stream.of("query"),
                                Stream.of(words),
                                Stream.of(
                                        "--config=" + job,
                                        "--from=2026-01-15T10:00:00Z",
                                        "--to=2026-01-15T11:50:00Z",
                                        "--output=json"))
                        .flatMap(some -> some)
                        .toArray())
                .json();
    }

    private static String line(String time) {
        return "{\"@timestamp\":\"2026-01-15T" + time + ":00Z\",\"ip\":\"192.0.2.1\"}";
    }
}
