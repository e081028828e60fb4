package io.toplog.config.read;

import io.toplog.config.Options;
import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.DerivedField;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.tree.Grammar;
import io.toplog.config.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads {@code aggregations}. */
final class ListReader {

    private static final int MAX_STORED_SIZE = 10_000;
    private static final int MAX_SLIDES = 1_440;
    private static final String DEFAULT_MIN_SHARE = "0.02";
    private static final long MAX_WINDOW = 3_660 * 86_400_000L;
    private static final List<Double> DEFAULT_PERCENTS = List.of(1.0, 5.0, 25.0, 50.0, 75.0, 95.0, 99.0);

    /** A sub-aggregation's reply lies beside these, in a result's bucket or in a flat bucket document. */
    static final Set<String> BUCKET_FIELDS =
            Set.of("key", "doc_count", "weight", "max_error", "certain", "rank", "aggregation");

    private final Node root;
    private final Map<String, DerivedField> fields;
    private final FilterReader filters;
    private final Options options;

    ListReader(Node root, Map<String, DerivedField> fields, RangeReader ranges, Options options) {
        filters = new FilterReader(fields, ranges);
        this.root = root;
        this.fields = fields;
        this.options = options;
    }

    /** Takes the format of each topic that the job names, and its own under the empty name. */
    List<ListSpec> read(Map<String, FormatSettings> formats) {
        List<WindowSpec> shared = root.has("windows")
                ? windows(root.get("windows"))
                : List.of(options.files() ? WindowSpec.WHOLE_INPUT : new WindowSpec(60_000, 60_000));
        List<ListSpec> lists = new ArrayList<>();
        aggs(root).entries().forEach((name, list) -> {
            Filter filter = list.has("filter") ? filters.read(list.get("filter")) : null;
            Aggregation.Top top = (Aggregation.Top) aggregation(list, false);
            List<WindowSpec> windows = list.has("windows") ? windows(list.get("windows")) : shared;
            Definition definition = new Definition(list, root.get("fields"), fields);
            lists.add(new ListSpec(
                    name,
                    filter,
                    top,
                    windows,
                    definition.of(filter, top, windows),
                    definition.meaning(filter, top, formats)));
        });
        return List.copyOf(lists);
    }

    /** Smallest first, so that their order in the file does not matter to the state. */
    private static List<WindowSpec> windows(Node windows) {
        return windows.distinct(ListReader::window).stream()
                .sorted(Comparator.comparingLong(WindowSpec::size).thenComparingLong(WindowSpec::slide))
                .toList();
    }

    private static WindowSpec window(Node window) {
        String length = window.has("size") ? window.get("size").text() : window.text();
        WindowSpec spec = WindowSpec.ofLabel(
                window.has("slide") ? length + "/" + window.get("slide").textOr(length) : length);
        long size = spec.size();
        long slide = spec.slide();
        if (size == 0 || slide == 0 || size % 1000 != 0 || slide % 1000 != 0 || size > MAX_WINDOW) {
            throw window.error("a window's size and slide are whole seconds, from 1s to 3660d");
        }
        if (size % slide != 0) {
            throw window.error("the slide must divide the size");
        }
        if (size / slide > MAX_SLIDES) {
            throw window.error("the limit is " + MAX_SLIDES + " slides per window; use a longer slide");
        }
        return spec;
    }

    private static Node aggs(Node owner) {
        owner.refuseBoth("aggregations", "aggs");
        return owner.get(owner.has("aggs") ? "aggs" : "aggregations");
    }

    private Aggregation aggregation(Node owner, boolean nested) {
        if (owner.has("topk")) {
            return topk(owner, nested);
        }
        if (!nested && !owner.has("networks") && !owner.has("top_hits")) {
            return Aggregation.TopK.ofTotals(subAggregations(owner));
        }
        if (aggs(owner).kind() != Node.NodeType.EMPTY) {
            throw aggs(owner).error("only topk has buckets to aggregate over");
        }
        if (owner.has("networks")) {
            return networks(owner.get("networks"));
        }
        if (owner.has("top_hits")) {
            return topHits(owner.get("top_hits"));
        }
        String kind = owner.only().getKey();
        Node settings = owner.only().getValue();
        String field = settings.get("field").text();
        return switch (kind) {
            case "ratio" -> new Aggregation.Ratio(filters.read(settings));
            case "cardinality" -> new Aggregation.Cardinality(field);
            case "percentiles" ->
                new Aggregation.Percentiles(
                        field,
                        settings.has("percents")
                                ? settings.get("percents").distinct(Node::number).stream()
                                        .sorted()
                                        .toList()
                                : DEFAULT_PERCENTS);
            default ->
                new Aggregation.Metric(Aggregation.Metric.Operation.valueOf(kind.toUpperCase(Locale.ROOT)), field);
        };
    }

