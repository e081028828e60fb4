package io.toplog.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Slow;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The page in a browser, over Kafka, {@code toplog run}, Elasticsearch and {@code toplog serve}. Its parts share one
 * {@link Site}, and the last of them takes it down.
 */
@Order(1)
@Slow
class PageIT {

    private static Site site;

    @BeforeAll
    static void start(@TempDir Path folder, @TempDir Path downloads) throws IOException {
        Browser.need();
        site = new Site(folder, downloads);
    }

    @AfterAll
    static void stop() throws Exception {
        if (site != null) {
            site.close();
        }
    }

    @AfterEach
    void raisesNoErrorInTheBrowser() {
        site.browser.setScreen(1280, false);
        assertThat(site.browser.complaints()).isEmpty();
    }

    @Nested
    @Execution(ExecutionMode.SAME_THREAD)
    @Order(1)
    class Streaming extends LiveViews {
        Streaming() {
            super(site);
        }
    }

    @Nested
    @Execution(ExecutionMode.SAME_THREAD)
    @Order(2)
    class Stored extends StoredViews {
        Stored() {
            super(site);
        }
    }

    @Nested
    @Execution(ExecutionMode.SAME_THREAD)
    @Order(3)
    class Recounted extends RandomViews {
        Recounted() {
            super(site);
        }
    }

    @Nested
    @Execution(ExecutionMode.SAME_THREAD)
    @Order(4)
    class Failing extends Outages {
        Failing() {
            super(site);
        }
    }
}
