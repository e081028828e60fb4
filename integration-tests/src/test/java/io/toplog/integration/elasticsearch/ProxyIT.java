package io.toplog.integration.elasticsearch;

import static io.toplog.integration.elasticsearch.Attempt.bounded;
import static io.toplog.integration.elasticsearch.Attempt.stream;
import static io.toplog.integration.elasticsearch.Results.MINUTE;
import static io.toplog.integration.elasticsearch.Results.W0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.Job;
import io.toplog.connectors.elasticsearch.ElasticsearchRehearsal;
import io.toplog.connectors.elasticsearch.ElasticsearchStorage;
import io.toplog.core.StopException;
import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.history.store.Storage;
import io.toplog.integration.harness.Nginx;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.JsonClient;
import io.toplog.sandbox.server.Ports;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real server behind proxies that limit requests, go away, and lose or spoil replies. */
@Slow
class ProxyIT {

    private final JsonClient server = SharedServers.elasticsearch();
    private final Store store = Store.on(server);
    private final Results w0 = store.results();

    @Test
    void lostRepliesAndARestoreFromAnOlderCheckpointLeaveWhatACleanRunDoes() throws Exception {
        Results w1 = w0.at(W0 + MINUTE).after(w0).afterSupplements(1);
        Result[] first = {w0.live("A B"), w0.closed("A A B"), w0.supplement("C")};
        Result[] replay = {w1.live("D"), w1.closed("D E"), w1.supplement("F G")};
        Store clean = Store.on(server);
        try (Attempt attempt = new Attempt(clean.job())) {
            attempt.write(first).checkpoint();
            attempt.write(replay).checkpoint();
        }

        AtomicInteger bulks = new AtomicInteger();
        try (Relay relay = new Relay(
                server,
                (path, reply) -> path.startsWith("/_bulk") && bulks.incrementAndGet() % 2 == 1
                        ? Optional.empty()
                        : Optional.of(reply))) {
            Job job = store.withSink(relay.url());
            List<byte[]> older;
            try (Attempt attempt = new Attempt(job)) {
                older = attempt.write(first).barrier();
                attempt.commit(older);
                attempt.write(w1.closed("D F G"), w1.supplement("E")).checkpoint();
                assertThat(attempt.metric("sinkRetries")).isGreaterThan(3);
            }
            try (Attempt attempt = new Attempt(job)) {
                attempt.commit(older);
                attempt.write(replay).checkpoint();
            }
        }

        assertThat(store.documents("windows")).hasSize(4).isEqualTo(clean.documents("windows"));
        assertThat(store.documents("buckets")).hasSize(7).isEqualTo(clean.documents("buckets"));
    }

