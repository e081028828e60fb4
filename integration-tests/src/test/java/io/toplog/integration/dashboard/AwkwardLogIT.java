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
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** The page of the {@link AwkwardLog}, in a browser. */
@Slow
class AwkwardLogIT {

    private static final String KEYS = "#table tbody .subject .key";
    private static final String EXPLANATION = "[data-id=explanation]";

    private static Path folder;
    private static Path job;
    private static Browser browser;
    private static Dashboard dashboard;

    @BeforeAll
    static void start(@TempDir Path temporary) throws IOException {
        Browser.need();
        folder = temporary;
        job = Files.writeString(
                folder.resolve("job.yaml"),
                AwkwardLog.JOB.formatted(
                        Names.unique("awkward"), SharedServers.elasticsearch().url()));
        Toplog.Running serving =
                Toplog.command("serve", "--config", job, "--port", 0).start();
        Path log = Files.write(folder.resolve("awkward.json"), AwkwardLog.lines());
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
        browser.setOffline(false);
        browser.setScreen(1280, false);
        assertThat(browser.complaints()).isEmpty();
    }

    private static String between(int from, int to) {
        return "from=" + Night.minute(from) + "&to=" + Night.minute(to);
    }

    private static void open(String view) {
        browser.driver().get(dashboard.url() + "/?" + (view.contains("zone=") ? "" : "zone=utc&") + view);
        browser.awaitView();
    }

    private static String explain(int from, int to) {
        open("explain=1&" + between(from, to));
        eventually(() -> assertThat(browser.texts(EXPLANATION + " .footnotes")).isNotEmpty());
        return browser.texts(EXPLANATION).get(0);
    }

    private static String copiedLink() {
        browser.find("[data-action=copyLink]").click();
        browser.find("#search").sendKeys(Keys.chord(Keys.CONTROL, "v"));
        return browser.find("#search").getDomProperty("value");
    }

    @Test
    void aListOnAPhoneStaysWhereItWasScrolledToAndAFailureStaysInSight() {
        browser.setScreen(390, false);
        open("list=paths&" + between(0, 60));
        browser.driver().executeScript("scrollTo(0, document.body.scrollHeight - innerHeight - 100)");
        long scrolled = browser.number("scrollY");
        assertThat(scrolled).isGreaterThan(1_000);

        browser.awaitUpdates(2);
        assertThat(browser.number("scrollY")).isEqualTo(scrolled);
        assertThat(browser.number("innerWidth")).isEqualTo(390);

        browser.setOffline(true);
        browser.awaitPart("#notice", "does not answer");
        assertThat(browser.number("document.querySelector('#notice p').getBoundingClientRect().top"))
                .isBetween(0L, 100L);
    }

    @Test
    void isNoLongerOfflineThoughPausedOrSelected() {
        Map.of(
                        "Paused", "document.getElementById('pause').click()",
                        "Held while selected", "getSelection().selectAllChildren(document.getElementById('table'))")
                .forEach((label, hold) -> {
                    open("list=ips");
                    browser.setOffline(true);
                    browser.awaitTexts("#health", "Offline");
                    String asked =
                            "performance.getEntriesByType('resource').filter(one => /api.(view|lists)/.test(one.name)).length";
                    long before = browser.number(asked);
                    eventually(() -> assertThat(browser.number(asked)).isGreaterThan(before));
                    browser.driver().executeScript(hold);
                    browser.setOffline(false);
                    browser.awaitTexts("#health", label);
                });
    }

    @Test
    void opensALinkThatHasTheLoginAndCopiesOneWithout() throws IOException {
        Path users = Files.writeString(folder.resolve("users"), "ada:" + BCrypt.hashpw("sesame", BCrypt.gensalt(4)));
        try (Dashboard guarded = Dashboard.of(Toplog.command("serve", "--config", job, "--port", 0, "--users", users)
                .start())) {
            browser.driver().get(guarded.url().replace("//", "//ada:sesame@") + "/?list=ips&" + between(0, 5));
            browser.awaitPart(KEYS, "192.0.2.0");
            browser.follow("Rising");
            browser.awaitPart("#table", "nothing to compare");
            assertThat(copiedLink()).startsWith(guarded.url() + "/?list=ips");
            browser.driver().get("about:blank");
        }
    }

