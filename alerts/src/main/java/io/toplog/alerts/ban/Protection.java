package io.toplog.alerts.ban;

import io.toplog.config.Job;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.DerivedField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Addresses that are never banned, unless a rule's {@code ban_anyway} names them.
 *
 * @param whose for a message
 */
public record Protection(String whose, AddressRanges ranges) {
    /** Unspecified, loopback, private, shared and link-local addresses, and that for broadcasts, which nginx cannot deny. */
    private static final AddressRanges INTERNAL = Networks.parseAll(
            "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 255.255.255.255 ::/127 fc00::/7 fe80::/10");

    public static List<Protection> of(Job job) {
        List<Protection> all = new ArrayList<>(List.of(
                new Protection("private or local addresses", INTERNAL),
                new Protection("Cloudflare's edges", job.ranges().cloudflare())));
        job.fields().forEach((name, field) -> {
            if (field instanceof DerivedField.Ip ip) {
                all.add(new Protection("trusted proxies of the field " + name, AddressRanges.of(ip.trustedProxies())));
            } else if (field instanceof DerivedField.Bot bot) {
                bot.verify()
                        .forEach((which, ranges) -> all.add(new Protection("addresses of the true " + which, ranges)));
            }
        });
        return all;
    }

    /** What may be banned of a range. The parts may overlap. */
    public Stream<Cidr> leftOf(Cidr range, AddressRanges anyway) {
        return Stream.concat(
                ranges.leftOf(range).stream(),
                anyway.overlapping(range).stream().map(allowed -> allowed.bits() > range.bits() ? allowed : range));
    }
}
