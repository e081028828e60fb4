package io.toplog.job.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.Job;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Networks;
import io.toplog.config.list.DerivedField;
import io.toplog.core.count.Counter;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.select.Selector;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Notices that a list's top addresses are a CDN's, so that it counts the CDN's servers and not their clients. */
public final class CdnNotice {
    private static final int LEADERS = 10;

    private final Job job;
    private final Selector selector = new Selector();
    private final Map<String, Counter> byField = new TreeMap<>();

    public CdnNotice(Job job) {
        this.job = job;
    }

    /** Takes any part of a list's counts. */
    public void add(ListPlan list, Summary counts) {
        List<String> fields = list.topk().fields();
        for (int part = 0; part < fields.size(); part++) {
            String field = fields.get(part);
            if (job.isAddress(field) || !job.fields().containsKey(field)) {
                Summary top = counts.cut(LEADERS * NetworkKeys.LEVELS, selector);
                Counter addresses =
                        byField.computeIfAbsent(field, absent -> new Counter(RowShape.PLAIN, 1_000, selector));
                for (int row = 0; row < top.size(); row++) {
                    String key = Key.decode(top.key(row), fields.size()).parts().get(part);
                    if (Networks.parse(key).filter(Networks::isAddress).isPresent()) {
                        byte[] bytes = key.getBytes(UTF_8);
                        addresses.update(bytes, 0, bytes.length, top.events(row));
                    }
                }
            }
        }
    }

    /** Lines for standard error; none if all is well. */
    public List<String> lines() {
        AddressRanges edges = job.ranges().cloudflare();
        for (Map.Entry<String, Counter> field : byField.entrySet()) {
            Summary top = field.getValue().summary().ranked(LEADERS, selector);
            long found = IntStream.range(0, top.size())
                    .filter(row -> edges.holds(
                            Networks.parse(new String(top.key(row), UTF_8)).orElseThrow()))
                    .count();
            if (found > 0 && 3 * found >= top.size()) {
                String peer =
                        job.fields().get(field.getKey()) instanceof DerivedField.Ip ip ? ip.field() : field.getKey();
                return List.of(
                        "toplog: " + found + " of the top " + top.size() + " addresses in " + field.getKey()
                                + " are Cloudflare's edges, which are never banned. To count their clients, log X-Forwarded-For, and give your lists this field:",
                        "  fields:",
                        "    client: {ip: {field: " + peer
                                + ", forwarded_for: forwarded_for, trusted_proxies: [\"@cloudflare\"]}}");
            }
        }
        return List.of();
    }
}
