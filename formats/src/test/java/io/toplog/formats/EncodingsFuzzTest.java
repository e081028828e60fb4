package io.toplog.formats;

import static io.toplog.formats.EncodedRequests.FIELDS;
import static io.toplog.formats.EncodedRequests.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.settings.AvroSchemas;
import io.toplog.formats.LogSample.Hit;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The damage test and the fuzzer for what is not a line of a known format. {@code -Dtoplog.fuzz.seconds=120} is the long form. */
class EncodingsFuzzTest {
    private static final int ROUNDS = 500;

    enum Encoding {
        PROTOBUF,
        OTLP_JSON,
        AVRO,
        BATCH,
        REGEXP
    }

    private final Random random = new Random(11);
    private final long end = System.nanoTime()
            + Duration.ofSeconds(Integer.getInteger("toplog.fuzz.seconds", 0)).toNanos();

    private static ParserProbe probe(Encoding encoding) {
        return switch (encoding) {
            case AVRO ->
                ParserProbe.timed(
                        EncodedRequests.avroFormat(new AvroSchemas.Given(EncodedRequests.SCHEMA.toString())), FIELDS);
            case REGEXP -> ParserProbe.ofJob("""
                    format:
                      regexp: '^(?P<time>\\S+) (?P<method>[A-Z]+) (?P<path>\\S+) from (?P<ip>\\S+): (?P<status>\\d+), (?P<bytes>\\d+) "(?P<user_agent>[^"]*)"$'
                    """, true, FIELDS);
            default -> ParserProbe.timed(ParserProbe.AUTO, FIELDS);
        };
    }

    private List<Hit> hits(Encoding encoding) {
        return Stream.generate(() -> Hit.random(random))
                .limit(encoding == Encoding.AVRO || encoding == Encoding.REGEXP ? 1 : 3)
                .toList();
    }

    private byte[] write(Encoding encoding, List<Hit> hits) {
        Map<String, String> parts = hits.get(0).parts();
        return switch (encoding) {
            case AVRO -> EncodedRequests.avro(random.nextInt(2), EncodedRequests.record(hits.get(0)));
            case REGEXP ->
                "%s %s %s from %s: %s, %s \"%s\""
                        .formatted(Stream.of("iso", "method", "path", "ip", "status", "bytes", "agent")
                                .map(parts::get)
                                .toArray())
                        .getBytes(UTF_8);
            case BATCH ->
                hits.stream()
                        .map(LogSample.AZURE::line)
                        .collect(Collectors.joining(",", "{\"records\":[", "]}"))
                        .getBytes(UTF_8);
            default ->
                EncodedRequests.otlp(
                        EncodedRequests.logs(List.of(hits.stream()
                                .map(hit -> EncodedRequests.logRecord(hit, random.nextBoolean()))
                                .toList())),
                        encoding == Encoding.OTLP_JSON);
        };
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatIsCutOffSaysSoAndGivesNoFalseValue(Encoding encoding) {
        ParserProbe probe = probe(encoding);
        for (int round = 0; round < ROUNDS || System.nanoTime() < end; round++) {
            List<Hit> hits = hits(encoding);
            byte[] value = write(encoding, hits);
            List<String> truth = hits.stream().map(EncodedRequests::expected).toList();
            assertThat(read(probe, value)).isEqualTo(truth);

            List<ParserProbe.Outcome> outcomes = probe.readAll(value, 0, 1 + random.nextInt(value.length - 1));
            int events = 0;
            for (ParserProbe.Outcome outcome : outcomes) {
                if (outcome.reason().isEmpty()) {
                    Hit hit = hits.get(events++);
                    assertThat(outcome.time()).isEqualTo(hit.millis());
                    for (int slot = 0; slot < FIELDS.length; slot++) {
                        assertThat(outcome.values().get(slot))
                                .isSubsetOf(hit.parts().get(FIELDS[slot]));
                    }
                }
            }
            assertThat(events == hits.size() || events < outcomes.size())
                    .as("%s of %s", outcomes, truth)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void survivesAnyBytes(Encoding encoding) {
        ParserProbe probe = probe(encoding);
        int events = 0;
        for (int round = 0; round < ROUNDS || System.nanoTime() < end; round++) {
            byte[] value = write(encoding, hits(encoding));
            value = random.nextBoolean() ? value : FormatContractTest.mutate(new String(value, UTF_8), random);
            for (int edits = random.nextInt(4); edits > 0 && value.length > 0; edits--) {
                int at = random.nextInt(value.length);
                // A run of high bytes is a huge length or count.
                Arrays.fill(value, at, Math.min(value.length, at + 1 + random.nextInt(2) * random.nextInt(10)), (byte)
                        (random.nextBoolean() ? 0xfe : random.nextInt(256)));
            }
            try {
                events += probe.readAll(value, 0, value.length).stream()
                                .anyMatch(outcome -> outcome.reason().isEmpty())
                        ? 1
                        : 0;
                probe.parser.describe(value, round % 3);
                probe.parser
                        .takeBadRecord()
                        .ifPresent(bad -> assertThat(bad.explanation()).matches("[ -~\n]*"));
            } catch (RuntimeException e) {
                throw new AssertionError(HexFormat.of().formatHex(value), e);
            }
        }
        assertThat(events).isPositive();
    }
}
