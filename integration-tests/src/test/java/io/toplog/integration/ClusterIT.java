package io.toplog.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.toplog.core.fixture.SharedData;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Recount;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import io.toplog.integration.kafka.VendorLoginModule;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.ClusterSpec;
import io.toplog.sandbox.server.FlinkCluster;
import io.toplog.sandbox.server.KafkaServer;
import io.toplog.sandbox.server.SearchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The job's jar on a cluster of separate processes, between a Kafka and an Elasticsearch that both want secrets. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Slow
@Order(1)
final class ClusterIT {
    private static final Instant START = Instant.parse("2026-01-15T10:00:00Z");
    private static final String PLANTED = "planted-0f3a9c";
    private static final ConditionFactory SOON = await().atMost(Duration.ofMinutes(2));

    private static KafkaServer kafka;
    private static SearchServer elasticsearch;
    private static FlinkCluster cluster;

    @TempDir
    Path folder;

    private final Broker broker = new Broker(kafka.bootstrapServers());
    private final String topic = broker.newTopic(4);
    private final WindowsIndex stored = new WindowsIndex(elasticsearch.client(), Names.unique("cluster"));
    private final Recount recount = new Recount();
    private final Random random = new Random(7);

    @BeforeAll
    static void start() {
        CompletableFuture<SearchServer> search = CompletableFuture.supplyAsync(SearchServer::launchSecured);
        kafka = KafkaServer.launchSecured();
        elasticsearch = search.join();
        cluster = FlinkCluster.launch(spec(2, 3));
    }

    private static ClusterSpec spec(int taskManagers, int slots) {
        return ClusterSpec.of(taskManagers, slots)
                .withSetting("metrics.fetcher.update-interval", "200 ms")
                .withSetting("execution.checkpointing.interval", "1 s")
                .withVariable("JAAS", kafka.secureClientProperties().get("sasl.jaas.config"))
                .withVariable(
                        "VENDOR_JAAS",
                        VendorLoginModule.inPlaceOfPlain(
                                kafka.secureClientProperties().get("sasl.jaas.config")))
                .withVariable("SEARCH_PASSWORD", elasticsearch.credentials().password())
                .withVariable("CLIENT_RACK", PLANTED);
    }

    @AfterAll
    static void stop() {
        cluster.close();
        elasticsearch.close();
        kafka.close();
    }

    @Test
    @Order(1)
    void aVendorsLoginModuleWorksAndPartialResultsReachTheirMergerWithoutCrossingTheNetwork() throws IOException {
        Path file = jobFile("", "top_ips: {topk: {field: ip, size: 50}}");
        Files.writeString(file, Files.readString(file).replace("${JAAS}", "${VENDOR_JAAS}"));
        List<String> options =
                List.of("-p", "6", "-C", VendorLoginModule.jarIn(folder).toUri().toString());
        String job = cluster.submit(options, Toplog.JOB_JAR, "--config", file.toString());
        cluster.awaitTasksRunning(job);
        produce(20_000, 0, 300);
        closeWindows();

        SOON.untilAsserted(
                () -> assertThat(Recount.lists(stored.settled("top_ips"))).isEqualTo(recount.top(50)));
        SOON.untilAsserted(() -> {
            Map<String, List<Long>> sent = recordsByTaskManager(job, "count", "write-records");
            Map<String, List<Long>> received = recordsByTaskManager(job, "merge", "read-records");
            assertThat(sent).hasSize(2);
            sent.forEach((taskManager, senders) -> {
                assertThat(senders).hasSize(3).allMatch(records -> records > 0);
                long all = senders.stream().mapToLong(Long::longValue).sum();
                assertThat(received.get(taskManager)).containsExactlyInAnyOrder(all, 0L, 0L);
            });
            // What does come from the other process is watermarks and barriers.
            assertThat(mergeBytes(job, "Remote")).isLessThan(mergeBytes(job, "Local") / 4);
        });
        cluster.cancel(job);
    }

