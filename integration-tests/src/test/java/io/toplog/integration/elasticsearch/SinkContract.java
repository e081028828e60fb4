package io.toplog.integration.elasticsearch;

import static io.toplog.integration.elasticsearch.Attempt.bounded;
import static io.toplog.integration.elasticsearch.Attempt.stream;
import static io.toplog.integration.elasticsearch.Results.HOUR;
import static io.toplog.integration.elasticsearch.Results.MINUTE;
import static io.toplog.integration.elasticsearch.Results.W0;
import static io.toplog.integration.elasticsearch.Results.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.config.Job;
import io.toplog.connectors.elasticsearch.ElasticsearchRehearsal;
import io.toplog.connectors.elasticsearch.ElasticsearchStorage;
import io.toplog.core.StopException;
import io.toplog.core.key.Key;
import io.toplog.core.result.Body;
import io.toplog.core.result.Result;
import io.toplog.core.result.ResultJson;
import io.toplog.core.result.ResultReader;
import io.toplog.core.result.SubReply;
import io.toplog.core.time.Interval;
import io.toplog.history.Simulation;
import io.toplog.history.store.Storage;
import io.toplog.history.store.StorageContract;
import io.toplog.sandbox.server.JsonClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink must do on any server. */
abstract class SinkContract extends StorageContract {

    Store store;
    Job job;
    Results w0;

    abstract JsonClient server();

    @BeforeEach
    void nameTheJob() {
        store = Store.on(server());
        job = store.job();
        w0 = store.results();
    }

    @Override
    protected Storage storage() {
        return ElasticsearchStorage.forImport(job);
    }

    @Test
    void randomHistoriesHoldAgainstARecount() throws Exception {
        try (Storage storage = storage()) {
            Simulation.Findings findings = new Simulation(4, Simulation.EVERYTHING, storage, job.name()).play();
            assertThat(findings.violations()).isEmpty();
            assertThat(findings.wholeAnswers()).isPositive();
        }
    }

    @Test
    void aClosedIndexIsAnErrorForReadersAndForARestoredWriter() throws Exception {
        stream(job, w0.closed("A"), w0.after(w0).supplement("B"));
        server().request("POST", "/" + job.name() + "-windows-2026.01/_close", "");

        assertThatThrownBy(store::answer)
                .isInstanceOf(StopException.class)
                .hasMessageContainingAll("windows-2026.01", "closed");
        assertThatThrownBy(() -> stream(
                        job, w0.at(time("2026-02-01T00:00:00Z")).after(w0).live("C")))
                .isInstanceOf(StopException.class)
                .hasMessageContaining("closed");
    }

    private void assertBothIndicesSay(String counts) throws Exception {
        assertThat(store.answer()).isEqualTo(counts);
        assertThat(store.sums()).isEqualTo(counts);
    }

    @Test
    void showsEventsAtOnceAndCallsThemFinalOnlyAfterACheckpoint() throws Exception {
        try (Attempt attempt = new Attempt(job)) {
            attempt.write(w0.live("A"));
            await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(store::answer, "A=1"::equals);

            List<byte[]> state = attempt.write(
                            w0.closed("A A"), w0.supplement("B"), w0.sized(HOUR).live("A A B"))
                    .barrier();
            assertBothIndicesSay("A=2");
            assertThat(store.read(W0, W0 + MINUTE).live()).isTrue();

            attempt.commit(state);
            assertBothIndicesSay("A=2 B=1");
            assertThat(store.read(W0, W0 + MINUTE).live()).isFalse();
        }
        assertThat(store.documents("buckets").values())
                .allMatch(bucket -> bucket.has("rank") != bucket.has("supplement"));
    }

    @Test
    void writesOnlyTheBucketsThatChanged() throws Exception {
        try (Attempt attempt = new Attempt(job)) {
            attempt.write(w0.live("A A B C")).checkpoint();
            assertThat(attempt.metric("documentsWritten")).isEqualTo(1 + 3);

            attempt.write(w0.live("A A A B C")).checkpoint();
            assertThat(attempt.metric("documentsWritten")).isEqualTo(1 + 3 + 1 + 1);
        }
        assertBothIndicesSay("A=3 B=1 C=1");
    }

