package io.toplog.formats;

import static io.toplog.formats.EncodedRequests.FIELDS;
import static io.toplog.formats.EncodedRequests.SCHEMA;
import static io.toplog.formats.EncodedRequests.avro;
import static io.toplog.formats.EncodedRequests.expected;
import static io.toplog.formats.EncodedRequests.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.toplog.config.settings.AvroSchemas;
import io.toplog.formats.LogSample.Hit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No schema registry is packaged for the tests to run, so this one answers as Confluent's API is documented to. */
class AvroTest {
    private static final Schema LATER = SchemaBuilder.record("Request")
            .fields()
            .requiredString("path")
            .requiredString("ip")
            .requiredLong("timestamp")
            .endRecord();

    private final Hit hit = Hit.random(new Random(1));
    private final AtomicInteger asked = new AtomicInteger();
    private final AtomicInteger failuresLeft = new AtomicInteger();
    private final HttpServer registry;

    AvroTest() throws IOException {
        registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", this::answer);
        registry.start();
    }

    @AfterEach
    void stop() {
        registry.stop(0);
    }

    private void answer(HttpExchange request) throws IOException {
        asked.incrementAndGet();
        Map<String, Object> reply = switch (request.getRequestURI().getPath()) {
            case "/schemas/ids/1", "/subjects/request/versions/3" -> Map.of("schema", SCHEMA.toString());
            case "/schemas/ids/70000" -> Map.of("schema", LATER.toString());
            case "/schemas/ids/3" -> Map.of("schema", "syntax = \"proto3\";", "schemaType", "PROTOBUF");
            case "/schemas/ids/4" ->
                Map.of(
                        "schema",
                        "[\"null\", \"Request\"]",
                        "references",
                        List.of(Map.of("name", "Request", "subject", "request", "version", 3)));
            default -> Map.of("error_code", 40403);
        };
        boolean admitted =
                "Basic YWw6c2VjcmV0".equals(request.getRequestHeaders().getFirst("Authorization"));
        // A proxy in front of a registry that is down may well say 404.
        boolean down = failuresLeft.getAndDecrement() > 0;
        byte[] body = down || !admitted ? "<html>".getBytes(UTF_8) : new ObjectMapper().writeValueAsBytes(reply);
        request.sendResponseHeaders(!admitted ? 401 : down || !reply.containsKey("schema") ? 404 : 200, body.length);
        request.getResponseBody().write(body);
        request.close();
    }

    private ParserProbe ofRegistry() {
        return ParserProbe.ofJob(
                "format: {type: avro, schema_registry: {url: 'http://127.0.0.1:%s', username: al, password: secret}}"
                        .formatted(registry.getAddress().getPort()),
                true,
                FIELDS);
    }

    private static ParserProbe ofFile(Schema schema, boolean timed, String... fields) {
        return new ParserProbe(
                EncodedRequests.avroFormat(new AvroSchemas.Given(schema.toString())), Map.of(), timed, List.of(fields));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 70_000})
    void aSchemasFileReadsValuesWithOrWithoutFraming(int id) {
        ParserProbe probe = ofFile(SCHEMA, true, FIELDS);
        Random random = new Random(id);
        for (int round = 0; round < 200; round++) {
            Hit next = Hit.random(random);
            assertThat(read(probe, avro(id, EncodedRequests.record(next)))).containsExactly(expected(next));
        }
    }

    @Test
    void arraysAndMapsAreFields() {
        assertThat(ofFile(SCHEMA, false, "tags", "headers.host")
                        .read(avro(0, EncodedRequests.record(hit)))
                        .show())
                .isEqualTo("é,\"\n|" + hit.parts().get("host"));
    }

    @Test
    void schemasChangeInMidTopicAndEachIsAskedForOnce() {
        ParserProbe probe = ofRegistry();
        byte[] later = avro(
                70_000,
                new GenericRecordBuilder(LATER)
                        .set("path", "/a")
                        .set("ip", "192.0.2.1")
                        .set("timestamp", ParserProbe.MILLIS)
                        .build());
        for (int round = 0; round < 20; round++) {
            assertThat(read(probe, avro(1, EncodedRequests.record(hit)))).containsExactly(expected(hit));
            assertThat(read(probe, later)).containsExactly(ParserProbe.MILLIS + " 192.0.2.1|~|/a|~|~|~");
            assertThat(read(probe, avro(9, EncodedRequests.record(hit)))).containsExactly("unknown_schema");
        }
        assertThat(asked).hasValue(3);
    }

    @Test
    void aSchemaMayReferToOthersAndMustBeAvro() {
        byte[] datum = avro(0, EncodedRequests.record(hit));
        byte[] secondBranch = ByteBuffer.allocate(6 + datum.length)
                .put((byte) 0)
                .putInt(4)
                .put((byte) 2)
                .put(datum)
                .array();
        ParserProbe probe = ofRegistry();

        assertThat(read(probe, secondBranch)).containsExactly(expected(hit));
        assertThat(read(probe, avro(3, EncodedRequests.record(hit)))).containsExactly("unknown_schema");
        assertThat(probe.explanation()).contains("PROTOBUF");
    }

    @Test
    void aRegistryThatIsDownIsWaitedFor() {
        failuresLeft.set(2);

        assertThat(read(ofRegistry(), avro(1, EncodedRequests.record(hit)))).containsExactly(expected(hit));
        assertThat(asked).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100_001})
    void underAutoItNamesTheSetting(int id) {
        ParserProbe probe = ParserProbe.of(ParserProbe.AUTO, "ip");

        assertThat(read(probe, avro(id, EncodedRequests.record(hit))))
                .isNotEmpty()
                .allMatch(reason -> reason.matches("[a-z_]+"));
        assertThat(probe.explanation()).contains("format.type to avro").doesNotContain("log_format");
    }
}
