package io.toplog.connectors.kafka.client;

import io.toplog.config.Job;
import io.toplog.config.settings.KafkaSettings;
import io.toplog.connectors.kafka.batch.BatchConsumer;
import io.toplog.connectors.kafka.batch.RecordCursor;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;

/** Makes every Kafka client of a job. */
public final class KafkaClients {

    /** The property that limits what one batch may unpack to. */
    static final String MOST_UNPACKED = "max.unpacked.batch.bytes";

    /** The property that says for how long after a time range its events may have been sent to Kafka. */
    public static final String RANGE_LATENESS = "range.lateness.ms";

    private static final String DISCOVERY_INTERVAL = "partition.discovery.interval.ms";

    private static final Map<String, String> DEFAULTS = Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_committed",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            "false",
            // Any other policy jumps over expired offsets in silence.
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "none",
            ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
            String.valueOf(2 << 20),
            // Up to three replies of each broker are on the heap, and one is in direct memory while it is read.
            ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
            String.valueOf(8 << 20),
            // A partition that is resumed waits for the fetch that is under way for quiet ones.
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
            "100",
            // The operating system grows the buffer as needed; the client's own default pins it at 64 KiB.
            ConsumerConfig.RECEIVE_BUFFER_CONFIG,
            "-1",
            ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG,
            "false",
            MOST_UNPACKED,
            String.valueOf(128 << 20),
            DISCOVERY_INTERVAL,
            "5000");

    private static final String USUAL_LATENESS =
            String.valueOf(Duration.ofMinutes(15).toMillis());

    private KafkaClients() {}

    /** Properties for a consumer that belongs to no group: the defaults, with the job file's on top. */
    public static Properties properties(Job job) {
        KafkaSettings settings = settings(job);
        Properties properties = new Properties();
        properties.putAll(DEFAULTS);
        properties.setProperty(RANGE_LATENESS, USUAL_LATENESS);
        properties.setProperty(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, settings.bootstrapServers());
        properties.putAll(settings.properties());
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        properties.setProperty(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        // No consumer joins its group, so the protocol of joining means nothing.
        properties.setProperty(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        return properties;
    }

    public static KafkaSettings settings(Job job) {
        return Objects.requireNonNull(job.kafka(), "the job has no Kafka source");
    }

    /** The group that offsets are committed to. */
    public static String group(Job job) {
        return settings(job).properties().getOrDefault(ConsumerConfig.GROUP_ID_CONFIG, job.name());
    }

    /** Zero or less for never. */
    public static long discoveryMillis(Job job) {
        return number(job, DISCOVERY_INTERVAL, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** Less than zero when a range is to read its partitions whole. */
    public static long rangeLatenessMillis(Job job) {
        return number(job, RANGE_LATENESS, -1, Long.MAX_VALUE / 4);
    }

    public static RecordCursor cursor(Job job) {
        return new RecordCursor((int) number(job, MOST_UNPACKED, 1, 1 << 30));
    }

    /** A consumer with the job's properties, and these on top. */
    public static BatchConsumer consumer(Job job, Map<String, String> changes) {
        Properties properties = properties(job);
        properties.putAll(changes);
        if (!properties
                .getProperty(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, "")
                .isBlank()) {
            throw new KafkaFailures(job)
                    .stop("source.kafka.properties cannot set interceptor.classes: records are read as whole batches,"
                            + " which no interceptor would see");
        }
        return create(job, properties, afterClose -> new BatchConsumer(properties, afterClose));
    }

    public static TopicAdmin admin(Job job) {
        Properties properties = properties(job);
        return create(job, properties, afterClose -> new TopicAdmin(Admin.create(properties), job, afterClose));
    }

    private static <T> T create(Job job, Properties properties, Function<Runnable, T> client) {
        OAuthAllowances.grant(properties);
        Runnable endSilence = KafkaLogs.keepSecret(properties, job);
        try {
            return client.apply(endSilence);
        } catch (KafkaException failure) {
            endSilence.run();
            KafkaFailures failures = new KafkaFailures(job);
            Optional<String> advice = OAuthAllowances.advice(properties, failure);
            throw advice.isPresent() ? failures.stop(advice.get()) : failures.badSettings(failure);
        }
    }

    private static long number(Job job, String name, long least, long most) {
        try {
            long number = Long.parseLong(properties(job).getProperty(name).strip());
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            throw new KafkaFailures(job).stop("source.kafka.properties: " + name + " must be a whole number");
        }
        throw new KafkaFailures(job)
                .stop("source.kafka.properties: " + name + " must be from " + least + " to " + most);
    }

    /** Asks the brokers at the start of a command. A failure is one line. */
    public static <T> T ask(Job job, Function<TopicAdmin, T> question) {
        try (TopicAdmin topics = admin(job).patiently()) {
            return question.apply(topics);
        } catch (KafkaException failure) {
            throw new KafkaFailures(job).atStart(failure);
        }
    }
}