    @Test
    void aFinalOutlastsLiveResultsAndAnotherRunMustCountMore() throws Exception {
        stream(job, w0.live("A B C"));
        stream(job, w0.live("A B C D"));
        stream(job, w0.live("B"));
        assertBothIndicesSay("B=1");

        stream(job, w0.closed("A B"));
        stream(job, w0.live("C C D E"));
        assertBothIndicesSay("A=1 B=1");

        stream(job, w0.nextRun().live("E"));
        assertBothIndicesSay("A=1 B=1");
        stream(job, w0.nextRun().closed("A B E"));
        assertBothIndicesSay("A=1 B=1 E=1");
        // The first run is resumed, and has stragglers.
        stream(job, w0.after(w0).supplement("E F"));
        assertBothIndicesSay("A=1 B=1 E=1 F=1");
    }

    @Test
    void dropsTheSupplementsThatARestoredCheckpointDoesNotKnow() throws Exception {
        Results w1 = w0.at(W0 + MINUTE).after(w0);
        stream(job, w0.closed("A"), w0.supplement("B"));
        stream(
                job,
                w1.afterSupplements(1).closed("A"),
                w1.afterSupplements(1).supplement("C"),
                w0.afterSupplements(2).supplement("D"));

        stream(job, w1.afterSupplements(1).closed("A C"), w0.afterSupplements(1).supplement("D"));

        assertThat(Store.spell(store.read(W0, W0 + 2 * MINUTE)))
                .isEqualTo(store.sums())
                .isEqualTo("A=2 B=1 C=1 D=1");
    }

    @Test
    void dropsTheFinalsOfWindowsThatCloseEmptyInAReplay() throws Exception {
        Results w1 = w0.at(W0 + MINUTE).after(w0);
        Results w2 = w0.at(W0 + 2 * MINUTE);
        Results w3 = w0.at(W0 + 3 * MINUTE);
        stream(
                job,
                w0.closed("A"),
                w1.closed("B"),
                w2.after(w1).closed("C"),
                w3.after(w2).closed("D"));

        // From a checkpoint that knows of the first final alone. This time B and D are late.
        stream(
                job,
                w2.after(w0).closed("C"),
                w1.after(w2).supplement("B"),
                w3.after(w2).afterSupplements(1).supplement("D"));

        assertThat(Store.spell(store.read(W0, W0 + 4 * MINUTE)))
                .isEqualTo(store.sums())
                .isEqualTo("A=1 B=1 C=1 D=1");
    }

    @Test
    void addsOnlyTheSupplementsOfTheRunThatCounts() throws Exception {
        stream(job, w0.live("A"));
        stream(job, w0.supplement("A B"));
        assertBothIndicesSay("A=1 B=1");

        Results second = w0.nextRun();
        stream(job, second.supplement("A B"), second.afterSupplements(1).supplement("C"));
        assertBothIndicesSay("A=1 B=1 C=1");

        Results third = second.nextRun();
        stream(job, third.closed("A B C D"));
        stream(job, third.nextRun().supplement("A B E"));
        assertBothIndicesSay("A=1 B=1 C=1 D=1");
    }

    @Test
    void aPartialResultYieldsToAWholeOneThatHasItsEvents() throws Exception {
        stream(job, w0.inPart().closed("B C"));
        assertBothIndicesSay("B=1 C=1");
        assertThat(store.read(W0, W0 + MINUTE).partial()).isTrue();

        stream(job, w0.nextRun().closed("A B C"));
        stream(job, w0.nextRun().nextRun().inPart().closed("B C"));
        assertBothIndicesSay("A=1 B=1 C=1");
    }

    @Test
    void aRunThatEndsReplacesAllThatEarlierOnesLeftInItsWindows() throws Exception {
        Results emptied = w0.at(W0 + MINUTE);
        Results cutShort = w0.at(W0 + 2 * MINUTE);
        stream(
                job,
                w0.closed("A B C"),
                emptied.closed("D"),
                cutShort.closed("E"),
                w0.at(W0 + 3 * MINUTE).closed("F"),
                w0.supplement("G"),
                cutShort.afterSupplements(1).supplement("H"));

        bounded(
                job,
                w0.nextRun().closed("A A"),
                emptied.nextRun().closed("X"),
                cutShort.nextRun().inPart().closed("E"));

        assertThat(Store.spell(store.read(W0, W0 + 4 * MINUTE)))
                .isEqualTo(store.sums())
                .isEqualTo("A=2 E=1 F=1 H=1 X=1");
        assertThat(store.documents("windows")).hasSize(5);
    }

