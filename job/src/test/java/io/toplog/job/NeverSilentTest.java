package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command cannot count as it was asked to, it says. */
class NeverSilentTest {
    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private CommandOutcome run(String log, Object... arguments) throws IOException {
        return toplog(Stream.concat(Stream.of("run", file("a.log", log)), Stream.of(arguments))
                .toArray());
    }

    @Test
    void durationsAreSeconds() throws IOException {
        String log = "op=a duration=850µs\nop=b duration=12.5ms\nop=c duration=1m2s\n";

        JsonNode ranked = run(log, "--field=op", "--order=max(duration)", "--output=json")
                .quietJson()
                .get(0);

        assertThat(ranked.findValuesAsText("key")).containsExactly("c", "b", "a");
        assertThat(ranked.findValues("value")).map(JsonNode::asDouble).containsExactly(62.0, 0.0125, 0.00085);
        assertThat(run(log, "--field=op", "--filter=duration>1", "--output=keys")
                        .out())
                .isEqualTo("c\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--order=max(duration)", "--filter=duration>1", "--agg=sum(duration)", "--agg=p99(duration)"})
    void aFieldWithoutANumberIsReported(String use) throws IOException {
        CommandOutcome outcome = run("op=a duration=slow\nop=b duration=slow\n", "--field=op", use);

        assertThat(outcome.err()).contains("duration", "number");
    }

    @Test
    void valuesThatAreLeftOutOfASumAreCounted() throws IOException {
        CommandOutcome outcome =
                run("ip,size\nx,5\nx,n/a\nx,#VALUE!\nx,7\n", "--field=ip", "--agg=sum(size)", "--output=json");

        assertThat(outcome.json().get(0).findValue("value").asInt()).isEqualTo(12);
        assertThat(outcome.err()).contains("size", "2 ", "number");
    }

    @Test
    void distinctOfTwoFieldsIsRefused() throws IOException {
        CommandOutcome outcome = run("ip=x user_agent=y\n", "--field=ip", "--agg=distinct(ip,user_agent)");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("of a field", "distinct(ip,user_agent)");
    }

    @Test
    void hitsAreSortedByTimeWithoutWindows() throws IOException {
        String log = Stream.of(1, 3, 2)
                .map("192.0.2.%1$s - - [15/Jan/2026:10:00:0%1$s +0000] \"GET / HTTP/1.1\" 200 5\n"::formatted)
                .collect(Collectors.joining());
        Path job = file(
                "job.yaml", "aggregations: {last: {top_hits: {size: 2, sort: {'@timestamp': desc}, _source: [ip]}}}");

        assertThat(run(log, "--config", job, "--output=json").json().get(0).findValuesAsText("ip"))
                .containsExactly("192.0.2.3", "192.0.2.2");
    }

    @Test
    void aHitShowsItsOwnRecordOfABatch() throws IOException {
        Path job = file(
                "job.yaml",
                "format: {records: items}\naggregations: {most: {top_hits: {size: 1, sort: {n: desc}, _source: [id]}}}");

        assertThat(run(
                                "{\"items\":[{\"id\":\"a\",\"n\":1},{\"id\":\"b\",\"n\":9},{\"id\":\"c\",\"n\":2}]}\n",
                                "--config",
                                job,
                                "--output=json")
                        .json()
                        .get(0)
                        .findValuesAsText("id"))
                .containsExactly("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2001:DB8::77", "2001%3Adb8%3A%3A77", "2001:0db8:0:0:0:0:0:77"})
    void anonymizeLeavesNoSecondSpelling(String spelling) throws IOException {
        Path job = file("job.yaml", """
                fields: {visitor: {anonymize: {field: ip, secret: a-long-secret-of-enough-bytes-0123456789}}}
                aggregations: {top: {topk: {field: visitor}, aggs: {some: {top_hits: {size: 1, _source: true}}}}}
                """);

        CommandOutcome outcome = run(
                "2001:db8::77 - - [15/Jan/2026:10:00:10 +0000] \"GET /?me=" + spelling + " HTTP/1.1\" 200 5\n",
                "--config",
                job,
                "--output=json");

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.out()).contains("\"hits\"").doesNotContainIgnoringCase("db8");
    }

    @Test
    void anonymizeWithholdsALineWithAnotherGluedToIt() throws IOException {
        Path job = file("job.yaml", """
        fields: {visitor: {anonymize: {field: ip, secret: a-long-secret-of-enough-bytes-0123456789}}}
        aggregations: {top: {topk: {field: visitor}, aggs: {some: {top_hits: {size: 1, _source: true}}}}}
        """);

        assertThat(run(
                                "2026-01-15T10:00:10Z stdout F {\"ip\":\"192.0.2.1\"}{\"ip\":\"192.0.2.2\"}\n",
                                "--config",
                                job,
                                "--output=json")
                        .out())
                .contains("\"hits\"")
                .doesNotContain("192.0.2.");
    }

    @Test
    void aColumnThatIsAddedUpHasItsMarksRead() throws IOException {
        assertThat(run("ip;betrag;t\nx;1.228;0,5\n", "--field=ip", "--agg=sum(betrag)", "--output=json")
                        .json()
                        .get(0)
                        .findValue("value")
                        .asDouble())
                .isEqualTo(1228);
    }

    @Test
    void anEstimateIsMarkedInATable() throws IOException {
        String log = IntStream.range(0, 2000)
                .mapToObj(n -> "op=" + (n < 10 ? "few" : "many") + " n=" + 1000 * n + "\n")
                .collect(Collectors.joining());

        assertThat(run(log, "--field=op", "--agg=distinct(n)", "--agg=p50(n)", "--agg=sum(n)", "--output=table")
                        .out())
                .containsPattern("many +1,990 +99.5% +≈ [\\d,]+ +≈ [\\d,]+ +1,998,955,000\n")
                .containsPattern("few[^≈]*\n");
    }

    @Test
    void linesMayEndInACarriageReturnAlone() throws IOException {
        assertThat(run("ip,n\rx,1\ry,2\rx,3\r", "--field=ip", "--output=keys").out())
                .isEqualTo("x\ny\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?P<a>((a{1000}){1000}){1000})", "(?P<a>(\\pL{999}){999})"})
    @Timeout(60)
    void anExpressionThatIsTooLargeIsRefused(String regexp) throws IOException {
        for (String job : List.of(
                "format: {regexp: '%s'}\naggregations: {top: {topk: {field: a}}}",
                "aggregations: {top: {filter: {regexp: {a: '%s'}}, topk: {field: a}}}")) {
            CommandOutcome outcome = run("a=1 b=2\n", "--config", file("job.yaml", job.formatted(regexp)));

            assertThat(outcome.exit()).isEqualTo(2);
            assertThat(outcome.err()).contains("too large").doesNotContain("\tat ");
        }
    }

    @Test
    void aRecordOfABatchShowsNoValueThatItsOwnHides() throws IOException {
        Path job = file("job.yaml", """
            format: {records: items}
            fields: {who: {anonymize: {field: client.ip, secret: 0123456789abcdefgh}}}
            aggregations: {top: {topk: {field: who}}}
            """);
        Path log = file("a.log", """
            {"client":{"ip":"192.0.2.4","site":"s"},"items":[{"@timestamp":"2026-01-15T10:00:00Z","client":{"ip":"192.0.2.5"}}]}
            """);

        assertThat(toplog("lines", log, "--config", job).out())
                .contains("\"site\":\"s\"")
                .doesNotContain("192.0.2.");
    }
}
