package io.toplog.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.management.ThreadMXBean;
import io.toplog.config.address.Cidr;
import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.FormatSettings;
import io.toplog.core.event.EventBatch;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for every format. Each sample is the same request. */
class FormatContractTest {

    private static final String ACCESS = "[2001:DB8::0:1]:5 - - " + ParserProbe.TIME
            + " \"GET /u/42?q HTTP/1.1\" 404 17 \"-\" \"a \\\"b\\\" caf\\xC3\\xA9\"";
    private static final String JSON =
            "{\"n\":[1,{\"x\":-2.5e3},null],\"@timestamp\":\"2026-01-15T11:00:10.000+01:00\","
                    + "\"ip\":\"2001:db8:0::1\",\"t\":0.25,\"path\":\"\\/u/42\",\"status\":404,\"bytes\":\"17\","
                    + "\"user_agent\":\"a \\\"b\\\" caf\\u00e9\"}";
    private static final List<String> FIELDS = List.of("ip", "path", "status", "bytes", "user_agent", "net", "route");
    private static final Map<String, DerivedField> DERIVED = new LinkedHashMap<>();

    static {
        DERIVED.put("client", new DerivedField.Ip("ip", "user_agent", List.of(new Cidr(0, 0, 0))));
        DERIVED.put("net", new DerivedField.Subnet("client", 24, 32));
        DERIVED.put("route", new DerivedField.Route("path"));
    }

    private enum Sample {
        PLAIN_JSON(ParserProbe.format(FormatSettings.Type.JSON), JSON),
        PLAIN_ACCESS(ParserProbe.format(FormatSettings.Type.ACCESS), ACCESS),
        AUTO_JSON(ParserProbe.AUTO, JSON),
        AUTO_ACCESS(ParserProbe.AUTO, ACCESS),
        ENVELOPED_JSON(ParserProbe.inEnvelope(ParserProbe.AUTO), wrap(JSON)),
        ENVELOPED_ACCESS(ParserProbe.inEnvelope(ParserProbe.AUTO), wrap(ACCESS)),
        ALB(
                ParserProbe.format(FormatSettings.Type.ALB),
                "h2 2026-01-15T10:00:10.000123Z app/shop/1 2001:db8::1:443 10.0.0.1:80 0.001 0.020 0.000 404 404 9 17"
                        + " \"GET https://example.com:443/u/42?q HTTP/2.0\" \"a \\\"b\\\" café\" - -"),
        PATTERN(
                ParserProbe.pattern(
                        "$remote_addr $time_local $request $upstream_addr $status|${bytes_sent} $http_user_agent"),
                "2001:db8::1 15/Jan/2026:10:00:10 +0000 GET /u/42?q HTTP/1.1 10.0.0.1:80, 10.0.0.2:80 : 10.0.0.3:80"
                        + " 404|17 a \\x22b\\x22 caf\\xC3\\xA9"),
        JSON_PATTERN(
                ParserProbe.pattern("{\"t\":$msec,\"a\":\"$remote_addr\",\"u\":\"$scheme://$host$request_uri\","
                        + "\"b\":\"$http_user_agent\",\"s\":$status,\"n\":$body_bytes_sent}"),
                "{\"t\":1768471210.000,\"a\":\"2001:db8::1\",\"u\":\"http://example.com/u/42?q\","
                        + "\"b\":\"a \\\"b\\\" café\",\"s\":404,\"n\":17}");

        @SuppressWarnings("ImmutableEnumChecker") // a record of strings and an enum
        final FormatSettings format;

        final String line;

        Sample(FormatSettings format, String line) {
            this.format = format;
            this.line = line;
        }

        ParserProbe reading() {
            return new ParserProbe(format, DERIVED, true, FIELDS);
        }

        private static String wrap(String line) {
            return new JsonMapper()
                    .createObjectNode()
                    .put("@timestamp", "2026-01-15T10:07:00Z")
                    .put("message", line + "\n")
                    .toString();
        }
    }

    @ParameterizedTest
    @EnumSource
    void givesTheSameFieldsAloneTogetherAndDescribed(Sample sample) {
        List<String> expected =
                List.of("2001:db8::1", "/u/42", "404", "17", "a \"b\" café", "2001:db8::/32", "/u/{id}");
        byte[] line = ("\uFEFF" + sample.line + "\r\n").getBytes(UTF_8);
        ParserProbe reading = sample.reading();

        assertThat(reading.read(line))
                .isEqualTo(new ParserProbe.Outcome(
                        "", ParserProbe.MILLIS, expected.stream().map(List::of).toList()));
        assertThat(reading.batch.sampleFields()).containsAll(FIELDS);
        for (int index = 0; index < FIELDS.size(); index++) {
            List<String> value = List.of(expected.get(index));
            assertThat(new ParserProbe(sample.format, DERIVED, false, List.of(FIELDS.get(index))).read(line))
                    .isEqualTo(new ParserProbe.Outcome("", EventBatch.NO_TIME, List.of(value)));
            assertThat(reading.parser.describe(line, 0)).containsEntry(FIELDS.get(index), value);
        }
    }

