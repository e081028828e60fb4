package io.toplog.connectors.kafka;

import io.toplog.config.Job;
import io.toplog.connectors.kafka.client.KafkaClients;
import io.toplog.connectors.kafka.client.KafkaFailures;
import io.toplog.connectors.kafka.client.OffsetRange;
import io.toplog.connectors.kafka.client.RecordSampler;
import io.toplog.connectors.kafka.client.TopicAdmin;
import io.toplog.core.event.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Looks at a job's topics before it starts. It writes nothing, and every failure is a one-line {@code StopException}. */
public final class KafkaProbe {

    /** One record. A null value is given as an empty one. */
    @SuppressWarnings("ArrayRecordComponent") // Parsers read arrays, and samples are never compared.
    public record TopicRecord(Origin.Partition origin, long offset, byte[] value) {}

    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final String CLIENT_ID = "toplog-probe";

    private KafkaProbe() {}

    /** Checks the settings, the connection and the topics, and returns the partitions: none if a pattern matches none. */
    public static List<Origin.Partition> check(Job job) {
        // The admin client would accept a consumer setting that is wrong.
        KafkaClients.cursor(job).close();
        KafkaClients.discoveryMillis(job);
        KafkaClients.rangeLatenessMillis(job);
        KafkaClients.consumer(job, Map.of()).close();
        return KafkaClients.ask(
                job,
                topics -> topics.require().partitions().stream()
                        .map(KafkaProbe::origin)
                        .toList());
    }

    /** By the topics' names. A topic that was created again has another id; brokers before Kafka 2.8 have none. */
    public static Map<String, String> topicIds(Job job) {
        return KafkaClients.ask(
                job,
                topics -> topics.require().ids().entrySet().stream()
                        .filter(topic -> !topic.getValue().equals(Uuid.ZERO_UUID))
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, topic -> topic.getValue().toString())));
    }

    /** Fails if a topic may not be read, even an empty one. The job runs without its group, so trouble with that is a notice. */
    public static List<String> rights(Job job) {
        String group = KafkaClients.group(job);
        return KafkaClients.ask(job, topics -> {
            topics.requireReadable();
            try {
                return topics.mayCommit(group)
                        ? List.of()
                        : List.of("lag monitors will see no offsets: grant Read on the consumer group " + group);
            } catch (KafkaException other) {
                return List.of("the consumer group " + group + " could not be tried: "
                        + other.getClass().getSimpleName());
            }
        });
    }

    /** Checks, and returns up to {@code limit} records of each topic, from the beginnings of its partitions. */
    public static List<TopicRecord> sample(Job job, int limit) {
        List<TopicRecord> samples = new ArrayList<>();
        try (RecordSampler sampler = new RecordSampler(job, CLIENT_ID);
                TopicAdmin topics = KafkaClients.admin(job).patiently()) {
            Map<String, Map<TopicPartition, OffsetRange>> byTopic = new TreeMap<>();
            topics.extents(topics.require().partitions())
                    .forEach((partition, extent) -> byTopic.computeIfAbsent(partition.topic(), topic -> new HashMap<>())
                            .put(partition, extent));
            for (Map<TopicPartition, OffsetRange> extents : byTopic.values()) {
                int enough = samples.size() + limit;
                sampler.read(extents, PATIENCE, (partition, record) -> {
                    samples.add(new TopicRecord(origin(partition), record.offset(), record.value()));
                    return samples.size() < enough;
                });
            }
        } catch (KafkaException failure) {
            throw new KafkaFailures(job).atStart(failure);
        }
        return samples;
    }

    private static Origin.Partition origin(TopicPartition partition) {
        return new Origin.Partition(partition.topic(), partition.partition());
    }
}
