package io.toplog.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Holds replies against the oracle's facts. A bucket is <i>whole</i> when it covers all of its key's events; else its
 * sub-aggregations cover some of them, and are held only to what any such part would give.
 */
final class Judge {

    /** Sketches are exact up to this many values. */
    private static final int EXACT_VALUES = 768;

    /** Four standard errors, as a run checks thousands of estimates. */
    private static final double CARDINALITY_ERROR = 4 * 0.0115;

    private static final double RANK_ERROR = 0.02;

    private final ToIntFunction<JsonNode> idAtPosition;
    private final Set<String> seen;

    /** Notes in {@code seen} each kind of check that it makes. */
    Judge(ToIntFunction<JsonNode> idAtPosition, Set<String> seen) {
        this.idAtPosition = idAtPosition;
        this.seen = seen;
    }

    /** The ranked quantity of several results for one window, which cover its events between them. */
    void parts(JsonNode list, List<JsonNode> parts, Oracle.Rankings truth, List<String> scope) {
        List<JsonNode> rows = truth.rows().getOrDefault(scope, List.of());
        String quantity = Sql.topk(list).has("weight") ? "weight" : "doc_count";
        parts.forEach(part -> ranking(list, part, truth, scope, false));
        assertThat(sum(parts, "total")).as("total").isEqualTo(sum(rows, "ranked"));
        assertThat(sum(parts, "missing_count"))
                .as("missing_count")
                .isEqualTo(truth.missing().get(scope));
        for (JsonNode row : rows) {
            long least = 0;
            long most = 0;
            for (JsonNode part : parts) {
                List<JsonNode> listed = part.get("buckets")
                        .valueStream()
                        .filter(bucket -> Oracle.texts(bucket.get("key")).equals(Oracle.texts(row.get("key"))))
                        .toList();
                least += sum(listed, quantity);
                most += listed.isEmpty()
                        ? number(part, "unlisted_max")
                        : sum(listed, quantity) + sum(listed, "max_error");
            }
            assertThat(number(row, "ranked")).as("truth of %s", row.get("key")).isBetween(least, most);
        }
    }

    void ranking(JsonNode owner, JsonNode reply, Oracle.Rankings truth, List<String> scope, boolean whole) {
        JsonNode topk = Sql.topk(owner);
        List<JsonNode> rows = truth.rows().getOrDefault(scope, List.of());
        Map<List<String>, JsonNode> unlisted = new LinkedHashMap<>();
        rows.forEach(row -> unlisted.put(Oracle.texts(row.get("key")), row));
        String quantity = topk.has("weight") ? "weight" : "doc_count";
        List<JsonNode> buckets = reply.get("buckets").valueStream().toList();
        for (JsonNode bucket : buckets) {
            List<String> key = Oracle.texts(bucket.get("key"));
            assertThat(unlisted).as("true keys").containsKey(key);
            JsonNode row = unlisted.remove(key);
            assertThat(number(bucket, "doc_count")).isBetween(1L, number(row, "events"));
            assertThat(number(bucket, quantity)).isBetween(0L, number(row, "ranked"));
            if (whole) {
                bounds(bucket, quantity, row, number(rows.get(buckets.size() - 1), "ranked"));
            }
            List<String> inner = Stream.concat(scope.stream(), key.stream()).toList();
            aggregations(owner, bucket, row, truth, inner);
        }
        assertThat(buckets.stream().map(bucket -> -number(bucket, quantity))).isSorted();
        assertThat(number(reply, "other")).isEqualTo(number(reply, "total") - sum(buckets, quantity));
        assertThat(reply.get("exact").asBoolean())
                .isEqualTo(buckets.stream()
                        .allMatch(bucket -> bucket.get("certain").asBoolean() && number(bucket, "max_error") == 0));
        if (!whole) {
            return;
        }
        long runnerUp = unlisted.values().stream()
                .mapToLong(row -> number(row, "ranked"))
                .max()
                .orElse(0);
        assertThat(buckets).hasSize(Math.min(rows.size(), topk.get("size").asInt()));
        assertThat(number(reply, "total")).as("total").isEqualTo(sum(rows, "ranked"));
        assertThat(number(reply, "missing_count"))
                .as("missing_count")
                .isEqualTo(truth.missing().getOrDefault(scope, 0L));
        assertThat(number(reply, "unlisted_max")).as("unlisted_max").isGreaterThanOrEqualTo(runnerUp);
        long largestError = Math.max(1, number(reply, "total") / leastRoom(topk));
        assertThat(buckets).as("errors").allMatch(bucket -> number(bucket, "max_error") <= largestError);
        if (rows.size() <= leastRoom(topk)) {
            seen.add("exact " + topk.path("accuracy").asText("nested"));
            assertThat(reply.get("exact").asBoolean()).as("exact").isTrue();
            assertThat(number(reply, "unlisted_max")).as("unlisted_max").isEqualTo(runnerUp);
            assertThat(keys(buckets)).isEqualTo(keys(rows.subList(0, buckets.size())));
            assertThat(sum(buckets, "doc_count")).isEqualTo(sum(rows.subList(0, buckets.size()), "events"));
        } else if (!reply.get("exact").asBoolean()) {
            seen.add("bounded " + topk.path("accuracy").asText("nested"));
        }
    }

    /** With no more keys than this, a list has no excuse for an error. */
    private static int leastRoom(JsonNode topk) {
        int room = topk.path("accuracy").asText().equals("approximate") ? 10_000 : Integer.MAX_VALUE;
        return topk.path("capacity").asInt(room);
    }

