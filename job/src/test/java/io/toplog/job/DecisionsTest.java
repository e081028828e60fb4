package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.alerts.ban.Ban;
import io.toplog.alerts.rule.AlertBoard;
import io.toplog.alerts.store.AlertNotes;
import io.toplog.config.AdHoc;
import io.toplog.config.Options;
import io.toplog.config.read.JobFile;
import io.toplog.connectors.sink.Stores;
import io.toplog.core.key.Key;
import io.toplog.history.store.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ban}, {@code unban} and {@code silence}, beside the bans of a rule. */
class DecisionsTest {
    private static final String JOB = """
        ranges: {google: [198.18.64.0/24]}
        fields: {crawler: {bot: {field: user_agent, verify: {Googlebot: "@google"}}}}
        aggs: {top: {topk: {field: ip}}}
        alerts: {flood: {aggregation: top, when: {count: {gte: 600}}, ban: 1h, except: [203.0.113.128/25]}}
        sink: {directory: store}
        """;

    private Path job;

    @BeforeEach
    void store(@TempDir Path folder) throws IOException {
        job = Files.writeString(folder.resolve("job.yaml"), JOB);
        Instant time = Instant.now().minusSeconds(600);
        Path log = Files.write(
                folder.resolve("log"),
                IntStream.range(0, 200)
                        .mapToObj(index -> "{\"@timestamp\":\"" + time + "\",\"ip\":\""
                                + (index < 50 ? "198.18.16." : "192.0.2.") + index + "\"}")
                        .toList());
        succeed("run", log, "--write");
    }

    private CommandOutcome run(Object... words) {
        return toplog(
                Stream.concat(Stream.of(words), Stream.of("--config", job)).toArray());
    }

    private String succeed(Object... words) {
        CommandOutcome outcome = run(words);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        return outcome.out();
    }

    private void ruleBans(String address, Duration length) throws InterruptedException {
        try (Storage storage = Stores.forImport(JobFile.of(job, AdHoc.NONE, Options.forKafka(Map.of())))) {
            new AlertNotes(storage)
                    .putBoard(new AlertBoard(
                            List.of(),
                            List.of(new Ban(
                                    "flood", Key.of(address), System.currentTimeMillis() + length.toMillis()))));
        }
    }

    @Test
    void aBanSaysWhatItWouldHaveHitAndIsListedWithItsReason() {
        assertThat(succeed("ban", "198.18.16.0/20", "--for=4h", "--dry-run"))
                .contains("had 50 of 200 events (25.00 %)");
        assertThat(succeed("bans")).isEmpty();

        succeed("ban", "198.18.16.0/20", "--for=4h", "--reason=INC-123\u001b[2J");

        assertThat(succeed("bans", "--format=nginx-geo").lines().skip(1)).containsExactly("198.18.16.0/20 1;");
        assertThat(succeed("bans", "--output=table"))
                .contains("by hand", "INC-123", System.getProperty("user.name"))
                .doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource({
        "10.1.2.3, private",
        "162.158.0.0/16, Cloudflare",
        "198.18.0.0/15, true Googlebot",
        "203.0.113.200, except of the rule flood",
        "0.0.0.0/0, private",
        "192.0.2.9/24, network around",
        "example.com, expected an address"
    })
    void aProtectedOrMistypedRangeIsRefused(String range, String cause) {
        CommandOutcome outcome = run("ban", range, "--for=1h");

        assertThat(outcome.exit()).isNotZero();
        assertThat(outcome.err()).contains(cause);
        assertThat(succeed("bans")).isEmpty();
    }

    @Test
    void anUnbanLiftsARulesBanUntilTheRuleBansAgainAndAnAllowanceForItsTime() throws InterruptedException {
        ruleBans("192.0.2.1", Duration.ofMinutes(50));
        assertThat(succeed("unban", "192.0.2.1")).startsWith("unbanned");
        assertThat(succeed("bans")).isEmpty();

        ruleBans("192.0.2.1", Duration.ofMinutes(60));
        assertThat(succeed("bans").lines()).containsExactly("192.0.2.1");

        succeed("unban", "192.0.2.1", "--allow-for=7d");
        ruleBans("192.0.2.1", Duration.ofMinutes(70));
        assertThat(succeed("bans")).isEmpty();
    }

    @Test
    void anAllowedAddressStaysAHoleInALaterBanOfItsNetworkUnlessItIsBannedItself() {
        succeed("unban", "192.0.2.1", "--allow-for=7d");
        assertThat(succeed("ban", "192.0.2.0/30", "--for=1h")).contains("excepted or allowed");
        assertThat(succeed("bans").lines()).containsExactly("192.0.2.0", "192.0.2.2/31");

        succeed("ban", "192.0.2.1", "--for=1h");
        assertThat(succeed("bans").lines()).contains("192.0.2.1");

        succeed("unban", "192.0.2.0/24");
        assertThat(succeed("bans")).isEmpty();
    }

    @Test
    void aLaterDecisionEndsAnEarlierOneOfTheSameRange() throws InterruptedException {
        succeed("ban", "192.0.2.7", "--for=4d");
        String until = succeed("ban", "192.0.2.7", "--for=1h")
                .replaceFirst("(?s).* until ", "")
                .strip();
        assertThat(succeed("bans", "--output=table").lines().skip(2).findFirst().orElseThrow())
                .contains(until);
        assertThat(succeed("ban", "192.0.2.6/31", "--for=1m")).contains("192.0.2.7 has another ban, until " + until);
        succeed("unban", "192.0.2.0/24");
        assertThat(succeed("bans", "--output=table").lines().filter(line -> line.contains(" ban ")))
                .hasSize(3)
                .allMatch(line -> line.contains("(over)"));

        ruleBans("198.51.100.1", Duration.ofMinutes(50));
        succeed("unban", "198.51.100.1", "--allow-for=7d");
        assertThat(succeed("unban", "198.51.100.1")).contains("it is allowed until");
        succeed("unban", "198.51.100.1", "--allow-for=0s");
        ruleBans("198.51.100.1", Duration.ofMinutes(60));
        assertThat(succeed("bans").lines()).containsExactly("198.51.100.1");
    }

    @Test
    void aSilenceThatHasEndedGoesWithItsForgottenKey() {
        assertThat(run("silence", "flod", "--for=2h").err()).contains("did you mean 'flood'");
        succeed("silence", "flood", "--key=2001:DB8::1", "--for=2h");
        assertThat(succeed("bans", "--output=json")).contains("\"decision\":\"silence\"", "2001:db8::1");

        succeed("silence", "flood", "--key=2001:db8::1", "--for=0s");
        succeed("forget", "--key=2001:db8::1");
        assertThat(succeed("bans", "--output=json")).isEmpty();
    }
}
