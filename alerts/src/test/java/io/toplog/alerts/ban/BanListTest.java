package io.toplog.alerts.ban;

import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.address.Networks;
import io.toplog.config.read.JobFile;
import io.toplog.core.key.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class BanListTest {
    private static Job job(String field, String more) {
        return JobFile.parse("""
                fields:
                  net: {subnet: {field: ip}}
                  client: {ip: {field: ip, forwarded_for: xff, trusted_proxies: [198.51.100.0/25]}}
                aggregations: {top: {topk: {field: %s}}}
                alerts: {rule: {aggregation: top, when: {count: {gte: 1}}, ban: 1h, %s}}
                """.formatted(field, more), Options.forKafka(Map.of()));
    }

    private static List<String> banned(Job job, String... keys) {
        return BanList.of(
                        job,
                        Stream.of(keys)
                                .map(key -> new Ban("rule", Key.of(key), 1))
                                .toList(),
                        List.of(),
                        0)
                .stream()
                .map(entry -> Networks.spell(entry.range()))
                .toList();
    }

    @Test
    void onlyAddressesOfStrangersAreBanned() {
        assertThat(banned(
                        job("ip", ""),
                        "1.2.3.4; include /x",
                        "1.2.3.4\n",
                        "0.0.0.0/0",
                        "8.8.8.0/24",
                        "1.2.3.4/99",
                        "example.com",
                        "",
                        "127.0.0.1",
                        "255.255.255.255",
                        "::1",
                        "::ffff:10.1.2.3",
                        "192.168.1.1",
                        "fe80::1",
                        "198.51.100.5",
                        "2001:DB8::0:1",
                        "::ffff:203.0.113.9",
                        "203.0.113.9"))
                .containsExactly("203.0.113.9", "2001:db8::1");
    }

    @Test
    void aRuleMayBanPrivateRangesThatItNames() {
        assertThat(banned(job("ip", "ban_anyway: [10.1.0.0/16]"), "10.1.2.3", "10.2.2.3"))
                .containsExactly("10.1.2.3");
    }

    @Test
    void exceptionsAndProxiesCutHoles() {
        assertThat(banned(
                        job("net", "except: [203.0.113.64/26, 2001:db8::/65]"),
                        "203.0.113.0/24",
                        "198.51.100.0/24",
                        "2001:db8::/64"))
                .containsExactly("198.51.100.128/25", "203.0.113.0/26", "203.0.113.128/25", "2001:db8:0:0:8000::/65");
    }

    @Test
    void eachAddressIsInOneEntryThatLastsAsLongAsItsLongestBan() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            int excepted = random.nextInt(256);
            long[] expected = new long[256];
            List<Ban> bans = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                int size = 1 << random.nextInt(8);
                int first = random.nextInt(256) / size * size;
                long until = random.nextInt(20);
                bans.add(new Ban(
                        "rule",
                        Key.of("203.0.113." + first + "/" + (32 - Integer.numberOfTrailingZeros(size))),
                        until));
                for (int address = first; address < first + size; address++) {
                    expected[address] =
                            until <= 5 || address == excepted ? expected[address] : Math.max(expected[address], until);
                }
            }
            long[] actual = new long[256];
            for (BanList.BannedRange entry :
                    BanList.of(job("net", "except: 203.0.113." + excepted), bans, List.of(), 5)) {
                int first = (int) (entry.range().low() & 255);
                for (int address = first;
                        address < first + (1 << (128 - entry.range().bits()));
                        address++) {
                    actual[address] += entry.until();
                }
            }
            assertThat(actual).as("seed %d", seed).isEqualTo(expected);
        }
    }
}
