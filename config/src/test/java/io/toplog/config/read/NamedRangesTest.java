package io.toplog.config.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.address.Networks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamedRangesTest {
    private static final String JOB = """
        ranges: {known: {file: known.txt%s}}
        fields: {client: {ip: {field: ip, forwarded_for: xff, trusted_proxies: ["@known", "@cloudflare"]}}}
        aggs: {top: {filter: "client!=@known", topk: {field: client}}}
        alerts: {flood: {aggregation: top, when: {count: {gte: 5}}, ban: 1h, except: ["@known"]}}
        """;

    @TempDir
    Path folder;

    private Job job(String ranges, String more) throws IOException {
        Files.writeString(folder.resolve("known.txt"), ranges);
        Files.writeString(folder.resolve("job.yaml"), JOB.formatted(more));
        return read();
    }

    private Job read() {
        return JobFile.of(folder.resolve("job.yaml"), AdHoc.NONE, Options.forKafka(Map.of()));
    }

    private static List<String> excepted(Job job) {
        return job.alerting().rules().get(0).exceptRanges().stream()
                .map(Networks::spell)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "192.0.2.0/24\n2001:db8::/32",
                "\uFEFF# ours\r\n\r\n 192.0.2.0/24  # the office\r\n\uFEFF2001:DB8::/32\r\n192.0.2.7\r\n",
                "\"192.0.2.0/24\", 2001:db8::/32;",
                "{\"prefixes\":[{\"ipv6Prefix\":\"2001:db8::/32\"}]}\n{\"prefixes\":[{\"ipv4Prefix\":\"192.0.2.0/24\"}]}\n",
                "{\"creationTime\":\"2026-01-15T00:00:00\",\"prefixes\":[{\"ipv6Prefix\":\"2001:db8::/32\"},{\"ipv4Prefix\":\"192.0.2.0/24\"}]}",
                "{\"prefixes\":[{\"ip_prefix\":\"192.0.2.0/24\",\"service\":\"EC2\"}],\"ipv6_prefixes\":[{\"ipv6_prefix\":\"2001:db8::/32\"}]}"
            })
    void aFileIsAListOrWhatItsMakerPublishes(String text) throws IOException {
        assertThat(excepted(job(text, ""))).containsExactly("192.0.2.0/24", "2001:db8::/32");
    }

    @Test
    void oneServiceOfAwsCanBeChosen() throws IOException {
        String text =
                "{\"prefixes\":[{\"ip_prefix\":\"192.0.2.0/24\",\"service\":\"EC2\"},{\"ip_prefix\":\"203.0.113.0/24\",\"service\":\"CLOUDFRONT\"}]}";

        assertThat(excepted(job(text, ", service: cloudfront"))).containsExactly("203.0.113.0/24");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                   | has no address
        <html>Moved</html>   | line 1 of the file
        192.0.2.0/33         | no address or CIDR range
        {"prefixes":[{"ipv4P | cut short
        192.0.2.0 255.255.255.0 | a netmask
        {"prefixes":[{"ipv4Prefix":"192.0.2.0/24"}]} <html> | damaged
        {"prefixes":[{"ipv4Prefix":"192.0.2.0/24"}]} {"error":"rate limited"} | several parts
        """)
    void aFailedDownloadIsRefused(String text, String cause) {
        assertThatThrownBy(() -> job(text, "")).hasMessageContaining(cause);
    }

    @Test
    void aNewerFileIsNoChangeOfTheListAndABrokenOneIsNotUsed() throws IOException {
        Job first = job("192.0.2.0/24", "");
        List<String> complaints = new ArrayList<>();
        CurrentJob current = new CurrentJob(folder.resolve("job.yaml"), first, this::read, complaints::add);
        assertThat(excepted(current.get())).containsExactly("192.0.2.0/24");

        Files.writeString(folder.resolve("known.txt"), "203.0.113.0/24");
        assertThat(excepted(current.get())).containsExactly("203.0.113.0/24");
        assertThat(current.get().lists().get(0).meaning())
                .isEqualTo(first.lists().get(0).meaning());

        Files.writeString(folder.resolve("known.txt"), "");
        assertThat(excepted(current.get())).containsExactly("203.0.113.0/24");
        assertThat(complaints).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        field: ip           | except: ["@cloudflair"]    | did you mean '@cloudflare'
        field: who          | except: [192.0.2.1]        | are no addresses
        field: who          | ban: 1h                    | are no addresses
        fields: [path, who] | ban: 1h                    | just one address
        field: ip           | ban: 1h, max_prefix: 24    | list of networks
        """)
    void whatWouldDoNothingIsRefused(String key, String rule, String cause) {
        String job = """
        fields: {who: {anonymize: {field: ip, secret: 0123456789abcdef}}}
        aggs: {top: {topk: {%s}}}
        alerts: {flood: {aggregation: top, when: {count: {gte: 5}}, %s}}
        """.formatted(key, rule);

        assertThatThrownBy(() -> JobFile.parse(job, Options.forKafka(Map.of()))).hasMessageContaining(cause);
    }
}
