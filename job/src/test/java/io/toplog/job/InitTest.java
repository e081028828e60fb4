package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import io.toplog.config.read.JobFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code init} prints for each kind of log and file name. {@code StandardListsIT} recounts the lists. */
final class InitTest {
    private static final String LINE = "192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] \"GET /a HTTP/1.1\" 200 5";
    private static final String OF_COMMON = "totals top_ips networks routes missing_pages server_errors statuses";

    @TempDir
    Path folder;

    static Stream<Arguments> logs() {
        String timed = "totals top_ips networks routes missing_pages server_errors slowest_routes statuses";
        return Stream.of(
                Arguments.of(LINE, OF_COMMON),
                Arguments.of(LINE.replace("192.0.2.1", "a.example.net"), OF_COMMON.replace(" networks", "")),
                Arguments.of(
                        "shop.example.com:443 " + LINE + " \"http://example.org/\" \"curl/8\"",
                        OF_COMMON + " hosts referring_sites bots browsers"),
                Arguments.of(
                        "Jan 15 10:00:10 lb haproxy[7]: 192.0.2.1:3 [15/Jan/2026:10:00:10.123] in web/a 1/0/2/3/6 200 5 - - ---- 1/1/1/1/0 0/0 \"GET /a HTTP/1.1\"",
                        timed),
                Arguments.of(
                        "1768471210.123      6 192.0.2.1 TCP_MISS/200 5 GET http://example.org/a - HIER_DIRECT/10.0.0.1 text/html",
                        timed + " hosts"),
                Arguments.of(
                        "#Fields: date time c-ip cs-uri-stem sc-status time-taken\n2026-01-15 10:00:10 192.0.2.1 /a 200 6",
                        timed),
                Arguments.of("Time;IP;Status\n2026-01-15 10:00:10;192.0.2.1;200", "totals top_ips networks statuses"),
                Arguments.of("ts=2026-01-15T10:00:10Z path=/a status=ok bytes=few", "totals routes"),
                Arguments.of(
                        "{\"@timestamp\":1768471210,\"ip\":\"192.0.2.1\",\"referer\":\"-\",\"user_agent\":\"\"}",
                        "totals top_ips networks"),
                Arguments.of(
                        "{\"@timestamp\":1768471210,\"id\":\"a\",\"${a}: #\":\"b\"}\n{\"@timestamp\":1768471210,\"id\":\"c\",\"${a}: #\":\"b\"}",
                        "totals top___a____"),
                Arguments.of(
                        "{\"time_local\":\"15/Jan/2026:10:00:10 +0000\",\"remote_addr\":\"192.0.2.1\",\"request_uri\":\"/a?x=1\",\"status\":\"200\"}",
                        OF_COMMON),
                Arguments.of("time,request_time\n2026-01-15T10:00:10Z,0.5", "totals top_request_time"),
                Arguments.of(
                        "time,shop,price\n2026-01-15T10:00:10Z,north,1\n2026-01-15T10:00:11Z,north,1",
                        "totals top_shop"));
    }

