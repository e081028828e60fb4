package io.toplog.job.embedded;

import static io.toplog.dashboard.http.PrometheusText.label;
import static io.toplog.dashboard.http.PrometheusText.seconds;

import io.toplog.connectors.kafka.client.OffsetRange;
import io.toplog.core.event.Origin;
import io.toplog.dashboard.http.PrometheusText;
import io.toplog.job.embedded.FlinkMetrics.Sample;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Turns the metrics of a stream's subtasks into those of the whole job. */
final class StreamMetrics {

    /** A metric of Flink's, added up over the subtasks that have the same labels. */
    private record Total(String source, String name, String help, List<String> labels) {
        Total(String source, String name, String help) {
            this(source, name, help, List.of());
        }
    }

    private static final List<Total> TOTALS = List.of(
            new Total("recordsRead", "records_read_total", "Records, rejected ones included."),
            new Total("recordsRejected", "records_rejected_total", "Rejected records.", List.of("topic", "reason")),
            new Total("lateEvents", "late_events_total", "Late events, once for each list and window."),
            new Total("evictions", "evictions_total", "Keys evicted for lack of memory."),
            new Total("counterBytes", "table_bytes", "Memory of the tables."),
            new Total("counterBytesLimit", "table_limit_bytes", "The tables' share of memory."),
            new Total("openWindows", "open_windows", "Tables held."),
            new Total("sinkRetries", "sink_retries_total", "Requests to the store that were made again."),
            new Total("documentsWritten", "documents_written_total", "Documents written to the store."),
            new Total("numberOfCompletedCheckpoints", "checkpoints_total", "Checkpoints that completed."),
            new Total("numberOfFailedCheckpoints", "failed_checkpoints_total", "Checkpoints that failed."));

    private StreamMetrics() {}

    /** Takes the offsets that Kafka's partitions have, as far as they are known. */
    static void addTo(PrometheusText page, Map<Origin.Partition, OffsetRange> extents, long now) {
        TOTALS.forEach(total -> add(page, total));
        addLag(page, extents);
        FlinkMetrics.samples("currentInputWatermark").stream()
                .filter(sample -> "rank".equals(sample.variables().get("<operator_name>")))
                .mapToLong(Sample::value)
                .min()
                .stream()
                .filter(watermark -> watermark != Long.MIN_VALUE)
                .forEach(watermark -> page.add(
                        "watermark_age_seconds",
                        "How far the time up to which windows are final is behind the clock.",
                        "",
                        seconds(now - watermark)));
        lastCheckpoint()
                .ifPresent(at -> page.add(
                        "checkpoint_age_seconds", "The time since a checkpoint completed.", "", seconds(now - at)));
    }

    /** When the job last completed a checkpoint, since it started or resumed. */
    static OptionalLong lastCheckpoint() {
        return FlinkMetrics.samples("lastCheckpointCompletedTimestamp").stream()
                .mapToLong(Sample::value)
                .filter(at -> at > 0)
                .max();
    }

    private static void add(PrometheusText page, Total total) {
        Map<String, Long> sums = new TreeMap<>();
        for (Sample sample : FlinkMetrics.samples(total.source())) {
            if (total.labels().stream().allMatch(name -> sample.variables().containsKey("<" + name + ">"))) {
                String labels = total.labels().stream()
                        .map(name -> label(name, variable(sample, name)))
                        .collect(Collectors.joining());
                sums.merge(labels, sample.value(), Long::sum);
            }
        }
        sums.forEach((labels, sum) -> page.add(total.name(), total.help(), labels, BigDecimal.valueOf(sum)));
    }

    /** Not the consumer's own figure, which stands still when the job does. */
    private static void addLag(PrometheusText page, Map<Origin.Partition, OffsetRange> extents) {
        for (Sample last : FlinkMetrics.samples("currentOffset")) {
            String topic = variable(last, "topic");
            String partition = variable(last, "partition");
            OffsetRange extent = extents.get(new Origin.Partition(topic, Integer.parseInt(partition)));
            if (extent != null) {
                page.add(
                        "kafka_lag_records",
                        "Records that Kafka has and the job has not fetched.",
                        label("topic", topic) + label("partition", partition),
                        BigDecimal.valueOf(Math.max(0, extent.to() - Math.max(extent.from(), last.value() + 1))));
            }
        }
    }

    private static String variable(Sample sample, String name) {
        return Objects.requireNonNull(sample.variables().get("<" + name + ">"));
    }
}
