package io.toplog.integration.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.FlinkRun;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules are tried alike on plain threads and on the topology that a cluster gets. */
final class RuleTrialIT {
    @TempDir
    Path folder;

    private static String lines(int count, int minute, String ip, int status) {
        return "{\"@timestamp\":\"2026-01-15T10:%02d:30Z\",\"ip\":\"%s\",\"status\":%d}\n"
                .formatted(minute, ip, status)
                .repeat(count);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileShowsWhatWouldHaveFired(boolean onCluster) throws IOException {
        Path log = Files.writeString(
                folder.resolve("access.log"),
                lines(1, 9, "192.0.2.9", 200)
                        + lines(1, 10, "192.0.2.9", 200)
                        + lines(9, 0, "192.0.2.1", 401)
                        + lines(5, 0, "192.0.2.2", 401)
                        + lines(4, 0, "192.0.2.3", 401));
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                aggregations: {failed: {filter: {term: {status: 401}}, topk: {field: ip, size: 1}}}
                alerts: {guessing: {aggregation: failed, window: 1m, when: {count: {gte: 5}}, except: [192.0.2.0/31]}}
                """);
        Toplog.Outcome outcome;
        try (FlinkRun unused = onCluster ? new FlinkRun() : null) {
            outcome = Toplog.inThisJvm("run", log, "--config", job, "--output=json", "--parallelism=2");
        }
        assertThat(outcome.exit()).as(outcome.stderr()).isZero();

        List<String> shown = new ArrayList<>();
        for (JsonNode json : outcome.json()) {
            shown.add(Stream.of("aggregation", "alert", "key", "status", "at")
                    .filter(json::has)
                    .map(name -> json.get(name).asText())
                    .collect(Collectors.joining(" ")));
        }
        assertThat(shown)
                .containsExactly(
                        "failed",
                        "guessing 192.0.2.2 firing 2026-01-15T10:01:00Z",
                        "guessing 192.0.2.2 resolved 2026-01-15T10:10:00Z");
    }
}
