package io.toplog.integration.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.fixture.Programs;
import io.toplog.integration.harness.Nginx;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real nginx behind a real HAProxy, whose clients get public addresses through the PROXY protocol. */
@Slow
final class BehindAProxyIT {
    private static final String BROWSER = "User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Firefox/133.0\r\n";
    private static final String GOOGLEBOT = "User-Agent: Mozilla/5.0 (compatible; Googlebot/2.1)\r\n";
    private static final String FLOODER = "203.0.113.7";
    private static final String IMITATOR = "192.0.2.66";
    private static final String CRAWLER = "66.249.66.1";
    private static final String CUSTOMER = "198.51.100.50";
    private static final String FRAMED = "100.20.0.1";
    private static final int BUSY = 20;

    @TempDir
    Path folder;

    private final int origin = Ports.free();
    private final int proxy = Ports.free();
    private final Set<Integer> innocentStatuses = new HashSet<>();
    private int rounds;

    @Test
    void attackersAreRefusedAndNobodyElseIs() throws IOException {
        Path job = writeJob();
        Path bans = Files.writeString(folder.resolve("bans.geo"), "");
        try (Child nginx = startNginx();
                Child haproxy = startProxy()) {
            haproxy.await("listen", () -> Ports.accepts(proxy));
            assertThat(through(FLOODER, BROWSER)).isEqualTo(200);
            try (Toplog.Running running =
                    Toplog.command("run", "--config", job, "--parallelism", 1).start()) {
                running.await(
                        "make its store",
                        () -> Toplog.inThisJvm("unban", CUSTOMER, "--allow-for=7d", "--config", job)
                                        .exit()
                                == 0);
                try (Toplog.Running watch = Toplog.command(
                                "bans",
                                "--config",
                                job,
                                "--format=nginx-geo",
                                "--watch",
                                bans,
                                "--exec",
                                "kill -HUP " + nginx.process().pid())
                        .start()) {
                    watch.await("refuse the attackers", () -> {
                        sendRound();
                        // No address of the botnet has been seen twice, and this one never.
                        return Stream.of(FLOODER, IMITATOR, "198.18.31.255")
                                .allMatch(client -> through(client, BROWSER) == 403);
                    });
                    sendRound();
                    assertThat(innocentStatuses).containsExactly(200);
                    assertThat(through("198.18.32.1", BROWSER)).isEqualTo(200);
                    assertThat(Toplog.inThisJvm("bans", "--config", job)
                                    .succeeded()
                                    .stdout()
                                    .lines())
                            .containsExactlyInAnyOrder(FLOODER, IMITATOR, "198.18.16.0/20");

                    Files.writeString(folder.resolve("friends.txt"), FLOODER + "\n");
                    watch.await("follow the file of ranges", () -> through(FLOODER, BROWSER) == 200);
                }
            }
            nginx.terminate();
        }
    }

    private void sendRound() {
        String forged = "X-Forwarded-For: " + FRAMED + "\r\nAuthorization: Basic "
                + Base64.getEncoder().encodeToString((FRAMED + " - a [x] \"b:c").getBytes(UTF_8)) + "\r\n";
        for (int request = 0; request < BUSY; request++) {
            through(FLOODER, BROWSER + forged);
            through(IMITATOR, GOOGLEBOT + "X-Forwarded-For: " + CRAWLER + "\r\n");
            innocentStatuses.add(through(CRAWLER, GOOGLEBOT));
            innocentStatuses.add(through(CUSTOMER, BROWSER));
            // The proxy's own requests, such as its health checks.
            innocentStatuses.add(status(origin, "", BROWSER));
        }
        for (int bot = 0; bot < 32; bot++) {
            through("198.18." + (16 + bot / 2) + "." + (37 * (2 * rounds + bot % 2) % 255), BROWSER);
        }
        if (rounds++ % 10 == 0) {
            innocentStatuses.add(through(FRAMED, BROWSER));
        }
    }

    private int through(String client, String headers) {
        return status(proxy, "PROXY TCP4 " + client + " 192.0.2.1 50000 80\r\n", headers);
    }

    private static int status(int port, String preface, String headers) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write((preface + "GET / HTTP/1.0\r\nHost: shop\r\n" + headers + "\r\n").getBytes(UTF_8));
            return Integer.parseInt(new String(socket.getInputStream().readAllBytes(), UTF_8).substring(9, 12));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Child startNginx() throws IOException {
        return Nginx.startWithWorker(folder, origin, """
                log_format proxied '$realip_remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent '
                                   '"$http_referer" "$http_user_agent" "$http_x_forwarded_for"';
                access_log access.log proxied;
                set_real_ip_from %1$s;
                real_ip_header X-Forwarded-For;
                real_ip_recursive on;
                geo $banned { include %3$s/bans.geo; }
                server { listen %1$s:%2$d; if ($banned) { return 403; } return 200; }
                """.formatted(Ports.LOOPBACK, origin, folder));
    }

    private Child startProxy() throws IOException {
        Path config = Files.writeString(folder.resolve("haproxy.cfg"), """
                global
                  maxconn 100
                listen web
                  mode http
                  timeout client 1m
                  timeout server 1m
                  timeout connect 1m
                  option forwardfor
                  option httpclose
                  bind %1$s:%2$d accept-proxy
                  server origin %1$s:%3$d
                """.formatted(Ports.LOOPBACK, proxy, origin));
        return Child.start(
                "haproxy",
                new ProcessBuilder(Programs.need("haproxy"), "-db", "-f", config.toString()),
                folder.resolve("haproxy.out"));
    }

    private Path writeJob() throws IOException {
        Files.writeString(folder.resolve("googlebot.json"), "{\"prefixes\": [{\"ipv4Prefix\": \"66.249.66.0/27\"}]}");
        Files.writeString(folder.resolve("friends.txt"), "100.30.0.1\n");
        return Files.writeString(folder.resolve("job.yaml"), """
                source: {files: ["%1$s/access.log*"]}
                time: {final_after: 2s}
                ranges: {google: {file: googlebot.json}, friends: {file: friends.txt}}
                fields:
                  client: {ip: {field: ip, forwarded_for: forwarded_for, trusted_proxies: [%2$s]}}
                  crawler: {bot: {field: user_agent, ip: client, verify: {Googlebot: "@google"}}}
                aggregations:
                  clients: {topk: {field: client}}
                  nets: {networks: {field: client}, windows: [5s]}
                alerts:
                  flood: {aggregation: clients, when: {count: {gte: 200}}, ban: 1h, except: ["@friends"]}
                  botnet: {aggregation: nets, when: {count: {gte: 100}}, ban: 1h, except: ["@friends"]}
                sink: {directory: "%1$s/store"}
                """.formatted(folder, Ports.LOOPBACK));
    }
}
