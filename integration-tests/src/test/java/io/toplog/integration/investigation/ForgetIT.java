package io.toplog.integration.investigation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.elasticsearch.ElasticsearchStorage;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.key.Key;
import io.toplog.history.store.Storage;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Recount;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code toplog forget} and pseudonyms, judged by the raw documents and by a recount. */
class ForgetIT {

    private static final String GONE = "192.0.2.7";
    private static final Pattern TRACE = Pattern.compile("192\\.0\\.2\\.7(?![0-9])");
    private static final Instant START = Instant.parse("2026-01-15T10:00:00Z");
    private static final String LISTS = """
            fields: {own: {subnet: {field: ip, v4: 32}}}
            aggs:
              subnets: {topk: {field: own}}
              ips: {topk: {field: ip, size: 3}, aggs: {bytes: {sum: {field: bytes}}}}
              pairs: {topk: {fields: [path, ip], weight: bytes}}
              paths: {topk: {field: path}, aggs: {who: {topk: {field: ip, size: 2}}, some: {top_hits: {_source: true}}}}
              largest: {top_hits: {sort: {bytes: desc}, _source: [ip]}}
              nets: {networks: {field: ip}}
            """;

    @TempDir
    Path folder;

    private final String name = Names.unique("forget");

    @Test
    void eventsThatAreReadAgainLoseThatValueAlone() throws IOException {
        Path log = Files.write(
                folder.resolve("log"),
                Stream.of("[\"ann\",\"bob\"]", "[\"bob\",\"ann\"]", "\"bob\"", "\"ANN\"")
                        .map(user -> "{\"@timestamp\":\"" + START + "\",\"user\":" + user + "}")
                        .toList());
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                name: several
                source: {files: ['%s']}
                sink: {directory: '%s'}
                windows: [1m]
                aggs: {users: {topk: {field: user}}}
                """.formatted(log, folder.resolve("store")));
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
        Toplog.inThisJvm("forget", "--config", job, "--key=ann").succeeded();

        assertThat(Toplog.inThisJvm(
                                "query",
                                "--config",
                                job,
                                "--field=lower(user)",
                                "--from",
                                START,
                                "--to",
                                START.plusSeconds(60),
                                "--output=csv")
                        .succeeded()
                        .stdout())
                .contains(",bob,3,")
                .doesNotContain("ann");
    }

    @Test
    void noDocumentHoldsTheValueAfterwardsAndBoundsStayTrue() throws IOException, InterruptedException {
        Map<String, Long> truth = new HashMap<>();
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        for (int event = 0; event < 900; event++) {
            // The value leads in the first minute, and is behind the buckets later. Its neighbours begin as it does.
            String ip = random.nextInt(event < 300 ? 2 : 40) == 0 ? GONE : GONE + random.nextInt(10);
            truth.merge(ip, 1L, Long::sum);
            text.append("{\"@timestamp\":\"%s\",\"ip\":\"%s\",\"path\":\"/%d\",\"bytes\":%d.25}\n"
                    .formatted(
                            START.plusSeconds(event / 5),
                            ip,
                            random.nextInt(event % 7 == 0 ? 30 : 2),
                            random.nextInt(99)));
        }
        Path log = Files.writeString(folder.resolve("log"), text);
        Path dropped = Commands.job(
                folder, name, "aggs: {dropped: {topk: {field: path}, aggs: {who: {topk: {field: ip, size: 1}}}}}");
        Path job = Commands.job(folder, name, LISTS);
        Toplog.inThisJvm("run", log, "--config", dropped, "--write").succeeded();
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
        Toplog.inThisJvm("run", log, "--config", job, "--write", "--filter", "bytes>5")
                .succeeded();
        Job alerting = JobFile.of(job, AdHoc.NONE, Options.forKafka(Map.of()));
        try (Storage storage = ElasticsearchStorage.forImport(alerting)) {
            Transition fired = new Transition("rule", Key.of(GONE), true, 1, 0, 1, 9);
            new AlertNotes(storage).append(List.of(fired));
        }
        List<String> stored = documents();
        assertThat(stored)
                .anyMatch(document ->
                        document.contains("_hidden") && TRACE.matcher(document).find());

        assertThat(Toplog.inThisJvm("forget", "--config", job, "--key", GONE, "--dry-run")
                        .succeeded()
                        .stdout())
                .contains("dropped", "paths", "(alerts and bans)");
        assertThat(documents()).containsExactlyInAnyOrderElementsOf(stored);
        Toplog.inThisJvm("forget", "--config", job, "--key", GONE).succeeded();

        assertThat(documents()).noneMatch(document -> TRACE.matcher(document).find());

        assertThat(Toplog.inThisJvm("forget", "--config", job, "--key", GONE).stdout())
                .startsWith("no stored result");
        Toplog.inThisJvm("run", log, "--config", job, "--write", "--replace").succeeded();
        assertThat(documents()).noneMatch(document -> TRACE.matcher(document).find());

        JsonNode ips = query(job, "ips");
        assertThat(ips.get("total").asLong()).isEqualTo(900);
        assertThat(ips.get("unlisted_max").asLong()).isGreaterThanOrEqualTo(truth.remove(GONE));
        Map<String, Long> counts = new HashMap<>();
        ips.get("buckets")
                .forEach(bucket -> counts.put(
                        bucket.get("key").asText(), bucket.get("doc_count").asLong()));
        assertThat(counts).isEqualTo(truth);
        assertThat(ips.at("/buckets/0/bytes/value").asDouble()).isPositive();
        JsonNode path = query(job, "paths").at("/buckets/0");
        long ofPath = text.toString()
                .lines()
                .filter(line -> line.contains(GONE + "\",\"path\":" + path.get("key")))
                .count();
        assertThat(path.at("/who/total")).isEqualTo(path.get("doc_count"));
        assertThat(path.at("/who/buckets")).hasSize(2);
        assertThat(path.at("/who/unlisted_max").asLong()).isGreaterThanOrEqualTo(ofPath);
        for (String list : List.of("pairs", "paths", "largest", "nets", "subnets")) {
            assertThat(query(job, list).toString()).doesNotContainPattern(TRACE);
        }
    }

    @Test
    void reachesWhatTheFirstReleaseStored() throws IOException {
        Path job = Commands.job(folder, name, "aggs: {top: {topk: {field: key, size: 5}}}");
        Path seed =
                Files.writeString(folder.resolve("seed"), "{\"@timestamp\":\"2026-01-01T00:00:00Z\",\"key\":\"X\"}\n");
        Toplog.inThisJvm("run", seed, "--config", job, "--write").succeeded();
        Commands.loadFormat1(name);

        assertThat(Toplog.inThisJvm("forget", "--config", job, "--key", "A")
                        .succeeded()
                        .stderr())
                .isEmpty();
        Toplog.inThisJvm("forget", "--config", job, "--key", "F").succeeded();

        JsonNode top = query(job, "top");
        assertThat(top.get("buckets").findValuesAsText("key")).containsExactlyInAnyOrder("B", "C", "D", "E", "G", "H");
        assertThat(top.get("total").asLong()).isEqualTo(12);
        assertThat(top.get("unlisted_max").asLong()).isEqualTo(4);
    }

    @Test
    void anAnonymizedValueReachesNeitherStateNorStore() throws IOException {
        // As `openssl dgst -sha256 -hmac` gives it.
        String pseudonym = "f055672418f188cf5456";
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(1);
        Path job = Commands.job(folder, name, """
                source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                fields: {client: {anonymize: {field: ip, secret: sixteen characters}}}
                aggs: {clients: {topk: {field: client}, aggs: {some: {top_hits: {_source: true}}}}}
                alerts: {any: {aggregation: clients, when: {count: {gte: 1}}}}
                """.formatted(kafka.bootstrapServers(), topic));
        kafka.produce(
                topic, List.of(new Recount().event(START, GONE), new Recount().event(START.plusSeconds(600), GONE)));
        WindowsIndex stored = new WindowsIndex(SharedServers.elasticsearch(), name);
        Path state = folder.resolve("state");

        try (Toplog.Running run = Toplog.command(
                        "run", "--config", job, "--state", state, "-Dexecution.checkpointing.interval=500ms")
                .start()) {
            run.await(
                    "store a final and its hit",
                    () -> !stored.settled("clients").isEmpty());
            run.terminate().succeeded();
        }

        assertThat(String.join(" ", documents()))
                .contains(pseudonym, "@timestamp")
                .doesNotContain(GONE);
        StringBuilder saved = new StringBuilder();
        try (Stream<Path> files = Files.walk(state)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                saved.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        assertThat(saved).contains(pseudonym).doesNotContain(GONE);
    }

    @Test
    @Slow
    void aRunningJobDoesNotStoreTheValueAgainWhenItsHourAndDayClose() throws IOException {
        Broker kafka = SharedServers.kafka();
        String topic = kafka.newTopic(1);
        Path job = Commands.job(folder, name, """
                source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                aggs:
                  ips: {topk: {field: ip}, aggs: {who: {topk: {field: ip}}}}
                  latest: {top_hits: {size: 10, _source: true}}
                alerts: {any: {aggregation: ips, when: {count: {gte: 1}}}}
                """.formatted(kafka.bootstrapServers(), topic));
        Recount events = new Recount();
        kafka.produce(
                topic,
                List.of(
                        events.event(START, GONE),
                        events.event(START, "other"),
                        events.event(START.plusSeconds(600), GONE)));
        WindowsIndex stored = new WindowsIndex(SharedServers.elasticsearch(), name);
        try (Toplog.Running run = Toplog.command(
                        "run",
                        "--config",
                        job,
                        "--state",
                        folder.resolve("state"),
                        "-Dexecution.checkpointing.interval=500ms")
                .start()) {
            run.await("store a final", () -> !stored.settled("ips").isEmpty());
            assertThat(documents()).anyMatch(document -> TRACE.matcher(document).find());

            assertThat(Toplog.inThisJvm("forget", "--config", job, "--key", GONE)
                            .succeeded()
                            .stderr())
                    .isEmpty();
            kafka.produce(
                    topic,
                    IntStream.rangeClosed(0, 30)
                            .mapToObj(hour ->
                                    events.event(START.plusSeconds(600 + 3_600L * hour), hour == 0 ? GONE : "other"))
                            .toList());
            // Rollups are stored as hidden results.
            run.await(
                    "close the day",
                    () -> Stream.of("_hidden:ips", "_hidden:latest")
                            .allMatch(list -> stored.settled(list).stream()
                                    .anyMatch(result ->
                                            result.get("window").asText().equals("1d"))));
            run.terminate().succeeded();
        }
        assertThat(documents()).noneMatch(document -> TRACE.matcher(document).find());
        JsonNode hour =
                Commands.json("query", "ips", "--config", job, "--from", START, "--to", START.plusSeconds(3_600));
        assertThat(hour.get("total").asLong()).isEqualTo(4);
        assertThat(hour.get("unlisted_max").asLong()).isGreaterThanOrEqualTo(3);
    }

    private static JsonNode query(Path job, String list) {
        return Commands.json("query", list, "--config", job, "--from", START, "--to", START.plusSeconds(180), "-n", 50);
    }

    /** Each document as text. Keys lie end to end in its counts, so those are spelled out, and its bytes follow them. */
    private List<String> documents() throws IOException {
        SharedServers.elasticsearch().request("POST", "/" + name + "-*ledger/_refresh", "");
        List<String> documents = new ArrayList<>();
        for (JsonNode hit : SharedServers.elasticsearch()
                .get("/" + name + "-*/_search?size=10000")
                .at("/hits/hits")) {
            StringBuilder text = new StringBuilder(hit.get("_source").toString());
            byte[] counts = hit.at("/_source/counts").binaryValue();
            if (counts != null) {
                Summary summary = SummaryCodec.decodeCounts(counts);
                IntStream.range(0, summary.size())
                        .forEach(row ->
                                text.append(new String(summary.key(row), UTF_8)).append(' '));
                text.append(new String(counts, StandardCharsets.ISO_8859_1));
            }
            documents.add(text.toString());
        }
        return documents;
    }
}
