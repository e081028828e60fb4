package io.toplog.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.toplog.core.result.ResultJson;
import io.toplog.integration.harness.Broker;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Toplog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same requests as JSON, OTLP and Avro in Kafka. No schema registry is packaged, so a stub answers for one. */
class EncodingsIT {
    private static final int REQUESTS = 600;
    private static final Schema SCHEMA = SchemaBuilder.record("Request")
            .fields()
            .requiredLong("timestamp")
            .requiredString("ip")
            .requiredInt("bytes")
            .endRecord();

    @TempDir
    Path folder;

    private final Broker broker = SharedServers.kafka();
    private final AtomicBoolean registryIsUp = new AtomicBoolean(true);
    private final AtomicInteger refusals = new AtomicInteger();
    private final HttpServer registry =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    EncodingsIT() throws IOException {
        byte[] reply = ResultJson.MAPPER.writeValueAsBytes(Map.of("schema", SCHEMA.toString()));
        registry.createContext("/schemas/ids/7", request -> {
            if (registryIsUp.get()) {
                request.sendResponseHeaders(200, reply.length);
                request.getResponseBody().write(reply);
            } else {
                refusals.incrementAndGet();
                request.sendResponseHeaders(503, -1);
            }
            request.close();
        });
        registry.start();
    }

    @AfterEach
    void stop() {
        registry.stop(0);
    }

    /** The last ones are of the next hour, and close the window. */
    private static long time(int request) {
        return TopicRequests.at("10:00:00") + (request < REQUESTS ? 50L * request : 3_600_000);
    }

    private static String ip(int request) {
        return "192.0.2." + (request % 6 < 3 ? 1 : request % 6 < 5 ? 2 : 3);
    }

    private static String json(int request) {
        return "{\"@timestamp\":%s,\"ip\":\"%s\",\"bytes\":%s}".formatted(time(request), ip(request), request);
    }

    private static byte[] otlp(int first) {
        ScopeLogs.Builder scope = ScopeLogs.newBuilder();
        IntStream.range(first, first + 100)
                .forEach(request -> scope.addLogRecords(
                        LogRecord.newBuilder().setBody(AnyValue.newBuilder().setStringValue(json(request)))));
        return LogsData.newBuilder()
                .addResourceLogs(ResourceLogs.newBuilder().addScopeLogs(scope))
                .build()
                .toByteArray();
    }

    private static byte[] avro(int request) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(new byte[] {0, 0, 0, 0, 7});
        new GenericDatumWriter<GenericRecord>(SCHEMA)
                .write(
                        new GenericRecordBuilder(SCHEMA)
                                .set("timestamp", time(request))
                                .set("ip", ip(request))
                                .set("bytes", request)
                                .build(),
                        EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    private Path job(String type) throws IOException {
        List<byte[]> values = new ArrayList<>();
        for (int request = 0; request < REQUESTS + 100; request += type.equals("otlp") ? 100 : 1) {
            values.add(
                    type.equals("otlp")
                            ? otlp(request)
                            : type.equals("avro")
                                    ? avro(request)
                                    : json(request).getBytes(UTF_8));
        }
        String topic = broker.newTopic(1);
        broker.produceBytes(topic, values, index -> 0);
        return Files.writeString(folder.resolve("job.yaml"), """
                name: %s
                source: {kafka: {bootstrap_servers: "%s", topics: [%s], start: earliest}}
                format: {%s}
                aggregations:
                  top:
                    topk: {field: ip}
                    aggs: {largest: {top_hits: {size: 1, sort: {bytes: desc}, _source: [bytes]}}}
                """.formatted(
                        Names.unique("job"),
                        broker.bootstrapServers(),
                        topic,
                        type.equals("avro")
                                ? "type: avro, schema_registry: 'http://127.0.0.1:"
                                        + registry.getAddress().getPort() + "'"
                                : ""));
    }

    private static void assertRight(JsonNode result) {
        assertThat(result.get("buckets"))
                .map(bucket -> bucket.get("key").asText() + " " + bucket.get("doc_count") + " "
                        + bucket.at("/largest/hits/hits/0/_source/bytes").asText())
                .containsExactly("192.0.2.1 300 596", "192.0.2.2 200 598", "192.0.2.3 100 599");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "otlp", "avro"})
    void countsHitsFiltersLinesAndCheckAgree(String type) throws IOException {
        Path job = job(type);
        String from = "--from=" + KafkaJob.time("10:00:00");
        String to = "--to=" + KafkaJob.time("10:01:00");

        assertRight(Toplog.inThisJvm("run", "--config", job, from, to, "--output=json")
                .succeeded()
                .json()
                .get(0));
        assertThat(Toplog.inThisJvm(
                                "query",
                                "--config",
                                job,
                                from,
                                to,
                                "--field=bytes",
                                "--filter=ip=192.0.2.3",
                                "--filter=bytes<12",
                                "--output=keys")
                        .succeeded()
                        .stdout())
                .isEqualTo("11\n5\n");
        assertThat(Toplog.inThisJvm("lines", "--config", job, from, to, "--filter=bytes=257")
                        .succeeded()
                        .stdout())
                .hasLineCount(1)
                .contains("192.0.2.3", "257")
                .doesNotContain("192.0.2.1");
        assertThat(Toplog.inThisJvm("check", "--config", job).succeeded().stdout())
                .contains("192.0.2.");
    }

    @Test
    void aStreamWaitsForItsRegistryAndRejectsNothing() throws IOException {
        registryIsUp.set(false);
        try (Toplog.Running running = Toplog.command("run", "--config", job("avro"), "--output=json")
                .directory(folder)
                .start()) {
            running.await("the registry is asked again", () -> refusals.get() > 2);
            registryIsUp.set(true);
            running.awaitStdout(out -> out.contains("\"final\":true"));
            Toplog.Outcome outcome = running.terminate();

            assertRight(outcome.json().stream()
                    .filter(result -> result.get("final").asBoolean())
                    .findFirst()
                    .orElseThrow());
            assertThat(outcome.stdout()).doesNotContain("_rejected");
            assertThat(outcome.stderr()).contains("the job waits for it");
        }
    }
}
