package io.toplog.job;

import com.sun.net.httpserver.HttpServer;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.finite.FiniteEvents;
import io.toplog.core.plan.Plan;
import io.toplog.job.cli.console.Console;
import io.toplog.job.embedded.EmbeddedFlink;
import io.toplog.job.topology.Topology;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Runs a little of each command, so that the launcher can keep the classes that they load. Its only servers are two
 * sockets of its own on loopback: one that answers every request with an empty object, and one that never answers. The dashboard of a made-up log also listens there for a moment.
 */
public final class Training {
    private static final String LOG = """
            192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] "GET /a/1 HTTP/1.1" 200 5 "-" "curl"
            {"@timestamp":"2026-01-15T10:00:00Z","ip":"192.0.2.2","path":"/","bytes":1}
            junk
            """;

    private static final String JOB = """
            source: {kafka: {bootstrap_servers: "127.0.0.1:%d", topics: [none]}}
            windows: [1m]
            aggregations:
              top: {topk: {field: ip}, aggs: {hits: {top_hits: {_source: true}}}}
            sink: {elasticsearch: {url: "http://127.0.0.1:%d"}}
            """;

    private static final Duration FIRST_REQUESTS = Duration.ofMillis(300);

    private Training() {}

    /** Takes a folder to write in, and {@code flink} to run an embedded Flink too. */
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        HttpServer search = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        search.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{}".getBytes(StandardCharsets.UTF_8));
            }
        });
        search.start();
        try (ServerSocket broker = new ServerSocket(0, 0, loopback)) {
            Path folder = Path.of(args[0]);
            Path log = Files.writeString(folder.resolve("log"), LOG);
            Path archive = folder.resolve("log.gz");
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(archive))) {
                Files.copy(log, out);
            }
            String text =
                    JOB.formatted(broker.getLocalPort(), search.getAddress().getPort());
            Path job = Files.writeString(folder.resolve("job.yaml"), text);
            Path unstored =
                    Files.writeString(folder.resolve("unstored.yaml"), text.substring(0, text.indexOf("sink:")));

            aside("serve", log, "--port=0");

            // These wait for answers that never come, and are left behind.
            aside("check", "--config", unstored);
            aside("check", "--config", job);
            aside("query", "top", "--config", job);
            aside("query", "top", "--config", job, "--from", "now-1h");

            run(
                    log,
                    archive,
                    "--field=ip/24",
                    "--field=route(path)",
                    "--weight=bytes",
                    "--agg=sum(bytes)",
                    "--agg=p99(bytes)",
                    "--agg=distinct(ip)");
            run(
                    log,
                    "--filter=status<500",
                    "--filter=ip!=10.0.0.0/8",
                    "--filter=path!~a|b",
                    "--window=1m",
                    "--output=csv",
                    "--from=2026-01-15",
                    "--zone=Europe/Paris");
            run(log, "--config", job, "--output=json");
            run("-");
            run("check", log);
            run("report", log, archive, "--output=-");
            run("run", "--help");
            Thread.sleep(FIRST_REQUESTS.toMillis());
            if (args[1].equals("flink")) {
                stream(log, text);
            }
        } finally {
            System.exit(0);
        }
    }

    /** The stages of a stream, with a file in place of the broker. */
    private static void stream(Path log, String jobFile) throws Exception {
        Job job = JobFile.parse(jobFile, Options.forKafka(Map.of()));
        Plan plan = new Plan(job, null, 0, true);
        var flink = new EmbeddedFlink(1, Map.of()).environment(new Configuration());
        var source = new FiniteEvents(job, plan.layout(), List.of(FileRange.whole(log.toString())));
        Topology.withSources(Topology.ranked(flink, plan, source), job, false).sinkTo(new DiscardingSink<>());
        flink.getCheckpointConfig().disableCheckpointing();
        flink.execute();
    }

    private static void aside(Object... arguments) {
        Thread thread = new Thread(() -> run(arguments));
        thread.setDaemon(true);
        thread.start();
    }

    private static void run(Object... arguments) {
        Console console = Console.ofProcess();
        Main.execute(
                Stream.of(arguments).map(String::valueOf).toArray(String[]::new),
                Map.of(),
                console.out(),
                console.err());
    }
}
