package io.toplog.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.fixture.Programs;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Listeners;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Recount;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import io.toplog.sandbox.server.JsonClient;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What the job and the dashboard leave open to the other users of a machine, and what they open when asked. */
@Execution(ExecutionMode.CONCURRENT)
@Slow
final class SharedMachineIT {
    private static final Instant START = Instant.parse("2026-01-15T10:00:00Z");

    @TempDir
    Path folder;

    private final Broker broker = SharedServers.kafka();
    private final String topic = broker.newTopic(1);
    private final WindowsIndex stored = new WindowsIndex(SharedServers.elasticsearch(), Names.unique("shared"));
    private final HttpClient http = HttpClient.newHttpClient();
    private Path job;

    @BeforeEach
    void writeJobFile() throws IOException {
        job = Files.writeString(folder.resolve("job.yaml"), """
                name: %s
                source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                aggregations: {top: {topk: {field: ip}}}
                sink: {elasticsearch: {url: "%s"}}
                """.formatted(
                stored.job(), broker.bootstrapServers(), topic, stored.server().url()));
    }

    @Test
    void byDefaultOnlyTheDashboardListensAndMetricsDoWhenAsked() throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Path state = folder.resolve(".toplog").resolve(stored.job());
        broker.produce(topic, List.of(event(0), event(1)));
        try (Toplog.Running run =
                        command("run").env("TMPDIR", temporary.toString()).start();
                Toplog.Running serve = command("serve", "--port=0").start()) {
            run.await("store a result", () -> stored.total("top") == 2);
            assertThat(Listeners.of(run.handle())).isEmpty();

            String url = serve.awaitFirstLine();
            assertThat(Listeners.of(serve.handle()))
                    .containsExactly(URI.create(url).getAuthority());
            JsonClient dashboard = new JsonClient(url);
            for (String method : List.of("POST", "PUT", "PATCH", "DELETE")) {
                assertThat(dashboard.send(method, "/api/lists", "").statusCode())
                        .isEqualTo(405);
            }
            for (String path : List.of("/api/lists", "/api/status", "/metrics")) {
                assertThat(dashboard.send("GET", path, "").body())
                        .doesNotContain(
                                broker.bootstrapServers(), stored.server().url());
            }
            assertPrivate(temporary, 1);
            run.terminate().succeeded();
        }
        assertPrivate(folder.resolve(".toplog"), Integer.MAX_VALUE);

