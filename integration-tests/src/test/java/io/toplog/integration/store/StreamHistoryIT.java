package io.toplog.integration.store;

import static io.toplog.integration.store.StoredJob.TOP;
import static io.toplog.integration.store.StoredJob.at;
import static io.toplog.integration.store.StoredJob.event;
import static io.toplog.integration.store.StoredJob.isWhole;
import static io.toplog.integration.store.StoredJob.kafka;
import static io.toplog.integration.store.StoredJob.traffic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatObject;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.job.embedded.StateFolder;
import io.toplog.sandbox.server.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What restarts, other jobs and imports do to a stream's stored results. */
@Execution(ExecutionMode.CONCURRENT)
@Order(3)
@Slow
class StreamHistoryIT {

    @TempDir
    Path folder;

    private final Broker broker = SharedServers.kafka();
    private final String topic = broker.newTopic(1);

    private StoredJob job() throws IOException {
        return new StoredJob(folder, jobFile("earliest"));
    }

    private String jobFile(String start) {
        return kafka(topic, start) + "windows: [1m, 1h]\ntime: {final_after: 5s}\n" + TOP;
    }

    private static void awaitTotal(Toplog.Running run, StoredJob job, long total) {
        StoredJob.await(run, "count " + total, () -> job.total("09:00", "13:00") == total);
    }

    @Test
    void refusesOtherJobsAndImportsAndLetsNothingHideStragglers() throws IOException {
        StoredJob job = job();
        broker.produce(topic, traffic("10:00", "10:10", "192.0.2."));
        try (Toplog.Running live = job.stream("live").start()) {
            awaitTotal(live, job, 300);
            Toplog.Outcome trial = job.stream("trial").run();
            assertThat(trial.exit()).isEqualTo(1);
            assertThat(trial.stderr()).hasLineCount(1).contains("another job is running");

            Path other = job.log(traffic("10:00", "10:01", "198.51.100."));
            assertThat(job.write(other).stderr()).contains("nothing was stored", "the Kafka job", "--add", "--replace");
            job.process("run", "--to", "now", "--write").run().succeeded();
            assertThatObject(job.top("10:09", "10:10"))
                    .as("a window that the job holds open")
                    .matches(answer -> !isWhole(answer));
            job.write(other, "--add").succeeded();
            // This file ends in an hour that the job is counting.
            job.write(job.log(traffic("10:30", "10:31", "203.0.113."))).succeeded();
            broker.produce(
                    topic,
                    List.of(event(at("10:02"), "192.0.2.1", 1), event(at("10:09"), "192.0.2.1", 1), "not an event"));
            awaitTotal(live, job, 362);
            live.await("show each event once", () -> job.eventsInBuckets("top") == 362);
            live.terminate().succeeded();
        }
        assertThat(job.run("query", "top", "--from", at("10:00"), "--to", at("11:00"))
                        .stderr())
                .contains("rejected 1 record");
        assertThat(job.write(job.log(traffic("10:00", "10:00:10", "192.0.2.")), "--replace")
                        .succeeded()
                        .stdout())
                .contains("(import 3)", "a total of 30 from the job's source is hidden");
        assertThat(job.total("09:00", "13:00")).isEqualTo(362 - 30 + 5);
        job.run("imports", "--undo", 3).succeeded();
        assertThat(List.of(job.total("09:00", "13:00"), job.eventsInBuckets("top")))
                .containsOnly(362L);

        Toplog.Outcome stranger = job.edit(kafka(broker.newTopic(1), "earliest") + TOP).stream("stranger")
                .run();
        assertThat(stranger.exit()).isEqualTo(1);
        assertThat(stranger.stderr()).hasLineCount(1).contains("from other topics");
    }

    @Test
    void aRestartAtTheEndInMidHourAddsUpAndShowsTheTimeBetween() throws IOException {
        StoredJob job = job();
        broker.produce(topic, traffic("10:00", "10:10", "192.0.2."));
        try (Toplog.Running first = job.stream("first").start()) {
            awaitTotal(first, job, 300);
            StoredJob.await(first, "store its last minute", () -> job.total("10:09", "10:10") == 30);
            first.terminate().succeeded();
        }
        broker.produce(topic, traffic("10:10", "10:50", "192.0.2."));
        try (Toplog.Running second =
                job.edit(jobFile("latest")).stream("second").start()) {
            second.await("take a checkpoint", () -> hasCheckpoint(job.folder.resolve("second")));
            broker.produce(topic, traffic("10:50", "11:05", "192.0.2."));
            awaitTotal(second, job, 750);
        }

        assertThatObject(job.top("10:09", "10:10"))
                .as("the minute that the first run left open")
                .matches(answer -> answer.get("final").asBoolean() && answer.has("partial"));
        JsonNode hour = job.top("10:00", "11:00");
        assertThat(List.of(
                        hour.get("total").asText(),
                        hour.path("partial").asText(),
                        hour.at("/gaps/0/from").asText(),
                        hour.at("/gaps/0/to").asText()))
                .containsExactly(
                        "600", "true", at("10:10").toString(), at("10:50").toString());
    }

