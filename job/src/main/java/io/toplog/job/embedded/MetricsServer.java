package io.toplog.job.embedded;

import io.toplog.config.Job;
import io.toplog.connectors.kafka.PartitionOffsets;
import io.toplog.connectors.kafka.client.OffsetRange;
import io.toplog.core.event.Origin;
import io.toplog.dashboard.http.HttpListener;
import io.toplog.dashboard.http.HttpReply;
import io.toplog.dashboard.http.PrometheusText;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Answers {@code /metrics} and {@code /health} for a stream. It changes nothing, and tells no key and no setting. */
public final class MetricsServer implements AutoCloseable {

    private static final Duration LEAST_PATIENCE = Duration.ofMinutes(1);
    private static final int INTERVALS_OF_PATIENCE = 6;

    private final Job job;
    private final HttpListener listener;
    private final @Nullable PartitionOffsets partitions;
    private final AtomicLong starts = new AtomicLong();
    private volatile long patienceMillis = LEAST_PATIENCE.toMillis();

    public MetricsServer(InetSocketAddress address, Job job) {
        this.job = job;
        listener = new HttpListener(address, "--metrics-host or --metrics-port");
        partitions = job.kafka() == null ? null : new PartitionOffsets(job);
        listener.start(exchange -> reply(exchange.getRequestURI().getRawPath()));
    }

    public int port() {
        return listener.port();
    }

    /** The job is about to start, or to resume after a failure. */
    public void starting(long checkpointIntervalMillis) {
        starts.incrementAndGet();
        patienceMillis = Math.max(LEAST_PATIENCE.toMillis(), INTERVALS_OF_PATIENCE * checkpointIntervalMillis);
    }

    private HttpReply reply(String path) {
        return switch (path) {
            case "/metrics" -> text(HttpURLConnection.HTTP_OK, metrics());
            case "/health" ->
                ailment()
                        .map(ailment -> text(HttpURLConnection.HTTP_UNAVAILABLE, ailment + "\n"))
                        .orElse(text(HttpURLConnection.HTTP_OK, "ok\n"));
            default -> text(HttpURLConnection.HTTP_NOT_FOUND, "there are /metrics and /health\n");
        };
    }

    private static HttpReply text(int status, String text) {
        return new HttpReply(status, PrometheusText.TYPE, text);
    }

    /** A checkpoint has passed through every stage, and is what stores finals. */
    private Optional<String> ailment() {
        OptionalLong last = StreamMetrics.lastCheckpoint();
        if (last.isEmpty()) {
            return Optional.of("no checkpoint since the job started or failed");
        }
        long age = System.currentTimeMillis() - last.getAsLong();
        return age > patienceMillis ? Optional.of("no checkpoint for " + age / 1000 + " s") : Optional.empty();
    }

    private String metrics() {
        PrometheusText page = new PrometheusText(job.name());
        Optional<Map<Origin.Partition, OffsetRange>> offsets =
                partitions == null ? Optional.empty() : partitions.latest();
        StreamMetrics.addTo(page, offsets.orElse(Map.of()), System.currentTimeMillis());
        page.add("healthy", "Whether /health answers 200.", "", flag(ailment().isEmpty()));
        if (partitions != null) {
            page.add("kafka_up", "Whether Kafka tells where its partitions end.", "", flag(offsets.isPresent()));
        }
        page.add(
                "restarts_total",
                "Times that the job resumed after a failure.",
                "",
                BigDecimal.valueOf(Math.max(0, starts.get() - 1)));
        Runtime jvm = Runtime.getRuntime();
        page.add(
                "heap_bytes",
                "The heap in use, garbage included.",
                "",
                BigDecimal.valueOf(jvm.totalMemory() - jvm.freeMemory()));
        page.add("heap_limit_bytes", "The most that the heap can be.", "", BigDecimal.valueOf(jvm.maxMemory()));
        return page.text();
    }

    private static BigDecimal flag(boolean holds) {
        return holds ? BigDecimal.ONE : BigDecimal.ZERO;
    }

    @Override
    public void close() {
        listener.close();
        if (partitions != null) {
            partitions.close();
        }
    }
}