    @Test
    void sendsAnApiKeyWithEveryRequest() throws Exception {
        try (Relay relay = new Relay(server, (path, reply) -> Optional.of(reply))) {
            Job job = store.withSink(relay.url() + ", api_key: aWQ6c2VjcmV0");
            stream(job, w0.closed("A"));

            assertThat(new Store(server, job).answer()).isEqualTo("A=1");
            assertThat(relay.authorizations).containsExactly("ApiKey aWQ6c2VjcmV0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "timed_out":false | "timed_out":true                              | timed out
            "successful":1    | "successful":0                                | missed some shards
            "found":true      | "error":{"type":"x","reason":"aWQ6c2VjcmV0?"} | x: ***?
            {"took"           | <html>                                        | does not answer in JSON
            """)
    void aSpoiltReplyIsAnErrorAndNotAShortAnswer(String real, String spoilt, String message) throws Exception {
        bounded(store.job(), w0.closed("A"));
        try (Relay relay = new Relay(server, (path, reply) -> Optional.of(reply.replace(real, spoilt)))) {
            Store behind = new Store(server, store.withSink(relay.url() + ", api_key: aWQ6c2VjcmV0"));

            assertThatThrownBy(behind::answer).isInstanceOf(StopException.class).hasMessageContaining(message);
        }
    }

    @Test
    void splitsABulkThatNginxFindsTooLargePacksWhatCannotBeSplitAndNamesWhatIsStillTooLarge(@TempDir Path folder)
            throws Exception {
        int port = Ports.free();
        String http = "access_log off; server { listen 127.0.0.1:%d; location / { proxy_pass %s; } }"
                .formatted(port, server.url());
        Job job = store.withSink("url: 'http://127.0.0.1:" + port + "'");
        Random random = new Random(1);
        try (Child proxy = Nginx.start(folder, port, http);
                Storage storage = ElasticsearchStorage.forImport(job)) {
            bounded(
                    job,
                    IntStream.range(0, 30)
                            .mapToObj(minute -> w0.at(W0 + minute * MINUTE).closed("A A " + longKeys(random, 20)))
                            .toArray(Result[]::new));

            assertThat(proxy.log()).contains("too large body");
            assertThat(Store.spell(store.read(W0, W0 + 30 * MINUTE))).contains("A=60");
            assertThat(store.documents("buckets")).hasSize(30 * 5);

            String bans = IntStream.range(0, 50_000)
                    .mapToObj("{\"key\":\"2001:db8::%x\",\"until\":1}"::formatted)
                    .collect(Collectors.joining(","));
            storage.putNote("bans", bans);
            assertThat(storage.note("bans").orElseThrow().text())
                    .hasSizeGreaterThan(1 << 20)
                    .isEqualTo(bans);

            assertThatThrownBy(() -> bounded(job, w0.closed(longKeys(random, 600))))
                    .isInstanceOf(StopException.class)
                    .hasMessageContainingAll("413", "client_max_body_size");
        }
    }

    private static String longKeys(Random random, int count) {
        return Stream.generate(() -> new BigInteger(16_000, random).toString(16))
                .limit(count)
                .collect(Collectors.joining(" "));
    }

    @Test
    void goesOnWhileOneOfItsAddressesAnswers() throws Exception {
        Relay failing = new Relay(server, (path, reply) -> Optional.of(reply));
        try (failing;
                Relay lasting = new Relay(server, (path, reply) -> Optional.of(reply))) {
            Job job = store.withSink("url: [" + failing.address() + ", " + lasting.address() + "]");
            try (Attempt attempt = new Attempt(job)) {
                attempt.write(w0.live("A")).checkpoint();
                assertThat(failing.authorizations).as("it had its turns").isNotEmpty();
                failing.close();
                attempt.write(w0.closed("A B")).checkpoint();
            }

            assertThat(new Store(server, job).answer()).isEqualTo("A=1 B=1");
            assertThat(ElasticsearchRehearsal.run(job))
                    .singleElement()
                    .asString()
                    .contains(failing.address().replace("'", "") + " is not available");
        }
    }

    /** Elastic's service cannot be run here. These are its refusals, as its users and Kibana's tests quote them. */
    @Test
    void leavesOutTheSettingsThatElasticServerlessRefuses() throws Exception {
        try (Relay relay = new Relay(server, (path, reply) -> Optional.of(reply))) {
            relay.objection = body -> {
                String named = Stream.of("auto_expand_replicas", "gc_deletes", "number_of_shards")
                        .filter(body::contains)
                        .map(setting -> "index." + setting)
                        .collect(Collectors.joining(","));
                return Optional.of("Settings [" + named + "] are not available when running in serverless mode")
                        .filter(reason -> !named.isEmpty());
            };

            stream(store.withSink(relay.url()), w0.closed("A"));
        }

        assertThat(store.answer()).isEqualTo("A=1");
        assertThat(store.settings()).containsKey("mapping").doesNotContainKeys("refresh_interval", "gc_deletes");
    }

    /** The process resolves names from this file alone. */
    @Test
    void reachesAHostWithAnUnderscore(@TempDir Path folder) throws Exception {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 es_01 localhost\n");
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                aggregations: {top: {topk: {field: ip}}}
                sink: {elasticsearch: {url: "http://es_01:%d"}}
                """.formatted(
                        URI.create(server.url()).getPort()));

        Toplog.Outcome outcome = Toplog.command("check", "--config", job)
                .env("JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts)
                .run();

        assertThat(outcome.succeeded().stdout()).contains("elasticsearch: reached");
    }

    @Test
    void asksAgainForARefreshThatWasTurnedDown() throws Exception {
        bounded(store.job(), w0.closed("A"));
        AtomicInteger refreshes = new AtomicInteger();
        try (Relay relay = new Relay(
                        server,
                        (path, reply) -> Optional.of(
                                path.endsWith("refresh=true") && refreshes.incrementAndGet() == 1
                                        ? reply.replace("\"status\":404", "\"status\":429")
                                        : reply));
                Storage storage = ElasticsearchStorage.forImport(store.withSink(relay.url()))) {
            storage.settle(Interval.ALWAYS);
        }

        assertThat(refreshes).hasValue(2);
    }
}
