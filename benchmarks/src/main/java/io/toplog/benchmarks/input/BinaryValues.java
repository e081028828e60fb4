package io.toplog.benchmarks.input;

import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import io.toplog.sandbox.traffic.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** Requests as Avro and as OTLP's protobuf, written by their own libraries. */
final class BinaryValues {
    private static final Schema SCHEMA = SchemaBuilder.record("Request")
            .fields()
            .requiredLong("timestamp")
            .requiredString("ip")
            .requiredString("method")
            .requiredString("host")
            .requiredString("path")
            .requiredInt("status")
            .requiredLong("bytes")
            .requiredDouble("request_time")
            .requiredString("user_agent")
            .endRecord();
    private static final GenericDatumWriter<GenericRecord> WRITER = new GenericDatumWriter<>(SCHEMA);

    private BinaryValues() {}

    static String avroSettings() {
        try {
            Path file = Files.writeString(Files.createTempFile("request", ".avsc"), SCHEMA.toString());
            file.toFile().deleteOnExit();
            return "format: {type: avro, schema: '" + file + "'}";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] avro(Request request) {
        List<Object> values = List.of(
                request.time(),
                request.ip(),
                request.method(),
                request.host(),
                request.path(),
                request.status(),
                (long) request.bytes(),
                Double.valueOf(ServerLines.seconds(request)),
                request.userAgent());
        GenericRecord record = new GenericData.Record(SCHEMA);
        for (int index = 0; index < values.size(); index++) {
            record.put(index, values.get(index));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            WRITER.write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** Each request has the attributes of the semantic conventions, or its line of an access log as its body. */
    static byte[] otlp(List<Request> requests, boolean asLines) {
        ScopeLogs.Builder scope = ScopeLogs.newBuilder();
        for (Request request : requests) {
            LogRecord.Builder record = scope.addLogRecordsBuilder().setObservedTimeUnixNano(request.time() * 1_000_000);
            if (asLines) {
                record.setBody(AnyValue.newBuilder().setStringValue(request.accessLog()))
                        .addAttributes(text("log.file.name", "access.log"));
            } else {
                record.setTimeUnixNano(request.time() * 1_000_000)
                        .addAttributes(text("client.address", request.ip()))
                        .addAttributes(text("http.request.method", request.method()))
                        .addAttributes(text("server.address", request.host()))
                        .addAttributes(text("url.path", request.path()))
                        .addAttributes(whole("http.response.status_code", request.status()))
                        .addAttributes(whole("http.response.body.size", request.bytes()))
                        .addAttributes(text("user_agent.original", request.userAgent()));
            }
        }
        Resource.Builder resource = Resource.newBuilder()
                .addAttributes(text("service.name", "shop"))
                .addAttributes(text("host.name", "web-1"));
        return LogsData.newBuilder()
                .addResourceLogs(ResourceLogs.newBuilder().setResource(resource).addScopeLogs(scope))
                .build()
                .toByteArray();
    }

    private static KeyValue text(String name, String value) {
        return KeyValue.newBuilder()
                .setKey(name)
                .setValue(AnyValue.newBuilder().setStringValue(value))
                .build();
    }

    private static KeyValue whole(String name, long value) {
        return KeyValue.newBuilder()
                .setKey(name)
                .setValue(AnyValue.newBuilder().setIntValue(value))
                .build();
    }
}