    @Test
    void blamesNoKeyThatCameOutsideTheChosenTime() {
        assertThat(explain(AwkwardLog.BURST + 20, AwkwardLog.BURST + 25))
                .doesNotContain("198.18.9.9")
                .contains("reach beyond this time: hourly");
        assertThat(explain(61, 119))
                .as("more of its events than can have come in the other two minutes")
                .contains("198.18.9.9 new hourly events, 26 Oct 2025, 01:00 – 02:00");
    }

    @Test
    void speaksOfARiseOnlyIfTrafficRose() {
        assertThat(explain(AwkwardLog.LULL, AwkwardLog.LULL + 1)).contains("Traffic fell by 24%.");
        assertThat(explain(AwkwardLog.ONE_MORE_ERROR, AwkwardLog.ONE_MORE_ERROR + 1))
                .contains("Traffic did not rise");
    }

    @Test
    void namesTheNetworkOnBothBarsOfItsSpike() {
        assertThat(explain(AwkwardLog.SPIKE, AwkwardLog.SPIKE + 1))
                .contains("198.18.16.0/20", "1,000 0")
                .doesNotContain("began before");
        assertThat(explain(AwkwardLog.SPIKE + 1, AwkwardLog.SPIKE + 2))
                .contains("198.18.16.0/20", "1,300 0", "began before", "02:09 – 02:10");
    }

    @Test
    void searchesForwardedAddressesNestedListsAndEvents() {
        String time = between(AwkwardLog.DOWNLOAD, AwkwardLog.DOWNLOAD + 1);
        for (String sought : List.of("203.0.113.77", "10.1.0.0/16")) {
            open("q=" + sought + "&" + time);
            assertThat(browser.texts("[data-id='list forwarded'] tbody .key"))
                    .containsExactly("203.0.113.77:4711, 10.1.1.1");
        }
        browser.awaitPart("[data-id=absent]", "ips › agents Only what", "largest Only the listed events");

        open("q=wget&" + time);
        assertThat(browser.texts("[data-id='inner ips › agents'] tbody tr")).containsExactly("Wget 192.0.2.1");
        assertThat(browser.texts("[data-id='inner largest'] tbody tr")).containsExactly("192.0.2.1 | Wget");
        assertThat(browser.barriers()).isEmpty();
    }

    @Test
    void offersALongerTimeWhenLiveHasNoMatch() {
        open("q=198.18.9.9");
        browser.awaitPart("[data-id=longer]", "the last 1h");
        browser.follow("all that is stored");
        browser.awaitPart("[data-id='list ips'] tbody", "198.18.9.9 900");
    }

    @Test
    void marksTheGapsOfASearch() {
        open("q=192.0.2.1&" + between(-10, 10));
        browser.find("[data-action=gaps]").click();
        browser.awaitTexts("#gaps li", "25 Oct 2025, 23:50 – 26 Oct 2025, 00:00");
    }

    @Test
    void keepsTheLegendOfLongKeysLow() {
        browser.setScreen(390, false);
        open("list=paths&" + between(AwkwardLog.LONG_KEYS, AwkwardLog.LONG_KEYS + 1));
        assertThat(browser.texts("#legend .key")).hasSize(6).doesNotHaveDuplicates();
        assertThat(browser.number("document.querySelector('.chart-foot').offsetHeight"))
                .isLessThan(400);
        assertThat(browser.texts(KEYS)).contains("/0" + "x".repeat(900));
    }

    @Test
    void opensAListedKeyThatLooksLikeANetwork() {
        String time = between(AwkwardLog.NETWORK_AS_CLIENT, AwkwardLog.NETWORK_AS_CLIENT + 1);
        open("list=ips&" + time);
        browser.follow("10.0.0.0/8");
        browser.awaitPart("#figures", "Events 50 exact");

        browser.driver().get(dashboard.url() + "/?list=ips&key=192.0.2.0/24&" + time);
        browser.awaitPart("#empty", "no networks of the size");
    }

