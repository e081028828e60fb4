package io.toplog.job;

import static io.toplog.job.CommandOutcome.toplog;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.core.result.ResultJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that are tried on a file, and the fields that they rest on. */
class RulesTest {
    private static final Instant START = Instant.parse("2026-01-15T10:00:00Z");
    private static final String BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";

    @TempDir
    Path folder;

    private final List<String> lines = new ArrayList<>();

    /** Spread over one minute. */
    private void log(int minute, int count, IntFunction<String> ip, String host, int status, String agent) {
        IntStream.range(0, count)
                .forEach(index -> lines.add(ResultJson.MAPPER
                        .createObjectNode()
                        .put(
                                "@timestamp",
                                START.plusSeconds(60L * minute + index % 60).toString())
                        .put("ip", ip.apply(index))
                        .put("host", host)
                        .put("status", status)
                        .put("user_agent", agent)
                        .toString()));
    }

    private void log(int count, IntFunction<String> ip) {
        log(0, count, ip, "a", 200, BROWSER);
    }

    private CommandOutcome run(String job, String... options) throws IOException {
        Stream<Object> words = Stream.of(
                "run",
                Files.write(folder.resolve("log"), lines),
                "--config",
                Files.writeString(folder.resolve("job.yaml"), job));
        return toplog(Stream.concat(words, Stream.of(options)).toArray());
    }

    private List<String> transitions(String job) throws IOException {
        return run(job, "--output=json").json().stream()
                .filter(line -> line.has("alert"))
                .map(line -> line.get("key").asText() + " " + line.get("status").asText() + " " + line.get("value"))
                .toList();
    }

    @Test
    void aRuleOnNetworksFindsABotnetAndNotTheNeighboursOfOneAddress() throws IOException {
        log(10_000, index -> (20 + index % 80) + "." + index / 80 + ".0.1");
        log(1_600, index -> "198.18." + (16 + index % 16) + "." + index / 16);
        // Each of these networks has the share only with an address that alone has not quite.
        log(240, index -> "203.0.113.7");
        log(30, index -> "203.0.113." + (16 + 7 * index));
        log(240, index -> "192.0.2." + index % 2);
        log(30, index -> "192.0.2." + (16 + 7 * index));

        assertThat(transitions("""
        aggs: {nets: {networks: {field: ip}}}
        alerts: {botnet: {aggregation: nets, when: {count: {gte: 200}}, ban: 1h, except: [192.0.2.0/31]}}
        """)).containsExactlyInAnyOrder("198.18.16.0/20 firing 1600", "203.0.113.7 firing 240");
    }

    @Test
    void aBotnetThatIsListedAsItsPartsFiresAsOne() throws IOException {
        log(400, index -> (20 + index % 80) + "." + index / 80 + ".0.1");
        log(1_600, index -> "198.18." + (16 + index % 16) + "." + index / 16);

        assertThat(transitions("""
        aggs: {nets: {networks: {field: ip}}}
        alerts: {botnet: {aggregation: nets, when: {count: {gte: 1000}}, ban: 1h}}
        """)).containsExactly("198.18.16.0/20 firing 1600");
    }

