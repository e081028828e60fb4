package io.toplog.job.cli.print;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.aggregate.NetworkRanking;
import io.toplog.core.result.Body;
import io.toplog.core.result.Hit;
import io.toplog.core.result.JsonFields;
import io.toplog.core.result.Measured;
import io.toplog.core.result.Result;
import io.toplog.core.result.ResultJson;
import io.toplog.core.result.SubReply;
import io.toplog.history.read.Amount;
import io.toplog.history.read.Marks;
import io.toplog.job.cli.console.Terminal;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results as CSV or TSV: a line for each bucket or hit, under one header that has the columns of all the lists. */
public final class Sheet implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A spreadsheet would run such text, also between quotes; one that splits at semicolons, also after one. */
    private static final Pattern FORMULA = Pattern.compile("^(?=\\s*[=+\\-@＝＋－＠])|(?<=;)(?=\"?[=+\\-@＝＋－＠])");

    private static final Pattern NUMBER = Pattern.compile("-\\d+(\\.\\d+)?");

    private final OutputFormat format;
    private final Map<String, Aggregation.Top> lists = new HashMap<>();
    private final List<String> columns;

    Sheet(OutputFormat format, List<ListSpec> specs) {
        this.format = format;
        boolean windowed =
                specs.stream().anyMatch(list -> !list.windows().get(0).isWholeInput());
        Set<String> keys = new LinkedHashSet<>();
        Set<String> counts = new LinkedHashSet<>();
        Set<String> rest = new LinkedHashSet<>();
        for (ListSpec list : specs) {
            lists.put(list.name(), list.top());
            if (list.top() instanceof Aggregation.TopK topk) {
                keys.addAll(keyColumns(topk));
                counts.addAll(topk.weight() == null ? List.of("doc_count") : List.of("doc_count", "weight"));
                rest.addAll(List.of("max_error", "certain"));
                topk.aggs().forEach((name, inner) -> {
                    rest.addAll(aggregationColumns(name, inner));
                    if (!topk.hasKeys() && inner instanceof Aggregation.Cardinality) {
                        rest.addAll(boundsColumns(name));
                    }
                });
                if (topk.order() != null) {
                    rest.addAll(boundsColumns("order"));
                }
                if (topk.ofNetworks()) {
                    rest.add(NetworkRanking.WITH_SUBNETS);
                }
            } else {
                rest.addAll(List.of("hit.sort", "hit.time", "hit.record"));
            }
        }
        columns = Stream.of(
                        List.of("aggregation"),
                        windowed ? List.of("window", "window_start", "window_end", "status") : List.<String>of(),
                        List.of("rank"),
                        keys,
                        counts,
                        rest)
                .flatMap(Collection::stream)
                .toList();
    }

    /** One line of cells, none of which a spreadsheet takes for a formula or a terminal for a command. */
    public static String line(OutputFormat format, List<?> cells) {
        StringJoiner line = new StringJoiner(format == OutputFormat.TSV ? "\t" : ",", "", "\n");
        for (Object cell : cells) {
            String text = Terminal.safe(cell.toString());
            if (!NUMBER.matcher(text).matches()) {
                text = FORMULA.matcher(text).replaceAll("'");
            }
            boolean quoted = text.contains("\"") || (format == OutputFormat.CSV && text.contains(","));
            line.add(quoted ? '"' + text.replace("\"", "\"\"") + '"' : text);
        }
        return line.toString();
    }

    String header() {
        return line(format, columns);
    }

    String rows(Result result) {
        Map<String, String> shared = new HashMap<>(Map.of("aggregation", result.aggregation()));
        Result.Window window = result.window();
        if (window != null) {
            shared.put("window", window.label());
            shared.put("window_start", Marks.spell(window.start()));
            shared.put("window_end", Marks.spell(window.end()));
            shared.put(
                    "status",
                    result.partial() && result.status() == Result.Status.FINAL
                            ? "partial"
                            : result.status().name().toLowerCase(Locale.ROOT));
        }
        List<Map<String, String>> rows = result.body() instanceof Body.Ranking ranking
                ? ranking.buckets().stream()
                        .map(bucket -> cells(bucket, ranking, (Aggregation.TopK)
                                Objects.requireNonNull(lists.get(result.aggregation()))))
                        .toList()
                : ((Body.Hits) result.body()).hits().stream().map(Sheet::cells).toList();
        if (rows.isEmpty()
                && Objects.requireNonNull(lists.get(result.aggregation())).isTotals()) {
            rows = List.of(Map.of("doc_count", "0"));
        }
        StringBuilder text = new StringBuilder();
        int rank = 0;
        for (Map<String, String> row : rows) {
            shared.put("rank", String.valueOf(++rank));
            text.append(line(
                    format,
                    columns.stream()
                            .map(column -> row.getOrDefault(column, shared.getOrDefault(column, "")))
                            .toList()));
        }
        return text.toString();
    }

    /** Where a total, or the value that a list ranks by, lies if it is an estimate or lacks events. */
    private static List<String> boundsColumns(String name) {
        return List.of(name + ".min", name + ".max");
    }

    private static List<String> keyColumns(Aggregation.TopK topk) {
        return topk.fields().size() == 1
                ? List.of("key")
                : topk.fields().stream().map(field -> "key." + field).toList();
    }

    private static List<String> aggregationColumns(String name, Aggregation aggregation) {
        if (aggregation instanceof Aggregation.Percentiles percentiles
                && percentiles.percents().size() > 1) {
            return percentiles.percents().stream()
                    .map(percent -> name + ".p" + number(percent))
                    .toList();
        }
        return List.of(name.matches("window(_start|_end)?|status") ? "aggs." + name : name);
    }

    private static Map<String, String> cells(Body.Bucket bucket, Body.Ranking ranking, Aggregation.TopK topk) {
        Map<String, String> cells = new HashMap<>();
        putAll(cells, keyColumns(topk), bucket.key().parts());
        cells.put("doc_count", number(bucket.docCount()));
        if (bucket.weight() != null) {
            cells.put("weight", number(ranking.shown(bucket.weight())));
        }
        cells.put("max_error", number(ranking.shown(bucket.maxError())));
        cells.put("certain", String.valueOf(bucket.certain()));
        topk.aggs().forEach((name, inner) -> {
            SubReply reply = bucket.aggs().get(name);
            // A cell has no room to say that its number is of some of the events only.
            if (reply != null && reply.docCount() == null) {
                putAll(cells, aggregationColumns(name, inner), values(reply));
            }
            boolean ranks = topk.order() != null && topk.order().aggregation().equals(name);
            if (reply != null && reply.bounds() != null && (ranks || reply.docCount() == null)) {
                putAll(
                        cells,
                        boundsColumns(ranks ? "order" : name),
                        List.of(
                                number(reply.bounds().min()),
                                number(reply.bounds().max())));
            }
        });
        if (topk.ofNetworks()) {
            SubReply whole = Objects.requireNonNull(bucket.aggs().get(NetworkRanking.WITH_SUBNETS));
            putAll(cells, List.of(NetworkRanking.WITH_SUBNETS), values(whole));
        }
        return cells;
    }

    /** Nested lists and hits stay JSON. */
    private static List<String> values(SubReply reply) {
        if (reply.measured() instanceof Measured.Single single) {
            return List.of(number(single.value()));
        }
        return reply.measured() instanceof Measured.ByPercent percentiles
                ? percentiles.values().stream().map(one -> number(one.value())).toList()
                : List.of(JsonFields.object(json -> ResultJson.writeReply(reply, json)));
    }

    private static Map<String, String> cells(Hit hit) {
        String time = hit.hasTime() ? Marks.spell(hit.time()) : "";
        return Map.of("hit.sort", number(hit.sortValue()), "hit.time", time, "hit.record", hit.shown());
    }

    private static void putAll(Map<String, String> cells, List<String> names, List<String> values) {
        for (int index = 0; index < values.size(); index++) {
            cells.put(names.get(index), values.get(index));
        }
    }

    private static String number(@Nullable Number value) {
        return value == null ? "" : Amount.plain(new BigDecimal(value.toString()));
    }
}
