package io.toplog.integration.elasticsearch;

import static io.toplog.integration.elasticsearch.Results.MINUTE;
import static io.toplog.integration.elasticsearch.Results.W0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.config.settings.ElasticsearchSettings;
import io.toplog.connectors.elasticsearch.ElasticsearchRehearsal;
import io.toplog.connectors.elasticsearch.ElasticsearchStorage;
import io.toplog.connectors.sink.CheckpointedSink;
import io.toplog.connectors.sink.OutageTolerance;
import io.toplog.core.StopException;
import io.toplog.core.result.Result;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.operators.WireTypes;
import io.toplog.sandbox.server.Credentials;
import io.toplog.sandbox.server.SearchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server of its own, with TLS and a password, which can also be taken down. */
@Slow
class SecuredServerIT {

    private static SearchServer server;
    private static Credentials user;

    /** What the manual's role for the job has, each of which some user here lacks. */
    private static final List<String> PRIVILEGES = List.of("manage_index_templates", "read", "write", "auto_configure");

    @BeforeAll
    static void launch() throws IOException {
        String manual = Files.readString(Toplog.CHECKOUT.resolve("docs/elasticsearch.md"));
        String roles = manual.substring(manual.indexOf("toplog_job:")).split("```", 2)[0];
        String job = roles.substring(0, roles.indexOf("toplog_reader:"));
        String lacking = PRIVILEGES.stream()
                .map(privilege -> job.replaceFirst(privilege + ", |(, )?" + privilege, "")
                        .replace("toplog_job", "no_" + privilege))
                .collect(Collectors.joining());
        String more = job.replace("toplog_job", "toplog_more").replace("write", "write, delete_index, maintenance");
        server = SearchServer.launchSecured(roles + lacking + more);
        user = server.credentials();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Store store(String url, String password, Path authority) {
        String trust = authority == null ? "" : ", ca_file: '" + authority + "'";
        return Store.on(
                server.client(),
                "[1m]",
                "url: '%s', username: '%s', password: '%s'%s".formatted(url, user.username(), password, trust));
    }

    private static Store store() {
        return store(server.url(), user.password(), user.caFile());
    }

    private static void check(Store store) throws Exception {
        ElasticsearchStorage.check(store.job());
    }

    private static void assertRefused(Store store, String reason) {
        assertThatThrownBy(() -> check(store)).isInstanceOf(StopException.class).hasMessageContaining(reason);
        assertThatThrownBy(() -> Attempt.stream(store.job(), store.results().closed("A")))
                .isInstanceOf(StopException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(((ElasticsearchSettings) store.job().store()).password())
                .hasNoCause();
    }

    @Test
    void theManualsRolesAreEnoughAndCheckNamesEachPrivilegeThatIsLacking(@TempDir Path folder) throws Exception {
        String extras = ", retention: 30d, index_settings: {number_of_shards: 2}";
        Path writer = jobFile(folder, "toplog_job", "");
        Path reader = jobFile(folder, "toplog_reader", "");
        assertThat(Toplog.inThisJvm("check", "--config", writer).succeeded().stderr())
                .doesNotContain("does not let");
        assertThat(Toplog.inThisJvm("check", "--config", reader).succeeded().stderr())
                .contains("enough for reading");
        assertEachLackIsNamed(folder);
        assertThat(Toplog.inThisJvm("check", "--config", jobFile(folder, "toplog_job", extras))
                        .stderr())
                .contains("(delete_index)", "(maintenance)");
        assertThat(server.client().get("/_cluster/state/metadata").toString()).doesNotContain("web-");

        Path log = Files.writeString(
                folder.resolve("log"), "{\"@timestamp\":\"%s\",\"key\":\"A\",\"bytes\":7}\n".formatted(Instant.now()));
        Toplog.inThisJvm("run", log, "--config", writer, "--write").succeeded();
        Store store = new Store(
                server.client(), JobFile.of(writer, AdHoc.NONE, new Options(Map.of(), false, false, List.of())));
        Attempt.stream(store.job(), store.results().live("B"), store.results().closed("B C"));
        assertThat(store.sums()).isEqualTo("A=1 B=1 C=1");
        assertThat(Toplog.inThisJvm("query", "top", "--config", reader, "--from", "now-1h", "--output=keys")
                        .succeeded()
                        .stdout())
                .isEqualTo("A\n");
        Toplog.inThisJvm("forget", "--config", writer, "--key", "C").succeeded();
        assertThat(store.sums()).isEqualTo("A=1 B=1");
        assertEachLackIsNamed(folder);

        Path expiring = jobFile(folder, "toplog_more", extras);
        Files.writeString(
                log,
                "{\"@timestamp\":\"%s\",\"key\":\"D\"}\n"
                        .formatted(Instant.now().plus(Duration.ofDays(40))));
        assertThat(Toplog.inThisJvm("check", "--config", expiring).succeeded().stderr())
                .doesNotContain("does not let");
        Toplog.inThisJvm("run", log, "--config", expiring, "--write").succeeded();
        assertThat(store.sums()).isEqualTo("A=1 D=1");
        assertThat(store.indices()).noneMatch(index -> index.endsWith("2026.01"));
    }

    private static void assertEachLackIsNamed(Path folder) throws IOException {
        for (String privilege : PRIVILEGES) {
            Path file = jobFile(folder, "no_" + privilege, "");
            Files.writeString(file, "source: {kafka: {topics: [unread]}}\n", StandardOpenOption.APPEND);
            Job job = JobFile.of(file, AdHoc.NONE, Options.forKafka(Map.of()));

            String refusal = catchThrowableOfType(StopException.class, () -> ElasticsearchRehearsal.run(job))
                    .getMessage();

            assertThat(PRIVILEGES)
                    .as(refusal)
                    .filteredOn(named -> refusal.contains("(" + named + ")"))
                    .containsExactly(privilege);
        }
    }

    private static Path jobFile(Path folder, String role, String more) throws IOException {
        return Files.writeString(Files.createTempFile(folder, role, ".yaml"), """
                name: web
                aggregations: {top: {topk: {field: key}, aggs: {bytes: {sum: {field: bytes}}}}}
                sink: {elasticsearch: {url: '%s', username: %s, password: '%s', ca_file: '%s'%s}}
                """.formatted(
                        server.url(), role, user.password(), user.caFile(), more));
    }

    @Test
    void refusesAWrongPassword() {
        assertRefused(store(server.url(), "not-the-password", user.caFile()), "refused the credentials");
    }

    @Test
    void refusesACertificateFromAnotherAuthority(@TempDir Path folder) throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        for (String step : List.of("-genkeypair -keyalg EC -dname CN=other", "-exportcert -rfc -file other.pem")) {
            ProcessBuilder command = new ProcessBuilder(keytool).directory(folder.toFile());
            command.command().addAll(Arrays.asList((step + " -keystore other.p12 -storepass unused").split(" ")));
            assertThat(command.start().waitFor()).isZero();
        }

        assertRefused(store(server.url(), user.password(), folder.resolve("other.pem")), "not trusted");
        assertRefused(store(server.url(), user.password(), null), "not trusted");
    }

    @Test
    void refusesACertificateForAnotherHost() {
        assertRefused(
                store(server.url().replace("127.0.0.1", "localhost"), user.password(), user.caFile()), "another host");
    }

    @Test
    void everyResultArrivesAfterAnOutageOfManyCheckpointTimeoutsAndACancelDoesNotWaitForItsEnd() throws Exception {
        Store store = store();
        Results w0 = store.results();
        server.stop();
        JobClient patient =
                submit(store.job(), w0.closed("A"), w0.at(W0 + MINUTE).closed("A B"), w0.supplement("C"));
        try {
            assertThatThrownBy(() -> check(store)).hasMessageContainingAll("is not available", "refused");
            // A live result blocks the writer, and a supplement the committer.
            for (Result blocked : List.of(w0.live("X"), w0.supplement("X"))) {
                JobClient impatient = submit(store().job(), blocked);
                await().atMost(Duration.ofMinutes(1))
                        .during(Duration.ofSeconds(3))
                        .until(() -> impatient.getJobStatus().get() == JobStatus.RUNNING);
                var ended = impatient.getJobExecutionResult();
                impatient.cancel().get();
                assertThatThrownBy(() -> ended.get(25, TimeUnit.SECONDS)).hasMessageContaining("cancelled");
            }
        } finally {
            server.start();
        }

        patient.getJobExecutionResult().get(2, TimeUnit.MINUTES);
        assertThat(Store.spell(store.read(W0, W0 + 2 * MINUTE)))
                .isEqualTo(store.sums())
                .isEqualTo("A=2 B=1 C=1");
    }

    private static JobClient submit(Job job, Result... results) throws Exception {
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(
                1,
                Configuration.fromMap(Map.of(
                        "rest.bind-address", "127.0.0.1",
                        "rest.address", "127.0.0.1",
                        "jobmanager.bind-host", "127.0.0.1",
                        "taskmanager.bind-host", "127.0.0.1",
                        "taskmanager.memory.network.min", "4m",
                        "taskmanager.memory.network.max", "4m",
                        "pipeline.generic-types", "false",
                        "restart-strategy.type", "none")));
        flink.enableCheckpointing(200);
        flink.getCheckpointConfig().setCheckpointTimeout(2_000);
        Configuration tolerant = new Configuration();
        OutageTolerance.apply(job, flink.getConfiguration(), tolerant);
        flink.configure(tolerant);
        flink.fromData(WireTypes.RESULTS, results).sinkTo(new CheckpointedSink(job, true));
        return flink.executeAsync();
    }
}