    private static void bounds(JsonNode bucket, String quantity, JsonNode row, long lastPlace) {
        long truth = number(row, "ranked");
        assertThat(truth)
                .as("truth of %s", bucket)
                .isLessThanOrEqualTo(number(bucket, quantity) + number(bucket, "max_error"));
        if (bucket.get("certain").asBoolean()) {
            assertThat(truth).as("truth of certain %s", bucket).isGreaterThanOrEqualTo(lastPlace);
        }
        if (number(bucket, "max_error") == 0) {
            assertThat(number(bucket, "doc_count")).as("events of %s", bucket).isEqualTo(number(row, "events"));
        }
    }

    private void aggregations(
            JsonNode owner, JsonNode bucket, JsonNode row, Oracle.Rankings truth, List<String> scope) {
        boolean whole = number(bucket, "doc_count") == number(row, "events");
        for (Map.Entry<String, JsonNode> entry : owner.path("aggs").properties()) {
            JsonNode request = entry.getValue();
            JsonNode reply = bucket.get(entry.getKey());
            JsonNode facts = row.path(entry.getKey());
            String kind = request.has("topk") ? "topk" : request.fieldNames().next();
            seen.add(kind);
            switch (kind) {
                case "topk" -> ranking(request, reply, truth.nested().get(entry.getKey()), scope, whole);
                case "top_hits" -> hits(request, reply, facts, number(bucket, "doc_count"));
                case "cardinality" -> cardinality(number(reply, "value"), number(facts, "value"), whole);
                case "percentiles" -> percentiles(reply.get("values"), facts, whole);
                default -> metric(kind, reply.get("value"), facts, whole);
            }
        }
    }

    /** The hits were chosen from {@code covered} of the {@code sorted} events. */
    void hits(JsonNode request, JsonNode reply, JsonNode sorted, long covered) {
        Map<Integer, Integer> places = new HashMap<>();
        sorted.forEach(event -> places.put(event.get("id").asInt(), places.size()));
        List<Integer> found = new ArrayList<>();
        for (JsonNode hit : reply.at("/hits/hits")) {
            int id = idAtPosition.applyAsInt(hit.get("position"));
            assertThat(places).as("events that %s may be", hit).containsKey(id);
            JsonNode event = sorted.get(places.get(id));
            assertThat(hit.has("time") ? Instant.parse(hit.get("time").asText()).toEpochMilli() : 0)
                    .isEqualTo(number(event, "time"));
            assertThat(hit.at("/sort/0").asDouble(Double.MAX_VALUE))
                    .isEqualTo(event.path("sort").asDouble(Double.MAX_VALUE));
            assertThat(hit.at("/_source/id").asInt(-1))
                    .as("source of %s", hit)
                    .isEqualTo(request.get("top_hits").has("_source") ? id : -1);
            found.add(places.get(id));
        }
        assertThat(reply.at("/hits/total/value").asLong()).isEqualTo(covered);
        assertThat(found)
                .as("places of the hits")
                .hasSize((int) Math.min(covered, request.at("/top_hits/size").asInt()))
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(place -> place < found.size() + sorted.size() - covered);
    }

    private void cardinality(long value, long truth, boolean whole) {
        long error = truth <= EXACT_VALUES ? 0 : (long) (truth * CARDINALITY_ERROR);
        if (whole && error > 0) {
            seen.add("estimated cardinality");
        }
        assertThat(value).as("cardinality").isBetween(whole ? truth - error : 0, truth + error);
    }

    private void percentiles(JsonNode values, JsonNode facts, boolean whole) {
        JsonNode sorted = facts.get("sorted");
        int count = sorted.size();
        assertThat(values).hasSameSizeAs(facts.get("value"));
        int index = 0;
        for (Map.Entry<String, JsonNode> entry : values.properties()) {
            JsonNode exact = facts.get("value").get(index++);
            if (!whole) {
                amid(entry.getValue(), sorted);
            } else if (count <= EXACT_VALUES) {
                equal("percentile " + entry.getKey(), entry.getValue(), exact);
            } else {
                seen.add("estimated percentiles");
                double rank = Double.parseDouble(entry.getKey()) / 100 * count;
                double error = 1 + RANK_ERROR * (count - rank);
                float least = sorted.get((int) Math.max(0, rank - error)).floatValue();
                float most = sorted.get((int) Math.min(count - 1, rank + error)).floatValue();
                assertThat(entry.getValue().floatValue())
                        .as("percentile " + entry.getKey())
                        .isBetween(least, most);
            }
        }
    }

    private static void metric(String kind, JsonNode value, JsonNode facts, boolean whole) {
        if (whole) {
            equal(kind, value, facts.get("value"));
        } else if (!kind.equals("sum")) {
            amid(value, facts.get("sorted"));
        }
    }

    /** DuckDB's plain sums drift in their last digits. */
    private static void equal(String name, JsonNode value, JsonNode truth) {
        assertThat(value.isNull()).as("%s %s for %s", name, value, truth).isEqualTo(truth.isNull());
        assertThat(value.asDouble()).as(name).isCloseTo(truth.asDouble(), within(slack(truth.asDouble())));
    }

    private static double slack(double value) {
        return 1e-8 + 1e-13 * Math.abs(value);
    }

    private static void amid(JsonNode value, JsonNode sorted) {
        if (!value.isNull()) {
            assertThat(sorted).isNotEmpty();
            assertThat(value.floatValue())
                    .isBetween(
                            sorted.get(0).floatValue(),
                            sorted.get(sorted.size() - 1).floatValue());
        }
    }

    private static List<List<String>> keys(List<JsonNode> rows) {
        return rows.stream().map(row -> Oracle.texts(row.get("key"))).toList();
    }

    private static long sum(List<JsonNode> rows, String field) {
        return rows.stream().mapToLong(row -> number(row, field)).sum();
    }

    private static long number(JsonNode node, String field) {
        return node.required(field).asLong();
    }
}
