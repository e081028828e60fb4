package io.toplog.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.fixture.SharedData;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Recount;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real logs give the same lists as a recount, ties included, by every way in and at any parallelism. */
@Slow
final class PublicLogsIT {
    private static final int SIZE = 3;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"apache-combined.log,1", "apache-combined.log,4", "nasa-common.log,1", "nasa-common.log,4"})
    void asAFile(String name, int parallelism) throws IOException {
        Path log = SharedData.file(name);
        List<JsonNode> results = Toplog.inThisJvm(
                        "run", log, "--window=1m", "--size=" + SIZE, "--output=json", "--parallelism=" + parallelism)
                .succeeded()
                .json();

        assertThat(Recount.lists(results))
                .isEqualTo(Recount.ofAccessLog(Files.readAllLines(log)).top(SIZE));
        assertThat(results).map(result -> result.get("window_start").asText()).isSorted();
        assertThat(results).allMatch(result -> result.get("exact").asBoolean());
    }

    @ParameterizedTest
    @CsvSource({"apache-combined.log,1", "apache-combined.log,4", "nasa-common.log,1", "nasa-common.log,4"})
    void streamedThroughKafkaIntoElasticsearch(String name, int parallelism) throws IOException {
        List<String> lines = Files.readAllLines(SharedData.file(name));
        Recount recount = Recount.ofAccessLog(lines);
        SharedServers.startBoth();
        String topic = SharedServers.kafka().newTopic(4);
        SharedServers.kafka().produce(topic, lines);
        Instant afterwards = recount.minutes().lastKey().plusSeconds(600);
        SharedServers.kafka()
                .produce(
                        topic,
                        IntStream.range(0, 4)
                                .mapToObj(partition -> new Recount().event(afterwards, "192.0.2.1"))
                                .toList());
        WindowsIndex stored = new WindowsIndex(SharedServers.elasticsearch(), Names.unique("public"));
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                name: %s
                source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                aggregations: {top_ips: {topk: {field: ip, size: %d}}}
                sink: {elasticsearch: {url: "%s"}}
                """.formatted(
                        stored.job(),
                        SharedServers.kafka().bootstrapServers(),
                        topic,
                        SIZE,
                        stored.server().url()));

        try (Toplog.Running run = Toplog.command(
                        "run", "--config", job, "--parallelism=" + parallelism, "-Dexecution.checkpointing.interval=1s")
                .start()) {
            run.await(
                    "store every final",
                    () -> stored.settled("top_ips").size() >= recount.minutes().size());
        }

        assertThat(Recount.lists(stored.settled("top_ips"))).isEqualTo(recount.top(SIZE));
    }
}
