package io.toplog.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.fixture.Programs;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Nginx;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.WindowsIndex;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests to a real nginx, through kcat, Kafka and the job, come out as the lists in Elasticsearch. */
class NginxIT {

    private static final String JSON_FORMAT = "{\"@timestamp\":$msec,\"ip\":\"$remote_addr\","
            + "\"method\":\"$request_method\",\"url\":\"$request_uri\",\"status\":$status,"
            + "\"user_agent\":\"$http_user_agent\",\"bytes\":$body_bytes_sent}";

    private static final List<String> AGENTS =
            List.of("curl/8.5", "a \"quoted\" agent", "café 😀", "c:\\x22\\", "\",\"bytes\":1}");

    private record Exchange(String method, String route, String agent, String status, long bytes) {}

    @TempDir
    static Path folder;

    private static final List<Exchange> EXCHANGES = new ArrayList<>();

    @Test
    void defaultFormat() throws IOException {
        assertListsEqualRequests("default.log", "{type: auto}");
    }

    @Test
    void jsonFormatWithDefaultEscapes() throws IOException {
        assertListsEqualRequests("hex.log", "{type: json}");
    }

    @Test
    void jsonFormatAsAPattern() throws IOException {
        assertListsEqualRequests("json.log", "{pattern: '" + JSON_FORMAT + "'}");
    }

    @Test
    void whatAClientSendsDoesNotKeepItsLineFromCounting(@TempDir Path own) throws IOException {
        String pattern = "$host $remote_addr - $remote_user [$time_local] \"$request\" $status";
        List<String> users = List.of(
                "a - b",
                "x [y]",
                "198.51.100.9 - -",
                "[01/Jan/2020-00-00-00 +0000] 198.51.100.9 x",
                "x] \"".repeat(1000));
        List<String> requests = List.of("GET / HTTP/1.0", "GET /{ HTTP/1.0 ");
        int port = Ports.free();
        try (Child server = Nginx.start(
                own,
                port,
                "log_format own '%s'; access_log default.log; access_log own.log own; server { listen 127.0.0.1:%d; return 204; }"
                        .formatted(pattern, port))) {
            for (String user : users) {
                for (String request : requests) {
                    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                        String login = Base64.getEncoder().encodeToString((user + ":x").getBytes(UTF_8));
                        socket.getOutputStream()
                                .write((request + "\r\nHost: 198.51.100.9\r\nAuthorization: Basic " + login
                                                + "\r\n\r\n")
                                        .getBytes(UTF_8));
                        socket.getInputStream().readAllBytes();
                    }
                }
            }
            server.terminate();
        }
        Map.of("default.log", "--format=auto", "own.log", "--pattern=" + pattern)
                .forEach((log, format) -> assertThat(Toplog.inThisJvm(
                                        "run",
                                        own.resolve(log),
                                        format,
                                        "--field=ip",
                                        "--field=status",
                                        "--field=user",
                                        "--output=json")
                                .succeeded()
                                .json()
                                .get(0)
                                .get("buckets")
                                .valueStream()
                                .map(bucket -> bucket.at("/key/0").asText() + " "
                                        + bucket.at("/key/1").asText() + " " + bucket.get("doc_count") + " "
                                        + bucket.at("/key/2").asText().charAt(0)))
                        .containsExactlyInAnyOrderElementsOf(users.stream()
                                .map(user -> Ports.LOOPBACK + " 204 2 " + user.charAt(0))
                                .toList()));
    }

    private static void assertListsEqualRequests(String log, String format) throws IOException {
        String kcat = Programs.need("kcat");

        if (EXCHANGES.isEmpty()) {
            EXCHANGES.addAll(serveRequests());
        }
        SharedServers.startBoth();
        String brokers = SharedServers.kafka().bootstrapServers();
        String topic = SharedServers.kafka().newTopic(2);
        Child.run(
                "kcat",
                new ProcessBuilder(kcat, "-P", "-b", brokers, "-t", topic)
                        .redirectInput(folder.resolve(log).toFile()),
                folder.resolve("kcat.out"));
        String name = Names.unique("nginx");
        Path job = Files.writeString(folder.resolve(name + ".yaml"), """
                name: %s
                source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
                format: %s
                fields: {route: {route: {field: url}}}
                aggregations:
                  requests: {topk: {fields: [ip, method, route, status]}}
                  agents: {topk: {field: user_agent, weight: bytes}}
                sink: {elasticsearch: {url: "%s"}}
                """.formatted(
                name, brokers, topic, format, SharedServers.elasticsearch().url()));

        Toplog.inThisJvm("run", "--config", job, "--to", "now", "--write").succeeded();

        WindowsIndex index = new WindowsIndex(SharedServers.elasticsearch(), name);
        assertThat(stored(index, "requests", "doc_count"))
                .isEqualTo(
                        made(each -> List.of(Ports.LOOPBACK, each.method(), each.route(), each.status()), each -> 1));
        assertThat(stored(index, "agents", "weight")).isEqualTo(made(each -> List.of(each.agent()), Exchange::bytes));
        assertThat(index.total("_rejected")).isZero();
    }

    private static Map<List<String>, Long> made(Function<Exchange, List<String>> key, ToLongFunction<Exchange> amount) {
        return EXCHANGES.stream().collect(Collectors.groupingBy(key, Collectors.summingLong(amount)));
    }

    /** Added over all windows, since the requests may straddle a minute. */
    private static Map<List<String>, Long> stored(WindowsIndex index, String list, String amount) {
        Map<List<String>, Long> sums = new HashMap<>();
        for (JsonNode result : index.of(list)) {
            for (JsonNode bucket : result.get("buckets")) {
                JsonNode key = bucket.get("key");
                Stream<JsonNode> parts = key.isArray() ? key.valueStream() : Stream.of(key);
                sums.merge(
                        parts.map(JsonNode::asText).toList(), bucket.get(amount).asLong(), Long::sum);
            }
        }
        return sums;
    }

    private static List<Exchange> serveRequests() throws IOException {
        int port = Ports.free();
        String http = """
                log_format hex '%1$s';
                log_format json escape=json '%1$s';
                access_log default.log;
                access_log hex.log hex;
                access_log json.log json;
                server {
                  listen 127.0.0.1:%2$d;
                  location /users/ { return 200 "$request_uri"; }
                  location / { return 404; }
                }
                """.formatted(JSON_FORMAT, port);
        try (Child server = Nginx.start(folder, port, http)) {
            Random random = new Random(1);
            List<Exchange> exchanges = new ArrayList<>();
            for (int count = 0; count < 300; count++) {
                exchanges.add(request(port, random));
            }
            server.terminate();
            return exchanges;
        }
    }

    /** Over a plain socket, because HTTP clients refuse or re-encode the odd headers. */
    private static Exchange request(int port, Random random) throws IOException {
        String method = random.nextInt(4) == 0 ? "DELETE" : "GET";
        String route =
                List.of("/users/{id}", "/users/{id}/orders", "/no\"such/é").get(random.nextInt(3));
        String agent = AGENTS.get(random.nextInt(AGENTS.size()));
        String url = route.replace("{id}", Integer.toString(random.nextInt(5000))) + "?page=" + random.nextInt(20);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write((method + " " + url + " HTTP/1.0\r\nUser-Agent: " + agent + "\r\n\r\n").getBytes(UTF_8));
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Exchange(method, route, agent, reply[0].split(" ", 3)[1], reply[1].getBytes(UTF_8).length);
        }
    }
}
