package io.toplog.integration.dashboard;

import static io.toplog.integration.dashboard.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toplog.integration.harness.Names;
import io.toplog.integration.harness.SharedServers;
import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Filters, added fields and requests in a browser, against a recount of the log. */
@Slow
class ExploringPageIT {

    private static final String JOB = """
            name: %s
            windows: [1m]
            aggregations:
              ips:
                topk: {field: ip, size: 10}
                aggs:
                  paths: {topk: {field: path, size: 5}}
              pairs:
                topk: {fields: [path, status], size: 20}
              referers:
                topk: {field: referer, size: 10, missing: none}
              networks:
                networks: {field: ip, min_share: 0.1}
            sink: {elasticsearch: {url: "%s"}}
            """;

    private static final Instant START = Instant.parse("2026-01-15T12:00:00Z");
    private static final String TIME = "from=2026-01-15T12:10:00Z&to=2026-01-15T12:20:00Z";
    private static final String ODD_PATH = "=${HOME} \"<img src=x>\" &a=+b";
    private static final String TOTAL = "#figures > div:first-child .value";
    private static final String CHIPS = "#chips .chip .key";

    private record Request(
            int second,
            String ip,
            String path,
            int status,
            @Nullable String referer,
            String agent) {
        String line() {
            ObjectNode json = JsonNodeFactory.instance
                    .objectNode()
                    .put("@timestamp", START.plusSeconds(second).toString())
                    .put("ip", ip)
                    .put("path", path)
                    .put("status", status)
                    .put("agent", agent);
            return (referer == null ? json : json.put("referer", referer)).toString();
        }
    }

    private static final List<Request> LOG = log();

    private static Path job;
    private static Browser browser;
    private static Dashboard dashboard;

    /** Even traffic, and for four minutes of the second half a network that asks for one path. */
    private static List<Request> log() {
        Random random = new Random(7);
        List<String> paths = List.of("/", "/cart", "/search", ODD_PATH);
        List<Request> log = new ArrayList<>();
        for (int second = 0; second < 1_260; second++) {
            for (int each = 0; each < 4; each++) {
                log.add(new Request(
                        second,
                        "192.0.2." + random.nextInt(8),
                        paths.get(random.nextInt(4)),
                        random.nextInt(5) == 0 ? 500 : 200,
                        new String[] {null, "none", "https://example.com/"}[random.nextInt(3)],
                        "agent " + random.nextInt(3)));
            }
            for (int each = 0; second >= 840 && second < 1_080 && each < 12; each++) {
                String ip = "198.18.16." + random.nextInt(256);
                log.add(new Request(second, ip, "/search", 200, null, "agent " + random.nextInt(3)));
            }
        }
        return log;
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Browser.need();
        job = Files.writeString(
                folder.resolve("job.yaml"),
                JOB.formatted(
                        Names.unique("exploring"), SharedServers.elasticsearch().url()));
        Path log = Files.write(
                folder.resolve("log.json"), LOG.stream().map(Request::line).toList());
        Toplog.Running serving = Toplog.command("serve", "--config", job, "--port", 0, "--explore", log)
                .start();
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
        browser = Browser.start(folder);
        dashboard = Dashboard.of(serving);
    }

    @AfterAll
    static void stop() {
        if (dashboard != null) {
            browser.close();
            dashboard.close();
        }
    }

    @AfterEach
    void raisesNoErrorInTheBrowser() {
        browser.setScreen(1280, false);
        assertThat(browser.complaints()).isEmpty();
    }

    private static void open(String view) {
        browser.driver().get(dashboard.url() + "&zone=utc&" + TIME + view);
        browser.awaitView();
    }

    private static String filter(String condition) {
        return "&filter=" + URLEncoder.encode(condition, UTF_8);
    }

    private static List<Request> recount(Predicate<Request> test) {
        return LOG.stream()
                .filter(request -> request.second >= 600 && request.second < 1_200 && test.test(request))
                .toList();
    }

    private static String spelled(long count) {
        return String.format(Locale.US, "%,d", count);
    }

    private static void awaitTotal(Predicate<Request> test) {
        assertThat(recount(test)).isNotEmpty();
        browser.awaitTexts(TOTAL, spelled(recount(test).size()));
    }