    private static boolean hasCheckpoint(Path state) {
        try {
            return StateFolder.newest(state).isPresent();
        } catch (IOException | UncheckedIOException checkpointWasJustDeleted) {
            return false;
        }
    }

    @Test
    void aFreshStartOnATopicThatWasCreatedAgainIsPartialAndHidesNothing() throws IOException {
        StoredJob job = job();
        broker.produce(topic, traffic("10:00", "10:05:10", "192.0.2."));
        try (Toplog.Running first = job.stream("first").start()) {
            awaitTotal(first, job, 155);
            first.terminate().succeeded();
        }
        broker.administer(admin -> admin.deleteTopics(List.of(topic)).all());
        await().ignoreExceptions()
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> Topics.create(broker.bootstrapServers(), topic, 1));
        broker.produce(topic, traffic("10:05:20", "11:05", "192.0.2."));
        try (Toplog.Running second = job.stream("second").start()) {
            StoredJob.await(
                    second,
                    "close the hour",
                    () -> job.total("11:00", "12:00") == 150
                            && job.top("10:50", "11:00").get("final").asBoolean());
        }

        assertThat(job.top("10:05", "10:06").path("partial").asBoolean()).isTrue();
        assertThatObject(job.top("10:00", "11:00"))
                .matches(answer -> answer.has("partial") && answer.get("total").asInt() == 1_790);
    }

    @Test
    void listsChangeAcrossARestartAndDamagedStateIsRefused() throws IOException {
        String source = kafka(topic, "earliest") + "time: {final_after: 5s}\n";
        StoredJob job =
                new StoredJob(folder, source + "aggregations: {top: {topk: {field: ip}}, edited: {topk: {field: ip}}}");
        // The last event is not the latest.
        broker.produce(
                topic,
                Stream.concat(
                                traffic("10:00", "10:05:30", "192.0.2.").stream(),
                                Stream.of(event(at("10:04"), "192.0.2.1", 1), "not an event"))
                        .toList());
        try (Toplog.Running first = job.stream("state").start()) {
            awaitTotal(first, job, 166);
            first.terminate().succeeded();
        }
        job.edit(source + """
                aggregations:
                  top: {topk: {field: ip}, aggs: {sent: {sum: {field: bytes}}}, windows: [30s, 1m]}
                  edited: {filter: {term: {ip: 192.0.2.1}}, topk: {field: ip}}
                  added: {topk: {field: bytes}}
                """);
        assertThat(job.run("check", "--state", job.folder.resolve("state"))
                        .succeeded()
                        .stdout())
                .contains("top (30s): added", "top (1m): resumes", "edited: changed", "added: added");
        broker.produce(topic, traffic("10:05:30", "10:08", "192.0.2."));
        try (Toplog.Running second = job.stream("state").start()) {
            StoredJob.await(
                    second,
                    "close the minutes",
                    () -> Stream.of("top", "edited", "added")
                            .allMatch(list -> isWhole(job.query(list, at("10:06"), at("10:07")))));
            second.terminate().succeeded();
        }

        assertThatObject(job.top("10:00", "10:07"))
                .matches(StoredJob::isWhole)
                .matches(answer -> answer.get("total").asInt() == 211);
        assertThat(job.top("10:05", "10:06").findValues("sent"))
                .allMatch(sum -> sum.get("doc_count").asInt() == 5);
        assertThat(job.query("added", at("10:05"), at("10:06")).path("partial").asBoolean())
                .isTrue();
        JsonNode edited = job.query("edited", at("10:00"), at("10:07"));
        assertThat(List.of(
                        edited.get("total").asText(),
                        edited.path("partial").asText(),
                        edited.at("/gaps/0/reason").asText()))
                .containsExactly("15", "true", "other_definition");
        assertThat(job.query("_rejected", at("10:00"), at("10:07")).get("total").asInt())
                .as("from before its window changed")
                .isEqualTo(1);

        Path metadata =
                StateFolder.newest(job.folder.resolve("state")).orElseThrow().resolve("_metadata");
        byte[] saved = Files.readAllBytes(metadata);
        saved[saved.length / 2] ^= 0x20;
        Files.write(metadata, saved);
        assertThat(job.stream("state").run().stderr()).hasLineCount(1).contains("is damaged");
        Files.delete(metadata.resolveSibling("_checksum"));
        Files.write(metadata, Arrays.copyOf(saved, saved.length / 3));
        assertThat(job.run("check", "--state", job.folder.resolve("state")).stderr())
                .contains("damaged or cut short");
    }
}