    /** The first is a 429. The second is a 403, and the block that Amazon's service sets under pressure. */
    @ParameterizedTest
    @ValueSource(strings = {"read_only_allow_delete", "write"})
    void sendsAnItemAgainUntilABlockIsLifted(String block) throws Exception {
        try (Attempt attempt = new Attempt(job)) {
            attempt.write(w0.live("A")).checkpoint();
            store.configure("windows-2026.01", "{\"index.blocks." + block + "\": true}");

            attempt.write(w0.live("A A"));
            await().atMost(Duration.ofMinutes(1)).until(() -> attempt.metric("sinkRetries") >= 3);
            assertThat(store.answer()).isEqualTo("A=1");

            store.configure("windows-2026.01", "{\"index.blocks." + block + "\": null}");
            attempt.checkpoint();
        }
        assertBothIndicesSay("A=2");
    }

    @Test
    void putsItsTemplatesAgainIntoAClusterThatHasLostEverything() throws Exception {
        try (Attempt attempt = new Attempt(job)) {
            attempt.write(w0.closed("A")).checkpoint();
            for (String kind : List.of("buckets", "windows")) {
                server().request("DELETE", "/_index_template/" + job.name() + "-" + kind, "");
            }
            for (String index : List.of("buckets-2026.01", "windows-2026.01", "windows-ledger")) {
                server().send("DELETE", "/" + job.name() + "-" + index, "");
            }

            attempt.write(w0.at(W0 + MINUTE).after(w0).closed("B C")).checkpoint();
        }

        assertThat(server().get("/" + job.name() + "-*-2026.01/_mapping").findValuesAsText("type"))
                .contains("keyword")
                .doesNotContain("text");
        assertThat(Store.spell(store.read(W0, W0 + 2 * MINUTE)))
                .isEqualTo(store.sums())
                .isEqualTo("B=1 C=1");
    }

    @Test
    void takesTheUsersIndexSettingsAndShowsAnImportAtOnceOnEveryShard() throws Exception {
        Job tuned = store.withSink("url: '" + server().url()
                + "', index_settings: {index.number_of_shards: 3, number_of_replicas: 0, refresh_interval: 1h}");

        bounded(
                tuned,
                IntStream.range(0, 12)
                        .mapToObj(minute -> w0.at(W0 + minute * MINUTE).closed("A"))
                        .toArray(Result[]::new));

        assertThat(server().get("/" + job.name() + "-windows-2026.01/_count")
                        .path("count")
                        .asInt())
                .isEqualTo(12);
        assertThat(store.settings())
                .containsAllEntriesOf(Map.of("number_of_shards", "3", "refresh_interval", "1h", "gc_deletes", "10m"))
                .doesNotContainKey("auto_expand_replicas");
    }

    @Test
    void aRehearsalChangesNothingAndFindsASettingThatIsRefused() throws Exception {
        Job expiring = store.withSink("url: '" + server().url() + "', retention: 9d");
        assertThat(ElasticsearchRehearsal.run(expiring)).isEmpty();
        assertThat(server().get("/_cluster/state/metadata").toString()).doesNotContain(job.name());

        bounded(job, w0.at(System.currentTimeMillis() / MINUTE * MINUTE).closed("A"));
        String writes = "/" + job.name() + "-*/_stats?level=shards&filter_path=**.max_seq_no";
        JsonNode before = server().get(writes);
        assertThat(ElasticsearchRehearsal.run(expiring)).isEmpty();
        assertThat(server().get(writes)).hasSize(1).isEqualTo(before);

        Job mistyped = store.withSink("url: '" + server().url() + "', index_settings: {number_of_shard: 2}");
        assertThatThrownBy(() -> ElasticsearchRehearsal.run(mistyped))
                .hasMessageContainingAll("refused the template", "index.number_of_shard]");
    }

    @Test
    void stopsWithTheServersReasonWhenAnItemIsRefused() {
        server().request("PUT", "/" + job.name() + "-buckets-2026.01", """
                {"mappings": {"properties": {"key": {"type": "ip"}}}}""");

        assertThatThrownBy(() -> stream(job, w0.closed("192.0.2.1 crawler\033[2J")))
                .isInstanceOf(StopException.class)
                .hasMessageContainingAll("400", "parsing_exception", "is not an IP string literal")
                .hasMessageNotContaining("\033");
    }

    @Test
    void storesKeysOfAnyShapeAndLength() throws Exception {
        String url = "/" + "u".repeat(598);
        bounded(
                job,
                w0.closed(url + "a " + url + "b " + "€".repeat(11_000) + " \0\"\n "),
                w0.at(W0 + MINUTE).closed("192.0.2.1 crawler.example.com 200 /a 2026-01-15"));

        JsonNode keys = server().request("POST", "/" + job.name() + "-buckets-*/_search", """
                {"size": 0, "aggs": {"keys": {"terms": {"field": "key", "size": 20}}}}""");
        assertThat(keys.at("/aggregations/keys/buckets")).hasSize(10);
        assertThat(Store.spell(store.read(W0, W0 + 2 * MINUTE)))
                .isEqualTo(store.sums())
                .contains(url + "a=1", url + "b=1", "€€€");
    }

