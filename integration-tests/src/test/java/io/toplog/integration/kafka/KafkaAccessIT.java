package io.toplog.integration.kafka;

import static io.toplog.integration.kafka.TopicRequests.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.integration.harness.Toplog.Outcome;
import io.toplog.integration.harness.Toplog.Running;
import io.toplog.sandbox.server.KafkaServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** SASL and TLS, and what a user is told when Kafka cannot be read. */
@Slow
class KafkaAccessIT {

    private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer";

    private static KafkaServer server;
    private static TokenIssuer issuer;
    private static String topic;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker() throws Exception {
        issuer = new TokenIssuer();
        server = KafkaServer.launchSecured(
                """
                sasl.enabled.mechanisms=PLAIN,OAUTHBEARER
                %1$s.jaas.config=%2$s.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";
                %1$s.server.callback.handler.class=%2$s.OAuthBearerValidatorCallbackHandler
                sasl.oauthbearer.jwks.endpoint.url=%3$s
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS
                allow.everyone.if.no.acl.found=true
                """.formatted("listener.name.sasl_ssl.oauthbearer.sasl", OAUTH, issuer.url("/keys")),
                List.of("-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + issuer.url("/keys")));
        Broker broker = new Broker(server.bootstrapServers());
        topic = broker.newTopic(1);
        broker.produce(topic, 0, requests("A@10:00:10 A@10:00:20 B@10:09:00"));
    }

    @AfterAll
    static void stopBroker() {
        server.close();
        issuer.close();
    }

    @Waiting
    void readsWithSaslAndTlsAndShowsNoSecret() throws IOException {
        try (Running running =
                secured(Map.of(), server.credentials().password()).start()) {
            running.awaitFirstLine();
            Outcome outcome = running.terminate();
            assertThat(outcome.json()).map(KafkaJob::describe).containsExactly("final A=2");
            assertThat(outcome.stderr())
                    .doesNotContain(server.credentials().password(), server.secureBootstrapServers());
        }
    }

    @Waiting
    void logsInWithOAuth() throws IOException {
        Map<String, String> oauth = Map.of(
                "sasl.mechanism",
                "OAUTHBEARER",
                "sasl.jaas.config",
                OAUTH + ".OAuthBearerLoginModule required;",
                "sasl.login.callback.handler.class",
                OAUTH + ".OAuthBearerLoginCallbackHandler",
                "sasl.oauthbearer.token.endpoint.url",
                issuer.url("/token"),
                "sasl.oauthbearer.client.credentials.client.id",
                "toplog",
                "sasl.oauthbearer.client.credentials.client.secret",
                "${PASSWORD}");

        reads(secured(oauth, TokenIssuer.SECRET));
        assertThat(refusal(secured(oauth, "planted-secret"))).contains("401").doesNotContain("planted-secret");
    }

    @Waiting
    void takesALoginModuleFromAnotherJar() throws Exception {
        Map<String, String> vendor = Map.of(
                "sasl.jaas.config",
                VendorLoginModule.inPlaceOfPlain(server.secureClientProperties().get("sasl.jaas.config")));
        Path jar = VendorLoginModule.jarIn(folder);

        assertThat(refusal(secured(vendor, server.credentials().password()))).contains("TOPLOG_CLASSPATH");
        reads(secured(vendor, server.credentials().password()).env("TOPLOG_CLASSPATH", jar.toString()));
    }

    /** A resource is open to all until it has an ACL, so each is first given to somebody else. */
    @Waiting
    void theManualsAclsAreEnoughAndCheckNamesEachThatIsLacking() throws IOException {
        Broker broker = new Broker(server.bootstrapServers());
        String input = broker.newTopic(1);
        String output = broker.newTopic(1);
        KafkaJob job = new KafkaJob(
                folder,
                kafka(server.secureBootstrapServers(), input, Map.of()),
                "sink: {kafka: {topic: %s}}".formatted(output));
        String me = server.credentials().username();
        ResourcePattern topicRead = new ResourcePattern(ResourceType.TOPIC, input, PatternType.LITERAL);
        ResourcePattern topicWritten = new ResourcePattern(ResourceType.TOPIC, output, PatternType.LITERAL);
        ResourcePattern group = new ResourcePattern(ResourceType.GROUP, job.name, PatternType.LITERAL);
        ResourcePattern transactions =
                new ResourcePattern(ResourceType.TRANSACTIONAL_ID, "toplog-" + job.name + "-", PatternType.PREFIXED);
        ResourcePattern cluster = new ResourcePattern(ResourceType.CLUSTER, "kafka-cluster", PatternType.LITERAL);
        Stream.of(topicRead, topicWritten, group, transactions, cluster)
                .forEach(resource -> allow("other", AclOperation.ALL, resource));
        allow(me, AclOperation.DESCRIBE, topicRead);
        allow(me, AclOperation.DESCRIBE, topicWritten);

        awaitCheck(job, 1, "grant Write on it");
        allow(me, AclOperation.WRITE, topicWritten);
        awaitCheck(job, 1, "grant Write on the transactional ids");
        allow(me, AclOperation.WRITE, transactions);
        awaitCheck(job, 1, "grant Describe and Read on the topics");
        allow(me, AclOperation.READ, topicRead);
        awaitCheck(job, 0, "grant Read on the consumer group " + job.name);
        allow(me, AclOperation.READ, group);
        Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(awaitCheck(job, 0, "")).doesNotContain("consumer group"));
        Collection<GroupListing> groups =
                broker.administer(admin -> admin.listGroups().all());
        assertThat(groups).noneMatch(listed -> listed.groupId().equals(job.name));

        broker.produce(input, 0, requests("A@10:00:10 A@10:00:20 B@10:09:00"));
        Map<String, Object> committed = Map.of(
                "bootstrap.servers",
                server.bootstrapServers(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        try (Running running = job.run("--parallelism", 1, "-Dexecution.checkpointing.interval=500ms")
                        .start();
                KafkaConsumer<String, String> results =
                        new KafkaConsumer<>(committed, new StringDeserializer(), new StringDeserializer())) {
            results.assign(List.of(new TopicPartition(output, 0)));
            running.await(
                    "commit a result",
                    () -> !results.poll(Duration.ofMillis(200)).isEmpty());
            running.await(
                    "commit offsets",
                    () -> !broker.administer(admin ->
                                    admin.listConsumerGroupOffsets(job.name).partitionsToOffsetAndMetadata())
                            .isEmpty());
            assertThat(running.terminate().stderr()).doesNotContain("grant", "resuming in");
        }
    }

    private static void allow(String user, AclOperation operation, ResourcePattern resource) {
        AccessControlEntry entry = new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW);
        new Broker(server.bootstrapServers())
                .administer(admin -> admin.createAcls(List.of(new AclBinding(resource, entry)))
                        .all());
    }

    /** A broker learns of an ACL a moment after it was created. Returns standard error. */
    private static String awaitCheck(KafkaJob job, int exit, String message) {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(90))
                .until(
                        job::check,
                        outcome -> outcome.exit() == exit && outcome.stderr().contains(message))
                .stderr();
    }

    @Waiting
    void aGroupWithoutAnAclIsWarnedOfOnceAndCostsNoResult() throws IOException {
        allow("other", AclOperation.READ, new ResourcePattern(ResourceType.GROUP, "closed", PatternType.LITERAL));
        String warning = "grant Read on the consumer group";

        try (Running running = secured(
                        Map.of("group.id", "closed"), server.credentials().password())
                .start()) {
            Awaitility.await()
                    .atMost(Duration.ofSeconds(90))
                    .until(() -> running.stderr().contains(warning));
            running.awaitFirstLine();
            Outcome outcome = running.terminate();

            assertThat(outcome.json()).map(KafkaJob::describe).containsExactly("final A=2");
            assertThat(outcome.stderr()).containsOnlyOnce(warning);
        }
    }

    private static void reads(Toplog command) {
        try (Running running = command.start()) {
            running.awaitFirstLine();
            assertThat(running.terminate().json()).map(KafkaJob::describe).containsExactly("final A=2");
        }
    }

    @Waiting
    void aWrongPasswordIsRefused() throws IOException {
        assertThat(refusal(secured(Map.of(), "planted-secret")))
                .contains("${SERVERS} refused the login")
                .doesNotContain("planted-secret");
    }

    @Waiting
    void aCertificateFromAnotherAuthorityIsRefused() throws IOException {
        Path publicAuthorities = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
        Map<String, String> trust = Map.of(
                "ssl.truststore.type", "JKS",
                "ssl.truststore.password", "changeit",
                "ssl.truststore.location", publicAuthorities.toString());
        assertThat(refusal(secured(trust, server.credentials().password())))
                .contains("TLS handshake", "certification path");
    }

    @Waiting
    void aMissingTopicIsNamedAndNotCreated() throws IOException {
        String kafka = "bootstrap_servers: '%s', topics: [%s, absent]".formatted(server.bootstrapServers(), topic);
        assertThat(refusal(new KafkaJob(folder, kafka, "").run())).contains("has no topic absent;");
        Set<String> topics = new Broker(server.bootstrapServers())
                .administer(admin -> admin.listTopics().names());
        assertThat(topics).contains(topic).doesNotContain("absent");
    }

    @Waiting
    void anUnreachableBrokerIsNamed() throws IOException {
        // Bound, so that the port is nobody else's, and not listening.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + closed.getLocalPort();
            KafkaJob job = new KafkaJob(folder, "bootstrap_servers: '%s', topics: [logs]".formatted(address), "");
            assertThat(refusal(job.run())).contains("cannot reach Kafka at " + address);
        }
    }

    /** A run that takes its address and password from the environment. */
    private Toplog secured(Map<String, String> changes, String password) throws IOException {
        String kafka =
                kafka("${SERVERS}", topic, changes).replace(server.credentials().password(), "${PASSWORD}");
        return new KafkaJob(folder, kafka, "")
                .run("--parallelism", 1)
                .env("SERVERS", server.secureBootstrapServers())
                .env("PASSWORD", password);
    }

    private static String kafka(String servers, String name, Map<String, String> changes) {
        Map<String, String> properties = new HashMap<>(server.secureClientProperties());
        properties.putAll(changes);
        String text = properties.entrySet().stream()
                .map(property -> property.getKey() + ": '" + property.getValue() + "'")
                .collect(Collectors.joining(", "));
        return "bootstrap_servers: '%s', topics: [%s], properties: {%s}".formatted(servers, name, text);
    }

    private static String refusal(Toplog command) {
        Outcome outcome = command.run();
        assertThat(outcome.exit()).as(outcome.stderr()).isEqualTo(1);
        assertThat(outcome.stdout()).isEmpty();
        assertThat(outcome.stderr()).hasLineCount(1);
        return outcome.stderr();
    }
}