    @Test
    void leadsFromAFewRisersToMoreAndToTheNewKeysAlone() {
        open(between(AwkwardLog.NEWCOMERS, AwkwardLog.NEWCOMERS + 1));
        browser.find("[data-id=ips] h3 a").click();
        browser.awaitTexts(KEYS, "192.0.2.1", "198.51.100.1", "198.51.100.2", "198.51.100.3", "198.51.100.4");
        browser.follow("Show more keys");
        eventually(() -> assertThat(browser.texts(KEYS)).hasSize(9).endsWith("198.51.100.8"));
        assertThat(browser.texts("#footnotes a")).isEmpty();
        browser.follow("New");
        browser.awaitTexts(KEYS, "198.51.100.1", "198.51.100.2", "198.51.100.3", "198.51.100.4", "198.51.100.5");
    }

    @Test
    void showsAllThatIsStoredWithOneClick() {
        open("");
        browser.follow("All");
        browser.awaitTexts("#span", "26 Oct 2025, 00:00 – 04:00 UTC");
        assertThat(browser.texts("#ranges [aria-current]")).containsExactly("All");
        assertThat(browser.texts("#figures .value").stream().limit(1).map(RandomViews::number))
                .containsExactly((long) AwkwardLog.lines().size());
    }

    @Test
    void copiesALinkThatEndsNowAndReadsTheSameInAnotherZone() {
        browser.setZone(ZoneId.of("America/Los_Angeles"));
        open("zone=local&from=now-30d");
        assertThat(Instant.parse(copiedLink().replaceFirst(".*&to=([^&]+).*", "$1")))
                .isBefore(Instant.now().plusSeconds(1));

        open("zone=local&" + between(0, 10));
        String link = copiedLink();
        browser.setZone(ZoneId.of("Asia/Tokyo"));
        browser.driver().get(link);
        browser.awaitTexts("#span", "25 Oct 2025, 17:00 – 17:10 America/Los Angeles");
        browser.find("#later").click();
        browser.awaitTexts("#span", "25 Oct 2025, 17:10 – 17:20 America/Los Angeles");
    }

    @Test
    void takesEitherOfTheHoursThatComeTwice() {
        browser.setZone(ZoneId.of("Europe/Berlin"));
        open("zone=local&" + between(180, 190));
        browser.find("[data-action=custom]").click();
        assertThat(browser.texts("#custom select")).isEmpty();
        browser.driver().executeScript("""
                const form = document.getElementById('custom-form');
                form.elements.from.value = '2025-10-26T02:30';
                form.elements.to.value = '2025-10-26T02:10';
                form.dispatchEvent(new Event('input'));""");
        browser.find("[name=toPass] option:last-child").click();
        browser.awaitPart("#custom-zone", "02:30 +02:00 – 02:10 +01:00");
        browser.find("#custom-form .primary").click();
        assertThat(browser.driver().getCurrentUrl()).contains(between(30, 70));
    }

    @Test
    void takesEveryFormOfTimeThatItSuggests() {
        browser.driver().get(dashboard.url() + "/?from=soon");
        browser.awaitPart("#empty", "is not a time");
        String forms = browser.texts("#empty p").get(0).replaceAll(".*write |\\.$|'", "");
        assertThat(forms.split(", | or ", -1))
                .hasSizeGreaterThan(2)
                .allSatisfy(
                        form -> assertThat(dashboard.get("/api/overview?zone=UTC&at=" + URLEncoder.encode(form, UTF_8)))
                                .startsWith("HTTP/1.1 200"));
    }

    @Test
    void spellsOutBoundsOnlyWhereTheyMatter() {
        String time = between(AwkwardLog.CROWD, AwkwardLog.CROWD + 2);
        open("list=ips&" + time);
        assertThat(browser.texts("#table tbody .amount"))
                .as("the second and the third may be in either order")
                .startsWith("≈ 12,000", "2,000 – 2,001", "2,000 – 2,001");
        assertThat(browser.texts("#table tbody .delta")).startsWith("≈ +12,000", "≈ +2,000");

        open("list=ips&show=rising&" + time);
        assertThat(browser.texts("#table tbody .delta")).startsWith("≈ +12,000", "+2,000 to +2,001");
        browser.follow("203.0.113.1");
        browser.awaitPart("#figures", "11,999 – 12,000");
    }

    @Test
    void chartsBytesInTheirUnit() {
        open("list=volume&" + between(AwkwardLog.DOWNLOAD, AwkwardLog.DOWNLOAD + 1));
        assertThat(browser.texts("#plot text.amount")).contains("30GB");
    }
}
