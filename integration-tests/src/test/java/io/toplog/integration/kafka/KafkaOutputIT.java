package io.toplog.integration.kafka;

import static io.toplog.integration.kafka.TopicRequests.at;
import static io.toplog.integration.kafka.TopicRequests.request;
import static io.toplog.integration.kafka.TopicRequests.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog.Outcome;
import io.toplog.integration.harness.Toplog.Running;
import io.toplog.sandbox.server.KafkaServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of a job whose {@code sink.kafka} is refused a record or a commit. */
@Slow
class KafkaOutputIT {

    private static KafkaServer server;
    private static Broker broker;

    @TempDir
    Path folder;

    private final String input = broker.newTopic(1);
    private final String output = broker.newTopic(1);

    /** A running job takes a new transactional id every ten seconds, so these expire only once it has stopped. */
    @BeforeAll
    static void startBroker() {
        server = KafkaServer.launchSecured("""
                transactional.id.expiration.ms=20000
                transaction.remove.expired.transaction.cleanup.interval.ms=500
                """, List.of());
        broker = new Broker(server.bootstrapServers());
    }

    @AfterAll
    static void stopBroker() {
        server.close();
    }

    @Waiting
    void aResultOverTheTopicsLimitStopsTheJobAndIsWrittenOnceThatIsRaised() throws IOException {
        KafkaJob job = job();
        String key = new Random(1)
                .ints(100, 0, 1 << 30)
                .mapToObj(Integer::toHexString)
                .collect(Collectors.joining());
        broker.produce(input, 0, requests(key + "@10:00:10 B@10:09:00"));
        limitOutput(300);

        Outcome stopped = job.run().run();

        assertThat(stopped.exit()).isEqualTo(1);
        assertThat(stopped.stderr()).doesNotContain("resuming in");
        assertThat(stopped.stderr().lines()).last().asString().contains(output, "raise the topic's max.message.bytes");
        limitOutput(1 << 20);
        try (Running running = job.run().start()) {
            running.await(
                    "begin a transaction",
                    () -> !transactions(job, TransactionState.ONGOING).isEmpty());
            running.terminate().succeeded();
        }
        assertThat(committed()).singleElement().asString().contains(key);
    }

    @Waiting
    void stateThatIsOlderThanTheBrokersTransactionalIdsGoesOn() throws IOException, InterruptedException {
        KafkaJob job = job();
        broker.produce(input, 0, requests("A@10:00:10 B@10:09:00"));
        try (Running running = job.run().start()) {
            running.await(
                    "begin a transaction",
                    () -> !transactions(job, TransactionState.ONGOING).isEmpty());
            running.terminate().succeeded();
        }
        while (!transactions(job, TransactionState.COMPLETE_COMMIT).isEmpty()) {
            Thread.sleep(500);
        }
        broker.produce(input, 0, requests("C@10:19:00"));

        try (Running running = job.run().start()) {
            running.await(
                    "begin a transaction",
                    () -> !transactions(job, TransactionState.ONGOING).isEmpty());
            assertThat(running.terminate().succeeded().stderr())
                    .containsOnlyOnce("the broker no longer knows the transaction")
                    .doesNotContain("resuming in");
        }
        assertThat(committed())
                .satisfiesExactly(
                        first -> assertThat(first).contains("\"A\""),
                        second -> assertThat(second).contains("\"B\""));
    }

    @Waiting
    void aLostCommitIsSaidAndARepeatedOneIsNot() throws IOException {
        KafkaJob job = job();
        broker.produce(input, 0, requests("A@10:00:10 B@10:09:00"));
        try (Running running = job.run().start()) {
            running.await(
                    "begin a transaction",
                    () -> !transactions(job, TransactionState.ONGOING).isEmpty());
            running.terminate().succeeded();
        }
        AtomicLong time = new AtomicLong(at("10:09:00"));
        try (Running running = job.run().start()) {
            broker.produce(input, 0, List.of(request("C", time.addAndGet(600_000))));
            running.await(
                    "begin a transaction",
                    () -> !transactions(job, TransactionState.ONGOING).isEmpty());
            assertThat(running.stderr()).doesNotContain("has aborted");

            // A checkpoint may come first, and then another result is needed.
            AtomicLong next = new AtomicLong(System.currentTimeMillis() + 25_000);
            running.await("say that a commit is lost", () -> {
                List<String> open = transactions(job, TransactionState.ONGOING);
                if (!open.isEmpty()) {
                    broker.administer(admin -> admin.fenceProducers(open).all());
                } else if (System.currentTimeMillis() > next.get()) {
                    next.addAndGet(25_000);
                    broker.produce(input, 0, List.of(request("C", time.addAndGet(600_000))));
                }
                return running.stderr().contains(output + " lacks the results");
            });
            running.terminate().succeeded();
        }
    }

    private KafkaJob job() throws IOException {
        return new KafkaJob(
                folder,
                "bootstrap_servers: \"%s\", topics: [%s]".formatted(server.bootstrapServers(), input),
                "sink: {kafka: {topic: %s}}".formatted(output));
    }

    private void limitOutput(int bytes) {
        AlterConfigOp limit =
                new AlterConfigOp(new ConfigEntry("max.message.bytes", "" + bytes), AlterConfigOp.OpType.SET);
        broker.administer(admin -> admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, output), List.of(limit)))
                .all());
    }

    private static List<String> transactions(KafkaJob job, TransactionState state) {
        return broker.administer(admin -> admin.listTransactions().all()).stream()
                .filter(listed -> listed.state() == state)
                .map(TransactionListing::transactionalId)
                .filter(id -> id.startsWith("toplog-" + job.name + "-"))
                .toList();
    }

    private List<String> committed() {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", server.bootstrapServers(), "isolation.level", "read_committed");
        TopicPartition partition = new TopicPartition(output, 0);
        List<String> values = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seekToBeginning(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(200)).forEach(record -> values.add(record.value()));
            }
        }
        return values;
    }
}
