package io.toplog.integration.differential;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The parts of a job file as SQL, over a table in which each field is a list of texts. */
final class Sql {

    private static final Map<String, String> COMPARISONS = Map.of("gt", ">", "gte", ">=", "lt", "<", "lte", "<=");

    private Sql() {}

    static String column(String field) {
        return '"' + field + '"';
    }

    static String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** The one entry of an object such as a filter. */
    private static Map.Entry<String, JsonNode> only(JsonNode object) {
        return object.properties().iterator().next();
    }

    static String filter(JsonNode filter) {
        if (filter.isMissingNode()) {
            return "true";
        }
        JsonNode body = only(filter).getValue();
        String values = column(only(body).getKey());
        JsonNode wanted = only(body).getValue();
        return switch (only(filter).getKey()) {
            case "bool" -> bool(body);
            case "exists" -> any(column(wanted.asText()), "true");
            case "prefix" -> any(values, "starts_with(v, " + text(wanted.asText()) + ")");
            case "term" -> any(values, term(wanted));
            case "terms" -> any(values, wanted.valueStream().map(Sql::term).collect(joining(" OR ")));
            default ->
                any(
                        "numbers(" + values + ")",
                        wanted.propertyStream()
                                .map(bound -> "v " + COMPARISONS.get(bound.getKey()) + " " + bound.getValue())
                                .collect(joining(" AND ")));
        };
    }

    static String any(String list, String condition) {
        return "(len(list_filter(" + list + ", lambda v: " + condition + ")) > 0)";
    }

    private static String term(JsonNode term) {
        String[] range = term.asText().split("/", -1);
        return range.length == 1 ? "v = " + text(range[0]) : "within(v, " + text(range[0]) + ", " + range[1] + ")";
    }

    private static String bool(JsonNode bool) {
        List<String> clauses = new ArrayList<>();
        Stream.of("must", "filter").forEach(key -> bool.path(key).forEach(clause -> clauses.add(filter(clause))));
        int least = bool.path("minimum_should_match").asInt(clauses.isEmpty() && bool.has("should") ? 1 : 0);
        bool.path("must_not").forEach(clause -> clauses.add("NOT " + filter(clause)));
        clauses.add(bool.path("should")
                .valueStream()
                .map(clause -> " + " + filter(clause) + "::INT")
                .collect(joining("", "0", " >= " + least)));
        return "(" + String.join(" AND ", clauses) + ")";
    }

    /** A list of totals is judged as one that has a single key, of no fields. */
    static JsonNode topk(JsonNode owner) {
        return owner.has("topk")
                ? owner.get("topk")
                : JsonNodeFactory.instance
                        .objectNode()
                        .put("size", 1)
                        .set("fields", JsonNodeFactory.instance.arrayNode());
    }

    /** For each field of a {@code topk}, the list of an event's choices for that part of its key. */
    static List<String> keyParts(JsonNode topk) {
        String otherwise = topk.has("missing") ? "[" + text(topk.get("missing").asText()) + "]" : "[]";
        return (topk.has("field")
                        ? Stream.of(topk.get("field"))
                        : topk.get("fields").valueStream())
                .map(field -> column(field.asText()))
                .map(values -> "if(len(" + values + ") > 0, list_distinct(" + values + "), " + otherwise + ")")
                .toList();
    }

    /** Null for an event whose weight is bad. */
    static String weight(JsonNode topk) {
        return topk.has("weight") ? "weight_of(" + column(topk.get("weight").asText()) + ")" : "1";
    }

    /** An aggregate with all that is needed to judge the reply of a sub-aggregation other than {@code topk}. */
    static String facts(JsonNode aggregation) {
        if (aggregation.has("top_hits")) {
            return hits(aggregation.get("top_hits"));
        }
        String kind = only(aggregation).getKey();
        JsonNode settings = only(aggregation).getValue();
        String values = column(settings.get("field").asText());
        if (kind.equals("cardinality")) {
            return "{'value': len(list_distinct(flatten(list(" + values + "))))}";
        }
        String numbers = "flatten(list(numbers(" + values + ")))";
        String value = switch (kind) {
            case "sum" -> "coalesce(list_sum(" + numbers + "), 0)";
            case "percentiles" ->
                settings.get("percents")
                        .valueStream()
                        .map(percent -> "list_aggregate(" + numbers + ", 'quantile_disc', "
                                + percent.decimalValue().movePointLeft(2).toPlainString() + ")")
                        .collect(joining(", ", "[", "]"));
            default -> "list_" + kind + "(" + numbers + ")";
        };
        return "{'value': " + value + ", 'sorted': list_sort(" + numbers + ")}";
    }

    private static String hits(JsonNode hits) {
        if (!hits.has("sort")) {
            return "list({'id': id, 'time': shown_time} ORDER BY id)";
        }
        Map.Entry<String, JsonNode> sort = only(hits.get("sort"));
        String order = sort.getValue().asText();
        String value = (order.equals("asc") ? "list_min" : "list_max") + "(numbers(" + column(sort.getKey()) + "))";
        return "list({'id': id, 'time': shown_time, 'sort': " + value + "} ORDER BY " + value + " " + order
                + " NULLS LAST, shown_time, id)";
    }
}
