package io.toplog.core.result;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.key.Key;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ResultJson} wrote, and passes over any other field. */
public final class ResultReader {

    /** Amounts become whole numbers only once the decimals of the whole list are known. */
    private record WrittenBucket(Body.Bucket rest, @Nullable BigDecimal weight, BigDecimal maxError) {}

    private final JsonParser json;

    /** The parser is at the start of an object. */
    ResultReader(JsonParser json) {
        this.json = json;
    }

    /** A result, with the parts of it that are not in its JSON. */
    public static Result result(JsonNode json, Result.Lineage lineage, Result.@Nullable Reserve reserve) {
        Result.Window window = json.has("window")
                ? new Result.Window(
                        json.get("window").asText(),
                        IsoMillis.parse(json.get("window_start").asText()),
                        IsoMillis.parse(json.get("window_end").asText()))
                : null;
        Result.Status status = json.path("final").asBoolean() ? Result.Status.FINAL : Result.Status.LIVE;
        return new Result(
                json.get("aggregation").asText(),
                window,
                json.path("supplement").asBoolean() ? Result.Status.SUPPLEMENT : status,
                json.path("partial").asBoolean(),
                lineage,
                body(json),
                reserve);
    }

    /** A ranking may have been fetched without its buckets. */
    public static Body body(JsonNode json) {
        return (Body) reply(json).measured();
    }

    public static SubReply reply(JsonNode json) {
        try (JsonParser parser = json.traverse(ResultJson.MAPPER)) {
            parser.nextToken();
            return new ResultReader(parser).reply();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An object of nothing but sub-aggregations. */
    Map<String, SubReply> replies() throws IOException {
        Map<String, SubReply> replies = new LinkedHashMap<>();
        while (nextField()) {
            replies.put(json.currentName(), reply());
        }
        return replies;
    }

    SubReply reply() throws IOException {
        Measured measured = null;
        Long docCount = null;
        SubReply.ValueBounds bounds = null;
        Boolean exact = null;
        BigDecimal total = BigDecimal.ZERO;
        BigDecimal unlistedMax = BigDecimal.ZERO;
        Double unlistedBest = null;
        long missing = 0;
        List<WrittenBucket> buckets = List.of();
        while (nextField()) {
            switch (json.currentName()) {
                case "value" -> measured = new Measured.Single(number());
                case "values" -> measured = percentiles();
                case "hits" -> measured = hits();
                case "buckets" -> buckets = buckets();
                case "doc_count" -> docCount = json.getLongValue();
                case "bounds" -> bounds = bounds();
                case "exact" -> exact = json.getBooleanValue();
                case "total" -> total = json.getDecimalValue();
                case "unlisted_max" -> unlistedMax = json.getDecimalValue();
                case "unlisted_best" -> unlistedBest = json.getDoubleValue();
                case "missing_count" -> missing = json.getLongValue();
                default -> json.skipChildren();
            }
        }
        if (measured instanceof Body.Hits hits && exact != null) {
            measured = new Body.Hits(hits.total(), hits.hits(), exact);
        } else if (measured == null) {
            int decimals = Math.max(decimals(total), decimals(unlistedMax));
            for (WrittenBucket bucket : buckets) {
                decimals = Math.max(decimals, Math.max(decimals(bucket.weight()), decimals(bucket.maxError())));
            }
            measured = new Body.Ranking(
                    units(total, decimals),
                    units(unlistedMax, decimals),
                    missing,
                    inUnits(buckets, decimals),
                    decimals,
                    exact == null || exact,
                    unlistedBest);
        }
        return new SubReply(measured, docCount, bounds, measured instanceof Measured.ByPercent && exact != null);
    }

    private Measured percentiles() throws IOException {
        List<Measured.Percentile> values = new ArrayList<>();
        while (nextField()) {
            values.add(new Measured.Percentile(json.currentName(), number()));
        }
        return new Measured.ByPercent(values);
    }

    private SubReply.ValueBounds bounds() throws IOException {
        Map<String, @Nullable Number> ends = new HashMap<>();
        while (nextField()) {
            ends.put(json.currentName(), number());
        }
        return new SubReply.ValueBounds(ends.get("min"), ends.get("max"));
    }

    private List<WrittenBucket> buckets() throws IOException {
        List<WrittenBucket> buckets = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            Key key = Key.NONE;
            long docCount = 0;
            BigDecimal weight = null;
            BigDecimal maxError = BigDecimal.ZERO;
            boolean certain = false;
            Map<String, SubReply> replies = new LinkedHashMap<>();
            while (nextField()) {
                switch (json.currentName()) {
                    case "key" -> key = key();
                    case "doc_count" -> docCount = json.getLongValue();
                    case "weight" -> weight = json.getDecimalValue();
                    case "max_error" -> maxError = json.getDecimalValue();
                    case "certain" -> certain = json.getBooleanValue();
                    default -> replies.put(json.currentName(), reply());
                }
            }
            buckets.add(new WrittenBucket(new Body.Bucket(key, docCount, null, 0, certain, replies), weight, maxError));
        }
        return buckets;
    }

    private Key key() throws IOException {
        if (!json.isExpectedStartArrayToken()) {
            return Key.of(json.getText());
        }
        List<String> parts = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            parts.add(json.getText());
        }
        return new Key(parts);
    }

