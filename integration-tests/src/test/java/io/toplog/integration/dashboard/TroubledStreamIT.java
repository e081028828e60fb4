package io.toplog.integration.dashboard;

import static io.toplog.integration.dashboard.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The page of a running job that meets one trouble after another. Each test goes on from the one before. */
@Slow
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TroubledStreamIT {

    private static final String JOB = """
            name: %s
            source: {kafka: {bootstrap_servers: "%s", topics: [%s]}}
            windows: [1m]
            aggregations:
              ips:
                topk: {field: ip, size: 3}
              hopping:
                topk: {field: ip, size: 3}
                windows: [{size: 5m, slide: 2s}]
              logins:
                filter: {term: {path: /login}}
                topk: {field: ip, size: 3}
                windows: [{size: 5m, slide: 2s}]
            alerts:
              scrapers: {aggregation: ips, when: {count: {gte: 250}}, ban: 1h, keep_firing_for: 1h}
            sink: {elasticsearch: {url: "%s"}}
            """;

    private static final String NAME = Names.unique("troubled");
    private static final String SCRAPER = "203.0.113.7";
    private static final String SCRAPER_V6 = "2001:db8::7";

    private static Path file;
    private static String topic;
    private static Browser browser;
    private static Dashboard dashboard;
    private static Toplog.Running job;
    private static int clients;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Browser.need();
        SharedServers.startBoth();
        topic = SharedServers.kafka().newTopic(1);
        file = Files.writeString(
                folder.resolve("job.yaml"),
                JOB.formatted(
                        NAME,
                        SharedServers.kafka().bootstrapServers(),
                        topic,
                        SharedServers.elasticsearch().url()));
        startJob();
        browser = Browser.start(folder);
        dashboard = Dashboard.of(
                Toplog.command("serve", "--config", file, "--port", 0).start());
    }

    private static void startJob() {
        job = Toplog.command(
                        "run",
                        "--config",
                        file,
                        "--state",
                        file.resolveSibling("state"),
                        "--parallelism",
                        2,
                        "-Dexecution.checkpointing.interval=1s")
                .start();
    }

    @AfterAll
    static void stop() {
        if (dashboard != null) {
            browser.close();
            dashboard.close();
            job.close();
        }
    }

    @AfterEach
    void raisesNoErrorInTheBrowser() {
        assertThat(browser.complaints()).isEmpty();
    }

    private static void produce(int times, Instant time, String ip, String path) {
        SharedServers.kafka().produce(topic, Visit.lines(Visit.of(times, time, ip, path, 200)));
    }

    /** Waits with traffic that is so many seconds old, each event from a client of its own. */
    private static void amidTraffic(int age, ThrowingRunnable checks) {
        eventually(() -> {
            produce(1, Instant.now().minusSeconds(age), "client" + ++clients, "/");
            checks.run();
        });
    }

    private static void open(String view) {
        browser.driver().get(dashboard.url() + "/?zone=utc&" + view);
        browser.awaitView();
    }

    private static String health() {
        return browser.texts("#health").get(0);
    }

    @Test
    @Order(1)
    void isNotUpToDateWithEventsThatAreOverAMinuteOld() {
        produce(40, Instant.now().minusSeconds(70), "192.0.2.1", "/");
        browser.driver().get(dashboard.url() + "/?list=ips");
        amidTraffic(70, () -> assertThat(health()).matches("\\d+ seconds behind"));
        amidTraffic(0, () -> assertThat(health()).isEqualTo("Up to date"));
    }

    @Test
    @Order(2)
    void keepsShowingHoppingListsAfterAnEventFromTheFuture() {
        produce(1, Instant.now().plusSeconds(240), "192.0.2.99", "/login");
        produce(300, Instant.now(), SCRAPER, "/login");
        produce(260, Instant.now(), SCRAPER_V6, "/");
        for (String list : List.of("hopping", "logins")) {
            open("list=" + list);
            Callable<List<String>> first = () -> browser.texts("#table tbody tr:first-child :is(.key, .amount)");
            amidTraffic(0, () -> assertThat(first.call()).containsExactly(SCRAPER, "300"));
            Set<String> slides = new HashSet<>();
            Set<List<String>> seen = new HashSet<>();
            amidTraffic(0, () -> {
                seen.add(first.call());
                slides.addAll(browser.texts("#span"));
                assertThat(slides).hasSizeGreaterThan(3);
            });
            assertThat(seen).containsExactly(List.of(SCRAPER, "300"));
        }
    }

    @Test
    @Order(3)
    void findsAnAddressAndItsBanHoweverItIsWritten() {
        open("");
        amidTraffic(
                0, () -> assertThat(browser.texts("[data-id=bans] tbody tr")).hasSize(2));
        Map.of(
                        SCRAPER,
                        List.of(
                                "203.0.113.7:443",
                                "203.000.113.007",
                                "203.0.113.7.",
                                "203[.]0[.]113[.]7",
                                "[203.0.113.7]"),
                        SCRAPER_V6,
                        List.of("[2001:db8::7]:443", "2001:db8::7%eth0"))
                .forEach((address, spellings) -> spellings.forEach(spelling -> {
                    open("q=" + URLEncoder.encode(spelling, UTF_8));
                    assertThat(browser.texts(":is([data-id=bans], [data-id='list ips']) tbody .key"))
                            .as(spelling)
                            .containsExactly(address, address);
                }));
    }

    @Test
    @Order(4)
    void namesTheListOfAnAlert() {
        open("q=" + SCRAPER);
        assertThat(browser.texts("[data-id=alerts] [data-label=List] a")).containsExactly("ips");
    }

    @Test
    @Order(5)
    void hasNoGapInRejectedRecordsWhereTheJobRejectedNone() {
        open("list=ips&from=now-15m");
        browser.find("[data-action=gaps]").click();
        String untilTheStart = browser.texts("#gaps li").get(0);

        open("list=_rejected&from=now-15m");
        browser.find("[data-action=gaps]").click();
        assertThat(browser.texts("#gaps li").get(0)).endsWith(untilTheStart.substring(untilTheStart.indexOf('–')));
    }

    @Test
    @Order(6)
    void saysThatElasticsearchBlocksWrites() {
        open("list=ips");
        block("true");
        try {
            amidTraffic(0, () -> assertThat(health()).isEqualTo("Blocked"));
            assertThat(browser.texts("#notice").toString()).contains("The store blocks writes");
        } finally {
            block("null");
        }
        amidTraffic(0, () -> assertThat(health()).isEqualTo("Up to date"));
    }

    private static void block(String value) {
        SharedServers.elasticsearch()
                .request("PUT", "/" + NAME + "-*/_settings", "{\"index.blocks.write\":" + value + "}");
    }

    @Test
    @Order(7)
    void isUpToDateAfterARestartOnlyWithWhatCameMeanwhile() {
        open("list=ips&from=now-15m");
        job.close();
        Instant stopped = Instant.now();
        browser.awaitTexts("#health", "Stale");
        // Numbers of the last half minute count as up to date.
        eventually(() -> assertThat(Instant.now()).isAfter(stopped.plusSeconds(30)));
        produce(1_000, Instant.now(), "192.0.2.50", "/");
        startJob();

        List<String> page = new ArrayList<>();
        amidTraffic(0, () -> {
            page.clear();
            page.addAll(browser.texts("#health, #table tbody tr:first-child .key"));
            assertThat(page).startsWith("Up to date");
        });
        assertThat(page).endsWith("192.0.2.50");
    }
}