    private static void awaitPanel(String list, Predicate<Request> test, Function<Request, String> key) {
        Map<String, Long> counts = recount(test).stream().collect(Collectors.groupingBy(key, Collectors.counting()));
        browser.awaitTexts(
                "[data-id='" + list + "'] .top li",
                counts.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
                                .thenComparing(Map.Entry.comparingByKey()))
                        .limit(5)
                        .map(entry -> entry.getKey() + " " + spelled(entry.getValue()))
                        .toArray(String[]::new));
    }

    private static void click(String within, String label) {
        browser.find(within + " [aria-label='" + label + "']").click();
    }

    @Test
    void filtersNarrowTheChartTheTotalsAndEveryListAndAreInTheHistory() {
        open("");
        browser.awaitPart("#marks", "From the stored lists");
        browser.find("#filter").sendKeys("status>=500", Keys.ENTER);
        awaitTotal(request -> request.status == 500);
        browser.awaitPart("#marks", "From the files");
        awaitPanel("ips", request -> request.status == 500, Request::ip);
        long before = LOG.stream()
                .filter(request -> request.second < 600 && request.status == 500)
                .count();
        browser.awaitPart("#figures", spelled(before) + " before");

        click("[data-id=pairs] .top", "Exclude /cart | 500");
        Predicate<Request> both = request -> request.status == 500 && !request.path.equals("/cart");
        awaitTotal(both);
        awaitPanel("pairs", both, request -> request.path + " | 500");
        browser.awaitTexts(CHIPS, "status>=500", "not (path=/cart and status=500)");
        long charted = 0;
        for (var bar : browser.run("numbers.js").get("bars")) {
            charted += bar.get("layers").path("All events").asLong();
        }
        assertThat(charted).isEqualTo(recount(both).size());

        browser.driver().navigate().back();
        awaitTotal(request -> request.status == 500);
        browser.driver().navigate().forward();
        browser.driver().navigate().refresh();
        awaitTotal(both);
        click("#chips", "Remove status>=500");
        awaitTotal(request -> !(request.status == 500 && request.path.equals("/cart")));
    }

    @Test
    void everyKindOfKeyIsFilteredAndExcluded() {
        record Case(String list, String key, Predicate<Request> test) {}
        for (Case each : List.of(
                new Case("ips", "192.0.2.3", request -> request.ip.equals("192.0.2.3")),
                new Case(
                        "pairs",
                        ODD_PATH + " | 200",
                        request -> request.path.equals(ODD_PATH) && request.status == 200),
                new Case("referers", "none", request -> request.referer == null || request.referer.equals("none")),
                new Case("networks&show=rising", "198.18.16.0/24", request -> request.ip.startsWith("198.18.16.")))) {
            open("&list=" + each.list);
            click("#table", "Filter " + each.key);
            awaitTotal(each.test);
            open("&list=" + each.list);
            click("#table", "Exclude " + each.key);
            awaitTotal(each.test.negate());
        }
        open("&list=ips&key=192.0.2.3");
        click("[data-id='agg paths']", "Exclude " + ODD_PATH);
        Predicate<Request> left = request -> request.ip.equals("192.0.2.3") && !request.path.equals(ODD_PATH);
        awaitTotal(left);
        browser.follow("Filter");
        browser.awaitTexts("#title", "Overview");
        awaitTotal(left);
    }

    @Test
    void anAddedFieldIsAPanelAndAListAndRequestsAreText() {
        open(filter("path==" + ODD_PATH));
        Predicate<Request> odd = request -> request.path.equals(ODD_PATH);
        browser.find("#field").sendKeys("agent", Keys.ENTER);
        awaitPanel("field:agent", odd, Request::agent);
        eventually(() -> assertThat(browser.number("document.querySelectorAll('#field-names [value=agent]').length"))
                .isOne());
        browser.find("[data-id='field:agent'] h2 a").click();
        browser.awaitTexts("#title", "agent");
        click("#table", "Filter agent 1");
        List<Request> matching = recount(odd.and(request -> request.agent.equals("agent 1")));
        browser.awaitTexts(TOTAL, spelled(matching.size()));

        browser.find("#to-requests a").click();
        browser.awaitTexts("#table-title", "The newest 100");
        browser.awaitTexts(TOTAL, spelled(matching.size()));
        assertThat(browser.texts("#table .key"))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 100)
                        .mapToObj(back -> matching.get(matching.size() - back).line())
                        .toList());
        assertThat(browser.number("document.querySelectorAll('main img').length"))
                .isZero();
    }

    @Test
    void aCauseIsAppliedWithOneClick() {
        open("&explain=1");
        browser.awaitPart("[data-id=explanation] tbody", "ip=198.18.16.0/24", "2,880");
        browser.follow("Apply as filters");
        awaitTotal(request -> request.ip.startsWith("198.18.16."));
    }

    @Test
    void saysWhatIsWrongWithAFilterAndWhatFiltersLeaveAlone() {
        open("");
        browser.find("#filter").sendKeys("status>=many", Keys.ENTER);
        browser.awaitPart("#remark.bad", "many");
        assertThat(browser.texts(TOTAL)).isEmpty();
        browser.find("#chips button").click();
        browser.press(Keys.BACK_SPACE, Keys.BACK_SPACE, Keys.BACK_SPACE, Keys.BACK_SPACE, "500", Keys.ENTER);
        awaitTotal(request -> request.status == 500);
        browser.awaitTexts(CHIPS, "status>=500");

        browser.find("#filter").sendKeys("status", Keys.ENTER);
        browser.awaitPart("#remark.bad", "in place of =, found 'status'");

        open(filter("stauts=500"));
        browser.awaitTexts("#remark", "No event around this time has the field stauts.");
        open(filter("status=500") + "&q=192.0.2.3");
        browser.awaitPart("#remark", "do not narrow a search");
        open(filter("status=500") + "&list=_rejected");
        browser.awaitPart("#remark", "do not narrow rejected records");
    }

    /** No log that a test can afford takes long to read, so the page's requests get the replies of one that does. */
    @Test
    void aLongReadingShowsItsPartAndIsNotAskedForOnceCancelled() {
        open("");
        browser.driver().executeScript("""
                const real = fetch;
                Object.assign(window, { slow: true, asked: 0 });
                window.fetch = async (address, options) => {
                  if (!slow || !address.includes("filter=")) return real(address, options);
                  options.signal.throwIfAborted();
                  asked++;
                  await new Promise((done) => setTimeout(done, 100));
                  return Response.json({ partial: true, reading: { waiting: false, unit: "records", done: 3e6, total: 1e7 },
                    lists: [{ aggregation: "ips", total: 70, buckets: [{ key: "192.0.2.1", doc_count: 41, max_error: 0 }] }] }, { status: 202 });
                };""");
        browser.find("#filter").sendKeys("status=500", Keys.ENTER);
        assertThat(browser.texts(TOTAL)).isEmpty();
        browser.awaitPart("#reading", "7,000,000 events lie ahead", "70 events so far Part 192.0.2.1 41");

        browser.find("#reading button").click();
        long asked = browser.number("asked");
        browser.awaitUpdates(2);
        assertThat(browser.number("asked")).isEqualTo(asked);
        browser.awaitPart("#reading", "Cancelled");

        browser.find("#reading button").click();
        eventually(() -> assertThat(browser.number("asked")).isGreaterThan(asked));
        browser.driver().executeScript("slow = false");
        awaitTotal(request -> request.status == 500);
        assertThat(browser.texts("#reading")).isEmpty();
    }

    /** These are the marks of a long topic whose start has expired, put on a reply from the file. */
    @Test
    void saysCalmlyWhatWasLeftUnreadAndWhatHasExpired() {
        open("");
        browser.driver().executeScript("""
                const real = fetch;
                const gaps = [{ from: "2026-01-15T12:10:00Z", to: "2026-01-15T12:12:00Z", reason: "expired" }];
                window.fetch = async (address, options) => {
                  const reply = await (await real(address, options)).json();
                  reply.lists?.forEach((list) => (list.partial = Boolean(reply.source)));
                  return Response.json(reply.source ? { ...reply, source: "kafka", partial: true, records_unread: 9e6, gaps } : reply);
                };""");
        browser.find("#filter").sendKeys("status=500", Keys.ENTER);
        browser.awaitPart("#source-notes", "no longer has the events before 15 Jan 2026, 12:12", "9,000,000 records");
        assertThat(browser.texts("#content .mark")).contains("From Kafka").doesNotContain("Partial");
        browser.find("[data-action=gaps]").click();
        browser.awaitPart("#gaps", "Kafka no longer has them");
    }

    @Test
    void theTokenStaysInTheTabAndOutOfLinks() {
        open(filter("status=500"));
        assertThat(browser.driver().getCurrentUrl()).contains("filter=").doesNotContain("token");
        browser.find("[data-action=copyLink]").click();
        browser.find("#search").sendKeys(Keys.chord(Keys.CONTROL, "v"));
        assertThat(browser.find("#search").getDomProperty("value"))
                .contains("filter=")
                .doesNotContain("token");

        browser.driver().executeScript("sessionStorage.clear()");
        browser.driver().navigate().refresh();
        browser.awaitPart("#remark", "need the token");
        browser.awaitPart("#empty", "Show the stored lists");
        browser.find("#token").sendKeys(dashboard.url(), Keys.ENTER);
        awaitTotal(request -> request.status == 500);
    }

    @Test
    void aServerThatDoesNotExploreSaysWhatWould() {
        try (Dashboard plain = Dashboard.of(
                Toplog.command("serve", "--config", job, "--port", 0).start())) {
            browser.driver().get(plain.url() + "/?" + TIME + filter("status=500"));
            browser.awaitPart("#remark", "toplog serve --explore");
            browser.awaitPart("#empty", "Show the stored lists");
            browser.follow("Show the stored lists");
            awaitTotal(request -> true);
            assertThat(browser.texts("#filter, .narrow")).isEmpty();
        }
    }

    @Test
    void nothingIsCutOrOutOfReachOnAPhoneOrADesktop() {
        String narrowed = filter("status<500") + filter("path!=" + ODD_PATH) + "&field=agent";
        for (String view : List.of("&explain=1", "&list=networks", "&list=ips&key=192.0.2.3", "&requests=1")) {
            open(narrowed + view);
            if (view.contains("explain")) {
                browser.awaitPart("[data-id=explanation]", "Apply as filters");
            }
            for (int width : List.of(390, 1280)) {
                browser.setScreen(width, width == 390);
                assertThat(browser.run("cut-text.js")).as(view).isEmpty();
                assertThat(browser.barriers()).as(view).isEmpty();
            }
        }
    }
}
