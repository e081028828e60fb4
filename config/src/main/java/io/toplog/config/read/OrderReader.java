package io.toplog.config.read;

import io.toplog.config.list.Aggregation;
import io.toplog.config.tree.Node;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@code topk}'s {@code order}, as Elasticsearch's {@code terms} spells it. */
final class OrderReader {
    /** A name, alone or with a key as in {@code slow.99.9} and {@code slow[99.9]}. */
    private static final Pattern PATH = Pattern.compile("([^.\\[]*)(?:\\.(.*)|\\[(.*)])?");

    private OrderReader() {}

    /** Absent for the order that a list has anyway. */
    static Aggregation.@Nullable Order read(Node topk, Map<String, Aggregation> aggs) {
        Map.Entry<String, Node> order = topk.get("order").each().get(0).only();
        Node direction = order.getValue();
        boolean descending = direction.text().equalsIgnoreCase("desc");
        if (order.getKey().equals("_count") && descending && !topk.has("weight")) {
            return null;
        }
        if (order.getKey().startsWith("_")) {
            throw direction.error("a list ranks by a sub-aggregation or, without order, by the most events or weight");
        }
        Matcher path = PATH.matcher(order.getKey());
        Aggregation named = path.matches() ? aggs.get(path.group(1)) : null;
        if (named == null) {
            throw direction.error("names none of this list's aggs"
                    + (aggs.isEmpty() ? "" : ", which are " + String.join(", ", aggs.keySet())));
        }
        String name = path.group(1);
        String key = path.group(2) != null ? path.group(2) : path.group(3);
        if (named instanceof Aggregation.Percentiles percentiles) {
            return new Aggregation.Order(name, percent(name, key, percentiles, direction), descending);
        }
        if (named instanceof Aggregation.Top) {
            throw direction.error(
                    "only sum, min, max, avg, ratio, cardinality and percentiles give a number to rank by");
        }
        if (key != null && !key.equals("value")) {
            throw direction.error("this sub-aggregation has one number: write " + name + " alone");
        }
        return new Aggregation.Order(name, 0, descending);
    }

    private static double percent(String name, @Nullable String key, Aggregation.Percentiles percentiles, Node place) {
        List<Double> percents = percentiles.percents();
        if (key == null && percents.size() == 1) {
            return percents.get(0);
        }
        if (key != null && key.matches("[0-9]+(\\.[0-9]+)?") && percents.contains(Double.valueOf(key))) {
            return Double.parseDouble(key);
        }
        throw place.error("name one of its percents: " + String.join(", ", percentiles.paths(name)));
    }
}
