package io.toplog.job.cli.print;

import io.toplog.config.list.Aggregation;
import io.toplog.core.measure.Measure;
import io.toplog.core.result.Body;
import io.toplog.core.result.Hit;
import io.toplog.core.result.Measured;
import io.toplog.core.result.SubReply;
import io.toplog.job.cli.console.Terminal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A result's body as a table. Numbers get columns; nested lists and hits go below their bucket. */
public final class BodyTable {

    private static final int NESTED_INDENT = 6;

    /** Making the formats takes longer than rendering a small result. */
    private static final ThreadLocal<BodyTable> OF_THREAD = ThreadLocal.withInitial(BodyTable::new);

    private final DecimalFormat number = new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT));
    private final DecimalFormat amount =
            new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT));
    private final DecimalFormat share = new DecimalFormat("0.0%", DecimalFormatSymbols.getInstance(Locale.ROOT));

    private BodyTable() {}

    static String render(Body body, @Nullable Aggregation of) {
        return OF_THREAD.get().body(body, of);
    }

    /** One bucket's sub-aggregations, without its row. */
    static String renderAggs(Body.Bucket bucket, @Nullable Aggregation of) {
        BodyTable table = OF_THREAD.get();
        StringBuilder text =
                new StringBuilder("\n  sub-aggregations of " + table.number.format(bucket.docCount()) + " events\n");
        table.numbers(bucket, of)
                .forEach((name, value) -> text.append((Terminal.safe(name) + "  " + value).indent(NESTED_INDENT)));
        return text + table.nested(bucket, of);
    }

    private String body(Body body, @Nullable Aggregation of) {
        return body instanceof Body.Hits hits ? hits(hits) : ranking((Body.Ranking) body, of);
    }

    private String ranking(Body.Ranking ranking, @Nullable Aggregation of) {
        List<Body.Bucket> buckets = ranking.buckets();
        if (buckets.isEmpty()) {
            return footer(ranking);
        }
        if (buckets.get(0).key().isEmpty()) {
            return totals(buckets.get(0), of);
        }
        boolean bounded = !ranking.exact();
        Grid grid = new Grid().numberColumn("#").textColumn("key").numberColumn("count");
        if (buckets.get(0).weight() != null) {
            grid.numberColumn("weight");
        }
        if (bounded) {
            grid.numberColumn("up to");
        }
        grid.numberColumn("share");
        numbers(buckets.get(0), of).keySet().forEach(grid::numberColumn);
        boolean ranged =
                bounded && buckets.stream().anyMatch(bucket -> !bounds(bucket).isEmpty());
        if (ranged) {
            grid.textColumn("bounds");
        }
        int rank = 0;
        for (Body.Bucket bucket : buckets) {
            List<String> cells = new ArrayList<>();
            cells.add(++rank + (bucket.certain() ? "" : "?"));
            cells.add(bucket.key().toString());
            cells.add(number.format(bucket.docCount()));
            if (bucket.weight() != null) {
                cells.add(amount.format(ranking.shown(bucket.weight())));
            }
            if (bounded) {
                cells.add(
                        bucket.maxError() == 0
                                ? ""
                                : amount.format(ranking.shown(bucket.ranked() + bucket.maxError())));
            }
            cells.add(ranking.total() == 0 ? "-" : share.format((double) bucket.ranked() / ranking.total()));
            cells.addAll(numbers(bucket, of).values());
            if (ranged) {
                cells.add(bounds(bucket));
            }
            grid.add(cells, nested(bucket, of));
        }
        return grid.render() + footer(ranking);
    }

    /** A line for each number. */
    private String totals(Body.Bucket all, @Nullable Aggregation of) {
        Grid grid = new Grid().textColumn("of all events").numberColumn("value").textColumn("");
        grid.add(List.of("count", number.format(all.docCount()), ""));
        all.aggs().forEach((name, reply) -> {
            Body.Bucket alone = all.with(Map.of(name, reply));
            numbers(alone, of)
                    .forEach((label, value) ->
                            grid.add(List.of(label, reply.bounds() == null ? value : marked(value), bounds(alone))));
        });
        return grid.render() + nested(all, of);
    }

    private String footer(Body.Ranking ranking) {
        String footer = "  total " + amount.format(ranking.shown(ranking.total())) + ", other "
                + amount.format(ranking.shown(ranking.other()));
        if (ranking.missingCount() > 0) {
            footer += ", without a key " + number.format(ranking.missingCount());
        }
        if (!ranking.exact()) {
            footer += "; not exact: an unlisted key has at most " + amount.format(ranking.shown(ranking.unlistedMax()));
            if (ranking.unlistedBest() != null) {
                footer += ", and at best the value " + number.format(ranking.unlistedBest());
            }
        }
        return footer + "\n";
    }

    private Map<String, String> numbers(Body.Bucket bucket, @Nullable Aggregation of) {
        Map<String, String> cells = new LinkedHashMap<>();
        bucket.aggs().forEach((name, reply) -> {
            UnaryOperator<String> cell =
                    value -> (isEstimate(bucket, reply, child(of, name)) ? marked(value) : value) + covering(reply);
            if (reply.measured() instanceof Measured.Single single) {
                cells.put(name, cell.apply(value(single.value(), "-")));
            } else if (reply.measured() instanceof Measured.ByPercent percentiles) {
                for (Measured.Percentile one : percentiles.values()) {
                    boolean named = percentiles.values().size() == 1
                            && name.startsWith(one.label().replace('.', '_') + "_");
                    cells.put(named ? name : name + " " + one.label(), cell.apply(value(one.value(), "-")));
                }
            }
        });
        return cells;
    }

    private static @Nullable Aggregation child(@Nullable Aggregation of, String name) {
        return of instanceof Aggregation.TopK topk ? topk.aggs().get(name) : null;
    }

    private static boolean isEstimate(Body.Bucket bucket, SubReply reply, @Nullable Aggregation of) {
        return reply.measured() instanceof Measured.Single single
                ? of instanceof Aggregation.Cardinality
                        && single.value() != null
                        && single.value().doubleValue() > Measure.RAW_LIMIT
                : !reply.unestimated() && (reply.bounds() != null || bucket.docCount() > Measure.RAW_LIMIT);
    }

    private static String marked(String value) {
        return value.equals("-") || value.startsWith("- ") || value.startsWith("≈") ? value : "≈ " + value;
    }

    /** Where the value that ranks a bucket lies, or a network's whole count; empty if it is known. */
    private String bounds(Body.Bucket bucket) {
        return bucket.aggs().values().stream()
                .map(SubReply::bounds)
                .filter(Objects::nonNull)
                .map(bounds -> value(bounds.min(), "?") + " to " + value(bounds.max(), "?"))
                .findFirst()
                .orElse("");
    }

    /** Said of a sub-aggregation that covers fewer events than its bucket has. */
    private String covering(SubReply reply) {
        return reply.docCount() == null ? "" : " (of " + number.format(reply.docCount()) + " events)";
    }

    private String nested(Body.Bucket bucket, @Nullable Aggregation of) {
        StringBuilder text = new StringBuilder();
        bucket.aggs().forEach((name, reply) -> {
            if (reply.measured() instanceof Body inner) {
                text.append((Terminal.safe(name) + covering(reply) + "\n" + body(inner, child(of, name)))
                        .indent(NESTED_INDENT));
            }
        });
        return text.toString();
    }

    private String hits(Body.Hits hits) {
        Grid grid = new Grid()
                .numberColumn("#")
                .numberColumn("sort")
                .textColumn("time")
                .textColumn("record");
        int rank = 0;
        for (Hit hit : hits.hits()) {
            String time = hit.hasTime() ? Instant.ofEpochMilli(hit.time()).toString() : "-";
            grid.add(List.of(String.valueOf(++rank), value(hit.sortValue(), "-"), time, hit.shown()));
        }
        return grid.render() + (hits.exact() ? "" : "  not exact: the hits after these were not kept\n");
    }

    private String value(@Nullable Number value, String absent) {
        return value == null ? absent : number.format(value);
    }
}