    @Test
    void mapsTheNumbersOfSubAggregationsAndNoNameThatAnEventCanChoose() throws Exception {
        Map<String, SubReply> aggs = ResultJson.MAPPER
                .readTree("""
                {"bytes": {"value": 7}, "none": {"value": null}, "rank": {"value": 2.5}, "key.x": {"value": 1},
                 "slow": {"values": {"50.0": 0.25, "99.9": 3}},
                 "last": {"hits": {"hits": [{"_source": {"": 1, ".": {}, "a..b": 2, "_id": [], "a": 1, "a.b": {}}}]}}}
                """)
                .propertyStream()
                .collect(Collectors.toMap(Map.Entry::getKey, field -> ResultReader.reply(field.getValue())));
        Body.Bucket bucket = new Body.Bucket(Key.of("A", "/b"), 1, null, 0, true, aggs);
        Result hits =
                w0.at(W0 + MINUTE).closed("A").withBody((Body) aggs.get("last").measured());

        bounded(job, w0.closed("A").withBody(new Body.Ranking(1, 0, 0, List.of(bucket), 0, true, null)), hits);

        String index = job.name() + "-buckets-2026.01";
        JsonNode mapped = server().get("/" + index + "/_mapping").path(index).at("/mappings/properties");
        assertThat(mapped.has("last")).isFalse();
        assertThat(mapped.at("/metrics/properties").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("bytes", "rank", "key_x", "slow_p50", "slow_p99_9");
        assertThat(mapped.at("/metrics/properties").findValuesAsText("type")).containsOnly("double");
        assertThat(store.sums()).isEqualTo("A | /b=1");
        assertThat(store.documents("windows").toString()).contains("a..b");
    }

    @Test
    void namesIndicesByTheMonthInUtc() throws Exception {
        bounded(
                job,
                w0.at(time("2025-12-31T23:59:00Z")).closed("A"),
                w0.at(time("2026-02-01T00:00:00Z")).closed("B"));

        assertThat(store.indices())
                .containsExactlyInAnyOrder("windows-2025.12", "windows-2026.02", "buckets-2025.12", "buckets-2026.02");
    }

    @Test
    void leavesAloneAJobWhoseIndicesMatchItsPattern() throws Exception {
        Job neighbour = new Job(
                job.name() + "-windows",
                null,
                List.of(),
                job.format(),
                job.time(),
                job.ranges(),
                job.fields(),
                job.refresh(),
                null,
                job.lists(),
                job.store(),
                null,
                job.alerting(),
                job.secrets());
        bounded(job, w0.closed("A"));
        bounded(neighbour, w0.nextRun().closed("B"));

        assertThat(store.answer()).isEqualTo("A=1");
        assertThat(new Store(server(), neighbour).answer()).isEqualTo("B=1");
    }

    @Test
    void deletesWhatHasExpiredAndDoesNotWriteItAgain() throws Exception {
        long now = System.currentTimeMillis() / MINUTE * MINUTE;
        Result old = w0.at(time("2020-03-01T00:00:00Z")).closed("A");
        bounded(job, old, w0.at(now - 2 * HOUR).closed("B"), w0.at(now - MINUTE).closed("C"));
        Job expiring = store.withSink("url: '" + server().url() + "', retention: 1h");

        stream(expiring, old, w0.nextRun().at(now).closed("D"));
        bounded(expiring);

        assertThat(Store.spell(store.read(0, now + MINUTE)))
                .isEqualTo(store.sums())
                .isEqualTo("C=1 D=1");
        assertThat(store.indices()).noneMatch(index -> index.endsWith("2020.03"));
    }

    @Test
    void settlesAMonthThatHasBeenMadeReadOnly() throws Exception {
        Job slow = store.withSink("url: '" + server().url() + "', index_settings: {refresh_interval: 1h}");
        stream(slow, w0.live("A"), w0.supplement("B"));
        store.configure("windows-2026.01", "{\"index.blocks.write\": true}");

        try (Storage storage = ElasticsearchStorage.forImport(slow)) {
            storage.settle(Interval.ALWAYS);
        }

        assertThat(server().get("/" + job.name() + "-windows-2026.01/_count?q=supplement:true")
                        .path("count")
                        .asInt())
                .isEqualTo(1);
    }
}
