package io.toplog.formats;

import static io.toplog.formats.EncodedRequests.FIELDS;
import static io.toplog.formats.EncodedRequests.attribute;
import static io.toplog.formats.EncodedRequests.logs;
import static io.toplog.formats.EncodedRequests.otlp;
import static io.toplog.formats.EncodedRequests.read;
import static io.toplog.formats.EncodedRequests.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.ArrayValue;
import io.opentelemetry.proto.common.v1.KeyValueList;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.toplog.config.settings.FormatSettings;
import io.toplog.formats.LogSample.Hit;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtlpTest {
    @ParameterizedTest
    @CsvSource({"AUTO, false", "AUTO, true", "OTLP, false", "OTLP, true"})
    void batchesOfAnySizeGiveTheirRequests(FormatSettings.Type type, boolean asJson) {
        Random random = new Random(3);
        ParserProbe probe = ParserProbe.timed(ParserProbe.format(type), FIELDS);
        for (int size : List.of(1, 2, 3, 1, 100, 6000, 1)) {
            List<Hit> hits =
                    Stream.generate(() -> Hit.random(random)).limit(size).toList();
            List<LogRecord> records = hits.stream()
                    .map(hit -> EncodedRequests.logRecord(hit, random.nextBoolean()))
                    .toList();
            int cut = random.nextInt(size + 1);

            assertThat(read(probe, otlp(logs(List.of(records.subList(0, cut), records.subList(cut, size))), asJson)))
                    .isEqualTo(hits.stream().map(EncodedRequests::expected).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void attributesOfEveryKindAreFields(boolean asJson) {
        LogRecord first = LogRecord.newBuilder()
                .setSeverityText("WARN")
                .addAttributes(attribute("ok", AnyValue.newBuilder().setBoolValue(false)))
                .addAttributes(attribute("n", AnyValue.newBuilder().setIntValue(Long.MIN_VALUE)))
                .addAttributes(attribute("x", AnyValue.newBuilder().setDoubleValue(0.25)))
                .addAttributes(attribute(
                        "tags",
                        AnyValue.newBuilder()
                                .setArrayValue(ArrayValue.newBuilder()
                                        .addValues(text("é"))
                                        .addValues(text("\"\\")))))
                .setBody(AnyValue.newBuilder()
                        .setKvlistValue(KeyValueList.newBuilder().addValues(attribute("user", text("al")))))
                .build();
        LogRecord second = LogRecord.newBuilder()
                .addAttributes(attribute("service.name", text("own")))
                .setBody(text("hello"))
                .build();
        byte[] value = otlp(logs(List.of(List.of(first, second), List.of(LogRecord.getDefaultInstance()))), asJson);
        ParserProbe probe = ParserProbe.of(
                ParserProbe.AUTO, "service.name", "severity_text", "ok", "n", "x", "tags", "user", "body");

        assertThat(ParserProbe.show(probe.readAll(value, 0, value.length)))
                .isEqualTo(
                        "s0|WARN|false|-9223372036854775808|0.25|é,\"\\|al|~ ; own|~|~|~|~|~|~|hello ; s1|~|~|~|~|~|~|~");
        assertThat(probe.parser.describe(value, 1))
                .containsEntry("body", List.of("hello"))
                .doesNotContainKey("user");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBodyOfBytesIsText(boolean asJson) {
        LogRecord record = LogRecord.newBuilder()
                .setBody(AnyValue.newBuilder().setBytesValue(ByteString.copyFromUtf8("ip=192.0.2.1 a=é")))
                .build();

        assertThat(ParserProbe.of(ParserProbe.AUTO, "ip", "a")
                        .read(otlp(logs(List.of(List.of(record))), asJson))
                        .show())
                .isEqualTo("192.0.2.1|é");
    }

    @Test
    void idsAreInHex() {
        byte[] value = otlp(
                logs(List.of(List.of(LogRecord.newBuilder()
                        .setSpanId(ByteString.fromHex("00ff10a0b0c0d0e0"))
                        .build()))),
                false);

        assertThat(ParserProbe.of(ParserProbe.AUTO, "span_id").read(value).show())
                .isEqualTo("00ff10a0b0c0d0e0");
    }

    @Test
    void otherProtobufNamesTheSetting() {
        ParserProbe probe = ParserProbe.of(ParserProbe.AUTO, "ip");

        assertThat(probe.read(LogRecord.newBuilder()
                                .setSeverityNumberValue(3)
                                .setSeverityText("x")
                                .build()
                                .toByteArray())
                        .reason())
                .isNotEmpty();
        assertThat(probe.explanation()).contains("format.type").doesNotContain("log_format");
    }
}
