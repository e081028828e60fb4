package io.toplog.config.address;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A job file's {@code ranges}.
 *
 * @param byName without the {@code @} that stands before a name where it is used
 * @param files the absolute paths that they were read from
 */
public record NamedRanges(Map<String, AddressRanges> byName, List<String> files) implements Serializable {
    public static final NamedRanges NONE = new NamedRanges(Map.of(), List.of());

    public static final String CLOUDFLARE = "cloudflare";

    /** From https://www.cloudflare.com/ips/, as it has been since 28 September 2023. */
    private static final String CLOUDFLARE_EDGES = """
        103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14 108.162.192.0/18 131.0.72.0/22
        141.101.64.0/18 162.158.0.0/15 172.64.0.0/13 173.245.48.0/20 188.114.96.0/20 190.93.240.0/20
        197.234.240.0/22 198.41.128.0/17 2400:cb00::/32 2405:8100::/32 2405:b500::/32 2606:4700::/32
        2803:f800::/32 2a06:98c0::/29 2c0f:f248::/32""";

    /** A job file's own ranges of that name are added to those that are built in. */
    public AddressRanges cloudflare() {
        return Networks.parseAll(CLOUDFLARE_EDGES).plus(byName.getOrDefault(CLOUDFLARE, AddressRanges.NONE));
    }

    public Optional<AddressRanges> find(String name) {
        return name.equals(CLOUDFLARE) ? Optional.of(cloudflare()) : Optional.ofNullable(byName.get(name));
    }

    public List<String> names() {
        return Stream.concat(byName.keySet().stream().sorted(), Stream.of(CLOUDFLARE))
                .distinct()
                .toList();
    }
}