    @Test
    void aTrueCrawlerDoesNotGetItsNeighboursBanned() throws IOException {
        log(10_000, index -> (20 + index % 80) + "." + index / 80 + ".0.1");
        log(700, index -> "66.249.64." + index % 100);
        log(10, index -> "66.249.64." + (200 + index));

        assertThat(transitions("""
        fields: {crawler: {bot: {field: user_agent, verify: {Googlebot: [66.249.64.0/25]}}}}
        aggs: {nets: {networks: {field: ip}}}
        alerts: {botnet: {aggregation: nets, when: {count: {gte: 500}}, ban: 1h}}
        """)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.7", "@friends"})
    void anExceptedAddressAsAnotherFieldsValueExceptsNobody(String host) throws IOException {
        log(0, 60, index -> "203.0.113.2", host, 200, BROWSER);
        log(0, 60, index -> "192.0.2.7", "a", 200, BROWSER);

        assertThat(run("""
        ranges: {friends: [198.51.100.0/24]}
        aggs: {pairs: {topk: {fields: [host, ip]}}}
        alerts: {flood: {aggregation: pairs, when: {count: {gte: 50}}, ban: 1h, except: [192.0.2.7, "@friends"]}}
        """, "--output=json").json().stream()
                        .filter(line -> line.has("alert"))
                        .map(line -> line.at("/key/1").asText()))
                .containsExactly("203.0.113.2");
    }

    @Test
    void aRatioRanksAndFires() throws IOException {
        log(0, 180, index -> "192.0.2.1", "big", 200, BROWSER);
        log(0, 6, index -> "192.0.2.1", "big", 503, BROWSER);
        log(0, 90, index -> "192.0.2.1", "failing", 200, BROWSER);
        log(0, 10, index -> "192.0.2.1", "failing", 500, BROWSER);
        log(0, 2, index -> "192.0.2.1", "tiny", 500, BROWSER);

        assertThat(transitions("""
        aggs: {hosts: {topk: {field: host}, aggs: {errors: {ratio: "status>=500"}}}}
        alerts: {failing: {aggregation: hosts, when: {errors: {gte: 0.05}, count: {gte: 100}}}}
        """)).containsExactly("failing firing 0.1");
        assertThat(toplog("run", folder.resolve("log"), "--field=host", "--order=ratio(status>=500)", "--output=keys")
                        .out()
                        .lines())
                .containsExactly("tiny", "failing", "big");
    }

    @Test
    void aHostWhoseTrafficStopsHasFallenButTheEndOfTheFileIsNoFall() throws IOException {
        for (int minute = 0; minute < 9; minute++) {
            log(minute, minute < 8 ? 60 : 2, index -> "192.0.2.1", "steady", 200, BROWSER);
            log(minute, minute < 6 ? 40 : 0, index -> "192.0.2.1", "stopped", 200, BROWSER);
            log(minute, minute < 6 ? 3 : 0, index -> "192.0.2.1", "rare", 200, BROWSER);
        }

        assertThat(transitions("""
        aggs: {hosts: {topk: {field: host}}}
        alerts: {down: {aggregation: hosts, when: {fall: {over: 4m, gte: 10}}}}
        """)).containsExactly("stopped firing 40");
    }

    @Test
    void theWindowsInWhichAFileBeginsAndEndsAreNoLull() throws IOException {
        for (int minute = 0; minute < 6; minute++) {
            log(minute, minute == 0 || minute == 5 ? 1 : 60, index -> "192.0.2.1", "steady", 200, BROWSER);
        }

        assertThat(transitions("""
        aggs: {hosts: {topk: {field: host}}}
        alerts:
          busy: {aggregation: hosts, when: {count: {gte: 20}}}
          rising: {aggregation: hosts, when: {rise: {over: 2m, gte: 1.5}}}
        """)).containsExactly("steady firing 60");
    }

    @ParameterizedTest
    @ValueSource(strings = {"forwarded_for", "user", "http_x_real_ip", "request.headers.X-Real-Ip"})
    void aBanByWhatAClientWritesNeedsVouching(String field) throws IOException {
        log(10, index -> "192.0.2.1");
        for (String key : List.of(field, "net")) {
            String job = """
        fields: {client: {ip: {field: %s}}, net: {subnet: {field: client}}}
        aggs: {top: {topk: {field: %s}}}
        alerts: {flood: {aggregation: top, when: {count: {gte: 5}}, ban: 1h}}
        """.formatted(field, key);
            String vouching = "format: {fields: {%1$s: %1$s}}".formatted(field);

            assertThat(run(job).err()).contains("could get anybody banned", vouching);
            assertThat(run(job + vouching).err()).doesNotContain("could get anybody banned");
        }
    }

    @Test
    void aTrialAndCheckSayWhenTheTopAddressesAreACdns() throws IOException {
        log(100, index -> "162.158.0." + index % 5);
        String advice = "trusted_proxies: [\"@cloudflare\"]";

        assertThat(
                        run("{aggs: {top: {topk: {field: ip}}}, alerts: {flood: {aggregation: top, when: {count: {gte: 5}}}}}")
                                .err())
                .contains("5 of the top 5", advice);
        assertThat(toplog("check", folder.resolve("log")).err()).contains(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        192.0.2.1   | Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)     | Googlebot search true
        203.0.113.1 | Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)     | Googlebot search false
        203.0.113.1 | Googlebot-Image/1.0                                                          | Googlebot-Image search false
        192.0.2.1   | Mozilla/5.0 (Macintosh) Safari/605.1.15 (Applebot/0.1)                       | Applebot search -
        192.0.2.1   | Mozilla/5.0 (Linux; Android 5.0) Mobile Safari/537.36 (compatible; Bytespider) | Bytespider ai -
        192.0.2.1   | GoogleOther                                                                  | GoogleOther search -
        192.0.2.1   | Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0 | ChatGPT-User ai -
        192.0.2.1   | Mozilla/5.0 (compatible; OAI-SearchBot/1.0; +https://openai.com/searchbot)   | OAI-SearchBot ai -
        192.0.2.1   | Mozilla/5.0 (compatible; AhrefsBot/7.0)                                      | AhrefsBot seo -
        192.0.2.1   | Mozilla/5.0+(compatible; UptimeRobot/2.0)                                    | UptimeRobot monitor -
        192.0.2.1   | curl/8.5.0                                                                   | curl tool -
        192.0.2.1   | NeverSeenBot/1.0                                                             | Other other -
        192.0.2.1   | Mozilla/5.0 (Linux; Android 9; CUBOT X19) Chrome/120.0.0.0 Mobile Safari/537.36 | - - -
        """)
    void aBotHasANameACategoryAndMayBeVerified(String ip, String agent, String expected) throws IOException {
        log(0, 1, index -> ip, "a", 200, agent);

        CommandOutcome outcome = run("""
        ranges: {google: [192.0.2.0/24]}
        fields:
          name: {bot: {field: user_agent}}
          category: {bot: {field: user_agent, property: category}}
          verified: {bot: {field: user_agent, property: verified, verify: {Googlebot: "@google"}}}
        aggs: {bots: {topk: {fields: [name, category, verified], missing: "-"}}}
        """, "--output=keys");

        assertThat(outcome.out().strip().replace('\t', ' ')).isEqualTo(expected);
        assertThat(toplog("run", folder.resolve("log"), "--field=bot(user_agent)", "--output=keys")
                        .out()
                        .strip())
                .isEqualTo(String.valueOf(!expected.startsWith("-")));
    }
}
