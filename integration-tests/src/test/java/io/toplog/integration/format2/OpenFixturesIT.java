package io.toplog.integration.format2;

import static io.toplog.integration.format2.Story.at;
import static io.toplog.integration.format2.Story.yesterday;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.alert.Inbox;
import io.toplog.integration.harness.Fixtures;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The checkpoint, the savepoint and the documents open whole: what they lead to equals a recount. */
@DisabledIfSystemProperty(named = Fixtures.LAUNCHER, matches = ".+")
@Execution(ExecutionMode.CONCURRENT)
final class OpenFixturesIT {

    @TempDir
    Path folder;

    /** The records that the state has read, at their offsets, and then the rest. */
    @BeforeAll
    static void fillTheTopic() {
        SharedServers.startBoth();
        FixtureJob.createTopic(Story.TOPIC, Story.OPENING);
        SharedServers.kafka().produce(Story.TOPIC, Story.REJECTED);
        Story.laterBatches().forEach(batch -> SharedServers.kafka().produce(Story.TOPIC, Story.lines(batch)));
    }

    @Test
    void theDocumentsEqualARecount() throws IOException {
        Truth truth = new Truth(job().withDocuments(), Story.stored());

        truth.check(Instant.parse("2025-12-01T00:00:00Z"), Instant.parse("2026-02-01T00:00:00Z"));
        truth.check(Instant.parse("2025-12-31T23:59:00Z"), Instant.parse("2026-01-01T00:01:00Z"));
        truth.check(yesterday("09:58"), yesterday("10:03"));
        truth.check(at("09:00"), at("10:00"));
        truth.check(at("09:57"), at("10:06"));
        truth.checkHopping(at("09:52"), at("10:01"));
        truth.checkHopping(at("10:04"), at("10:13"));
    }

    /** The store is empty, so all up to the checkpoint has to come from the state. */
    @Test
    void theCheckpointGivesAllAtAnotherParallelism() throws IOException {
        FixtureJob job = job();

        resume(job, "checkpoint", 3, Story.join(List.of(Story.OPENING, Story.join(Story.laterBatches()))));

        JsonNode hour = job.run("query", "subnets", "--from", at("10:00"), "--to", at("11:00"), "--output=json")
                .json()
                .get(0);
        assertThat(List.of(hour.get("final").asBoolean(), hour.has("partial")))
                .as("final, and partial")
                .containsExactly(true, false);
        assertThat(hour.get("windows").asInt()).as("the rollup").isEqualTo(1);
    }

    @Test
    void theSavepointGoesOnBesideItsDocuments() throws IOException {
        resume(
                job().withDocuments(),
                "savepoint",
                2,
                Story.join(List.of(Story.stored(), Story.SECOND_STRAGGLER, Story.AFTER_SAVEPOINT)));
    }

    private FixtureJob job() throws IOException {
        return FixtureJob.create(Names.unique("format-2"), folder);
    }

    private void resume(FixtureJob job, String fixture, int parallelism, List<Request> all) throws IOException {
        Path state = folder.resolve("state");
        Fixtures.restoreState(FixtureJob.FIXTURE.resolve(fixture), state);
        assertThat(job.run("check", "--state", state, folder.resolve("edge.log"))
                        .stdout())
                .contains("top_ips: resumes")
                .doesNotContain("afresh", "dropped");
        WindowsIndex stored = new WindowsIndex(SharedServers.elasticsearch(), job.name());
        List<String> expected = transitions(job.run("run", folder.resolve("site.log"), "--output=json"));

        try (Inbox inbox = new Inbox()) {
            job.notifies(inbox.url());
            try (Toplog.Running run = Toplog.command(
                            "run",
                            "--config=" + job.file(),
                            "--state=" + state,
                            "--parallelism=" + parallelism,
                            "-Dexecution.checkpointing.interval=1s",
                            // As on a cluster, state whose operator is gone is an error.
                            "-Dexecution.state-recovery.ignore-unclaimed-state=false")
                    .start()) {
                run.await("close the minute from 11:04", () -> {
                    assertThat(run.stderr()).doesNotContain("resuming in");
                    return stored.settled("slowest").stream()
                            .anyMatch(result -> result.get("window_start")
                                    .asText()
                                    .equals(at("11:04").toString()));
                });
                soon(() -> assertThat(inbox.story())
                        .as("what the receiver missed while it was down")
                        .containsSubsequence(Story.EARLY_FLOOD + " firing", Story.EARLY_FLOOD + " resolved"));
                run.terminate().succeeded();
            }
        }

        job.refresh();
        Truth truth = new Truth(job, all);
        truth.check(at("00:00"), at("00:00").plus(Duration.ofDays(1)));
        truth.check(at("09:00"), at("11:00"));
        truth.check(at("09:57"), at("09:58"));
        truth.check(at("10:01"), at("10:08"));
        truth.check(at("10:08"), at("10:17"));
        truth.checkHopping(at("09:55"), at("10:01"));
        truth.checkHopping(at("10:04"), at("10:19"));
        truth.checkHopping(at("10:06"), at("10:18"));
        assertThat(job.run("query", "_rejected", "--from", at("09:00"), "--to", at("12:00"), "--output=json")
                        .json()
                        .get(0)
                        .get("total")
                        .asInt())
                .isEqualTo(Story.REJECTED.size());
        checkAlerts(job, expected);
    }

    /** {@code uninterrupted} is what the rules give on a file of the same events. */
    private static void checkAlerts(FixtureJob job, List<String> uninterrupted) {
        List<String> stored = transitions(job.run("alerts", "--from", at("09:00"), "--output=json"));
        // The version that made the state judged these minutes, and at a rule's limit it let no larger key take a
        // place.
        Predicate<String> comparable = line -> !line.matches("hogs .*10:0[23].*");
        assertThat(stored.stream().filter(comparable))
                .containsExactlyInAnyOrderElementsOf(
                        uninterrupted.stream().filter(comparable).toList())
                .contains(
                        "floods " + Story.EARLY_FLOOD + " resolved 09:58 10:01",
                        "floods " + Story.LONG_FLOOD + " resolved 10:05 10:18",
                        "floods " + Story.PENDING_FLOOD + " resolved 10:09 10:11",
                        "surges " + Story.LAST_FLOOD + " firing 10:16 10:16");
        assertThat(job.run("bans").stdout().lines())
                .containsExactlyInAnyOrder(
                        "198.18.16.0/26",
                        "198.18.16.128/25",
                        Story.EARLY_FLOOD,
                        Story.PENDING_FLOOD,
                        Story.LAST_FLOOD,
                        Story.LONG_FLOOD);
    }

    /** Those before 11:00, each as its rule, key, status, and the minutes of its alert's start and of itself. */
    private static List<String> transitions(Toplog.Outcome outcome) {
        return outcome.json().stream()
                .filter(line -> line.has("alert")
                        && Instant.parse(line.get("at").asText()).isBefore(at("11:00")))
                .map(line -> String.join(
                        " ",
                        line.get("alert").asText(),
                        line.get("key").asText(),
                        line.get("status").asText(),
                        line.get("since").asText().substring(11, 16),
                        line.get("at").asText().substring(11, 16)))
                .toList();
    }

    private static void soon(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
    }
}
