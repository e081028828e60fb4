package io.toplog.integration.investigation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.integration.harness.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rises whose cause is hard to find or to spell. Each is 600 events, and the filter that names it must select just those. */
@Slow
class OddCausesIT {
    private static final Instant START = Instant.parse("2026-01-15T12:00:00Z");
    private static final Instant FROM = START.plusSeconds(600);
    private static final Instant TO = START.plusSeconds(1_200);

    @TempDir
    Path folder;

    static Stream<Arguments> attacks() {
        Stream<Arguments> values = Stream.of(
                        "192.0.2.1/8080",
                        "10.0.0.0/8",
                        "@cloudflare",
                        "(missing)",
                        "=${HOME}\u0085\u202e\n",
                        "/" + "é".repeat(4_200))
                .map(value -> Arguments.of("host", value));
        return Stream.concat(
                Stream.concat(values, Stream.of(Arguments.of("host", null))),
                Stream.of("api_key", "client id ", "retries/5", "os(x)", "a=b", "${X}")
                        .map(field -> Arguments.of(field, "k1")));
    }

    @ParameterizedTest(name = "{index} {0}")
    @MethodSource("attacks")
    void theCausesFilterSelectsTheAttack(String field, @Nullable String value) throws IOException {
        Path log = log(field, value);

        JsonNode causes =
                Commands.json("explain", log, "--from", FROM, "--to", TO).get("causes");

        assertThat(causes).hasSize(1);
        assertThat(causes.at("/0/filter")).hasSize(1);
        JsonNode selected = Commands.json(
                "query",
                "--field",
                "attack",
                log,
                "--from",
                START,
                "--to",
                TO,
                "--filter",
                causes.at("/0/filter/0").asText());
        assertThat(selected.get("missing_count").asInt()).isEqualTo(600);
        assertThat(causes.at("/0/share_min").asDouble()).isEqualTo(1);
    }

    @Test
    void aDamagedRecordIsAnEventOnlyIfItIsOneForTheJob() throws IOException {
        Path job = Files.writeString(
                folder.resolve("job.yaml"), "aggregations: {ips: {topk: {field: ip}}, hosts: {topk: {field: host}}}");
        String time = "{\"@timestamp\":\"" + FROM + "\",";
        Path log = Files.write(
                folder.resolve("log.json"),
                List.of(
                        time + "\"id\":1,\"ip\"",
                        time + "\"host\":\"a\",\"id",
                        time + "\"id\":3,\"ip\":\"192.0.2.1\"}"));

        for (String field : List.of("ip", "id", "host")) {
            JsonNode answer =
                    Commands.json("query", "--config", job, "--field", field, log, "--from", FROM, "--to", TO);
            assertThat(List.of(
                            answer.get("total").asInt()
                                    + answer.get("missing_count").asInt(),
                            answer.get("records_rejected").asInt()))
                    .as(field)
                    .containsExactly(2, 1);
        }
    }

    @ParameterizedTest
    @CsvSource({"660, 720, ip~", "640, 680, ip~", "630, 660, host~", "900, 1020, ip~"})
    void theMiddleOfASpikeIsComparedWithTheTimeBeforeIt(int from, int to, String filter) throws IOException {
        Path log = steady(0, 1_800, second -> second < 600 ? List.of() : Collections.nCopies(4, "host"));

        JsonNode causes = Commands.json(
                        "explain",
                        log,
                        "--from",
                        START.plusSeconds(from),
                        "--to",
                        START.plusSeconds(to),
                        "--filter",
                        filter)
                .get("causes");

        assertThat(causes.findValues("filter").toString()).isEqualTo("[[\"host=flood\"]]");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 5})
    void floodsThatShareNoFieldAreEachACause(int floods) throws IOException {
        List<String> fields = List.of("ip", "host", "path", "region", "tenant").subList(0, floods);
        Path log = steady(0, 1_200, second -> second < 600 ? List.of() : fields);

        JsonNode causes =
                Commands.json("explain", log, "--from", FROM, "--to", TO).get("causes");

        assertThat(causes.findValues("filter").stream()
                        .map(filter -> filter.get(0).asText()))
                .containsExactlyInAnyOrderElementsOf(
                        fields.stream().map(field -> field + "=flood").toList());
    }

    @Test
    void aFieldThatNoEventHasIsNoCause() throws IOException {
        Path log = steady(0, 1_200, second -> second < 600 ? List.of() : List.of("tenant"));

        JsonNode causes = Commands.json("explain", log, "--from", FROM, "--to", TO, "--filter", "tenant=flood")
                .get("causes");

        assertThat(causes.findValues("filter").toString()).doesNotContain("!~");
    }

    @Test
    void thePresentOfAGrowingFileIsNotFinal() throws IOException {
        Path log = Files.writeString(
                folder.resolve("log.json"), "{\"@timestamp\":\"" + Instant.now() + "\",\"ip\":\"a\"}\n");

        assertThat(Commands.json("query", "--field", "ip", log, "--from", "now-5m")
                        .get("final")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void aFieldWithoutANameIsPassedOver() throws IOException {
        assertThat(Commands.json("explain", log("", "v"), "--from", FROM, "--to", TO)
                        .get("verdict")
                        .asText())
                .isEqualTo("spread");
    }

    @Test
    void oneEarlierEventShowsNoCause() throws IOException {
        Path log = steady(599, 1_200, second -> List.of());

        assertThat(Commands.json("explain", log, "--from", FROM, "--to", TO).get("causes"))
                .isEmpty();
    }

    /** An event a second, and one more for each field that has the value {@code flood} in that second. */
    private Path steady(int from, int to, IntFunction<List<String>> flooded) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int second = from; second < to; second++) {
            ObjectNode event = JsonNodeFactory.instance
                    .objectNode()
                    .put("@timestamp", START.plusSeconds(second).toString())
                    .put("ip", (20 + second % 10) + ".0.0.1")
                    .put("host", "h" + second % 5)
                    .put("path", "/" + second % 3)
                    .put("region", "r" + second % 2)
                    .put("tenant", "t" + second % 4);
            lines.add(event.toString());
            flooded.apply(second)
                    .forEach(field ->
                            lines.add(event.deepCopy().put(field, "flood").toString()));
        }
        return Files.write(folder.resolve("log.json"), lines);
    }

    /** An event a second for an hour, and in ten minutes of it one more with this value. */
    private Path log(String field, @Nullable String value) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int second = 0; second < 3_600; second++) {
            ObjectNode event = JsonNodeFactory.instance
                    .objectNode()
                    .put("@timestamp", START.plusSeconds(second).toString())
                    .put("ip", (20 + second % 100) + ".0.0.1")
                    .put("host", "10.1.2." + second % 5);
            lines.add(event.toString());
            if (second >= 600 && second < 1_200) {
                lines.add(event.put(field, value).toString());
            }
        }
        return Files.write(folder.resolve("log.json"), lines);
    }
}