    private static List<Body.Bucket> inUnits(List<WrittenBucket> buckets, int decimals) {
        return buckets.stream()
                .map(bucket -> new Body.Bucket(
                        bucket.rest().key(),
                        bucket.rest().docCount(),
                        bucket.weight() == null ? null : units(bucket.weight(), decimals),
                        units(bucket.maxError(), decimals),
                        bucket.rest().certain(),
                        bucket.rest().aggs()))
                .toList();
    }

    private static int decimals(@Nullable BigDecimal amount) {
        return amount == null || amount.scale() <= 0
                ? 0
                : Math.max(0, amount.stripTrailingZeros().scale());
    }

    private static long units(BigDecimal amount, int decimals) {
        return amount.movePointRight(decimals).longValue();
    }

    private Body.Hits hits() throws IOException {
        long total = 0;
        List<Hit> hits = new ArrayList<>();
        while (nextField()) {
            if (json.currentName().equals("total")) {
                while (nextField()) {
                    total = json.currentName().equals("value") ? json.getLongValue() : total;
                }
            } else {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    hits.add(hit());
                }
            }
        }
        return new Body.Hits(total, hits, true);
    }

    private Hit hit() throws IOException {
        long time = EventBatch.NO_TIME;
        String name = "";
        String edition = "";
        int partition = -1;
        int part = 0;
        long offset = 0;
        Double sort = null;
        JsonNode source = null;
        while (nextField()) {
            switch (json.currentName()) {
                case "time" -> time = IsoMillis.parse(json.getText());
                case "position" -> {
                    while (nextField()) {
                        switch (json.currentName()) {
                            case "file", "topic" -> name = json.getText();
                            case "edition" -> edition = json.getText();
                            case "partition" -> partition = json.getIntValue();
                            case "offset" -> offset = json.getLongValue();
                            case "part" -> part = json.getIntValue();
                            default -> json.skipChildren();
                        }
                    }
                }
                case "sort" -> {
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        sort = json.hasToken(JsonToken.VALUE_NULL) ? Double.NaN : json.getDoubleValue();
                    }
                }
                case "_source" -> source = json.readValueAsTree();
                default -> json.skipChildren();
            }
        }
        Origin origin = partition < 0 ? Origin.File.of(name, edition) : new Origin.Partition(name, partition);
        return new Hit(time, origin, offset, part, sort, source);
    }

    /** Moves to the value of the object's next field, if it has one. */
    private boolean nextField() throws IOException {
        return json.nextFieldName() != null && json.nextToken() != null;
    }

    private @Nullable Number number() throws IOException {
        if (json.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            return json.getLongValue();
        }
        return json.hasToken(JsonToken.VALUE_NULL) ? null : Measured.number(json.getDoubleValue());
    }
}
