package io.toplog.alerts.notify;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.toplog.alerts.ban.Decision;
import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.rule.FiringAlert;
import io.toplog.alerts.rule.Transition;
import io.toplog.alerts.store.Decisions;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.core.key.Key;
import io.toplog.core.result.ResultJson;
import io.toplog.history.store.MemoryStorage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a webhook gets, from the outlets of a job. */
final class NotifierTest {
    private record Post(JsonNode body, long nanos) {}

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final BlockingQueue<Post> posts = new LinkedBlockingQueue<>();
    private final AtomicBoolean busy = new AtomicBoolean();
    private final MemoryStorage storage = new MemoryStorage();
    private final long now = System.currentTimeMillis() / 60_000 * 60_000;

    NotifierTest() throws IOException {
        server.createContext("/", exchange -> {
            try (exchange) {
                posts.add(new Post(ResultJson.MAPPER.readTree(exchange.getRequestBody()), System.nanoTime()));
                exchange.getResponseHeaders().set("Retry-After", "1");
                exchange.sendResponseHeaders(busy.getAndSet(false) ? 429 : 200, -1);
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private AlertOutlets outlets(String receiver) {
        String url = "'http://127.0.0.1:" + server.getAddress().getPort() + "'";
        Job job = JobFile.parse("""
        name: shop
        aggs: {top: {topk: {field: ip}}}
        alerts: {flood: {aggregation: top, when: {count: {gte: 1}}}}
        notify: {dashboard_url: 'https://top.example.com', %s}
        """.formatted(receiver.replace("URL", url)), Options.forKafka(Map.of()));
        return new AlertOutlets(job, storage, AlertOutlets.OutletsState.NOTHING, true, AlertBoard.EMPTY, failure -> {});
    }

    private Transition transition(String key, boolean firing) {
        return new Transition("flood", Key.of(key), firing, now, firing ? now - 60_000 : now, now, 7);
    }

    private AlertBoard board(String... keys) {
        return new AlertBoard(
                Stream.of(keys)
                        .map(key -> new FiringAlert(transition(key, true), now, now))
                        .toList(),
                List.of());
    }

    private Post next() throws InterruptedException {
        return requireNonNull(posts.poll(30, TimeUnit.SECONDS), "no post came");
    }

    @Test
    void aGroupIsResolvedOnlyWithItsLastAlert() throws InterruptedException {
        try (AlertOutlets outlets = outlets("webhook: {url: URL}")) {
            outlets.offer(
                    List.of(transition("a&b", true).withDetails(Map.of("paths", "/login (7)")), transition("c", true)),
                    board("a&b", "c"));
            JsonNode first = next().body;
            outlets.offer(List.of(transition("a&b", false)), board("c"));
            JsonNode second = next().body;
            outlets.offer(List.of(transition("c", false)), board());

            assertThat(Stream.of(first, second, next().body)
                            .map(body -> body.get("status").asText()))
                    .containsExactly("firing", "firing", "resolved");
            assertThat(second.at("/alerts/0/status").asText()).isEqualTo("resolved");
            assertThat(first.get("groupKey").asText()).isEqualTo("{}:{alertname=\"flood\", job=\"shop\"}");
            assertThat(first.at("/alerts/0/generatorURL").asText())
                    .startsWith("https://top.example.com/?list=top&key=a%26b&from=");
            assertThat(first.at("/alerts/0/annotations/paths").asText()).isEqualTo("/login (7)");
        }
    }

    @Test
    void aReceiverIsLeftAloneForAsLongAsItAsks() throws InterruptedException {
        busy.set(true);
        try (AlertOutlets outlets = outlets("webhook: {url: URL, format: slack}")) {
            outlets.offer(List.of(transition("a", true)), board("a"));
            long refused = next().nanos;

            assertThat(Duration.ofNanos(next().nanos - refused)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        }
    }

    @Test
    void eachAlertmanagerIsToldThoughOneIsDown() throws InterruptedException {
        try (AlertOutlets outlets = outlets("alertmanager: {url: ['http://127.0.0.1:1', URL]}")) {
            outlets.offer(List.of(transition("a", true)), board("a"));

            assertThat(next().body.at("/0/labels/key").asText()).isEqualTo("a");
        }
    }

    @Test
    void aSilencedKeyIsToldOnceItsSilenceEnds() throws InterruptedException {
        Decisions decisions = new Decisions(storage);
        decisions.add(silence(now + 3_600_000));
        try (AlertOutlets outlets = outlets("webhook: {url: URL}")) {
            outlets.offer(List.of(transition("2001:db8::1", true), transition("c", true)), board("2001:db8::1", "c"));
            assertThat(next().body.findValuesAsText("key")).containsExactly("c");

            decisions.add(silence(now));
            Post post = null;
            for (int beat = 0; post == null && beat < 300; beat++) {
                outlets.offer(List.of(), board("2001:db8::1", "c"));
                post = posts.poll(100, TimeUnit.MILLISECONDS);
            }
            assertThat(requireNonNull(post).body.findValuesAsText("key")).containsExactly("2001:db8::1");
        }
    }

    private Decision silence(long until) {
        return new Decision(
                Decision.DecisionKind.SILENCE, "flood", Key.of("2001:DB8:0::1"), now, until, "root", "", Map.of());
    }
}
