package io.toplog.job.cli.print;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.key.Key;
import io.toplog.core.result.Body;
import io.toplog.core.result.JsonFields;
import io.toplog.core.result.Result;
import io.toplog.core.result.ResultJson;
import io.toplog.core.time.Interval;
import io.toplog.job.cli.console.Terminal;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the results of some lists as whole lines. */
public final class ResultPrinter implements Serializable {
    private static final long serialVersionUID = 1L;

    private final OutputFormat format;
    private final ZoneId zone;
    private final Map<String, Aggregation> lists = new HashMap<>();
    private final @Nullable Sheet sheet;

    /** Tables show times in {@code zone}, or in UTC; what programs read is always in UTC. */
    public ResultPrinter(OutputFormat format, List<ListSpec> lists, @Nullable ZoneId zone) {
        this.format = format;
        lists.forEach(list -> this.lists.put(list.name(), list.top()));
        this.zone = Objects.requireNonNullElse(zone, ZoneOffset.UTC);
        sheet = format.isSheet() ? new Sheet(format, lists) : null;
    }

    public OutputFormat format() {
        return format;
    }

    /** What goes before the first result. */
    public String header() {
        return sheet == null ? "" : sheet.header();
    }

    /** A time as a table shows it. */
    public String time(long millis) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                Instant.ofEpochMilli(millis).atZone(zone));
    }

    public String span(Interval range) {
        return time(range.start()) + " to " + time(range.end());
    }

    public String render(Result result) {
        return switch (format) {
            case TABLE -> table(title(result), result.aggregation(), result.body());
            case JSON -> jsonLine(json -> ResultJson.write(result, json));
            case CSV, TSV -> Objects.requireNonNull(sheet).rows(result);
            case KEYS ->
                result.body() instanceof Body.Ranking ranking
                        ? keys(ranking.buckets().stream().map(Body.Bucket::key))
                        : "";
        };
    }

    /** A line for each key, with tabs between its parts. */
    static String keys(Stream<Key> keys) {
        return keys.map(key -> key.parts().stream().map(Terminal::safe).collect(Collectors.joining("\t", "", "\n")))
                .collect(Collectors.joining());
    }

    /** A title, the body's rows, and an empty line. */
    String table(String title, String list, Body body) {
        return Terminal.safe(title) + "\n" + BodyTable.render(body, lists.get(list)) + "\n";
    }

    /** An object as a line that is safe in a terminal. */
    public static String jsonLine(JsonFields fields) {
        return Terminal.safe(JsonFields.object(fields)) + "\n";
    }

    private String title(Result result) {
        List<String> words = new ArrayList<>(List.of(result.aggregation()));
        Result.Window window = result.window();
        if (window != null) {
            words.add(window.label());
            words.add(span(new Interval(window.start(), window.end())));
        }
        if (result.status() != Result.Status.FINAL) {
            words.add(result.status() == Result.Status.LIVE ? "(live)" : "(late additions)");
        }
        if (result.partial()) {
            words.add("(partial)");
        }
        return String.join("  ", words);
    }
}
