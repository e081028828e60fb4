package io.toplog.alerts.ban;

import io.toplog.config.address.Networks;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A complete ban list as one program reads it. Every address is spelled anew from its bits. */
public enum BanFormat {
    PLAIN,
    NGINX,
    NGINX_GEO,
    HAPROXY,
    NFTABLES,
    IPSET;

    public static final String CHOICES = "plain|nginx|nginx-geo|haproxy|nftables|ipset";

    /** About the most that ipset takes. A longer ban is renewed when the list is loaded again. */
    private static final long LONGEST_TIMEOUT_SECONDS = 2_000_000;

    private static final String HEADER = "# Banned by toplog. This file is replaced as a whole.\n";

    public static Optional<BanFormat> named(String name) {
        return Stream.of(values())
                .filter(one -> one.name().replace('_', '-').equalsIgnoreCase(name))
                .findAny();
    }

    public String render(List<BanList.BannedRange> entries, long now) {
        return switch (this) {
            case PLAIN -> lines(entries.stream(), entry -> spell(entry));
            case NGINX -> HEADER + lines(entries.stream(), entry -> "deny " + spell(entry) + ";");
            case NGINX_GEO -> HEADER + lines(entries.stream(), entry -> spell(entry) + " 1;");
            case HAPROXY -> HEADER + lines(entries.stream(), entry -> spell(entry));
            case NFTABLES -> HEADER + "add table inet toplog\n" + nftables(entries, 4, now) + nftables(entries, 6, now);
            case IPSET -> ipset(entries, 4, now) + ipset(entries, 6, now);
        };
    }

    /** nft loads a file in one transaction, so the set is never seen empty. */
    private static String nftables(List<BanList.BannedRange> entries, int version, long now) {
        String set = "inet toplog banned_v" + version;
        String elements =
                lines(of(entries, version), entry -> "  " + spell(entry) + " timeout " + seconds(entry, now) + "s,");
        return "add set " + set + " { type ipv" + version + "_addr; flags interval, timeout; }\n"
                + "flush set " + set + "\n"
                + (elements.isEmpty() ? "" : "add element " + set + " {\n" + elements + "}\n");
    }

    private static String ipset(List<BanList.BannedRange> entries, int version, long now) {
        String set = "toplog_v" + version;
        String next = set + "_next";
        String type = " hash:net family " + (version == 4 ? "inet" : "inet6") + " maxelem 1048576 timeout 0 -exist\n";
        return "create " + set + type + "create " + next + type + "flush " + next + "\n"
                + lines(
                        of(entries, version),
                        entry -> "add " + next + " " + spell(entry) + " timeout " + seconds(entry, now))
                + "swap " + next + " " + set + "\ndestroy " + next + "\n";
    }

    private static Stream<BanList.BannedRange> of(List<BanList.BannedRange> entries, int version) {
        return entries.stream().filter(entry -> Networks.isV4(entry.range()) == (version == 4));
    }

    private static String lines(Stream<BanList.BannedRange> entries, Function<BanList.BannedRange, String> line) {
        return entries.map(entry -> line.apply(entry) + "\n").collect(Collectors.joining());
    }

    private static String spell(BanList.BannedRange entry) {
        return Networks.spell(entry.range());
    }

    /** Never 0, which means for ever. */
    private static long seconds(BanList.BannedRange entry, long now) {
        return Math.max(1, Math.min(LONGEST_TIMEOUT_SECONDS, (entry.until() - now + 999) / 1000));
    }
}