    @Test
    @Order(2)
    void aSavepointRestoresAtAnotherParallelismAndBackendWithListsAddedRemovedAndResized() throws IOException {
        String before = submit("""
                dropped: {topk: {field: ip}}, kept: {topk: {field: ip, size: 2}},
                  sketched: {topk: {field: ip, size: 2, accuracy: approximate}}""", "-p", "2", "-Dstate.backend.type=rocksdb");
        produce(3_000, 0, 50);
        SOON.until(() -> stored.total("kept") == 3_000);
        Path savepoint = cluster.stopWithSavepoint(before);

        String after = submit("""
                added: {topk: {field: ip}}, sketched: {topk: {field: ip, size: 7, accuracy: approximate}},
                  kept: {topk: {field: ip, size: 7}}""", "-p", "5", "-s", savepoint.toString());
        produce(3_000, 50, 120);
        closeWindows();

        SOON.untilAsserted(() -> {
            assertThat(Recount.lists(stored.settled("kept"))).isEqualTo(recount.top(7));
            assertThat(Recount.lists(stored.settled("sketched"))).isEqualTo(recount.top(7));
            assertThat(stored.settled("added"))
                    .map(result -> result.get("window_start").asText() + " " + result.has("partial"))
                    .containsExactlyInAnyOrder("2026-01-15T10:00:00Z true", "2026-01-15T10:01:00Z false");
        });
        assertThat(stored.settled("dropped")).isEmpty();
        assertThat(cluster.get("/jobs/" + after + "/checkpoints/config")
                        .get("state_backend")
                        .asText())
                .containsIgnoringCase("hashmap");
        cluster.cancel(after);
    }

    @Test
    @Order(3)
    void metricsTellWhatWasReadAndDrainingLeavesPartialResultsAndStateThatIsRefused() throws IOException {
        String lists = "few: {topk: {field: ip, size: 2, capacity: 5}}";
        String job = submit(lists, "-p", "1");
        produce(400, 0, 50);
        closeWindows();
        SOON.until(() -> !stored.settled("few").isEmpty());
        produce(7, 0, 50);
        broker.produce(topic, List.of("junk", "junk"));

        SOON.untilAsserted(() -> {
            assertThat(metric(job, "combine", "toplog.recordsRead")).isEqualTo(400 + 4 + 7 + 2);
            assertThat(metric(job, "combine", "toplog.reason.wrong_format.recordsRejected"))
                    .isEqualTo(2);
            assertThat(metric(job, "rank", "toplog.lateEvents")).isEqualTo(7);
            assertThat(metric(job, "count", "toplog.openWindows")).isEqualTo(1);
            assertThat(metric(job, "count", "toplog.evictions")).isPositive();
            assertThat(metric(job, "count", "toplog.selections.quickselect")).isPositive();
            assertThat(metric(job, "count", "toplog.counterBytes"))
                    .isBetween(1L, metric(job, "count", "toplog.counterBytesLimit"));
        });

        String said = cluster.cli(List.of("stop", "--drain", job)).stdout();
        assertThat(stored.settled("few"))
                .filteredOn(result -> result.has("partial"))
                .map(result -> result.get("window_start").asText())
                .containsExactly("2026-01-15T10:20:00Z");

        String savepoint = said.substring(said.indexOf("file:")).strip();
        String again = submit(lists, "-p", "1", "-s", savepoint);
        assertThatThrownBy(() -> cluster.awaitState(again, "FINISHED")).hasMessageContaining("saved with --drain");
    }

    @Test
    @Order(4)
    void aClusterThatAllowsNoSettingsIsToldWhichItMustHave() throws IOException {
        String lists = "top_ips: {topk: {field: ip}}";
        List<String> options = new ArrayList<>(List.of("-Dexecution.program-config.enabled=false"));
        String refusal = cluster.cli(List.of(
                        "run",
                        options.get(0),
                        Toplog.JOB_JAR.toString(),
                        "--config",
                        jobFile("", lists).toString()))
                .stderr();
        assertThat(refusal).contains("it must have pipeline.max-parallelism=120, pipeline.object-reuse=true\n");

        options.addAll(List.of("-Dpipeline.max-parallelism=120", "-Dpipeline.object-reuse=true"));
        String job = submit(lists, options.toArray(String[]::new));
        produce(500, 0, 120);
        closeWindows();
        SOON.untilAsserted(
                () -> assertThat(Recount.lists(stored.settled("top_ips"))).isEqualTo(recount.top(10)));
        cluster.cancel(job);
    }

    @Test
    @Order(4)
    void aWrongJobFileGivesOneLine() throws IOException {
        Path job = jobFile("", "top_ips: {topk: {feld: ip}}");

        FlinkCluster.Reply reply = cluster.cli(List.of("run", Toplog.JOB_JAR.toString(), "--config", job.toString()));

        assertThat(reply.exit()).isEqualTo(1);
        // Flink's client puts a banner above it.
        assertThat(reply.stderr()
                        .lines()
                        .dropWhile(line -> !line.contains("following exception"))
                        .skip(1))
                .filteredOn(line -> !line.isBlank())
                .singleElement()
                .asString()
                .startsWith("toplog: ")
                .contains("job.yaml", "feld");
    }

