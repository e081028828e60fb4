package io.toplog.job.cli.standard;

import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a log shows of the site behind it, though no field says so. */
final class SiteGuesses {
    /** Nobody on the internet can connect from these, so a header from there was written or passed on by the site's own. */
    private static final List<Cidr> PRIVATE = Stream.of(
                    "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1", "fc00::/7")
            .map(range -> Networks.parse(range).orElseThrow())
            .toList();

    private static final Pattern REFERER =
            Pattern.compile("(?i)https?://([a-z0-9][a-z0-9.-]{0,252})(?::\\d+)?(/[^?#]*)?(?:[?#].*)?");
    private static final int FEWEST_PAGES = 3;
    private static final int MOST_NAMES = 50;

    private SiteGuesses() {}

    /** The private ranges through which a good part of the requests come with an X-Forwarded-For header; else none. */
    static List<String> proxies(SampledLog log) {
        List<String> ranges = log.events().stream()
                .filter(event -> event.containsKey("forwarded_for"))
                .flatMap(event -> Networks.parse(event.getOrDefault("ip", "")).stream())
                .flatMap(peer -> PRIVATE.stream().filter(range -> Networks.contains(range, peer)))
                .map(Networks::spell)
                .toList();
        // Health checks come from the same proxies, without the header, and can be most of a quiet site's log.
        return 10 * ranges.size() >= log.events().size()
                ? ranges.stream().distinct().sorted().toList()
                : List.of();
    }

    /**
     * The site's own host names, with and without {@code www}. Such a name refers to itself in a good part of the log, or
     * most of the pages that refer from it are pages that this log serves.
     */
    static SortedSet<String> ownNames(SampledLog log) {
        Set<String> served = new HashSet<>();
        Map<String, Set<String>> referringPages = new HashMap<>();
        Map<String, Integer> toItself = new HashMap<>();
        for (Map<String, String> event : log.events()) {
            if (event.getOrDefault("status", "200").matches("2..|304")) {
                served.add(event.getOrDefault("path", event.getOrDefault("url", "")));
            }
            Matcher referer = REFERER.matcher(event.getOrDefault("referer", ""));
            if (referer.matches()) {
                String name = withoutWww(referer.group(1));
                if (name.equals(withoutWww(event.getOrDefault("host", "").split(":", -1)[0]))) {
                    toItself.merge(name, 1, Integer::sum);
                }
                if (referer.group(2) != null && !referer.group(2).equals("/")) {
                    referringPages
                            .computeIfAbsent(name, unused -> new HashSet<>())
                            .add(referer.group(2));
                }
            }
        }
        Stream<String> byHost = toItself.entrySet().stream()
                .filter(name -> 100 * name.getValue() >= log.events().size())
                .map(Map.Entry::getKey);
        Stream<String> byPages = referringPages.entrySet().stream()
                .filter(name -> {
                    long own = name.getValue().stream().filter(served::contains).count();
                    return own >= FEWEST_PAGES && 2 * own > name.getValue().size();
                })
                .map(Map.Entry::getKey);
        return Stream.concat(byHost, byPages)
                .distinct()
                .sorted()
                .limit(MOST_NAMES)
                .flatMap(name -> Networks.parse(name).isPresent() ? Stream.of(name) : Stream.of(name, "www." + name))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String withoutWww(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        return name.startsWith("www.") ? name.substring("www.".length()) : name;
    }
}
