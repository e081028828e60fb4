package io.toplog.integration.dashboard;

import static io.toplog.integration.dashboard.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The page of a running job. Each test goes on from the events of the one before. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class LiveViews {

    private static final String KEYS = "#table tbody .subject .key";
    private static final String COUNTS = "#table tbody .amount";
    private static final String SCRAPER = "203.0.113.7";
    private static final String READER = "192.0.2.1";

    private static Instant old;
    private static int clients;

    private final Site site;
    private final Browser browser;

    LiveViews(Site site) {
        this.site = site;
        browser = site.browser;
    }

    private void produce(int times, Instant time, String ip, int status) {
        site.produce(Visit.lines(Visit.of(times, time, ip, "/" + status, status)));
    }

    /** One event from a client of its own, so that no count depends on how often this is called. */
    private void trickle(Instant time) {
        produce(1, time, "client" + ++clients, 200);
    }

    /** Keeps the job busy meanwhile, as a slow machine would otherwise see it go stale. */
    private void awaitState(String label, Runnable traffic, Runnable checks) {
        eventually(() -> {
            traffic.run();
            assertThat(browser.texts("#health")).containsExactly(label);
            checks.run();
        });
    }

    @Test
    @Order(1)
    void saysThatThereIsNoDataAndThenThatOldEventsAreBehind() {
        site.openLive("list=hourly");
        browser.awaitPart("#empty", "No data yet", "toplog run");

        old = Instant.now()
                .minusSeconds(20 * 60)
                .truncatedTo(ChronoUnit.MINUTES)
                .plusSeconds(7);
        produce(40, old, "192.0.2.200", 500);
        awaitState("Behind", () -> trickle(old), () -> {
            assertThat(browser.texts("#notice").toString()).containsPattern("The newest events are 2\\d minutes old");
            assertThat(browser.texts("#marks .live")).isEmpty();
        });

        // No window tells the second, so this holds also for a job that has only hours.
        eventually(() -> assertThat(
                        Instant.parse(site.live.api("status").get("data_until").asText()))
                .isBetween(old.minusSeconds(1), old.plusSeconds(1)));

        site.openLive("list=ips&from=" + old.plusSeconds(300) + "&to=" + old.plusSeconds(600));
        awaitState(
                "Behind",
                () -> trickle(old),
                () -> assertThat(browser.texts("#marks .mark"))
                        .as("time that the job has yet to reach is not final")
                        .startsWith("Not current"));
    }

    @Test
    @Order(2)
    void isLiveOverTheLastMinutesAndSaysThatAListIsQuiet() {
        site.openLive("list=ips");
        produce(60, Instant.now().minusSeconds(90), READER, 200);
        produce(140, Instant.now(), READER, 200);
        produce(300, Instant.now(), SCRAPER, 200);
        browser.awaitTexts(COUNTS, "300", "200");
        awaitState(
                "Up to date",
                () -> trickle(Instant.now()),
                () -> assertThat(browser.texts("#marks .live")).containsExactly("Live"));

        site.openLive("list=errors");
        browser.awaitPart("#table", "None in this time");
        assertThat(browser.texts("#figures .value").get(0)).isEqualTo("0");
        assertThat(browser.run("numbers.js")
                        .get("bars")
                        .valueStream()
                        .map(bar -> bar.get("layers").toString()))
                .as("the chart runs to now, so the old events are not at its edge")
                .contains("{\"/500\":\"40\"}")
                .endsWith("{\"/500\":\"0\"}");
    }

    @Test
    @Order(3)
    void showsAlertsAndBansOnTheOverviewTheChartAndTheirKey() {
        site.openLive("from=now-15m");
        browser.awaitPart("[data-id=alerts]", "1 firing now", SCRAPER, "scrapers", "300");
        browser.awaitPart("[data-id=bans]", SCRAPER);
        assertThat(browser.texts("[data-id=ips] .top li").get(0)).isEqualTo(SCRAPER + " firing banned 300");
        assertThat(browser.barriers()).isEmpty();
        for (int width : new int[] {1920, 768, 390, 1280}) {
            browser.setScreen(width, false);
            assertThat(browser.run("cut-text.js")).as("at %d", width).isEmpty();
        }

        browser.find("[data-id=alerts] a").click();
        browser.awaitTexts("#title", SCRAPER + " firing banned");
        browser.awaitTexts("#chart rect.alert, #chart rect.ban", "", "");
        browser.awaitPart("#cards", "Bans", "sent 3,000");
        for (String command :
                List.of("ban %s --for 4h", "unban %s --allow-for 1d", "silence scrapers --key=%s --for 2h")) {
            String whole = "toplog " + command.formatted(SCRAPER) + " --config job.yaml";
            browser.find("[data-command='" + whole + "']").click();
            browser.awaitTexts("#toast", "Copied " + whole);
        }
    }

    @Test
    @Order(4)
    void updatesWithoutLosingTheFocusAndHoldsStillWhenPaused() {
        site.openLive("list=ips&from=now-15m");
        browser.awaitPart(KEYS, SCRAPER + " " + READER);
        browser.find("#table tbody tr:nth-child(2) a").sendKeys("");
        produce(101, Instant.now(), READER, 200);
        browser.awaitPart(KEYS, READER + " " + SCRAPER);
        assertThat(browser.texts(":focus")).containsExactly(READER);

        browser.press("p");
        browser.awaitPart("#health", "Paused");
        produce(1, Instant.now(), READER, 200);
        eventually(() -> assertThat(site.live.api("view?list=ips&from=now-15m").at("/buckets/0/doc_count"))
                .hasToString("302"));
        // By the second answer of the status from now, a page that went on asking would have the new count.
        Set<String> moments = new HashSet<>();
        eventually(() -> {
            moments.add(site.live.api("status").get("now").asText());
            assertThat(moments).hasSizeGreaterThan(2);
        });
        assertThat(browser.texts(COUNTS)).startsWith("301");
        browser.press("p");
        browser.awaitPart(COUNTS, "302");
    }

    @Test
    @Order(5)
    void tellsABusyKeyAsOfOneMoment() {
        site.openLive("list=ips&key=192.0.2.3&window=1h");
        browser.awaitView();
        Set<Long> seen = new HashSet<>();
        AtomicInteger sent = new AtomicInteger();
        eventually(() -> {
            // Up to 50 for each value that the page shows, so that it stays below the other keys on a slow machine.
            if (sent.get() < 50 * (seen.size() + 1)) {
                produce(1, Instant.now(), "192.0.2.3", 200);
                sent.incrementAndGet();
            }
            JsonNode page = browser.run("numbers.js");
            if (page.get("figures").has("sent")) {
                long events = RandomViews.number(page.at("/figures/Events/0").asText());
                long inBars = page.get("rows").findValuesAsText("Events").stream()
                        .filter(text -> !text.equals("–"))
                        .mapToLong(RandomViews::number)
                        .sum();
                if (inBars != events
                        || RandomViews.number(page.at("/figures/sent/0").asText()) != 10 * events) {
                    throw new IllegalStateException("the page contradicts itself: " + page);
                }
                seen.add(events);
            }
            assertThat(seen).hasSizeGreaterThan(2);
        });
    }

    @Test
    @Order(6)
    void leadsFromLiveEventsToThoseThatHaveTheirFieldsAndMarksLateOnes() {
        site.openLive("list=latest");
        eventually(() -> {
            trickle(Instant.now());
            assertThat(browser.texts("#table .event")).contains("Read back when its window closes");
            assertThat(browser.texts("#footnotes a")).hasSize(1);
        });
        browser.driver().executeScript("document.querySelector('#footnotes a')?.click()");
        browser.awaitPart("#table tbody", "path=/200");

        site.openLive("list=errors&at=" + old);
        browser.awaitTexts("#marks .mark", "Final");
        produce(7, old, "192.0.2.200", 500);
        browser.awaitTexts(COUNTS, "47");
        browser.awaitTexts("#marks .mark", "Final", "Late additions");
    }

    @Test
    @Order(7)
    void namesTheCauseWhenAllIsRejectedAlsoOnAPhone() {
        browser.setScreen(390, false);
        site.openLive("list=ips");
        List<String> renamed = List.of("{\"when\":\"" + Instant.now() + "\",\"ip\":\"a\"}");
        awaitState("All rejected", () -> site.produce(renamed), () -> {
            assertThat(browser.texts("#notice").toString())
                    .contains("rejected as", "_time", "Nothing has been counted since");
            assertThat(browser.texts("#rejected").toString()).contains("rejected since");
            assertThat(browser.texts("main.outdated")).hasSize(1);
        });
        assertThat(browser.run("cut-text.js")).isEmpty();

        // The job goes stale while the stored views are tested.
        site.killJob();
    }
}
