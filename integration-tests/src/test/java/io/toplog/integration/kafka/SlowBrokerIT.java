package io.toplog.integration.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Freeze;
import io.toplog.integration.harness.Recount;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.server.KafkaServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A start on a machine so busy that the broker takes long to answer. */
@Slow
final class SlowBrokerIT {
    @TempDir
    Path folder;

    @Test
    void aStartWaitsForABrokerThatHasTakenTheConnection() throws IOException, InterruptedException {
        try (KafkaServer server = KafkaServer.launch()) {
            Broker broker = new Broker(server.bootstrapServers());
            String topic = broker.newTopic(1);
            broker.produce(topic, List.of(new Recount().event(Instant.now(), "192.0.2.1")));
            Path job = Files.writeString(folder.resolve("job.yaml"), """
                    source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                    aggregations: {top: {topk: {field: ip}}}
                    """.formatted(server.bootstrapServers(), topic));
            CompletableFuture<Void> frozen = new CompletableFuture<>();
            CompletableFuture<Toplog.Outcome> check =
                    frozen.thenApplyAsync(unused -> Toplog.inThisJvm("check", "--config", job));

            Freeze.during(server.process().process().toHandle(), () -> {
                frozen.complete(null);
                Thread.sleep(14_000);
            });

            assertThat(check.join().succeeded().stdout()).contains("192.0.2.1");
        }
    }
}
