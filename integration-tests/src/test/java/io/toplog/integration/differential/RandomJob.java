package io.toplog.integration.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A job file of many lists over {@link RandomEvents}. */
final class RandomJob {

    /** The fields whose values have one spelling, so that they can be keys. */
    static final List<String> KEYS = List.of(
            "ip", "path", "method", "status", "cached", "tags", "visit", "user.name", "client", "subnet", "route");

    static final List<String> NUMBERS = List.of("bytes", "latency", "steps", "status");

    private static final List<String> WINDOWS = List.of("30s", "1m", "1h", "1m/20s", "90s/30s", "2m/1m");
    private static final List<String> RANGES = List.of("10.0.0.0/8", "198.18.0.0/23", "198.18.0.0/26", "10.0.0.64/27");
    private static final int LISTS = 12;

    private final Dice dice;
    private final boolean timed;
    private final boolean alwaysWindowed;

    private RandomJob(Dice dice, boolean alwaysWindowed) {
        this.dice = dice;
        this.alwaysWindowed = alwaysWindowed;
        timed = !dice.oneIn(4);
    }

    static JsonNode draw(Dice dice) {
        return new ObjectMapper().valueToTree(new RandomJob(dice, false).job());
    }

    /** For a stream, which has no list of the whole input. */
    static ObjectNode drawWindowed(Dice dice) {
        return new ObjectMapper().valueToTree(new RandomJob(dice, true).job());
    }

    private Map<String, Object> job() {
        Map<String, Object> lists = new TreeMap<>();
        for (int number = 0; number < LISTS; number++) {
            Map<String, Object> list = dice.oneIn(6) ? hits(List.of(1, 10, 300)) : topk(false);
            if (dice.oneIn(2)) {
                list.put("filter", filter(2));
            }
            if (alwaysWindowed || (timed && !dice.oneIn(4))) {
                list.put("windows", distinct(dice.several(1, 2, () -> dice.pick(WINDOWS))));
            }
            lists.put("list" + number, list);
        }
        Map<String, Object> totals = map(
                "aggs",
                map(
                        "visits", map("cardinality", map("field", "visit")),
                        "sent", map("sum", map("field", "bytes")),
                        "slow", map("percentiles", map("field", "latency", "percents", List.of(50, 99))),
                        "inner", map("topk", map("field", "tags", "size", 3))),
                "filter",
                map("exists", map("field", "path")));
        if (alwaysWindowed) {
            totals.put("windows", List.of("1m", "90s/30s"));
        }
        lists.put("totals", totals);
        Map<String, Object> client = map("field", "ip", "forwarded_for", "xff", "trusted_proxies", RANGES.get(0));
        Map<String, Object> fields = map(
                "client", map("ip", client),
                "subnet", map("subnet", map("field", "client", "v4", 24)),
                "route", map("route", map("field", "path")));
        return map("fields", fields, "aggregations", lists);
    }

    private Map<String, Object> topk(boolean nested) {
        int size = dice.pick(nested ? List.of(1, 3) : List.of(1, 3, 10, 40));
        Map<String, Object> topk = map("size", size);
        if (dice.oneIn(3)) {
            topk.put("fields", distinct(dice.several(2, 3, () -> dice.pick(KEYS))));
        } else {
            topk.put("field", dice.pick(KEYS));
        }
        if (dice.oneIn(3)) {
            topk.put("weight", "bytes");
        }
        if (dice.oneIn(3)) {
            topk.put("missing", dice.pick(List.of("none", "GET", "a")));
        }
        String accuracy = nested ? "approximate" : dice.pick(List.of("auto", "auto", "exact", "approximate"));
        if (!nested) {
            topk.put("accuracy", accuracy);
        }
        if (!accuracy.equals("exact") && dice.below(3) < (accuracy.equals("auto") ? 1 : 2)) {
            topk.put("capacity", size + dice.skewed(60));
        }
        Map<String, Object> aggs = new TreeMap<>();
        for (int left = dice.below(nested ? 3 : 5); left > 0; left--) {
            aggs.put("agg" + left, nested || !dice.oneIn(4) ? metric() : hits(List.of(1, 4)));
        }
        if (!nested && dice.oneIn(3)) {
            aggs.put("inner", topk(true));
        }
        return aggs.isEmpty() ? map("topk", topk) : map("topk", topk, "aggs", aggs);
    }

    private Map<String, Object> metric() {
        return switch (dice.below(4)) {
            case 0 -> map("cardinality", map("field", dice.oneIn(2) ? "visit" : dice.pick(KEYS)));
            case 1 -> map("percentiles", map("field", dice.pick(NUMBERS), "percents", List.of(0, 25, 50, 99, 99.9)));
            default -> map(dice.pick(List.of("sum", "min", "max", "avg")), map("field", dice.pick(NUMBERS)));
        };
    }

    private Map<String, Object> hits(List<Integer> sizes) {
        Map<String, Object> hits = map("size", dice.pick(sizes));
        if (!dice.oneIn(4)) {
            hits.put("sort", map(dice.pick(NUMBERS), dice.pick(List.of("asc", "desc"))));
        }
        if (dice.oneIn(3)) {
            hits.put("_source", List.of("id"));
        }
        return map("top_hits", hits);
    }

    private Map<String, Object> filter(int depth) {
        return switch (dice.below(depth > 0 ? 10 : 7)) {
            case 0 -> map("term", dice.oneIn(2) ? map("cached", true) : map("method", dice.pick(RandomEvents.METHODS)));
            case 1 -> map("terms", map("status", dice.several(1, 3, () -> dice.pick(RandomEvents.STATUSES))));
            case 2 -> map("terms", map("tags", dice.several(1, 3, () -> dice.pick(RandomEvents.TAGS))));
            case 3 -> map("terms", map(dice.pick(List.of("ip", "client")), List.of(dice.pick(RANGES), "198.18.0.6")));
            case 4 -> map("range", range());
            case 5 -> map("prefix", dice.oneIn(2) ? map("route", "/users/{") : map("user.name", "user1"));
            case 6 -> map("exists", map("field", dice.pick(KEYS)));
            default -> map("bool", bool(depth - 1));
        };
    }

    private Map<String, Object> range() {
        Map<String, Object> bounds = map(dice.pick(List.of("gt", "gte")), dice.pick(List.of(-5, 0, 0.25, 200)));
        if (dice.oneIn(2)) {
            bounds.put(dice.pick(List.of("lt", "lte")), dice.pick(List.of(301, 500)));
        }
        return map(dice.pick(NUMBERS), bounds);
    }

    private Map<String, Object> bool(int depth) {
        Map<String, Object> bool = map();
        for (String occurrence :
                distinct(dice.several(1, 3, () -> dice.pick(List.of("must", "filter", "must_not", "should"))))) {
            boolean optional = occurrence.equals("should");
            bool.put(occurrence, dice.several(optional ? 2 : 1, optional ? 3 : 1, () -> filter(depth)));
            if (optional && dice.oneIn(2)) {
                bool.put("minimum_should_match", 1 + dice.below(2));
            }
        }
        return bool;
    }

    private static List<String> distinct(List<String> values) {
        return values.stream().distinct().toList();
    }

    /** Names and values in turn. The map is sorted, so that a seed always gives the same file. */
    private static Map<String, Object> map(Object... entries) {
        Map<String, Object> map = new TreeMap<>();
        for (int i = 0; i < entries.length; i += 2) {
            map.put((String) entries[i], entries[i + 1]);
        }
        return map;
    }
}
