package io.toplog.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Options;
import io.toplog.config.list.ListSpec;
import io.toplog.config.read.JobFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code user_agent} and {@code anonymize} through the command line, and what is said of a bad GeoIP database. */
class DerivedFieldsTest {

    private static final String SECRET = "0123456789abcdef";

    /** From {@code printf 192.0.2.1 | openssl dgst -sha256 -hmac 0123456789abcdef}. */
    private static final String PSEUDONYM = "834648f6724c306a07b6";

    private static final String FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";
    private static final String GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)";

    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void anAgentGivesItsNameSystemAndWhetherItIsACrawler() throws IOException {
        Path log = write(
                "log",
                line(FIREFOX)
                        + line(FIREFOX)
                        + line(FIREFOX)
                        + line(GOOGLEBOT)
                        + line(GOOGLEBOT)
                        + line("x".repeat(50_000)));

        run(log, "--field=browser(user_agent)", "--field=os(user_agent)", "--field=bot(user_agent)", "--output=keys");

        assertThat(out.toString().lines())
                .containsExactly("Firefox\tLinux\tfalse", "Googlebot\tOther\ttrue", "Other\tOther\tfalse");
    }

    @Test
    void noRawValueOfAnAnonymizedFieldIsShown() throws IOException {
        Path log = write("log", """
                {"ip":"192.0.2.1","path":"/who?is=192.0.2.1"}
                {"ip":"192.0.2.1","path":"/"}
                {"ip":"2001:DB8:0::1","peer":"2001:DB8:0::1"}
                {"ip":"198.51.100.\\u0037"}
                """);
        Path job = write("job.yaml", """
                fields: {who: {anonymize: {field: ip, secret: '${SECRET}'}}}
                aggs:
                  clients: {topk: {field: who}, aggs: {line: {top_hits: {_source: true}}}}
                  some: {top_hits: {size: 9, _source: [ip, peer, path, who]}}
                """);

        assertThat(run(log, "--config", job, "--output=json")).isZero();

        assertThat(out.toString())
                .contains("\"key\":\"" + PSEUDONYM + "\",\"doc_count\":2", "/who?is=" + PSEUDONYM, "withheld")
                .doesNotContainIgnoringCase("192.0.2.1", "2001:db8", "198.51.100");
    }

    @Test
    void norIsASecondSpellingBesideTheUsualOne() throws IOException {
        Path log = write("log", """
                {"ip":"2001:0DB8::1","peer":"2001:db8::1"}
                {"ip":"2001:db8::1","peer":"src:2001:db8:0:0:0:0:0:1."}
                {"ip":"2001:db8::1","peer":"/?ip=2001%3Adb8%3A%3A1"}
                {"ip":"192.0.2.1","peer":"via 192.000.002.001"}
                {"ip":"192.0.2.\\u0031","peer":"192.0.2.1"}
                {"ip":"crawler.example","peer":"by %43RAWLER.example"}
                {"ip":"192.0.2.1","peer":"kept"}
                """);
        Path job = write("job.yaml", """
                fields: {who: {anonymize: {field: ip, secret: '${SECRET}'}}}
                aggs:
                  lines: {top_hits: {size: 9, _source: true}}
                  some: {top_hits: {size: 9, _source: [ip, peer]}}
                """);

        assertThat(run(log, "--config", job, "--output=json")).isZero();

        assertThat(out.toString())
                .contains(PSEUDONYM + "\\\",\\\"peer\\\":\\\"kept")
                .doesNotContainIgnoringCase("db8:", "db8%", "192.0", "rawler");
    }

    @Test
    void aLoneAddressInAFilterHasOtherSpellingsOnlyInAnAddressField() throws IOException {
        StringBuilder lines = new StringBuilder();
        for (String value :
                "1.2.3.4 1.2.3.4:80 ::ffff:1.2.3.4 2001:db8::1 2001:DB8::1 [2001:db8::1]:81".split(" ", -1)) {
            lines.append("{\"ip\":\"" + value + "\",\"up\":\"" + value + "\"}\n");
        }
        Path log = write("log", lines.toString());
        Path job = write("job.yaml", "fields: {peer: {ip: {field: up}}}\naggs: {top: {topk: {field: up}}}");

        Map.of(
                        "up=1.2.3.4",
                        1,
                        "up=::ffff:1.2.3.4",
                        1,
                        "up=2001:db8::1",
                        1,
                        "up=2001:DB8::1",
                        1,
                        "up=1.2.3.4/32",
                        3,
                        "up=2001:db8::1/128",
                        3,
                        "ip=1.2.3.04:80",
                        3,
                        "ip=2001:db8::1",
                        3,
                        "peer=2001:0DB8::1",
                        3)
                .forEach((filter, keys) -> {
                    int before = out.toString().length();
                    assertThat(run(log, "--config", job, "--filter", filter, "--output=keys"))
                            .isZero();
                    assertThat(out.toString().substring(before).lines())
                            .as(filter)
                            .hasSize(keys);
                });
    }

    @Test
    void norIsItShownAsItWasBeforeItWasDecodedOrLowered() throws IOException {
        Path log = write("log", "{\"url\":\"/?mail=Alice%40Example.com\",\"user\":\"alice@example.com\"}\n");
        Path job = write("job.yaml", """
                fields:
                  mail: {param: {field: url, name: mail}}
                  lowered: {lower: {field: mail}}
                  who: {anonymize: {field: lowered, secret: '${SECRET}'}}
                aggs:
                  line: {top_hits: {_source: true}}
                  some: {top_hits: {_source: [url, user, mail, who]}}
                """);

        assertThat(run(log, "--config", job, "--output=json")).isZero();
        assertThat(out.toString()).contains("\"url\":").doesNotContainIgnoringCase("alice");
    }

    @Test
    void aSecretIsLongEnoughAndNeverPrinted() throws IOException {
        String job = "fields: {who: {anonymize: {field: ip, secret: %s}}}\naggs: {top: {topk: {field: who}}}";
        Path log = write("log", line(FIREFOX));

        assertThat(run(log, "--config", write("long.yaml", job.formatted("spelled-out-secret")), "--print-config"))
                .isZero();
        assertThat(run(log, "--config", write("short.yaml", job.formatted("hunter2"))))
                .isEqualTo(2);

        assertThat(out + "" + err).contains("at least 16 characters", "***").doesNotContain("hunter2", "spelled-out");
    }

    @Test
    void aListsMeaningFollowsItsSecretAndPropertyButNotItsDatabase() {
        assertThat(meaning("geoip: {field: ip, database: old.mmdb}"))
                .isEqualTo(meaning("geoip: {field: ip, database: '${SECRET}.mmdb', property: country}"))
                .isNotEqualTo(meaning("geoip: {field: ip, database: old.mmdb, property: city}"));
        assertThat(meaning("anonymize: {field: ip, secret: '${SECRET}'}"))
                .isEqualTo(meaning("anonymize: {field: ip, secret: " + SECRET + "}"))
                .isNotEqualTo(meaning("anonymize: {field: ip, secret: another-long-secret}"))
                .doesNotContain(SECRET);
    }

    @Test
    void aDatabaseThatIsMissingOrNoneIsOneLine() throws IOException {
        Path log = write("log", line(FIREFOX));
        for (Path database : List.of(folder.resolve("absent.mmdb"), folder, log, write("empty.mmdb", ""))) {
            assertThat(run(log, "--geoip", database, "--field", "country")).isEqualTo(2);
        }

        assertThat(err.toString().lines()).hasSize(4).allMatch(line -> line.contains("the GeoIP database " + folder));
        assertThat(err.toString()).contains("does not exist", "is a folder", "no MMDB file");
    }

    @Test
    void aDatabaseIsNeededOnlyIfAListOrASourceReadsItsField() throws IOException {
        Path log = write("log", line(FIREFOX) + "no request\n");
        String job = "fields: {land: {geoip: {field: ip, database: absent.mmdb}}}\naggs: {top: %s}";

        assertThat(run(log, "--config", write("unused.yaml", job.formatted("{top_hits: {_source: [ip]}}"))))
                .isZero();
        assertThat(out.toString()).contains("192.0.2.1");
        assertThat(err.toString()).doesNotContain("GeoIP");

        assertThat(run(log, "--config", write("shown.yaml", job.formatted("{top_hits: {_source: [land]}}"))))
                .isEqualTo(2);
        assertThat(err.toString()).contains("absent.mmdb does not exist");
    }

    private static String meaning(String field) {
        ListSpec list = JobFile.parse(
                        "fields: {made: {" + field + "}}\naggs: {top: {topk: {field: made}}}",
                        new Options(Map.of("SECRET", SECRET), true, true, List.of()))
                .lists()
                .get(0);
        return list.meaning() + list.definition();
    }

    private static String line(String agent) {
        return "192.0.2.1 - - [15/Jan/2026:10:00:10 +0000] \"GET / HTTP/1.1\" 200 5 \"-\" \"" + agent + "\"\n";
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private int run(Object... arguments) {
        String[] words = Stream.concat(Stream.of("run"), Stream.of(arguments).map(String::valueOf))
                .toArray(String[]::new);
        return Main.execute(words, Map.of("SECRET", SECRET), new PrintWriter(out), new PrintWriter(err));
    }
}
