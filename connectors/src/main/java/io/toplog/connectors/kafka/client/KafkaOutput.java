package io.toplog.connectors.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.config.settings.KafkaOutputSettings;
import io.toplog.connectors.kafka.state.WatchedKafkaSink;
import io.toplog.core.StopException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.LoggerFactory;

/** Writes keyed JSON to {@code sink.kafka}, in transactions that end with checkpoints. */
public final class KafkaOutput {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final Map<String, String> DEFAULTS = Map.of(
            // The most that brokers allow by default. A commit that a crash has put off must come within it.
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, "900000",
            // A broker's limit is on the packed size.
            ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip",
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG, String.valueOf(32 << 20),
            ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");

    private record JsonValues(Job job) implements SerializationSchema<Tuple2<String, String>> {
        /** This comes before the first producer is made. */
        @Override
        public void open(InitializationContext context) {
            context.getUserCodeClassLoader()
                    .registerReleaseHookIfAbsent(UUID.randomUUID().toString(), prepare(properties(job), job));
        }

        @Override
        public byte[] serialize(Tuple2<String, String> keyed) {
            return keyed.f1.getBytes(UTF_8);
        }
    }

    private record JobRefusals(Job job) implements WatchedKafkaSink.Refusals {
        @Override
        public RuntimeException tooLarge(RecordTooLargeException refusal) {
            return KafkaOutput.tooLarge(job, refusal);
        }

        @Override
        public void refusedCommit(String transaction) {
            reportRefusedCommit(job, transaction);
        }
    }

    private KafkaOutput() {}

    /** Takes keys with their values. */
    public static Sink<Tuple2<String, String>> sink(Job job) {
        KafkaSink<Tuple2<String, String>> kafka = KafkaSink.<Tuple2<String, String>>builder()
                .setKafkaProducerConfig(properties(job))
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(transactionPrefix(job))
                .setRecordSerializer(KafkaRecordSerializationSchema.<Tuple2<String, String>>builder()
                        .setTopic(settings(job).topic())
                        .setKeySerializationSchema((Tuple2<String, String> keyed) -> keyed.f0.getBytes(UTF_8))
                        .setValueSerializationSchema(new JsonValues(job))
                        .build())
                .build();
        return new WatchedKafkaSink<>(kafka, new JobRefusals(job));
    }

    /** Leaving the result out would lose it. The state is from before it, so the next start writes it. */
    private static StopException tooLarge(Job job, RecordTooLargeException refusal) {
        String limit = Stream.of(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, ProducerConfig.BUFFER_MEMORY_CONFIG)
                .filter(String.valueOf(refusal.getMessage())::contains)
                .map(name -> name + " in sink.kafka.properties")
                .findFirst()
                .orElse("the topic's max.message.bytes");
        return StopException.of(job.secrets()
                .redact("sink.kafka: a result is too large for the topic "
                        + settings(job).topic() + "; raise " + limit + " and start again, which loses nothing"));
    }

    /** A commit is repeated after each restart, so a refusal alone does not show that anything is lost. */
    private static void reportRefusedCommit(Job job, String transaction) {
        TransactionState state = stateOf(job, transaction);
        if (state == TransactionState.COMPLETE_COMMIT || state == TransactionState.PREPARE_COMMIT) {
            return;
        }
        String topic = settings(job).topic();
        String news = state == TransactionState.UNKNOWN
                ? "the broker no longer knows the transaction " + transaction
                        + ", as after transactional.id.expiration.ms."
                        + " If the job was stopped with its state saved, nothing is missing; after a crash, " + topic
                        + " may lack the results and alerts of the last checkpoint"
                : "the broker has aborted the transaction " + transaction + ", as after transaction.timeout.ms, so "
                        + topic + " lacks the results and alerts of one checkpoint";
        LoggerFactory.getLogger(KafkaOutput.class)
                .warn("sink.kafka: {}. The job goes on.", job.secrets().redact(news));
    }

    private static TransactionState stateOf(Job job, String transaction) {
        AtomicReference<TransactionState> state = new AtomicReference<>(TransactionState.UNKNOWN);
        try {
            administer(
                    job,
                    "describe a transaction of",
                    admin -> state.set(admin.describeTransactions(List.of(transaction))
                            .description(transaction)
                            .get()
                            .state()));
        } catch (StopException forgotten) {
            return TransactionState.UNKNOWN;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return requireNonNull(state.get());
    }

    private static String transactionPrefix(Job job) {
        return "toplog-" + job.name() + "-" + settings(job).topic();
    }

    /** Fails within seconds if the job has a topic to write to that is not there, and cannot be made with the broker's defaults. */
    public static void ensureTopic(Job job) throws InterruptedException {
        if (job.kafkaOutput() != null) {
            administer(job, "find or create the topic", admin -> findOrCreate(admin, job, false));
        }
    }

    /** Fails within seconds unless the job could write to its topic, in transactions. It changes nothing. */
    public static void rehearse(Job job) throws InterruptedException {
        administer(job, "write to the topic", admin -> {
            if (!TopicAdmin.allows(findOrCreate(admin, job, true), AclOperation.WRITE)) {
                throw new KafkaException("grant Write on it");
            }
            // Brokers list no operations for a transactional id, but Write implies Describe. This is the first
            // checkpoint's id.
            try {
                admin.describeTransactions(List.of(transactionPrefix(job) + "-0-1"))
                        .all()
                        .get();
            } catch (ExecutionException e) {
                if (e.getCause() instanceof AuthorizationException) {
                    throw new KafkaException(
                            "grant Write on the transactional ids that start with " + transactionPrefix(job));
                }
            }
        });
    }

    /** Returns what the user may do with the topic, or nothing where that is not known. */
    private static Set<AclOperation> findOrCreate(Admin admin, Job job, boolean pretend)
            throws ExecutionException, InterruptedException {
        String topic = settings(job).topic();
        try {
            TopicDescription found = admin.describeTopics(
                            List.of(topic), new DescribeTopicsOptions().includeAuthorizedOperations(pretend))
                    .allTopicNames()
                    .get()
                    .get(topic);
            return Objects.requireNonNullElse(requireNonNull(found).authorizedOperations(), Set.of());
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
            admin.createTopics(
                            List.of(new NewTopic(topic, Optional.empty(), Optional.empty())),
                            new CreateTopicsOptions().validateOnly(pretend))
                    .all()
                    .get();
            return Set.of();
        }
    }

    @FunctionalInterface
    private interface AdminCalls {
        void make(Admin admin) throws ExecutionException, InterruptedException;
    }

    private static void administer(Job job, String aim, AdminCalls calls) throws InterruptedException {
        Properties properties = properties(job);
        properties.setProperty("default.api.timeout.ms", String.valueOf(PATIENCE.toMillis()));
        properties.setProperty("request.timeout.ms", String.valueOf(PATIENCE.toMillis()));
        Runnable endSilence = prepare(properties, job);
        try (Admin admin = Admin.create(properties)) {
            calls.make(admin);
        } catch (ExecutionException | KafkaException e) {
            String cause = OAuthAllowances.advice(properties, e)
                    .orElse(Objects.requireNonNullElse(e.getCause(), e).getMessage());
            throw StopException.of(job.secrets()
                    .redact("sink.kafka cannot " + aim + " " + settings(job).topic() + ": " + cause));
        } finally {
            endSilence.run();
        }
    }

    private static Runnable prepare(Properties properties, Job job) {
        OAuthAllowances.grant(properties);
        return KafkaLogs.keepSecret(properties, job);
    }

    private static Properties properties(Job job) {
        Properties properties = new Properties();
        properties.putAll(DEFAULTS);
        properties.putAll(settings(job).properties());
        properties.setProperty(
                ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, settings(job).bootstrapServers());
        return properties;
    }

    private static KafkaOutputSettings settings(Job job) {
        return requireNonNull(job.kafkaOutput(), "the job has no sink.kafka");
    }
}
