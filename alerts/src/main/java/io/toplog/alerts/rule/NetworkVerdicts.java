package io.toplog.alerts.rule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.toplog.alerts.ban.Protection;
import io.toplog.config.address.Networks;
import io.toplog.config.settings.AlertRule;
import io.toplog.core.aggregate.Publisher;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.result.Body;
import io.toplog.core.select.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/**
 * One rule on one window of a list of networks. It judges what the list shows: each network without the listed addresses
 * and the firing networks inside it. That can fall as events come, so only a whole window says anything.
 *
 * <p>A network's ban hits all its addresses. So excepted and protected addresses do not count towards it, and where one part of it has
 * nearly all its events, that part is judged in its place.
 */
final class NetworkVerdicts implements Verdicts {
    private static final double NEARLY_ALL = 0.8;

    private final AlertRule rule;
    private final List<Protection> protections;
    private final Summary rows;
    private final boolean complete;
    private final Map<Key, Double> over = new HashMap<>();
    private final Set<Key> doubtful = new HashSet<>();
    private final Set<String> listed = new HashSet<>();
    private final Set<String> aroundListed = new HashSet<>();
    /** By network, the rows of its next narrower parts. */
    private final Map<String, List<Integer>> parts = new HashMap<>();

    NetworkVerdicts(AlertRule rule, List<Protection> protections, Summary rows, boolean whole, Selector selector) {
        this.rule = rule;
        this.protections = protections;
        this.rows = rows;
        complete = whole
                && (rows.floor() == 0
                        || rows.floor() < requireNonNull(rule.topk().minShare()) * (double) rows.total());
        List<Body.Bucket> found = complete
                ? Publisher.rank(rows, rule.topk(), rows.size(), selector).buckets()
                : List.of();
        for (Body.Bucket bucket : found) {
            listed.add(bucket.key().first());
            aroundListed.addAll(NetworkKeys.around(bucket.key().first()));
        }
        for (int row = 0; complete && row < rows.size(); row++) {
            List<String> around = NetworkKeys.around(key(row));
            if (!around.isEmpty()) {
                parts.computeIfAbsent(around.get(0), absent -> new ArrayList<>())
                        .add(row);
            }
        }
        judgeOutwards(found);
    }

    /** A large botnet is listed as its parts, of which none may be over. So those that are not count for the network around them. */
    private void judgeOutwards(List<Body.Bucket> found) {
        Map<String, Body.Bucket> buckets = new HashMap<>();
        found.forEach(bucket -> buckets.put(bucket.key().first(), bucket));
        NavigableSet<String> left = new TreeSet<>(
                Comparator.comparing((String key) -> -NetworkKeys.around(key).size())
                        .thenComparing(Comparator.naturalOrder()));
        left.addAll(buckets.keySet());
        Set<String> joined = new HashSet<>();
        for (String key = left.pollFirst(); key != null; key = left.pollFirst()) {
            Body.Bucket bucket = buckets.get(key);
            boolean asListed = bucket != null && !joined.contains(key);
            int row = rows.find(key.getBytes(UTF_8));
            long least = Math.max(ofParts(key), bucket == null || hasExcepted(key) ? 0 : bucket.ranked());
            long most = bucket != null && asListed
                    ? bucket.ranked() + bucket.maxError()
                    : row == rows.size() ? rows.total() : rows.count(row) + rows.error(row);
            if (judge(key, least, most, row == rows.size() || rows.floor() + rows.error(row) > 0)
                    || !key.contains("/")) {
                listed.add(key);
            } else {
                listed.remove(key);
                NetworkKeys.around(key).stream().limit(1).forEach(outer -> {
                    left.add(outer);
                    joined.add(outer);
                });
            }
        }
    }

    /** Whether it, or its main part, is over. */
    private boolean judge(String network, long amount, long most, boolean inexact) {
        String key = network;
        long least = amount;
        for (OptionalInt part = mainPart(key, least); part.isPresent(); part = mainPart(key, least)) {
            key = key(part.getAsInt());
            least = own(part.getAsInt());
        }
        if (passes(least)) {
            over.merge(Key.of(key), value(rule.when().get(0), least), Math::max);
        } else if (inexact && passes(most)) {
            doubtful.add(Key.of(key));
        }
        return passes(least);
    }

    private OptionalInt mainPart(String network, long amount) {
        return parts.getOrDefault(network, List.of()).stream()
                .mapToInt(Integer::intValue)
                .filter(row -> amount > 0 && (double) own(row) >= NEARLY_ALL * (double) amount)
                .findFirst();
    }

    /** What a row certainly has beyond the addresses that are listed by themselves or excepted, and the networks that are over. */
    private long own(int row) {
        String key = key(row);
        return listed.contains(key)
                ? 0
                : aroundListed.contains(key) || hasExcepted(key) ? ofParts(key) : rows.count(row);
    }

    private long ofParts(String network) {
        return parts.getOrDefault(network, List.of()).stream()
                .mapToLong(this::own)
                .sum();
    }

    private boolean hasExcepted(String network) {
        return Networks.parse(network)
                .filter(range -> !rule.exceptRanges().overlapping(range).isEmpty()
                        || (protections.stream()
                                        .anyMatch(one ->
                                                !one.ranges().overlapping(range).isEmpty())
                                && !rule.banning().anyway().leftOf(range).isEmpty()))
                .isPresent();
    }

    private boolean passes(long units) {
        return rule.when().stream().allMatch(one -> one.isPassedBy(value(one, units)));
    }

    private double value(AlertRule.Threshold threshold, long units) {
        return (double) units
                / (threshold.quantity() == AlertRule.Quantity.SHARE
                        ? (double) Math.max(1, rows.total())
                        : Math.pow(10, rows.decimals()));
    }

    private String key(int row) {
        return new String(rows.key(row), UTF_8);
    }

    @Override
    public Map<Key, Double> over() {
        return over;
    }

    @Override
    public boolean isUnder(Key key) {
        return complete && !over.containsKey(key) && !doubtful.contains(key);
    }

    @Override
    public Map<String, String> details(Key key) {
        return Map.of();
    }
}
