package io.toplog.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.NamedRanges;
import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.Alerting;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.text.Secrets;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordParserTest {

    private static final String EVENT = "{\"ip\":\"192.0.2.1\"}";

    @Test
    void talliesBadRecordsByReasonAndPosition() {
        ParserProbe reading = ParserProbe.of(ParserProbe.AUTO, "ip");
        EventBatch batch = reading.batch;
        List<String> records = Arrays.asList(EVENT, null, "", "{\"ip\":\"192.0", "null", "[]", "\u00ff\u00fe", EVENT);
        for (int offset = 0; offset < records.size(); offset++) {
            String record = records.get(offset);
            if (record == null) {
                reading.parser.rejectEmpty(offset, batch);
            } else {
                reading.parser.parse(record.getBytes(ISO_8859_1), 0, record.length(), offset, batch);
            }
        }

        assertThat(IntStream.range(0, batch.size())
                        .mapToObj(event -> batch.offset(event) + " "
                                + batch.column(0).text(batch.column(0).first(event))))
                .containsExactly("0 192.0.2.1", "7 192.0.2.1");
        assertThat(IntStream.range(0, batch.rejected())
                        .mapToObj(index -> batch.rejectedOffset(index) + " " + batch.rejectedReason(index)))
                .containsExactly(
                        "1 empty", "2 empty", "3 malformed_json", "4 wrong_format", "5 wrong_format", "6 wrong_format");
    }

    @ParameterizedTest
    @CsvSource({
        "2001:0DB8:0:0:0:0:0:1, 2001:db8::1",
        "::ffff:192.0.2.1, 192.0.2.1",
        "192.0.2.1:80, 192.0.2.1",
        "\\u003192.0.2.01, 192.0.2.1",
        "Crawler.example.com, Crawler.example.com"
    })
    void anAddressHasOneSpelling(String written, String expected) {
        assertThat(ParserProbe.of(ParserProbe.AUTO, "ip").show("{\"ip\":\"" + written + "\"}"))
                .isEqualTo(expected);
    }

    @Test
    void noPaddedOctetPassesTheQuickCheck() {
        ParserProbe reading = ParserProbe.of(ParserProbe.AUTO, "ip");
        List<String> octets = List.of("0", "7", "00", "07", "10", "007", "010", "100", "205");
        Random random = new Random(4);
        for (int round = 0; round < 10_000; round++) {
            List<String> parts =
                    random.ints(4, 0, octets.size()).mapToObj(octets::get).toList();
            List<String> plain =
                    parts.stream().map(part -> Integer.valueOf(part).toString()).toList();

            assertThat(reading.show("{\"ip\":\"" + String.join(".", parts) + "\"}"))
                    .isEqualTo(String.join(".", plain));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'http.client.ip':'A'}", "{'http':{'client':{'ip':'A'}}}", "{'http':{'client.ip':'A'}}"})
    void aDottedNameFindsAnyMix(String record) {
        assertThat(ParserProbe.of(ParserProbe.AUTO, "http.client.ip").show(record.replace('\'', '"')))
                .isEqualTo("A");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
                    10.0.0.5;      "203.0.113.3, 192.0.2.1, 10.0.0.9";       192.0.2.1|192.0.2.0/24
                    198.51.100.2;  "203.0.113.3";                            198.51.100.2|198.51.100.0/24
                    10.0.0.5:80;   ["203.0.113.3","192.0.2.1:5,,10.0.0.9"];  192.0.2.1|192.0.2.0/24
                    10.0.0.5;      "[2001:DB8:1:2:3::4]:5";                  2001:db8:1:2:3::4|2001:db8:1:2::/64
                    10.0.0.5;      "10.0.1.7, 10.0.0.9";                     10.0.1.7|10.0.1.0/24
                    10.0.0.5;      "203.0.113.3, unknown, 10.0.0.9";         10.0.0.9|10.0.0.0/24
                    10.0.0.5;      null;                                     10.0.0.5|10.0.0.0/24
                    proxy.example; "203.0.113.3";                            proxy.example|~
                    """)
    void believesTrustedProxiesOnly(String peer, String header, String expected) {
        Map<String, DerivedField> derived = new LinkedHashMap<>();
        derived.put("client", new DerivedField.Ip("peer", "xff", List.of(new Cidr(0, 0xffff0a000000L, 104))));
        derived.put("net", new DerivedField.Subnet("client", 24, 64));

        assertThat(new ParserProbe(ParserProbe.AUTO, derived, false, List.of("client", "net"))
                        .show("{\"xff\":" + header + ",\"peer\":\"" + peer + "\",\"client\":\"hidden\"}"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "/users/42/orders?x=1, /users/{id}/orders",
        "https://example.com/v2/1/2/, /v2/{id}/{id}/",
        "https://example.com, /",
        "/a/123e4567-e89b-12d3-a456-426614174000, /a/{id}",
        "/a/507f1f77bcf86cd799439011//01ARZ3NDEKTSV4RRFFQ69G5FAV, /a/{id}//{id}",
        "/cafe/a-rather-long-name-with-1/2.png, /cafe/a-rather-long-name-with-1/2.png"
    })
    void aRouteHasNoIdentifiers(String url, String route) {
        ParserProbe reading = new ParserProbe(
                ParserProbe.AUTO, Map.of("route", new DerivedField.Route("url")), false, List.of("route"));

        assertThat(reading.show("{\"url\":\"" + url + "\"}")).isEqualTo(route);
    }

    @Test
    void anEnvelopeKeepsItsFieldsAndItsTimeApart() {
        ParserProbe reading =
                ParserProbe.timed(ParserProbe.inEnvelope(ParserProbe.AUTO), "ip", "envelope.host.name", "host.name");
        String start = "{\"@timestamp\":\"2026-01-15T10:07:00Z\",\"host\":{\"name\":\"web1\"}";

        assertThat(reading.read(start + ",\"message\":\"192.0.2.1 - - " + ParserProbe.TIME
                        + " \\\"GET / HTTP/1.1\\\" 200 1\"}"))
                .isEqualTo(new ParserProbe.Outcome(
                        "", ParserProbe.MILLIS, List.of(List.of("192.0.2.1"), List.of("web1"), List.of())));
        assertThat(reading.show(start + "}")).isEqualTo("missing_envelope");
        assertThat(reading.show(start + ",\"message\":\"{}\"}")).isEqualTo("missing_time");
        assertThat(reading.show(start + ",\"message\":\"192.0")).isEqualTo("malformed_json");
    }

    @Test
    void theTimeCanBeTheEnvelopes() {
        FormatSettings format = ParserProbe.inEnvelope(ParserProbe.pattern("$remote_addr $status"));
        TimeSettings time = new TimeSettings("envelope.time", ZoneId.of("Europe/Paris"), Duration.ZERO);
        Job job = new Job(
                "test",
                null,
                List.of(),
                format,
                time,
                NamedRanges.NONE,
                Map.of(),
                Duration.ZERO,
                null,
                List.of(),
                null,
                null,
                Alerting.NONE,
                Secrets.NONE);
        byte[] record = "{\"message\":\"192.0.2.1 200\",\"time\":\"2026-01-15 11:00:10\"}".getBytes(UTF_8);
        EventBatch batch = new EventBatch(1);

        new RecordParser(job, new FieldLayout(List.of("ip"), true)).parse(record, 0, record.length, 0, batch);

        assertThat(batch.time(0)).isEqualTo(ParserProbe.MILLIS);
    }

    @Test
    void rejectsTimesOutsideItsLimits() {
        ParserProbe reading = ParserProbe.timed(ParserProbe.AUTO, "@timestamp");
        assertThat(reading.show("{\"@timestamp\":\"1969-12-31T23:59:59Z\"}")).isEqualTo("too_old");

        reading.parser.limitTimes(2000, 3000);

        assertThat(Stream.of("1.999", "2", "\"3\"", "3.001", "true", "null")
                        .map(time -> reading.show("{\"@timestamp\":" + time + "}")))
                .containsExactly("too_old", "2", "3", "in_the_future", "bad_time", "missing_time");
    }

    @Test
    void samplesFieldNamesInItsFirstBatchOnly() {
        ParserProbe reading = ParserProbe.timed(ParserProbe.AUTO, "ip");
        reading.read("{\"a\":{\"b\":1},\"c\":2}");
        reading.read("{\"c\":1,\"d\":[2]}");
        assertThat(reading.batch.sampleFields()).containsExactly("a.b", "c", "d");

        reading.batch.reset(reading.batch.origin());
        reading.read(EVENT);

        assertThat(reading.batch.sampleFields()).isEmpty();
    }
}