    @ParameterizedTest
    @EnumSource
    void countsNoWordOfAnotherKindOfLine(Sample sample) {
        ParserProbe reading = ParserProbe.of(sample.format, "ip");

        assertThat(List.of(
                        "hello",
                        "it was a line of some other kind",
                        "2026/01/15 10:00:10 [error] 7#7: *1 open() \"/a\" failed",
                        "Jan 15 10:00:10 web1 sshd[7]: Invalid user - from 192.0.2.1"))
                .allSatisfy(line -> assertThat(reading.show(line)).isEqualTo("wrong_format"));
        assertThat(reading.show(" \r\n")).isEqualTo("empty");
        assertThat(reading.show(sample.line + " ".repeat(1 << 20))).isEqualTo("too_large");
    }

    @ParameterizedTest
    @EnumSource
    void aLineThatIsCutAnywhereGivesNoPartOfAnAddressPathOrStatus(Sample sample) {
        ParserProbe reading = sample.reading();
        byte[] line = sample.line.getBytes(UTF_8);
        List<List<String>> whole = reading.read(line).values();
        for (int length = 0; length < line.length; length++) {
            ParserProbe.Outcome cut = reading.read(line, 0, length);
            if (cut.reason().isEmpty()) {
                assertThat(cut.time()).isEqualTo(ParserProbe.MILLIS);
                for (int slot = 0; slot < 3; slot++) {
                    assertThat(cut.values().get(slot)).isSubsetOf(whole.get(slot));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMutatedLineReadsTheSameWhateverIsAroundItOrCameBefore(Sample sample) {
        Random random = new Random(sample.name().hashCode());
        ParserProbe alone = sample.reading();
        ParserProbe surrounded = sample.reading();
        byte[] original = sample.line.getBytes(UTF_8);
        int accepted = 0;
        for (int round = 0; round < 6000; round++) {
            byte[] line = mutate(sample.line, random);
            int from = random.nextInt(12);
            byte[] buffer =
                    noise(from + line.length + random.nextInt(20), random).getBytes(ISO_8859_1);
            System.arraycopy(line, 0, buffer, from, line.length);
            surrounded.parser.parse(original, 0, original.length, 0, surrounded.batch);
            surrounded.batch.reset(surrounded.batch.origin());

            List<ParserProbe.Outcome> outcome = alone.readAll(line, 0, line.length);
            assertThat(surrounded.readAll(buffer, from, line.length))
                    .as(new String(line, ISO_8859_1))
                    .isEqualTo(outcome);
            if (round % 50 == 0) {
                assertThat(alone.parser.describe(Arrays.copyOfRange(buffer, from, from + line.length), 0))
                        .isEqualTo(alone.parser.describe(line, 0));
            }
            accepted += outcome.stream().anyMatch(each -> each.reason().isEmpty()) ? 1 : 0;
        }
        assertThat(accepted).isBetween(100, 5900);
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(60)
    void aMegabyteOfOneSeparatorIsReadWithoutGoingBack(Sample sample) {
        ParserProbe reading = sample.reading();
        for (String unit : List.of("\\", "\\\"", "\" ", "]", " ", "[", "0", ",")) {
            for (int quarter = 0; quarter < 4; quarter++) {
                String line = sample.line.substring(0, sample.line.length() * quarter / 4) + unit.repeat(500_000);
                assertThat(reading.show(line)).doesNotContain("too_large");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void allocatesNothingPerRecord(Sample sample) {
        ParserProbe reading = sample.reading();
        Random random = new Random(5);
        byte[][] lines = new byte[500][];
        Arrays.setAll(lines, index -> index % 2 == 0 ? sample.line.getBytes(UTF_8) : mutate(sample.line, random));
        // Several lines may start with a header, which is read as text.
        Arrays.setAll(
                lines,
                index -> new String(lines[index], ISO_8859_1)
                        .replaceAll("[\n#]", " ")
                        .getBytes(ISO_8859_1));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 10; round++) {
            reading.batch.reset(reading.batch.origin());
            long before = threads.getCurrentThreadAllocatedBytes();
            for (byte[] line : lines) {
                reading.parser.parse(line, 0, line.length, 0, reading.batch);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }

    static byte[] mutate(String sample, Random random) {
        StringBuilder line = new StringBuilder(new String(sample.getBytes(UTF_8), ISO_8859_1));
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            int from = random.nextInt(line.length() + 1);
            int to = random.nextInt(6) == 0 ? line.length() : Math.min(line.length(), from + random.nextInt(4));
            line.replace(from, to, noise(random.nextInt(4), random));
        }
        return line.toString().getBytes(ISO_8859_1);
    }

    private static String noise(int length, Random random) {
        String special = "\"\"\\\\  {}[]:,.-+/?0019uxeZ=;\t#|<%";
        StringBuilder noise = new StringBuilder();
        while (noise.length() < length) {
            noise.append(
                    random.nextInt(5) == 0
                            ? (char) random.nextInt(256)
                            : special.charAt(random.nextInt(special.length())));
        }
        return noise.toString();
    }
}