    @Test
    @Order(5)
    void aGeoipDatabaseTravelsWithTheJob() throws IOException {
        Path database = Files.copy(SharedData.file("GeoLite2-Country-Test.mmdb"), folder.resolve("countries.mmdb"));
        String job = submitWith(
                "fields: {country: {geoip: {field: ip, database: countries.mmdb}}}",
                "countries: {topk: {field: country}}",
                "-p",
                "1");
        Files.delete(database);
        broker.produce(topic, List.of(recount.event(START, "81.2.69.142")));

        SOON.until(() -> stored.total("countries") == 1);
        assertThat(cluster.logFiles())
                .anySatisfy(log -> assertThat(log).content().contains("came with the job's jars"));
        cluster.cancel(job);
    }

    @Test
    @Order(5)
    void aRangeOfKafkaIsCountedThereAndPrintedByTheClient() throws IOException {
        produce(600, 0, 120);
        Path job = jobFile("", "top_ips: {topk: {field: ip}}");

        FlinkCluster.Reply reply = cluster.cli(List.of(
                "run",
                "-p",
                "2",
                Toplog.JOB_JAR.toString(),
                "--config",
                job.toString(),
                "--to=2026-01-16",
                "--output=json"));

        assertThat(reply.exit()).as(reply.stderr()).isZero();
        assertThat(reply.stdout()).contains("Job has been submitted");
        assertThat(reply.stdout().lines().filter(line -> line.startsWith("{")))
                .hasSize(2)
                .allMatch(line -> line.contains("\"total\":300,"));
    }

    @Test
    @Order(6)
    void noSecretIsInAnyLogOrReplyAfterAllThat() throws IOException {
        List<String> paths = new ArrayList<>(List.of("/jobmanager/config", "/jobmanager/environment", "/taskmanagers"));
        for (String job : cluster.get("/jobs").findValuesAsText("id")) {
            for (String page : List.of(
                    "", "/config", "/plan", "/exceptions", "/accumulators", "/checkpoints", "/jobmanager/config")) {
                paths.add("/jobs/" + job + page);
            }
            for (JsonNode vertex : cluster.get("/jobs/" + job).get("vertices")) {
                paths.add("/jobs/" + job + "/vertices/" + vertex.get("id").asText() + "/metrics");
            }
        }
        Map<String, String> texts = new HashMap<>();
        paths.forEach(
                path -> texts.put(path, cluster.rest().send("GET", path, "").body()));
        for (Path log : cluster.logFiles()) {
            texts.put(log.toString(), Files.readString(log));
        }

        assertThat(texts.values()).as("the search covers the jobs").anyMatch(text -> text.contains("switched from"));
        for (String secret : List.of(
                PLANTED,
                kafka.credentials().password(),
                elasticsearch.credentials().password())) {
            assertThat(texts.keySet())
                    .filteredOn(name -> texts.get(name).contains(secret))
                    .isEmpty();
        }
    }

    @Test
    @Order(7)
    void inApplicationModeAJobManagerFailsOverWhileKafkaAndElasticsearchAreDown() throws IOException {
        cluster.close();
        Path job = jobFile("", "top_ips: {topk: {field: ip}}");
        produce(1_000, 0, 90);
        cluster = FlinkCluster.launchApplication(spec(1, 1), Toplog.JOB_JAR, "run", "--config", job.toString());
        SOON.until(() -> stored.total("top_ips") == 1_000);
        String id = cluster.get("/jobs").findValue("id").asText();
        SOON.until(() -> cluster.get("/jobs/" + id + "/checkpoints")
                        .at("/counts/completed")
                        .asInt()
                > 0);

        kafka.kill();
        elasticsearch.kill();
        Child successor = cluster.replaceJobManager();
        successor.await("get through our main method", () -> successor.log().contains("was recovered successfully"));
        CompletableFuture<Void> search = CompletableFuture.runAsync(elasticsearch::start);
        kafka.start();
        produce(1_000, 90, 150);
        closeWindows();
        search.join();

        SOON.ignoreExceptions()
                .untilAsserted(() ->
                        assertThat(Recount.lists(stored.settled("top_ips"))).isEqualTo(recount.top(10)));
        assertThat(cluster.get("/jobs/" + id + "/checkpoints")
                        .at("/counts/restored")
                        .asInt())
                .isPositive();
    }

