package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.result.Body;
import io.toplog.core.result.ResultReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each job file in config/examples, on the log beside it. */
final class ExamplesTest {

    private static final Path EXAMPLES = Path.of(System.getProperty("toplog.checkout"), "config", "examples");
    private static final List<String> ADDRESSES =
            List.of("192.0.2.1 4", "198.51.100.2 3", "203.0.113.3 2", "2001:db8::7 1");

    @Test
    void nginxThroughFilebeat() throws IOException {
        Map<String, JsonNode> lists = run("nginx-filebeat", "1m");

        assertThat(rows(lists.get("top_ips")))
                .as("the request of 10:00:58 counts here, though it was shipped in the next minute")
                .containsExactly("192.0.2.1 4", "198.51.100.2 2", "2001:db8::7 1", "203.0.113.3 1");
        assertThat(rows(lists.get("top_routes"))).startsWith("GET /products/{id} 2", "GET /users/{id}/orders 2");
        assertThat(rows(lists.get("errors_by_server"))).containsExactly("web2 2");
        assertThat(lists.get("errors_by_server").findValues("_source"))
                .map(JsonNode::toString)
                .containsExactlyInAnyOrder(
                        "{\"status\":\"502\",\"url\":\"/users/77/orders\"}",
                        "{\"status\":\"500\",\"url\":\"/users/42/orders\"}");
    }

    @Test
    void jsonThroughFluentBit() throws IOException {
        Map<String, JsonNode> lists = run("fluent-bit", "1h");

        assertThat(rows(lists.get("top_clients"))).isEqualTo(ADDRESSES);
        assertThat(rows(lists.get("top_apps"))).containsExactly("shop 6", "api 4");
        JsonNode api = lists.get("top_apps").at("/buckets/1");
        assertThat(rows(api.get("routes"))).containsExactly("/users/{id}/orders 4");
        assertThat(api.at("/latency/values/99.0").asDouble()).isBetween(2.9, 3.1);
    }

    @Test
    void loadBalancer() throws IOException {
        Map<String, JsonNode> lists = run("alb", "5m");

        assertThat(rows(lists.get("top_ips"))).isEqualTo(ADDRESSES);
        assertThat(rows(lists.get("failing_targets"))).containsExactly("10.0.1.21:8080 /users/{id}/orders 2");
        assertThat(lists.get("slowest").findValuesAsText("url"))
                .hasSize(5)
                .startsWith(
                        "https://api.example.com:443/users/77/orders", "https://shop.example.com:443/media/tour.mp4");
    }

    @Test
    void caddy() throws IOException {
        Map<String, JsonNode> lists = run("caddy", "1h");

        assertThat(rows(lists.get("top_clients"))).isEqualTo(ADDRESSES);
        assertThat(rows(lists.get("top_agents"))).hasSize(3).contains("curl/8.11.1 3");
        assertThat(rows(lists.get("hosts_by_bytes")))
                .containsExactly("shop.example.com 2421726", "api.example.com 2145");
        assertThat(lists.get("hosts_by_bytes").findValues("value"))
                .map(JsonNode::asDouble)
                .containsExactly(3.0, 1.87, 2.0, 3.004);
    }

    @Test
    void cloudflare() throws IOException {
        Map<String, JsonNode> lists = run("cloudflare", "1h");

        assertThat(rows(lists.get("top_ips"))).isEqualTo(ADDRESSES);
        assertThat(rows(lists.get("top_networks"))).containsExactly("64496 fr 5", "64497 de 3", "64498 us 2");
        assertThat(rows(lists.get("uncached_bytes")))
                .containsExactly("/media/tour.mp4 2400000", "/products/23 7900", "/old-catalogue 306");
    }

    @Test
    void abuseHunting() throws IOException {
        Map<String, JsonNode> lists = run("abuse", "5m/1m");

        assertThat(rows(lists.get("failed_logins"))).containsExactly("203.0.113.0/24 4", "192.0.2.0/24 1");
        assertThat(lists.get("failed_logins").findValues("value"))
                .map(JsonNode::asInt)
                .containsExactly(3, 1);
        assertThat(rows(lists.get("scanners")))
                .as("a forged header blames nobody else, and the health check is left out")
                .containsExactly("198.51.100.2 3");
        assertThat(rows(lists.get("scanners").at("/buckets/0/paths")))
                .containsExactly("/.env 1", "/.git/config 1", "/wp-login.php 1");
        assertThat(rows(lists.get("downloaders"))).startsWith("2001:db8::7 9000000", "192.0.2.1 5184");
    }

    @Test
    void sshd() throws IOException {
        Map<String, JsonNode> lists = run("sshd", "10m");

        assertThat(rows(lists.get("wrong_passwords")))
                .as("neither a user's name nor another program blames 192.0.2.1")
                .containsExactly("203.0.113.3 4", "2001:db8::7 1");
        assertThat(rows(lists.get("unknown_users"))).containsExactly("admin 1", "x from 192.0.2.1 port 22 1");
    }

    @Test
    void postfix() throws IOException {
        Map<String, JsonNode> lists = run("postfix", "10m");

        assertThat(rows(lists.get("wrong_passwords"))).containsExactly("203.0.113.3 2");
        assertThat(rows(lists.get("refused"))).containsExactly("198.51.100.2 554 1");
    }

    @Test
    void nginxErrors() throws IOException {
        Map<String, JsonNode> lists = run("nginx-error", "10m");

        assertThat(rows(lists.get("limited"))).containsExactly("203.0.113.3 login 2");
        assertThat(rows(lists.get("problems")))
                .containsExactly(
                        "error connect() failed (111: Connection refused) while connecting to upstream 1",
                        "error open() 1");
    }

    /** Each list's result for the window of this label that starts at 10:00. */
    private static Map<String, JsonNode> run(String example, String window) throws IOException {
        String stem = EXAMPLES.resolve(example).toString();
        CommandOutcome outcome =
                toplog("run", stem + ".log", "--config", stem + ".yaml", "--output=json", "--parallelism=2");
        assertThat(outcome.exit() + outcome.err()).matches("0(.* match.*\n)?");
        Map<String, JsonNode> lists = new HashMap<>();
        for (JsonNode result : outcome.json()) {
            if (result.get("window").asText().equals(window)
                    && result.get("window_start").asText().equals("2026-01-15T10:00:00Z")) {
                lists.put(result.get("aggregation").asText(), result);
            }
        }
        return lists;
    }

    /** Each bucket as its key and what it ranks by. */
    private static List<String> rows(JsonNode ranking) {
        Body.Ranking body = (Body.Ranking) ResultReader.body(ranking);
        return body.buckets().stream()
                .map(bucket -> bucket.key().joined(" ") + " " + bucket.ranked())
                .toList();
    }
}
