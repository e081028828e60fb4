package io.toplog.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.fixture.Programs;
import io.toplog.integration.harness.Nginx;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.job.embedded.StateFolder;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One server, with nothing but nginx, logrotate and toplog. */
@Slow
final class LogrotateIT {

    /** A log for each. All but the first lose what is written while they rotate, so traffic pauses for those. */
    private static final List<String> MODES = List.of(
            "create\ncompress\ndelaycompress",
            "copytruncate",
            "copytruncate\ncompress",
            "create\ncompress\ndateext\ndateformat -%Y%m%d-%s");

    private static final String FLOODER = "127.0.0.2";

    @TempDir
    Path folder;

    private final int port = Ports.free();
    private final Random random = new Random(Long.getLong("toplog.seed", 22));
    private final Object traffic = new Object();
    private final AtomicLong sent = new AtomicLong();
    private long lastRotation;

    @Test
    void aJobThatIsKilledAgainAndAgainEqualsARecountAndBansAFlood() throws Exception {
        String logrotate = Programs.need("logrotate");
        Path bans = Files.writeString(folder.resolve("bans.conf"), "");
        Path logs = Files.createDirectory(folder.resolve("logs"));
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                source: {files: [logs/a0.log, logs/a1.log*, logs/a2.log, logs/a3.log*]}
                time: {final_after: 1s}
                aggregations:
                  paths: {topk: {field: path, size: 1000}, windows: 2s}
                  floods: {topk: {field: ip}, filter: path=/0/flood}
                alerts: {flood: {aggregation: floods, when: {count: {gte: 30}}, ban: 1h, ban_anyway: [127.0.0.0/8]}}
                sink: {directory: store}
                """);
        String locations = IntStream.range(0, MODES.size())
                .mapToObj(mode -> "location /%d/ { access_log logs/a%d.log; empty_gif; }".formatted(mode, mode))
                .collect(Collectors.joining("\n"));
        Toplog run = Toplog.command("run", "--config", job, "-D", "execution.checkpointing.interval=500ms");
        ScheduledExecutorService visitors = Executors.newSingleThreadScheduledExecutor();
        try (Child nginx = Nginx.startWithWorker(
                folder,
                port,
                "access_log off; include %s; server { listen %s:%d; %s }"
                        .formatted(bans, Ports.LOOPBACK, port, locations))) {
            Random visits = new Random(random.nextLong());
            var unused = visitors.scheduleWithFixedDelay(
                    () -> {
                        synchronized (traffic) {
                            status("127.0.0.3", "/" + visits.nextInt(MODES.size()) + "/" + visits.nextInt(50));
                            sent.incrementAndGet();
                        }
                    },
                    0,
                    3,
                    TimeUnit.MILLISECONDS);
            for (int round = 0; round < 4; round++) {
                try (Toplog.Running running = run.start()) {
                    // The first checkpoint fixes which of the files that no glob names are the past.
                    running.await("save its state", () -> hasState(running));
                    for (int rotations = random.nextInt(3); rotations > 0; rotations--) {
                        awaitRequests(running::await);
                        rotate(logrotate, nginx);
                    }
                    awaitRequests(running::await);
                }
                for (int rotations = 1 + random.nextInt(2); rotations > 0; rotations--) {
                    awaitRequests(nginx::await);
                    rotate(logrotate, nginx);
                }
            }
            visitors.shutdown();
            assertThat(visitors.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

            try (Toplog.Running running = run.start();
                    Toplog.Running watch = Toplog.command(
                                    "bans",
                                    "--config",
                                    job,
                                    "--format",
                                    "nginx",
                                    "--watch",
                                    bans,
                                    "--exec",
                                    "kill -HUP " + nginx.process().pid())
                            .start()) {
                watch.await(
                        "ban the flooder",
                        () -> IntStream.range(0, 10).anyMatch(request -> status(FLOODER, "/0/flood") == 403));
                assertThat(status("127.0.0.3", "/0/1")).isEqualTo(200);
                Map<String, Long> recount = recount(logs);
                assertThat(recount.values().stream().mapToLong(count -> count).sum() - recount.get("/0/flood"))
                        .isEqualTo(sent.get() + 1);
                running.await(
                        "count the flood",
                        () -> stored(job).values().stream()
                                        .mapToLong(count -> count)
                                        .sum()
                                > sent.get() + recount.get("/0/flood"));
                running.terminate().succeeded();
                assertThat(stored(job)).isEqualTo(recount);
            }
            nginx.terminate();
        } finally {
            visitors.shutdownNow();
        }
    }

    private boolean hasState(Toplog.Running running) {
        try {
            return running.stderr().contains("following")
                    && StateFolder.newest(folder.resolve("store/toplog/state")).isPresent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitRequests(BiConsumer<String, BooleanSupplier> await) {
        long goal = sent.get() + 20 + random.nextInt(500);
        // A dated name is good for one rotation in a second.
        await.accept("see traffic", () -> sent.get() >= goal && Instant.now().getEpochSecond() > lastRotation);
    }

    private void rotate(String logrotate, Child nginx) throws IOException {
        for (int mode = 0; mode < MODES.size(); mode++) {
            // The script waits until nginx has let go of the old file.
            Path config = Files.writeString(folder.resolve("logrotate.conf"), """
                    %1$s/logs/a%2$d.log {
                    rotate 50
                    %3$s
                    postrotate
                    kill -USR1 %4$d
                    for process in %4$d $(cat /proc/%4$d/task/%4$d/children); do
                      until ls -l /proc/$process/fd | grep -q '/a%2$d.log$'; do sleep 0.01; done
                    done
                    endscript
                    }
                    """.formatted(
                            folder, mode, MODES.get(mode), nginx.process().pid()));
            synchronized (mode == 0 ? new Object() : traffic) {
                Child.run(
                        "logrotate",
                        new ProcessBuilder(logrotate, "-f", "-s", folder + "/status", config.toString()),
                        folder.resolve("logrotate.out"));
            }
        }
        lastRotation = Instant.now().getEpochSecond();
    }

    private static Map<String, Long> recount(Path logs) throws IOException {
        Map<String, Long> counts = new TreeMap<>();
        try (Stream<Path> files = Files.list(logs)) {
            for (Path file : files.toList()) {
                try (InputStream raw = Files.newInputStream(file);
                        InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
                    new String(in.readAllBytes(), UTF_8)
                            .lines()
                            .forEach(line -> counts.merge(line.split(" ", -1)[6], 1L, Long::sum));
                }
            }
        }
        return counts;
    }

    private static Map<String, Long> stored(Path job) {
        Map<String, Long> counts = new TreeMap<>();
        Toplog.inThisJvm("query", "paths", "--config", job, "--from", "now-1h", "--output", "json")
                .succeeded()
                .json()
                .get(0)
                .get("buckets")
                .forEach(bucket -> counts.put(
                        bucket.get("key").asText(), bucket.get("doc_count").asLong()));
        return counts;
    }

    /** 0 for a connection that a reload has cut. */
    private int status(String client, String path) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port, InetAddress.getByName(client), 0)) {
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return reply.isEmpty() ? 0 : Integer.parseInt(reply.substring(9, 12));
        } catch (IOException e) {
            return 0;
        }
    }
}
