package io.toplog.connectors.kafka.client;

import io.toplog.config.Job;
import io.toplog.config.settings.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks the brokers about a job's topics. */
public final class TopicAdmin implements AutoCloseable {

    /** The partitions that exist, their topics' ids, and the topics that the job names and the brokers do not have. */
    public record FoundTopics(List<TopicPartition> partitions, Map<String, Uuid> ids, List<String> missing) {}

    static final int TIMEOUT_MILLIS = (int) Duration.ofSeconds(8).toMillis();

    private static final int LONGEST_MILLIS = (int) Duration.ofMinutes(1).toMillis();

    final Admin admin;
    private int timeoutMillis = TIMEOUT_MILLIS;
    private final Runnable afterClose;
    private final KafkaSettings settings;
    private final KafkaFailures failures;

    TopicAdmin(Admin admin, Job job, Runnable afterClose) {
        this.afterClose = afterClose;
        this.admin = admin;
        settings = KafkaClients.settings(job);
        failures = new KafkaFailures(job);
    }

    /** For a start, which nothing tries again: a broker that keeps its connection open is slow, and is waited for. */
    public TopicAdmin patiently() {
        timeoutMillis = LONGEST_MILLIS;
        return this;
    }

    /** Tells the names of the job's topics from others. */
    public static Predicate<String> wanted(KafkaSettings settings) {
        String pattern = settings.topicPattern();
        return pattern == null
                ? settings.topics()::contains
                : Pattern.compile(pattern).asMatchPredicate();
    }

    public FoundTopics list() {
        List<TopicPartition> partitions = new ArrayList<>();
        Map<String, Uuid> ids = new HashMap<>();
        List<String> missing = new ArrayList<>();
        admin.describeTopics(names(), new DescribeTopicsOptions().timeoutMs(timeoutMillis))
                .topicNameValues()
                .forEach((topic, description) -> {
                    try {
                        TopicDescription found = answer(description);
                        ids.put(topic, found.topicId());
                        found.partitions().forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
                    } catch (UnknownTopicOrPartitionException absent) {
                        missing.add(topic);
                    }
                });
        partitions.sort(Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition));
        return new FoundTopics(partitions, ids, settings.topicPattern() == null ? missing : List.of());
    }

    /** The listing, when every topic that the job names exists. A pattern may match none. */
    public FoundTopics require() {
        FoundTopics listing = list();
        if (!listing.missing().isEmpty()) {
            throw failures.stop("Kafka at " + failures.servers() + " has no topic "
                    + listing.missing().stream().sorted().collect(Collectors.joining(", "))
                    + "; create it, or correct source.kafka.topics");
        }
        return listing;
    }

    /** Fails as a fetch would if one of the topics may not be read. */
    public void requireReadable() {
        DescribeTopicsOptions options =
                new DescribeTopicsOptions().includeAuthorizedOperations(true).timeoutMs(timeoutMillis);
        Set<String> refused = answer(admin.describeTopics(names(), options).allTopicNames()).values().stream()
                .filter(topic -> !allows(topic.authorizedOperations(), AclOperation.READ))
                .map(TopicDescription::name)
                .collect(Collectors.toSet());
        if (!refused.isEmpty()) {
            throw new TopicAuthorizationException(refused);
        }
    }

    /** Of a group that does not exist yet, a broker tells only whether it may be described, which Read implies. */
    public boolean mayCommit(String group) {
        DescribeConsumerGroupsOptions options = new DescribeConsumerGroupsOptions()
                .includeAuthorizedOperations(true)
                .timeoutMs(timeoutMillis);
        try {
            return answer(admin.describeConsumerGroups(List.of(group), options).all()).values().stream()
                    .allMatch(found -> allows(found.authorizedOperations(), AclOperation.READ));
        } catch (GroupIdNotFoundException notYet) {
            return true;
        } catch (GroupAuthorizationException refused) {
            return false;
        }
    }

    /** A broker that does not say what is allowed gets the benefit of the doubt. */
    static boolean allows(@Nullable Set<AclOperation> authorized, AclOperation wanted) {
        return authorized == null || authorized.isEmpty() || authorized.contains(wanted);
    }

    /** Asks without waiting. The latest offset is that of the first open transaction, if there is one. */
    public ListOffsetsResult askOffsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which)),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(timeoutMillis));
    }

    /** A timestamp that no record reaches gives -1. */
    public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        answer(askOffsets(partitions, which).all()).forEach((partition, info) -> offsets.put(partition, info.offset()));
        return offsets;
    }

    /** From each partition's first record to its last committed one. */
    public Map<TopicPartition, OffsetRange> extents(Collection<TopicPartition> partitions) {
        Map<TopicPartition, Long> ends = offsets(partitions, OffsetSpec.latest());
        Map<TopicPartition, OffsetRange> extents = new HashMap<>();
        offsets(partitions, OffsetSpec.earliest())
                .forEach((partition, first) ->
                        extents.put(partition, new OffsetRange(first, Objects.requireNonNull(ends.get(partition)))));
        return extents;
    }

    public static <T> T await(KafkaFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof KafkaException cause ? cause : new KafkaException(failed);
        }
    }

    private <T> T answer(KafkaFuture<T> future) {
        double closed = metric("connection-close-total");
        while (!isDoneInTime(future)) {
            if (metric("connection-count") == 0 || metric("connection-close-total") > closed) {
                throw new org.apache.kafka.common.errors.TimeoutException();
            }
        }
        return await(future);
    }

    private static boolean isDoneInTime(KafkaFuture<?> future) {
        try {
            future.get(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } catch (ExecutionException | TimeoutException toldByTheFuture) {
            return future.isDone();
        }
        return true;
    }

    private double metric(String name) {
        return admin.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals(name))
                .mapToDouble(metric -> ((Number) metric.getValue().metricValue()).doubleValue())
                .sum();
    }

    /** Ends the calls that are under way. */
    @Override
    public void close() {
        try {
            admin.close(Duration.ZERO);
        } finally {
            afterClose.run();
        }
    }

    private List<String> names() {
        if (settings.topicPattern() == null) {
            return settings.topics();
        }
        ListTopicsOptions options = new ListTopicsOptions().timeoutMs(timeoutMillis);
        return answer(admin.listTopics(options).names()).stream()
                .filter(wanted(settings))
                .toList();
    }
}