    @ParameterizedTest
    @MethodSource("logs")
    void aListIsThereIfTheLogHasItsFields(String text, String lists) throws IOException {
        assertThat(run(write("some.log", text + "\n")).keySet()).containsExactly(lists.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abuse", "alb", "caddy", "cloudflare", "fluent-bit", "nginx-filebeat"})
    void everyLineOfAnExampleCounts(String name) throws IOException {
        Path log = Path.of(System.getProperty("toplog.checkout"), "config/examples", name + ".log");
        Map<String, JsonNode> results = run(log);
        assertThat(Stream.of("totals", "top_ips", "routes", "statuses")
                        .map(list ->
                                requireNonNull(results.get(list)).get("total").asInt()))
                .containsOnly(Files.readAllLines(log).size());
    }

    @Test
    void onlyAPrivatePeerIsTakenForAProxy() throws IOException {
        String forwarded = " \"-\" \"curl/8\" \"203.0.113.9, 198.51.100.7\"\n";
        assertThat(keys(run(write("direct.log", LINE + forwarded)), "top_ips")).containsExactly("192.0.2.1");
        assertThat(keys(
                        run(write(
                                "proxied.log",
                                (LINE.replace("192.0.2.1", "10.0.0.5") + forwarded).repeat(2) + LINE + forwarded)),
                        "top_ips"))
                .containsExactly("198.51.100.7", "192.0.2.1");
    }

    @Test
    void aSiteIsItsOwnIfTheLogServesThePagesThatRefer() throws IOException {
        StringBuilder log = new StringBuilder();
        for (String page : List.of("/a", "/b", "/c")) {
            for (String referer : List.of(
                    "https://www.shop.example" + page,
                    "http://shop.example/",
                    "https://search.example/a",
                    "https://blog.example/x" + page,
                    "-")) {
                log.append(LINE.replace("/a", page) + " \"" + referer + "\" \"curl/8\"\n");
            }
        }
        assertThat(keys(run(write("access.log", log.toString())), "referring_sites"))
                .containsExactly("blog.example", "search.example");
    }

    @Test
    void aFieldThatIsLoggedOnlyLatelyIsFound() throws IOException {
        assertThat(job(write("access.log", (LINE + "\n").repeat(40_000) + LINE + " \"-\" \"curl/8\"\n"))
                        .lists())
                .map(ListSpec::name)
                .contains("bots");
    }

    @Test
    void anEmptyLogGetsTheListsOfTheCombinedFormat() throws IOException {
        assertThat(job(write("access.log", "")).lists())
                .map(ListSpec::name)
                .contains("top_ips", "referring_sites", "browsers");
    }

    @Test
    void howTheLogIsReadGoesIntoTheJobFile() throws IOException {
        String pattern = "'$remote_addr' #${when}: ${request_time}s";
        Path log = write("odd.log", "'192.0.2.1' #2026-01-15 10:00:10: 0.5s\n");
        Job job = job(log, "--pattern", pattern, "--time-field", "when", "--zone", "+05:45");
        assertThat(job.format().pattern()).isEqualTo(pattern);
        assertThat(job.time().field()).isEqualTo("when");
        assertThat(job.time().zone()).hasToString("+05:45");
    }

    @Test
    void whatCannotBeRunIsNotPrinted() throws IOException {
        Path log = write("access.log", LINE);
        Map.of(
                        toplog("init", write("prose.log", "Nothing like a log.\n")), "--pattern",
                        toplog("init", write("timeless.log", "{\"ip\":\"192.0.2.1\",\"at\":1768471210}\n")),
                                "--time-field 'at'",
                        toplog("init", log, "--geoip", folder.resolve("none.mmdb")), "does not exist",
                        toplog("init", folder.resolve("none.log")), "no such file",
                        toplog("init", "-"), "save it as a file")
                .forEach((outcome, message) -> {
                    assertThat(outcome.exit()).isPositive();
                    assertThat(outcome.out()).isEmpty();
                    assertThat(outcome.err()).contains(message).hasLineCount(1).doesNotContain("\\u000a");
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            access.log                                | access.log.1   | access.log
            access.log.2.gz                           | access.log     | access.log.2.gz
            access.log access.log.1 access.log.2.gz   | access.log.3   | access.log*
            access.log access.log-20260114.gz         | error.log      | access.log*
            access.log access.log.1 access.log.2.gz   | access.log.bak | access.log access.log.[0-9]*
            a.log a.log.1 b.log b.log.1 c.log         | d.log          | a.log* b.log* c.log
            web1.log web2.log                         | web3.log       | web1.log web2.log
            u_ex260114.log u_ex260115.log             | other.log      | u_ex*.log*
            a.2026-01-14.log.gz a.2026-01-15.log      | a.error.log    | a.[0-9]*.log*
            a260114.log a260115.log                   | a260115-b.log  | a[0-9][0-9][0-9][0-9][0-9][0-9].log*
            a.log a.log.1                             | a.log.1-shop   | a.log a.log.1
            """)
    void theFilesOfOneLogBecomeAGlob(String named, String beside, String expected) throws IOException {
        write(beside, "other\n");
        List<Object> arguments = new ArrayList<>();
        for (String name : named.split(" ", -1)) {
            arguments.add(Path.of("").toAbsolutePath().relativize(write(name, LINE + arguments.size() + "\n")));
        }
        assertThat(job(arguments.toArray()).files())
                .isEqualTo(Stream.of(expected.split(" ", -1))
                        .map(name -> folder + "/" + name)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a b.log",
                "it's \"so\".log",
                "a\\b.log",
                "a\nsink: b\r.log",
                "a #b: c",
                "a\u001bc\t",
                "null",
                "x-windows.log",
                "%s",
                "a ",
                "..."
            })
    void aNameStaysAName(String name) throws IOException {
        Path log = write(name, LINE + "\n");
        assertThat(job(log).files()).containsExactly(log.toString());
        assertThat(toplog("init", log).out()).doesNotContainPattern("[\\p{Cntrl}&&[^\n]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${HOME}", "$${A:-b}", "a[1]", "a{1,2}", "a?", "a**", "a\\[1", "a\n*"})
    void aWildcardInANameMatchesItselfAlone(String name) throws IOException {
        Path log =
                write(Files.createDirectory(folder.resolve(name)).resolve(name).toString(), LINE + "\n");
        Path rotated = write(log + ".1", LINE + "0\n");
        for (List<Path> named : List.of(List.of(log), List.of(log, rotated))) {
            assertThat(job(named.toArray()).files())
                    .singleElement()
                    .satisfies(glob -> assertThat(Stream.of(
                                            log,
                                            rotated,
                                            log.resolveSibling("a1"),
                                            folder.resolve("a1").resolve(name))
                                    .filter(FileSystems.getDefault().getPathMatcher("glob:" + glob)::matches))
                            .isEqualTo(named));
        }
    }

    private Job job(Object... arguments) throws IOException {
        CommandOutcome init =
                toplog(Stream.concat(Stream.of("init"), Stream.of(arguments)).toArray());
        assertThat(init.exit() + init.err()).isEqualTo("0");
        return JobFile.of(write("job.yaml", init.out()), AdHoc.NONE, Options.forKafka(Map.of()));
    }

    /** In windows, as when the job follows the log, no record may be rejected either. */
    private Map<String, JsonNode> run(Path log) throws IOException {
        job(log);
        Path job = folder.resolve("job.yaml");
        toplog("run", log, "--output=json", "--config", write("windowed.yaml", Files.readString(job) + "windows: 1m\n"))
                .quietJson();
        Map<String, JsonNode> results = new LinkedHashMap<>();
        toplog("run", log, "--output=json", "--config", job)
                .quietJson()
                .forEach(result -> results.put(result.get("aggregation").asText(), result));
        return results;
    }

    private static List<String> keys(Map<String, JsonNode> results, String list) {
        return requireNonNull(results.get(list)).findValuesAsText("key");
    }

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        try (OutputStream out = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            out.write(text.getBytes(UTF_8));
        }
        return file;
    }
}
