package io.toplog.history.answer;

import static java.util.Objects.requireNonNull;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.LookBack;
import io.toplog.history.compare.Spike;
import io.toplog.history.compare.StoredPeriods;
import io.toplog.history.question.Question;
import io.toplog.history.read.RangeResult;
import io.toplog.history.read.StoredHistory;
import io.toplog.history.read.WholeWindows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Chooses the lists and the earlier time from which a rise is explained. */
final class Explanations {

    private record Counted(ListSpec list, WholeWindows now) {
        Interval time() {
            return now.sum().time();
        }
    }

    private final StoredHistory history;
    private final Map<ListSpec, Counted> counted = new LinkedHashMap<>();

    private Explanations(StoredHistory history) {
        this.history = history;
    }

    static Spike read(StoredHistory history, Question question) throws InterruptedException {
        Explanations reader = new Explanations(history);
        ListReads.all(
                        question.lists(),
                        list -> new Counted(
                                list, history.wholeWindows(list, question.rangeOf(list), Spans.of(Interval.ALWAYS))))
                .forEach(one -> reader.counted.put(one.list, one));
        return reader.explain(question);
    }

    private Spike explain(Question question) throws InterruptedException {
        Interval time = closestTime(question);
        Map<Interval, Long> outside = eventsOutside(time, question);
        Spike spike =
                Spike.of(ListReads.all(question.lists(), list -> compare(list, question.earlier())), time, outside);
        Optional<Comparison> traffic = spike.traffic();
        if (!spike.causes().isEmpty() || traffic.isEmpty() || question.earlier().shift() > 0) {
            return spike;
        }
        ListSpec ofTraffic = question.lists().get(spike.lists().indexOf(traffic.get()));
        Optional<EarlierTime> further = LookBack.beforeTheRise(
                time, traffic.get(), earlier -> compare(ofTraffic, earlier).before());
        if (further.isEmpty()) {
            return spike;
        }
        Spike whole = Spike.of(
                ListReads.all(
                        question.lists(),
                        list -> compare(list, time.contains(timeOf(list)) ? further.get() : question.earlier())),
                time,
                outside);
        return whole.causes().isEmpty() ? spike : whole;
    }

    /** The very range if some list can answer it, and else the time of the job's traffic, or the shortest. */
    private Interval closestTime(Question question) {
        return counted.values().stream()
                .filter(one -> one.now.counted().hasAny())
                .min(Comparator.comparing((Counted one) -> !one.time().equals(question.range()))
                        .thenComparing(one -> !one.list.equals(question.list()))
                        .thenComparingLong(one -> one.time().length()))
                .map(Counted::time)
                .orElse(question.range());
    }

    /** By the time of each wider list, all the events beyond {@code time}, if the job has a list that counted them. */
    private Map<Interval, Long> eventsOutside(Interval time, Question question) throws InterruptedException {
        ListSpec all = question.list();
        if (all.filter() != null || (all.top() instanceof Aggregation.TopK topk && topk.weight() != null)) {
            return Map.of();
        }
        Map<Interval, Long> outside = new HashMap<>();
        for (Interval wide :
                counted.values().stream().map(Counted::time).distinct().toList()) {
            long events = 0;
            boolean known = true;
            for (Interval part : Spans.of(wide).minus(Spans.of(time)).parts()) {
                RangeResult beyond = history.range(all, part, 1);
                events += beyond.counts() == null
                        ? beyond.body().total()
                        : beyond.summary().events();
                known &= beyond.gaps().stream().noneMatch(gap -> gap.time().overlaps(question.pastOf(all)));
            }
            if (known) {
                outside.put(wide, events);
            }
        }
        return outside;
    }

    private Interval timeOf(ListSpec list) {
        return requireNonNull(counted.get(list)).time();
    }

    private Comparison compare(ListSpec list, EarlierTime earlier) throws InterruptedException {
        return StoredPeriods.compare(
                list, requireNonNull(counted.get(list)).now, earlier, history::wholeWindows, history::wholeWindows);
    }
}
