package io.toplog.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Slow;
import io.toplog.integration.harness.Toplog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A list of totals is figures on the page: in the headline, on a card, and in a view of its own. */
@Slow
class TotalsPageIT {
    private static final String JOB = """
            sink: {directory: data}
            aggregations:
              totals:
                aggs: {addresses: distinct(ip), bytes: sum(bytes)}
              failures:
                filter: status=500
                aggs: {addresses: distinct(ip), paths: top(path)}
              statuses:
                topk: {field: status}
            """;

    @Test
    void estimatesAreMarkedAndNoKeyIsOffered(@TempDir Path folder) throws IOException {
        Browser.need();
        Path job = Files.writeString(folder.resolve("job.yaml"), JOB);
        Path log = Files.write(
                folder.resolve("access.log"),
                IntStream.range(0, 1200)
                        .mapToObj(second ->
                                "198.18.%d.%d - - [15/Jan/2026:12:%02d:%02d +0000] \"GET /%s HTTP/1.1\" %d 2000"
                                        .formatted(
                                                second / 200,
                                                second % 200,
                                                second / 60,
                                                second % 60,
                                                second % 3 == 0 ? "cart" : "search",
                                                second % 10 == 0 ? 500 : 200))
                        .toList());
        Toplog.inThisJvm("run", log, "--config", job, "--write").succeeded();
        try (Dashboard dashboard = Dashboard.of(
                        Toplog.command("serve", "--config", job, "--port", 0).start());
                Browser browser = Browser.start(folder)) {
            Consumer<String> open = view -> {
                browser.driver()
                        .get(dashboard.url() + "/?zone=utc&from=2026-01-15T12:00:00Z&to=2026-01-15T12:20:00Z" + view);
                browser.awaitView();
            };
            open.accept("");
            browser.awaitPart(
                    "#figures", "Events 1,200", "Addresses ≈ 1,", "estimated", "Bytes 2.4 MB 2,400,000 bytes");
            browser.awaitTexts(".summary h2", "failures", "statuses");
            browser.awaitPart(".summary[data-id=failures]", "Events 120", "Addresses 120");
            assertThat(browser.barriers()).isEmpty();
            open.accept("&list=failures");
            browser.awaitPart("#figures", "Events 120", "Addresses 120");
            browser.awaitPart("#cards", "/search 80", "/cart 40");
            assertThat(browser.texts("#table-card")).isEmpty();
            open.accept("&q=cart");
            browser.awaitPart("#cards", "failures › paths", "/cart");
            assertThat(browser.texts("#cards").toString()).doesNotContain("Under the key", "totals");
            assertThat(browser.complaints()).isEmpty();
        }
    }
}
