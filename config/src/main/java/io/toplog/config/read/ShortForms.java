package io.toplog.config.read;

import static io.toplog.config.read.Expressions.under;

import io.toplog.config.AdHoc;
import io.toplog.config.Options;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Node;
import io.toplog.config.tree.YamlTree;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the command line into a job file's tree, so that both are checked and read by the same code. Each value is
 * placed at its option, for the sake of error messages.
 */
final class ShortForms {
    /** Whoever asks for the keys above a count wants all of them, and not ten. */
    private static final int SIZE_ABOVE_A_COUNT = 10_000;

    private static final Pattern DIRECTED = Pattern.compile("(.*\\))[\\s:]*(asc|desc)\\s*", Pattern.CASE_INSENSITIVE);
    private final Node original;
    private final Expressions expressions;
    private final Map<String, Node> job;

    private ShortForms(Node original, @Nullable String geoip) {
        expressions = new Expressions(original.get("fields"), geoip);
        this.original = original;
        job = new LinkedHashMap<>(original.entries());
    }

    /** Takes a tree that is empty, or that the grammar has accepted. */
    static Node apply(Node root, AdHoc adHoc, Options options) {
        ShortForms forms = new ShortForms(root, adHoc.geoip());
        forms.setReading(adHoc);
        if (adHoc.list() != null || root.entries().isEmpty()) {
            forms.replaceLists(Objects.requireNonNullElse(adHoc.list(), AdHoc.OneList.DEFAULT), options);
        }
        if (!options.filters().isEmpty()) {
            forms.addFilters(options.filters().stream().map(forms::filter).toList());
        }
        if (adHoc.geoip() != null && !forms.expressions.usedGeoip()) {
            throw Node.empty("--geoip")
                    .error("no option names country, city, asn or organization; try --field country");
        }
        return forms.expressions.declaredIn(Node.mapping(root.place(), forms.job));
    }

    private void setReading(AdHoc adHoc) {
        if (adHoc.format() != null || adHoc.pattern() != null) {
            Map<String, Node> format =
                    new LinkedHashMap<>(original.get("format").entries());
            format.keySet().removeAll(Set.of("type", "pattern", "regexp", "schema", "schema_registry"));
            String type = adHoc.format() == null ? null : adHoc.format().replace('-', '_');
            put(format, "type", "--format", type);
            put(format, "pattern", "--pattern", adHoc.pattern());
            job.put("format", Node.mapping("--format", format));
        }
        if (adHoc.timeField() != null || adHoc.zone() != null) {
            Map<String, Node> time = new LinkedHashMap<>(original.get("time").entries());
            put(time, "field", "--time-field", adHoc.timeField());
            put(time, "zone", "--zone", adHoc.zone());
            job.put("time", Node.mapping("--zone", time));
        }
    }

    private void replaceLists(AdHoc.OneList list, Options options) {
        job.keySet().removeAll(Set.of("aggregations", "aggs", "windows", "alerts", "notify", "sink"));
        if (options.files()) {
            job.remove("source");
        }
        Map<String, Node> topk = new LinkedHashMap<>();
        List<String> names = list.fields().isEmpty() ? List.of("ip") : list.fields();
        List<Node> fields = names.stream()
                .map(name -> expressions.field(Node.scalar("--field", name)))
                .toList();
        topk.put(
                fields.size() == 1 ? "field" : "fields",
                fields.size() == 1 ? fields.get(0) : Node.sequence("--field", fields));
        if (list.minCount() != null && list.order() == null) {
            int capacity = Objects.requireNonNullElse(list.capacity(), SIZE_ABOVE_A_COUNT);
            put(topk, "size", "--size", Math.min(SIZE_ABOVE_A_COUNT, capacity));
        }
        put(topk, "size", "--size", list.size());
        put(topk, "weight", "--weight", list.weight());
        topk.computeIfPresent("weight", (key, name) -> expressions.field(name));
        put(topk, "min_doc_count", "--min-count", list.minCount());
        put(topk, "accuracy", "--accuracy", list.accuracy());
        put(topk, "capacity", "--capacity", list.capacity());
        put(topk, "min_share", "--min-share", list.minShare());
        Map<String, Node> aggs = new LinkedHashMap<>();
        Map<String, String> columns = new HashMap<>();
        list.aggs().forEach(call -> columns.put(call, addAggregation("--agg", call, aggs)));
        if (list.order() != null) {
            Matcher directed = DIRECTED.matcher(list.order());
            String call = directed.matches() ? directed.group(1) : list.order();
            String name = columns.computeIfAbsent(call, absent -> addAggregation("--order", call, aggs));
            topk.put("order", under(name, Node.scalar("--order", directed.matches() ? directed.group(2) : "desc")));
        }
        Node top = under(list.networks() ? "networks" : "topk", Node.mapping("--field", topk));
        List<Node> windows = list.windows().stream()
                .map(label -> Node.scalar("--window", label))
                .toList();
        if (!windows.isEmpty()) {
            job.put("windows", Node.sequence("--window", windows));
        }
        job.put("aggregations", under("top", aggs.isEmpty() ? top : top.with("aggs", Node.mapping("--agg", aggs))));
    }

    /** Returns the name that it gives to the sub-aggregation. */
    private String addAggregation(String option, String text, Map<String, Node> aggs) {
        Node aggregation = expressions.aggregation(Node.scalar(option, text));
        String stem = Expressions.columnName(text);
        String name = stem;
        for (int number = 2; aggs.containsKey(name) || ListReader.BUCKET_FIELDS.contains(name); number++) {
            name = stem + "_" + number;
        }
        aggs.put(name, aggregation);
        return name;
    }

    private Node filter(String text) {
        // Whoever asks may not be whoever owns the environment.
        return text.startsWith("{")
                ? YamlTree.parse(text, "--filter", new Environment(Map.of()))
                : expressions.condition(Node.scalar("--filter", text));
    }

    private void addFilters(List<Node> filters) {
        String key = job.containsKey("aggs") ? "aggs" : "aggregations";
        Node lists = Objects.requireNonNull(job.get(key));
        Map<String, Node> filtered = new LinkedHashMap<>();
        lists.entries().forEach((name, list) -> {
            List<Node> all = Stream.concat(list.get("filter").each().stream(), filters.stream())
                    .toList();
            Node filter = all.size() == 1 ? all.get(0) : under("bool", under("must", Node.sequence("--filter", all)));
            filtered.put(name, list.with("filter", filter));
        });
        job.put(key, Node.mapping(lists.place(), filtered));
    }

    private static void put(Map<String, Node> section, String key, String option, @Nullable Object value) {
        if (value != null) {
            section.put(key, Node.scalar(option, value.toString()));
        }
    }
}