    @Test
    @Order(8)
    void aSavepointGoesFromEachReleaseOfFlinkToTheNextAtAnotherParallelism() throws IOException {
        String lists = "top_ips: {topk: {field: ip, size: 7}}";
        List<String> restore = List.of();
        int step = 0;
        for (ClusterSpec release :
                List.of(spec(1, 3).onFlink("1.20.5"), spec(1, 3), spec(1, 3).onFlink("2.3.0"))) {
            step++;
            cluster.close();
            cluster = FlinkCluster.launch(release);
            List<String> options = new ArrayList<>(List.of("-p", String.valueOf(step % 3 + 1)));
            options.addAll(restore);
            String job = submit(lists, options.toArray(String[]::new));
            cluster.awaitTasksRunning(job);
            assertThat(cluster.get("/jobs/" + job + "/checkpoints")
                            .at("/counts/restored")
                            .asInt())
                    .isEqualTo(step == 1 ? 0 : 1);
            produce(1_000, 0, 50);
            long sent = 1_000L * step;
            SOON.until(() -> stored.total("top_ips") == sent);
            if (step < 3) {
                // A cluster takes its own folder with it.
                String said = cluster.cli(List.of(
                                "stop", "--savepointPath", folder.toUri().toString(), job))
                        .stdout();
                restore = List.of("-s", said.substring(said.indexOf("file:")).strip());
            }
        }
        closeWindows();
        SOON.untilAsserted(
                () -> assertThat(Recount.lists(stored.settled("top_ips"))).isEqualTo(recount.top(7)));
    }

    private String submit(String lists, String... options) throws IOException {
        return submitWith("", lists, options);
    }

    private String submitWith(String furtherLine, String lists, String... options) throws IOException {
        return cluster.submit(
                List.of(options),
                Toplog.JOB_JAR,
                "--config",
                jobFile(furtherLine, lists).toString());
    }

    private Path jobFile(String furtherLine, String lists) throws IOException {
        Map<String, String> properties = new HashMap<>(kafka.secureClientProperties());
        properties.put("sasl.jaas.config", "${JAAS}");
        properties.put("client.rack", "${CLIENT_RACK}");
        return Files.writeString(folder.resolve("job.yaml"), """
                name: %s
                source: {kafka: {bootstrap_servers: "%s", topics: [%s], properties: %s}}
                sink: {elasticsearch: {url: "%s", username: %s, password: "${SEARCH_PASSWORD}", ca_file: "%s"}}
                aggregations: {%s}
                %s
                """.formatted(
                        stored.job(),
                        kafka.secureBootstrapServers(),
                        topic,
                        new ObjectMapper().writeValueAsString(properties),
                        elasticsearch.url(),
                        elasticsearch.credentials().username(),
                        elasticsearch.credentials().caFile(),
                        lists,
                        furtherLine));
    }

    private void produce(int events, int fromSecond, int toSecond) {
        broker.produce(
                topic,
                IntStream.range(0, events)
                        .mapToObj(i -> recount.event(
                                START.plusSeconds(fromSecond + (long) (toSecond - fromSecond) * i / events),
                                "198.18." + random.nextInt(1 + random.nextInt(20)) + "." + random.nextInt(200)))
                        .toList());
    }

    private void closeWindows() {
        String later = new Recount().event(START.plusSeconds(1200), "192.0.2.1");
        broker.produce(topic, List.of(later, later, later, later));
    }

    private static String vertex(String job, String name) {
        String id = cluster.get("/jobs/" + job)
                .get("vertices")
                .valueStream()
                .filter(vertex ->
                        List.of(vertex.get("name").asText().split(" -> ", -1)).contains(name))
                .findAny()
                .orElseThrow()
                .get("id")
                .asText();
        return "/jobs/" + job + "/vertices/" + id;
    }

    private static Map<String, List<Long>> recordsByTaskManager(String job, String name, String metric) {
        return cluster.get(vertex(job, name))
                .get("subtasks")
                .valueStream()
                .collect(Collectors.groupingBy(
                        subtask -> subtask.get("taskmanager-id").asText(),
                        Collectors.mapping(
                                subtask -> subtask.get("metrics").get(metric).asLong(), Collectors.toList())));
    }

    private static long mergeBytes(String job, String whence) {
        return sum(vertex(job, "merge"), "Shuffle.Netty.Input.numBytesIn" + whence);
    }

    private static long metric(String job, String operator, String name) {
        return sum(vertex(job, operator), operator + "." + name);
    }

    private static long sum(String vertex, String metric) {
        JsonNode sums = cluster.get(vertex + "/subtasks/metrics?agg=sum&get=" + metric);
        assertThat(sums).as(metric).hasSize(1);
        return sums.get(0).get("sum").asLong();
    }
}
