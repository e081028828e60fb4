package io.toplog.integration.store;

import static io.toplog.integration.store.StoredJob.at;
import static io.toplog.integration.store.StoredJob.event;
import static io.toplog.integration.store.StoredJob.isWhole;
import static io.toplog.integration.store.StoredJob.kafka;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatObject;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Fixtures;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import io.toplog.sandbox.server.JsonClient;
import io.toplog.sandbox.server.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * A job that 0.1.0 stopped in mid-hour: its savepoint, with sketches past their exact sizes, and all its documents.
 *
 * <p>{@code -Dtoplog.fixture.launcher=PATH} makes the fixture again, with that version's launcher.
 */
class UpgradeIT {

    private static final Path FIXTURE = Fixtures.FOLDER.resolve("stopped-1");
    private static final String NAME = "stopped-job";
    private static final String A = "192.0.2.1";
    private static final String LATE = "198.51.100.2";
    private static final int PER_MINUTE = 1_000;

    private static final String LISTS = """
            windows: [1m, 1h]
            aggregations:
              top:
                topk: {field: ip}
                aggs: {sizes: {cardinality: {field: bytes}}, middle: {percentiles: {field: bytes, percents: [50]}}}
            """;

    @TempDir
    Path folder;

    private final Broker broker = SharedServers.kafka();
    private final JsonClient server = SharedServers.elasticsearch();

    /** Minutes from 09:57 on, in which no two events have the same size. */
    private static List<String> minutes(int from, int to) {
        return IntStream.range(from * PER_MINUTE, to * PER_MINUTE)
                .mapToObj(n -> event(at("09:57").plusMillis(60L * n), A, n))
                .toList();
    }

    private StoredJob begin() throws IOException {
        Topics.create(broker.bootstrapServers(), NAME, 1);
        broker.produce(NAME, minutes(0, 8));
        return new StoredJob(folder, NAME, server, kafka(NAME, "earliest") + LISTS);
    }

    @Test
    @DisabledIfSystemProperty(named = Fixtures.LAUNCHER, matches = ".+")
    void answersAsBeforeAndResumesWithNothingLostOrDoubled() throws Exception {
        StoredJob job = begin();
        broker.produce(NAME, List.of(event(at("09:57"), LATE, 0)));
        // Any write installs the templates, whose fields are those of 0.1.0.
        job.write(job.log(List.of(event(at("01:00"), A, 0)))).succeeded();
        Fixtures.restoreDocuments(Files.readString(FIXTURE.resolve("documents.ndjson")));
        Fixtures.restoreState(FIXTURE, job.folder.resolve("state"));

        assertThatObject(job.top("09:57", "10:02"))
                .matches(StoredJob::isWhole)
                .matches(answer -> answer.get("total").asInt() == 5_001);
        assertThat(job.total("09:00", "11:00")).isEqualTo(8_001);
        assertThat(job.run("query", "top", "--output=json")
                        .json()
                        .get(0)
                        .at("/buckets/0/sizes/value")
                        .asInt())
                .isBetween(965, 1_035);
        assertThat(job.write(job.log(minutes(1, 2))).stderr())
                .contains("toplog 0.1.0 has counted", "--add", "--replace");

        broker.produce(NAME, minutes(8, 10));
        broker.produce(
                NAME, List.of(event(at("09:57"), LATE, 0), event(at("11:05"), LATE, 0), event(at("11:05"), LATE, 0)));
        try (Toplog.Running run = job.stream("state").start()) {
            StoredJob.await(
                    run,
                    "close the hour",
                    () -> isWhole(job.top("09:57", "11:00")) && job.total("09:00", "12:00") >= 10_004);
            run.terminate().succeeded();
        }

        assertThat(List.of(job.total("09:00", "12:00"), job.total("09:58", "10:07"), job.eventsInBuckets("top") - 1))
                .containsExactly(10_004L, 9_000L, 10_004L);
        JsonNode hour = job.top("10:00", "11:00").at("/buckets/0");
        assertThat(hour.at("/sizes/value").asInt()).isBetween(6_755, 7_245);
        assertThat(hour.at("/middle/values/50.0").asInt()).isBetween(6_430, 6_570);
        assertThat(hour.get("sizes").has("doc_count"))
                .as("it covers all events")
                .isFalse();
    }

    @Test
    @EnabledIfSystemProperty(named = Fixtures.LAUNCHER, matches = ".+")
    void writesTheFixture() throws Exception {
        StoredJob job = begin();
        Path state = job.folder.resolve("state");
        WindowsIndex stored = new WindowsIndex(server, NAME);
        Path file;
        try (Stream<Path> files = Files.list(job.folder)) {
            file = files.findAny().orElseThrow();
        }
        try (Toplog.Running run = Fixtures.toplog(
                        "run",
                        "--config",
                        file,
                        "--state",
                        state,
                        "-Dexecution.checkpointing.interval=1s",
                        Fixtures.INLINE)
                .start()) {
            run.await(
                    "close five minutes and an hour",
                    () -> stored.settled("top").size() == 6);
            broker.produce(NAME, List.of(event(at("09:57"), LATE, 0)));
            run.await("store the supplements", () -> stored.settled("top").size() == 8);
            run.terminate().succeeded();
        }
        Fixtures.keepState(state, NAME, FIXTURE);
        Files.writeString(FIXTURE.resolve("documents.ndjson"), Fixtures.documents(NAME));
    }
}
