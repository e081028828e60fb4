package io.toplog.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Freeze;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What the page says when the job, Elasticsearch and the server fail in turn. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class Outages {

    /** Far more than the page needs, and less than it would if it waited for a request to fail. */
    private static final Duration BEFORE_A_READ_TIMES_OUT = Duration.ofSeconds(28);

    private final Site site;
    private final Browser browser;

    Outages(Site site) {
        this.site = site;
        browser = site.browser;
    }

    private void awaitOldNumbers(String state, String... notice) {
        Browser.within(BEFORE_A_READ_TIMES_OUT, () -> {
            assertThat(browser.texts("#health")).containsExactly(state);
            assertThat(browser.texts("#notice").toString()).contains(notice);
            assertThat(browser.texts("main.outdated #table tbody .amount")).startsWith("302", "300");
            assertThat(browser.texts(".mark.live")).isEmpty();
        });
    }

    @Test
    @Order(1)
    void isStaleWithoutTheJob() {
        site.killJob();
        site.openLive("list=ips&from=now-6h");
        browser.awaitView();
        awaitOldNumbers("Stale", "No new results for", "No job is writing");
        assertThat(browser.barriers()).isEmpty();
    }

    @Test
    @Order(2)
    void isOfflineWhileTheServerHangs() throws IOException, InterruptedException {
        Freeze.during(
                site.live.process().handle(),
                () -> awaitOldNumbers("Offline", "does not answer", "The numbers below are from"));
        browser.awaitTexts("#health", "Stale");
    }

    @Test
    @Order(3)
    void isUnavailableWhileElasticsearchHangsAndOnceItIsDead() throws IOException, InterruptedException {
        Freeze.during(
                site.elasticsearch.process().process().toHandle(),
                () -> awaitOldNumbers("Unavailable", "cannot be read from the store", "The numbers below are from"));
        browser.awaitTexts("#health", "Stale");

        site.elasticsearch.kill();
        awaitOldNumbers("Unavailable", "cannot be read from the store");
    }
}
