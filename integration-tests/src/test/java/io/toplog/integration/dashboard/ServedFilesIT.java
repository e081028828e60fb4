package io.toplog.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.integration.harness.Background;
import io.toplog.integration.harness.Toplog;
import io.toplog.sandbox.server.JsonClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code toplog serve FILE}, with no job file and no store. */
class ServedFilesIT {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    private static final Instant START = Instant.parse("2020-01-15T10:00:00Z");

    private static List<String> lines(String ip, Instant from, int count, int status) {
        return IntStream.range(0, count)
                .mapToObj(line -> ip + " - - [" + TIME.format(from.plusSeconds(line)) + "] \"GET /a HTTP/1.1\" "
                        + status + " 5 \"-\" \"curl/8.5\"")
                .toList();
    }

    private static Path log(Path folder) throws IOException {
        Path log = Files.write(folder.resolve("access.log"), lines("192.0.2.1", START, 600, 200));
        return Files.write(log, lines("192.0.2.2", START.plusSeconds(300), 300, 404), StandardOpenOption.APPEND);
    }

    @Test
    void everyViewOfThePageWorks(@TempDir Path folder, @TempDir Path downloads) throws IOException {
        Browser.need();
        Path log = log(folder);
        try (Background server = new Background("serve", log, "--port=0");
                Browser browser = Browser.start(downloads)) {
            String link = server.awaitStdout(text -> text.endsWith("\n")).strip();
            String page = link.substring(0, link.indexOf('?'));
            browser.driver().get(page + "?zone=utc");
            browser.awaitPart("#empty", "needs its token");
            browser.find("#token").sendKeys(link + "\n");
            browser.awaitPart("#span", "15 Jan 2020, 10:00 – 10:10");
            browser.awaitPart("#figures", "900");
            browser.awaitTexts("#health", "Following");
            browser.awaitTexts("#ranges [aria-current]", "All");
            assertThat(browser.texts("#lists b")).contains("top_ips").doesNotContain("Rejected records");

            browser.driver().get(page + "?list=top_ips&key=192.0.2.2");
            browser.awaitPart("#figures", "300 exact");
            browser.awaitPart("#cards", "1,500");
            browser.driver().get(page + "?q=192.0.2.0/24");
            browser.awaitPart("[data-id='list top_ips']", "2 keys, with 900 events together");
            browser.driver().get(page + "?requests=1&filter=status%3D404");
            browser.awaitPart(
                    "#table", lines("192.0.2.2", START.plusSeconds(599), 1, 404).get(0));
            browser.driver().get(page + "?from=2020-01-15T10:05:00Z&to=2020-01-15T10:10:00Z&explain=1");
            browser.awaitPart("[data-id=explanation]", "192.0.2.2");

            Files.move(log, folder.resolve("access.log.1"));
            Files.write(log, lines("192.0.2.3", Instant.now().minusSeconds(20), 7, 200));
            browser.follow("Live");
            browser.awaitPart("#figures", "Events 7 so far");
            browser.follow("All");
            browser.awaitPart("#figures", "907");
            assertThat(browser.complaints()).isEmpty();
            assertThat(server.stderr()).isEmpty();
        }
    }

    @Test
    void tellsNothingWithoutTheTokenAndLeavesNothing(@TempDir Path folder, @TempDir Path temporary) throws IOException {
        Path log = log(folder);
        try (Toplog.Running server = Toplog.command("serve", "access.log", "--port=0")
                .directory(folder)
                .env("TMPDIR", temporary.toString())
                .start()) {
            String[] link = server.awaitFirstLine().split("/\\?", -1);
            JsonClient api = new JsonClient(link[0]);
            for (String resource : List.of(
                    "lists?",
                    "status?",
                    "overview?",
                    "view?list=top_ips&",
                    "top?list=top_ips&from=now-1h&",
                    "history?list=top_ips&from=now-1h&",
                    "compare?list=top_ips&from=now-1h&",
                    "explain?from=now-1h&",
                    "search?q=1&",
                    "lines?",
                    "fields?")) {
                assertThat(api.send("GET", "/api/" + resource, "").statusCode())
                        .as(resource)
                        .isEqualTo(403);
                assertThat(api.send("GET", "/api/" + resource + "token=0", "").statusCode())
                        .as(resource)
                        .isEqualTo(403);
                assertThat(api.send("GET", "/api/" + resource + link[1], "").statusCode())
                        .as(resource)
                        .isEqualTo(200);
            }
            assertThat(api.get("/api/overview?" + link[1]).path("final").asBoolean())
                    .isTrue();
            assertThat(api.get("/api/overview?from=now-5m&" + link[1])
                            .path("final")
                            .asBoolean())
                    .isFalse();
            assertThat(api.send("GET", "/metrics", "").statusCode()).isEqualTo(404);
            server.kill();
        }
        assertThat(folder.toFile().listFiles()).containsExactly(log.toFile());
        assertThat(temporary).isEmptyDirectory();
    }
}
