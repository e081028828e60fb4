package io.toplog.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.LogsData;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.resource.v1.Resource;
import io.toplog.config.settings.AvroSchemas;
import io.toplog.config.settings.FormatSettings;
import io.toplog.formats.LogSample.Hit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;

/** Requests as OpenTelemetry's and Avro's own libraries write them. */
final class EncodedRequests {
    static final String[] FIELDS = {"ip", "method", "path", "status", "bytes", "user_agent"};

    static final Schema SCHEMA = new Schema.Parser().parse("""
            {"type": "record", "name": "Request", "fields": [
              {"name": "timestamp", "type": {"type": "long", "logicalType": "timestamp-millis"}},
              {"name": "tags", "type": {"type": "array", "items": "string"}},
              {"name": "ip", "type": "string"},
              {"name": "method", "type": {"type": "enum", "name": "Method", "symbols": ["GET", "POST", "DELETE"]}},
              {"name": "headers", "type": {"type": "map", "values": "string"}},
              {"name": "path", "type": "string"},
              {"name": "status", "type": "int"},
              {"name": "bytes", "type": ["null", "long"]},
              {"name": "seconds", "type": "double"},
              {"name": "user_agent", "type": ["null", "string"]}]}
            """);

    private EncodedRequests() {}

    /** What {@link ParserProbe} shows of {@link #FIELDS}, after the time. */
    static String expected(Hit hit) {
        return hit.millis() + " " + Stream.of(FIELDS).map(hit.parts()::get).collect(Collectors.joining("|"));
    }

    static GenericRecord record(Hit hit) {
        Map<String, String> parts = hit.parts();
        return new GenericRecordBuilder(SCHEMA)
                .set("timestamp", hit.millis())
                .set("tags", List.of("é", "\"\n"))
                .set("ip", parts.get("ip"))
                .set(
                        "method",
                        new GenericData.EnumSymbol(SCHEMA.getField("method").schema(), parts.get("method")))
                .set("headers", Map.of("host", parts.get("host")))
                .set("path", parts.get("path"))
                .set("status", Integer.valueOf(parts.get("status")))
                .set("bytes", Long.valueOf(parts.get("bytes")))
                .set("seconds", Double.valueOf(parts.get("seconds")))
                .set("user_agent", parts.get("agent"))
                .build();
    }

    /** With Confluent's framing, if the id is not 0. */
    static byte[] avro(int id, GenericRecord record) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        if (id != 0) {
            out.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
        }
        try {
            new GenericDatumWriter<GenericRecord>(record.getSchema())
                    .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    static KeyValue attribute(String name, AnyValue.Builder value) {
        return KeyValue.newBuilder().setKey(name).setValue(value).build();
    }

    static AnyValue.Builder text(String text) {
        return AnyValue.newBuilder().setStringValue(text);
    }

    private static AnyValue.Builder whole(String digits) {
        return AnyValue.newBuilder().setIntValue(Long.parseLong(digits));
    }

    /** By the semantic conventions, or as the line that a file's reader puts into the body. */
    static LogRecord logRecord(Hit hit, boolean asLine) {
        LogRecord.Builder record = LogRecord.newBuilder().setObservedTimeUnixNano((hit.millis() + 90_000) * 1_000_000);
        Map<String, String> parts = hit.parts();
        return asLine
                ? record.setBody(text(LogSample.COMBINED.line(hit)))
                        .addAttributes(attribute("log.file.name", text("access.log")))
                        .build()
                : record.setTimeUnixNano(hit.millis() * 1_000_000)
                        .setSeverityNumberValue(9)
                        .setBody(text("handled"))
                        .addAttributes(attribute("client.address", text(parts.get("ip"))))
                        .addAttributes(attribute("http.request.method", text(parts.get("method"))))
                        .addAttributes(attribute("url.path", text(parts.get("path"))))
                        .addAttributes(attribute("http.response.status_code", whole(parts.get("status"))))
                        .addAttributes(attribute("http.response.body.size", whole(parts.get("bytes"))))
                        .addAttributes(attribute("user_agent.original", text(parts.get("agent"))))
                        .build();
    }

    /** Each list of records has a resource, whose service is named after its place. */
    static LogsData logs(List<List<LogRecord>> byResource) {
        LogsData.Builder logs = LogsData.newBuilder();
        for (List<LogRecord> records : byResource) {
            logs.addResourceLogs(ResourceLogs.newBuilder()
                    .setResource(Resource.newBuilder()
                            .addAttributes(attribute("service.name", text("s" + logs.getResourceLogsCount()))))
                    .addScopeLogs(ScopeLogs.newBuilder().addAllLogRecords(records)));
        }
        return logs.build();
    }

    static byte[] otlp(LogsData logs, boolean asJson) {
        try {
            return asJson
                    ? JsonFormat.printer()
                            .printingEnumsAsInts()
                            .omittingInsignificantWhitespace()
                            .print(logs)
                            .getBytes(UTF_8)
                    : logs.toByteArray();
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    static FormatSettings avroFormat(AvroSchemas schemas) {
        return new FormatSettings(FormatSettings.Type.AVRO, null, null, Map.of(), List.of(), List.of(), null, schemas);
    }

    static List<String> read(ParserProbe probe, byte[] value) {
        return probe.readAll(value, 0, value.length).stream()
                .map(outcome -> outcome.reason().isEmpty() ? outcome.time() + " " + outcome.show() : outcome.reason())
                .toList();
    }
}