    private Aggregation topk(Node owner, boolean nested) {
        Node topk = owner.get("topk");
        int size = size(topk, 10);
        // A nested list has no route of its own, and saved definitions spell that as approximate.
        Accuracy accuracy = topk.get("accuracy").choiceOr(nested ? Accuracy.APPROXIMATE : Accuracy.AUTO);
        Integer capacity = null;
        if (topk.has("capacity") || (accuracy == Accuracy.APPROXIMATE && !nested)) {
            capacity = topk.get("capacity").wholeOr(Math.max(10_000, 20 * size));
            if (accuracy == Accuracy.EXACT) {
                throw topk.get("capacity").error("an exact list keeps every key; drop capacity, or use accuracy auto");
            }
            if (capacity < size) {
                throw topk.get("capacity").expected("at least the list's size");
            }
        }
        Map<String, Aggregation> aggs = subAggregations(owner);
        return new Aggregation.TopK(
                topk.get(topk.has("field") ? "field" : "fields").distinct(Node::text),
                size,
                topk.get("weight").textOrNull(),
                accuracy,
                capacity,
                topk.get("missing").textOrNull(),
                aggs,
                topk.get("min_doc_count").wholeOr(0),
                topk.has("order") ? OrderReader.read(topk, aggs) : null,
                null);
    }

    private Map<String, Aggregation> subAggregations(Node owner) {
        Map<String, Aggregation> aggs = new LinkedHashMap<>();
        aggs(owner).entries().forEach((name, inner) -> {
            if (BUCKET_FIELDS.contains(name)) {
                throw inner.error("a bucket has a field of this name already; choose another");
            }
            aggs.put(name, aggregation(inner, true));
        });
        return Collections.unmodifiableMap(aggs);
    }

    private Aggregation networks(Node networks) {
        double minShare = Double.parseDouble(networks.get("min_share").textOr(DEFAULT_MIN_SHARE));
        int size = size(networks, (int) Math.ceil(1 / minShare));
        Integer capacity = networks.has("capacity") ? networks.get("capacity").wholeOr(0) : null;
        if (capacity != null && capacity < size) {
            throw networks.get("capacity").expected("at least the list's size, which is " + size);
        }
        return new Aggregation.TopK(
                List.of(networks.get("field").text()),
                size,
                networks.get("weight").textOrNull(),
                Accuracy.AUTO,
                capacity,
                null,
                Map.of(),
                0,
                null,
                minShare);
    }

    private Aggregation topHits(Node hits) {
        Node source = hits.get("_source").has("includes") ? hits.get("_source").get("includes") : hits.get("_source");
        boolean wholeLine = source.text().equalsIgnoreCase("true");
        boolean named = !wholeLine && !source.text().equalsIgnoreCase("false");
        for (Node field : source.each()) {
            if (field.text().contains("*")) {
                throw field.expected("a field's name without wildcards, or true for the whole line");
            }
        }
        return new Aggregation.TopHits(
                size(hits, 3),
                hits.has("sort") ? sort(hits.get("sort").each().get(0)) : null,
                named ? source.distinct(Node::text) : List.of(),
                wholeLine);
    }

    private static Aggregation.Sort sort(Node sort) {
        if (sort.kind() == Node.NodeType.SCALAR) {
            return new Aggregation.Sort(sort.text(), false);
        }
        Node order = sort.only().getValue();
        return new Aggregation.Sort(
                sort.only().getKey(), order.get("order").textOr(order.text()).equalsIgnoreCase("desc"));
    }

    private int size(Node top, int fallback) {
        int size = top.get("size").wholeOr(fallback);
        if (size > MAX_STORED_SIZE && root.has("sink") && !options.printed()) {
            throw top.get("size")
                    .expected("at most " + MAX_STORED_SIZE + " for stored results (" + Grammar.MAX_PRINTED_SIZE
                            + " when they are only printed)");
        }
        return size;
    }
}
