package io.toplog.connectors.sink;

import io.toplog.config.Job;
import java.time.Duration;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Lets a stream wait an hour for its store before it restarts. No checkpoint completes meanwhile, and Flink fails a job whose
 * checkpoint has taken ten minutes, so an outage would soon use up a bounded restart strategy.
 */
public final class OutageTolerance {

    /** A restart mends a checkpoint that hangs, and must come long before Kafka drops the records that it needs. */
    private static final Duration LONGEST = Duration.ofHours(1);

    private OutageTolerance() {}

    /** Adds to {@code settings} what the cluster leaves open. */
    public static void apply(Job job, ReadableConfig cluster, Configuration settings) {
        // A broker aborts a transaction that waits so long. Only the restart, which replays it, keeps its records.
        if (job.store() == null || job.kafkaOutput() != null) {
            return;
        }
        // Waiting is preferred to tolerating failures, which would hide broken checkpoint storage too.
        Duration timeout =
                cluster.getOptional(CheckpointingOptions.CHECKPOINTING_TIMEOUT).orElse(LONGEST);
        long expiries = (LONGEST.toMillis() - 1) / Math.max(1, timeout.toMillis());
        settings.set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, timeout);
        settings.set(
                CheckpointingOptions.TOLERABLE_FAILURE_NUMBER,
                cluster.getOptional(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER)
                        .orElse((int) expiries));
    }
}