        broker.produce(topic, List.of("junk", event(300), "junk", "junk"));
        int port = Ports.free();
        JsonClient metrics = new JsonClient("http://127.0.0.1:" + port);
        try (Toplog.Running run = command("run", "--metrics-port=" + port, "-Dexecution.checkpointing.interval=500ms")
                .start()) {
            run.await("become healthy", () -> metrics.answers("/health"));
            assertThat(Listeners.of(run.handle())).containsExactly("127.0.0.1:" + port);
            run.await("remove the savepoint", () -> !Files.exists(state.resolve("start-1")));

            String name = "{name=\"" + stored.job() + "\"";
            List<String> expected = List.of(
                    "toplog_records_read_total" + name + "} 4",
                    "toplog_records_rejected_total" + name + ",topic=\"" + topic + "\",reason=\"wrong_format\"} 3",
                    "toplog_kafka_lag_records" + name + ",topic=\"" + topic + "\",partition=\"0\"} 0",
                    "toplog_healthy" + name + "} 1",
                    "toplog_restarts_total" + name + "} 0");
            run.await(
                    "tell " + expected,
                    () -> page(metrics).lines().toList().containsAll(expected)
                            && page(metrics).contains("toplog_watermark_age"));
            Matcher age =
                    Pattern.compile("\ntoplog_watermark_age_seconds\\S+ (\\d+)").matcher(page(metrics));
            assertThat(age.find()).isTrue();
            assertThat(Instant.now().minusSeconds(Long.parseLong(age.group(1))))
                    .isBetween(START.minusSeconds(300), START.plusSeconds(900));

            Toplog.commandOf(Path.of(Programs.need("promtool")), "check", "metrics")
                    .stdin(page(metrics))
                    .run()
                    .succeeded();
        }
    }

    @Test
    void aRunThatEndsListensOnNothing() throws IOException {
        // More than a pipe holds, so the writer gets to its end only when toplog is reading.
        Files.write(
                folder.resolve("log"),
                Stream.generate(() -> event(0)).limit(200_000).toList());
        try (Toplog.Running run = Toplog.script(
                        "mkfifo pipe; { cat log; touch read; while [ -e read ]; do sleep 0.1; done; } >pipe &"
                                + " exec \"$0\" run pipe --output csv  ")
                .directory(folder)
                .start()) {
            run.await("read", () -> Files.exists(folder.resolve("read")));
            assertThat(Listeners.of(run.handle())).isEmpty();
            Files.delete(folder.resolve("read"));
            assertThat(run.awaitExit().succeeded().stdout()).contains("192.0.2.1,200000,");
        }
    }

    @Test
    void theDashboardTakesTheLoginsThatHtpasswdWritesAsTheyChange() {
        String longest = "x".repeat(100);
        htpasswd("-ciB", "ops", "pass:wörd");
        htpasswd("-iB", "night", longest);
        try (Toplog.Running serve =
                command("serve", "--port=0", "--users=users").start()) {
            String url = serve.awaitFirstLine();
            for (String path : List.of("/", "/api/lists", "/api/bans", "/metrics", "/absent")) {
                HttpResponse<String> refusal = get(url + path, "");
                assertThat(refusal.statusCode()).isEqualTo(401);
                assertThat(refusal.headers().firstValue("WWW-Authenticate").orElseThrow())
                        .startsWith("Basic ");
            }
            String lists = url + "/api/lists";
            assertThat(get(lists, basic("ops:pass:wörd")).body()).contains(stored.job());
            assertThat(get(lists, basic("night:" + longest)).statusCode()).isEqualTo(200);
            for (String wrong : List.of(
                    basic("ops:pass"),
                    basic("ops:"),
                    basic("ops"),
                    basic("night:pass:wörd"),
                    basic("nobody:pass:wörd"),
                    "Basic ?",
                    "Bearer x")) {
                assertThat(get(lists, wrong).statusCode()).as(wrong).isEqualTo(401);
            }

            htpasswd("-D", "ops", "");
            serve.await(
                    "forget a user", () -> get(lists, basic("ops:pass:wörd")).statusCode() == 401);
            assertThat(get(lists, basic("night:" + longest)).statusCode()).isEqualTo(200);

            htpasswd("-im", "weak", "md5");
            serve.await(
                    "admit nobody", () -> get(lists, basic("night:" + longest)).statusCode() == 401);
            assertThat(serve.stderr()).hasLineCount(1).contains("users:2", "htpasswd -B");
        }
    }

    /** The password goes through standard input, where this JVM's locale cannot change it. */
    private void htpasswd(String flags, String user, String password) {
        Toplog.commandOf(Path.of(Programs.need("htpasswd")), flags, "users", user)
                .directory(folder)
                .stdin(password)
                .run()
                .succeeded();
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    private HttpResponse<String> get(String url, String authorization) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
        if (!authorization.isEmpty()) {
            request.header("Authorization", authorization);
        }
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static String page(JsonClient metrics) {
        return metrics.send("GET", "/metrics", "").body();
    }

    /** What is in the folder, down to this depth. */
    private static void assertPrivate(Path folder, int depth) throws IOException {
        try (Stream<Path> paths = Files.walk(folder, depth)) {
            assertThat(paths.skip(1))
                    .isNotEmpty()
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .as(path.toString())
                            .endsWith("------"));
        }
    }

    private static String event(int second) {
        return new Recount().event(START.plusSeconds(second), "192.0.2.1");
    }

    private Toplog command(String name, String... options) {
        return Toplog.command(Stream.concat(Stream.of(name, "--config", job), Stream.of(options))
                        .toArray())
                .directory(folder);
    }
}
