package io.toplog.integration.dashboard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.fixture.Programs;
import io.toplog.core.fixture.SharedData;
import io.toplog.core.result.ResultJson;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.process.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The report as a browser shows it. */
@Execution(ExecutionMode.SAME_THREAD)
@Slow
class ReportIT {
    private static final Pattern REPLIES = Pattern.compile("id=\"replies\">([^<]*)<");
    private static final Pattern LINE = Pattern.compile(
            "(?<ip>\\S+) \\S+ \\S+ \\[(?<day>\\d+)/[^]]+] \"\\S+ (?<path>[^ ?]+)[^\"]*\" (?<status>\\d+) (?<bytes>\\S+) \"(?:https?://(?<site>[^/:?\"]+))?.*");

    @TempDir
    static Path folder;

    private static Browser browser;

    @BeforeAll
    static void start() throws IOException {
        Browser.need();
        browser = Browser.start(folder);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void raisesNoErrorAndLoadsNothing() {
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.number("performance.getEntriesByType('resource').length"))
                .isZero();
    }

    static JsonNode replies(String html) {
        try {
            return ResultJson.MAPPER.readTree(
                    REPLIES.matcher(html).results().findFirst().orElseThrow().group(1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path open(Object... arguments) {
        Path report = folder.resolve(Names.unique("report") + ".html");
        Toplog.inThisJvm(Stream.concat(Stream.of("report", "-o", report), Stream.of(arguments))
                        .toArray())
                .succeeded();
        browser.driver().get(report.toUri().toString());
        browser.awaitPart("h1", "eport");
        return report;
    }

    private static long number(String text) {
        return Long.parseLong(text.replaceAll("\\D", ""));
    }

    /** The keys of a list's table in their order, with the numbers of one column. */
    private static Map<String, Long> shown(String list, String column) {
        List<String> keys = browser.texts("#list-" + list + " tbody td.subject .key");
        List<?> cells = (List<?>) browser.driver()
                .executeScript(
                        "return [...document.querySelectorAll(arguments[0])].map(cell => cell.querySelector('[title]')?.title ?? cell.innerText)",
                        "#list-" + list + " tbody td[data-label=" + column + "]");
        Map<String, Long> rows = new LinkedHashMap<>();
        IntStream.range(0, keys.size())
                .forEach(row -> rows.put(keys.get(row), number(cells.get(row).toString())));
        assertThat(rows).as(list).isNotEmpty();
        return rows;
    }

    private static void assertTop(String list, Map<String, Long> counts) {
        Map<String, Long> rows = shown(list, "Requests");
        assertThat(counts).as(list).containsAllEntriesOf(rows);
        assertThat(List.copyOf(rows.values()))
                .as(list)
                .isEqualTo(counts.values().stream()
                        .sorted(Comparator.reverseOrder())
                        .limit(20)
                        .toList());
    }

    private static Map<String, Long> counts(Stream<Matcher> lines, String field) {
        return lines.filter(line -> line.group(field) != null)
                .collect(Collectors.groupingBy(line -> line.group(field), TreeMap::new, Collectors.counting()));
    }

    private static long bytes(Matcher line) {
        return Long.parseLong(line.group("bytes").replace("-", "0"));
    }

    @Test
    void aRealLogEqualsARecount() throws IOException {
        Path log = SharedData.file("apache-combined.log");
        List<Matcher> lines = Files.readAllLines(log, ISO_8859_1).stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .toList();
        assertThat(lines).hasSize(10_000);
        Path report = open(log, "--zone", "UTC");

        assertThat(browser.texts("#span")).containsExactly("17 May 2015, 10:05 – 20 May 2015, 21:06 UTC");
        List<String> figures = browser.texts("#headline .figures dd");
        assertThat(number(figures.get(0))).isEqualTo(lines.size());
        assertThat(figures.get(2)).startsWith("≈");
        assertThat(number(figures.get(2)))
                .isCloseTo(counts(lines.stream(), "ip").size(), withinPercentage(2));
        assertThat(number(figures.get(5)))
                .isEqualTo(lines.stream().mapToLong(ReportIT::bytes).sum());
        assertThat(browser.texts(".days b").stream().map(ReportIT::number))
                .containsExactlyElementsOf(counts(lines.stream(), "day").values());
        assertTop("top_ips", counts(lines.stream(), "ip"));
        assertThat(lines.stream()
                        .collect(Collectors.groupingBy(
                                line -> line.group("ip"), Collectors.summingLong(ReportIT::bytes))))
                .containsAllEntriesOf(shown("top_ips", "Bytes"));
        assertTop("statuses", counts(lines.stream(), "status"));
        assertTop(
                "missing_pages",
                counts(lines.stream().filter(line -> line.group("status").equals("404")), "path"));
        Map<String, Long> sites = counts(lines.stream(), "site");
        sites.keySet().removeAll(Set.of("semicomplete.com", "www.semicomplete.com"));
        assertTop("referring_sites", sites);
        Map<String, Long> routes = shown("routes", "Requests");
        routes.keySet().removeIf(route -> route.contains("{"));
        assertThat(counts(lines.stream(), "path")).containsAllEntriesOf(routes);
        assertThat(shown("server_errors", "Requests"))
                .isEqualTo(lines.stream()
                        .filter(line -> line.group("status").startsWith("5"))
                        .collect(Collectors.groupingBy(
                                line -> line.group("path") + " | " + line.group("status"), Collectors.counting())));
        assertThat(shown("networks", "Requests").values().stream()
                        .mapToLong(count -> count)
                        .sum())
                .isEqualTo(lines.size());

        assertThat(Files.getPosixFilePermissions(report)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(browser.texts("button, input, select, a:not([href^='#'])")).isEmpty();
        assertThat(browser.number(
                        "[...document.links].filter(link => document.getElementById(link.hash.slice(1))).length"))
                .isPositive()
                .isEqualTo(browser.number("document.links.length"));
        assertThat(browser.barriers()).isEmpty();
        browser.setScreen(390, true);
        assertThat(browser.number("document.documentElement.scrollWidth")).isLessThanOrEqualTo(390);
        browser.setScreen(1280, false);
    }

    /** Its visitors, its files, which have a method and a query, and its browsers are other things than the lists' keys. */
    @Test
    void aRealLogEqualsGoAccessWhereBothMeanTheSame() throws IOException {
        Path log = SharedData.file("apache-combined.log");
        Path json = folder.resolve("goaccess.json");
        Child.run(
                "goaccess",
                new ProcessBuilder(
                        Programs.need("goaccess"),
                        log.toString(),
                        "--no-global-config",
                        "--log-format=COMBINED",
                        "--no-progress",
                        "--max-items=5000",
                        "-o",
                        json.toString()),
                folder.resolve("goaccess.out"));
        JsonNode theirs = ResultJson.MAPPER.readTree(Files.readString(json, ISO_8859_1));
        open(log, "--zone", "UTC");

        List<String> figures = browser.texts("#headline .figures dd");
        assertThat(number(figures.get(0)))
                .isEqualTo(theirs.at("/general/valid_requests").asLong());
        assertThat(number(figures.get(5)))
                .isEqualTo(theirs.at("/general/bandwidth").asLong());
        assertThat(browser.texts(".days b").stream().map(ReportIT::number))
                .containsExactlyElementsOf(
                        panel(theirs.at("/visitors/data").valueStream(), "hits").values());
        assertTop("top_ips", panel(theirs.at("/hosts/data").valueStream(), "hits"));
        assertThat(panel(theirs.at("/hosts/data").valueStream(), "bytes"))
                .containsAllEntriesOf(shown("top_ips", "Bytes"));
        assertTop(
                "statuses",
                panel(
                        theirs.at("/status_codes/data")
                                .valueStream()
                                .flatMap(kind -> kind.path("items").valueStream()),
                        "hits"));
        assertThat(panel(theirs.at("/referring_sites/data").valueStream(), "hits"))
                .containsAllEntriesOf(shown("referring_sites", "Requests"));
        assertThat(number(browser.texts("#list-missing_pages .total").get(0)))
                .isEqualTo(theirs.at("/not_found/metadata/hits/total/value").asLong());
    }

    private static Map<String, Long> panel(Stream<JsonNode> rows, String measure) {
        return rows.collect(Collectors.toMap(
                row -> row.path("data").asText().split(" ", -1)[0],
                row -> row.at("/" + measure + "/count").asLong(),
                Long::sum,
                TreeMap::new));
    }

    @Test
    void hostileKeysStayText() throws IOException {
        List<String> keys = List.of(
                "/</script><script>document.title='taken'</script>",
                "/<!--<script>",
                "/</SCRIPT/>",
                "/-->]]></style>",
                "/<img/src=x/onerror=document.title='taken'>",
                "/\"'`${1}\\u003c%s$1",
                "/&lt;b&gt;",
                "/__proto__");
        List<String> lines = keys.stream()
                .map(key -> ResultJson.MAPPER
                        .valueToTree(Map.of(
                                "@timestamp",
                                "2026-01-15T10:00:00Z",
                                "ip",
                                "192.0.2.1",
                                "path",
                                key,
                                "status",
                                404,
                                "host",
                                key,
                                "user_agent",
                                key))
                        .toString())
                .toList();
        open(Files.write(folder.resolve("<!--<script>.log"), lines), "--filter", "path!=</script>");

        assertThat(shown("missing_pages", "Requests")).containsOnlyKeys(keys);
        assertThat(browser.texts(".facts .key")).containsExactly("<!--<script>.log", "path!=</script>");
        assertThat(browser.driver().getTitle()).startsWith("Traffic report");
        assertThat(browser.number("document.querySelectorAll('script').length")).isEqualTo(2);
        assertThat(browser.number("document.querySelectorAll('img').length")).isZero();
    }

    @Test
    void aTimeIsFilteredAndCompared() throws IOException {
        Path log = SharedData.file("apache-combined.log");
        Map<String, Long> days = counts(
                Files.readAllLines(log, ISO_8859_1).stream()
                        .map(LINE::matcher)
                        .filter(line -> line.matches() && line.group("status").equals("404")),
                "day");
        open(
                log,
                "--zone",
                "UTC",
                "--from",
                "2015-05-19",
                "--to",
                "2015-05-20",
                "--filter",
                "status=404",
                "--compare",
                "1d");

        assertThat(browser.texts("#span")).containsExactly("19 May 2015 UTC");
        assertThat(browser.texts("#headline .figures > div"))
                .contains("Requests " + days.get("19") + " in all")
                .anyMatch(figure -> figure.startsWith("Change") && figure.endsWith(" " + days.get("18") + " before"));
    }

    @Test
    void aPipeGetsTheStandardLists() {
        String line = "192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] \"GET /a HTTP/1.1\" 200 5\n";
        JsonNode views = replies(Toplog.command("report", "-", "-o", "-")
                        .stdin(line.repeat(3))
                        .run()
                        .succeeded()
                        .stdout())
                .path("views");

        assertThat(views.at("/1/aggregation").asText()).isEqualTo("top_ips");
        assertThat(views.at("/1/buckets/0/doc_count").asInt()).isEqualTo(3);
    }

    @Test
    void aLogIsNeverOverwritten() throws IOException {
        String line = "192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] \"GET /a HTTP/1.1\" 200 5\n";
        Path log = Files.writeString(folder.resolve("access.log"), line);
        Toplog.Outcome outcome =
                Toplog.inThisJvm("report", "-o", log, Files.writeString(folder.resolve("access.log.1"), line));

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.stderr()).contains("it exists, and is no report");
        assertThat(log).hasContent(line);
    }
}
