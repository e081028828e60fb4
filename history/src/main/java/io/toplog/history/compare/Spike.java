package io.toplog.history.compare;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.config.Job;
import io.toplog.core.result.JsonFields;
import io.toplog.core.time.Interval;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One time compared with an earlier one over all of a job's lists of keys, and who is to blame for a rise.
 *
 * @param wider the lists whose windows reach beyond that time, and that blame nobody
 * @param traffic of the lists within that time, the one that sees most events, which tells whether there was a rise
 */
public record Spike(List<Comparison> lists, List<Comparison> wider, Optional<Comparison> traffic, List<Blame> causes) {

    /** Of a job that has stored nothing. */
    public static final Spike NONE = new Spike(List.of(), List.of(), Optional.empty(), List.of());

    private static final int MOST_CAUSES = 10;
    private static final double NEARLY_ALL = 0.75;

    /**
     * A key of a wider list is named only if it gained more events than came outside the time, as it may have risen there.
     *
     * @param outside by a wider list's time, the most events that came in it and outside {@code time}, where that is known
     */
    public static Spike of(List<Comparison> lists, Interval time, Map<Interval, Long> outside) {
        List<Comparison> possible =
                lists.stream().filter(Comparison::isPossible).toList();
        List<Comparison> fitting = possible.stream()
                .filter(list -> time.contains(list.now().time()))
                .toList();
        Optional<Comparison> traffic = fitting.stream()
                .min(Comparator.comparing((Comparison list) -> -events(list))
                        .thenComparing(list -> list.topk().weight() != null));
        List<Blame> causes = possible.stream()
                .flatMap(list -> Blame.of(list).stream())
                .filter(cause -> fitting.contains(cause.comparison())
                        || cause.mover().events() - cause.mover().eventsBefore()
                                > outside.getOrDefault(cause.comparison().now().time(), Long.MAX_VALUE))
                .sorted(Comparator.comparingDouble(Blame::lead).reversed())
                .toList();
        List<Comparison> wider = possible.stream()
                .filter(list -> !fitting.contains(list)
                        && causes.stream().noneMatch(cause -> cause.comparison().equals(list)))
                .toList();
        return new Spike(
                lists, wider, traffic, causes.stream().limit(MOST_CAUSES).toList());
    }

    /** With what a search of {@code all} events has found, unless the lists know of more time. */
    public Spike with(Comparison all, List<Blame> found) {
        long stored = traffic.map(
                        list -> Math.min(shared(list), all.now().time().length()))
                .orElse(0L);
        if (!lists.isEmpty() && (!all.isPossible() || shared(all) < NEARLY_ALL * stored)) {
            return this;
        }
        // A list that weighs its events, or takes few of them, may have a rise that the number of all does not show.
        List<Blame> ofOtherTraffic = causes.stream()
                .filter(cause -> cause.comparison().topk().weight() != null
                        || 2 * cause.comparison().now().counts().events()
                                < all.now().counts().events())
                .toList();
        return new Spike(
                Stream.concat(lists.stream(), Stream.of(all)).toList(),
                found.isEmpty() ? wider : List.of(),
                Optional.of(all).filter(Comparison::isPossible),
                found.isEmpty() ? ofOtherTraffic : found);
    }

    /** With filters that know which of the job's fields are subnets. */
    public Spike in(Job job) {
        return new Spike(
                lists,
                wider,
                traffic,
                causes.stream()
                        .map(cause -> cause.withNetworkFields(job.subnetFields()))
                        .toList());
    }

    private static long shared(Comparison list) {
        return Math.min(list.now().covered(), list.before().covered());
    }

    private static long events(Comparison list) {
        return list.now().counts().events() + list.before().counts().events();
    }

    public String verdict() {
        if (!causes.isEmpty()) {
            return "explained";
        }
        return traffic.map(list -> Blame.rose(list) ? "spread" : "no_rise").orElse("no_data");
    }

    /** Fills a JSON object that is open. */
    public void write(JsonGenerator json) throws IOException {
        json.writeStringField("verdict", verdict());
        JsonFields.array("causes", causes, json, cause -> {
            json.writeStringField("aggregation", cause.comparison().list());
            cause.comparison().write(cause.mover(), json);
            json.writeNumberField("share_min", BigDecimal.valueOf(cause.percent(), 2));
            json.writeObjectField("filter", cause.filter());
        });
        if (traffic.isPresent()) {
            json.writeStringField("traffic", traffic.get().list());
        }
        json.writeObjectField("wider", wider.stream().map(Comparison::list).toList());
        JsonFields.array("lists", lists, json, list -> list.writePeriods(json));
    }
}
