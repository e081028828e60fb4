package io.toplog.history.answer;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.aggregate.Publisher;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.count.Summary;
import io.toplog.core.event.Decimals;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import io.toplog.history.question.AskedKey;
import io.toplog.history.question.Question;
import io.toplog.history.read.Breakdown;
import io.toplog.history.read.KeyCounts;
import io.toplog.history.read.RangeResult;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A range's main keys, or one key, step by step. A step with no stored result is left out. */
public record Timeline(List<Spellings> keys, List<TimeStep> steps, Breakdown<?> breakdown) {
    public static final int KEYS_BY_TOTAL = 3;
    private static final int KEYS = 6;

    /** Keys are chosen after the last step is read. Until then each step keeps this many, and bounds for the rest. */
    private static final int ROWS_KEPT = 250;

    private static final Comparator<Map.Entry<Key, BigDecimal>> LARGEST_FIRST =
            Map.Entry.comparingByValue(Comparator.reverseOrder());

    /** With no keys. */
    public static Timeline ofTotals(Breakdown.Reader reader) throws InterruptedException {
        Breakdown<TimeStep> breakdown = reader.read(step -> new TimeStep(step.marks(), step.total(), List.of()));
        return new Timeline(List.of(), breakdown.steps(), breakdown);
    }

    /** Of the question's key, or else of the main keys of its list. */
    public static Timeline of(Question question, Breakdown.Reader reader) throws InterruptedException {
        ListSpec list = question.list();
        if (!(list.top() instanceof Aggregation.TopK topk && topk.hasKeys())) {
            return ofTotals(reader);
        }
        AskedKey asked = question.key();
        Selector selector = new Selector();
        Breakdown<TimeStep.Draft> breakdown =
                reader.read(step -> asked == null ? draft(step, topk, selector) : TimeStep.Draft.of(step, asked));
        List<Spellings> keys = asked == null
                ? mainKeys(topk, breakdown).stream().map(Spellings::of).toList()
                : List.of(Spellings.of(asked, breakdown.steps().stream().map(TimeStep.Draft::counts)));
        return new Timeline(
                keys,
                breakdown.steps().stream().map(draft -> draft.following(keys)).toList(),
                breakdown);
    }

    private static TimeStep.Draft draft(RangeResult step, Aggregation.TopK topk, Selector selector) {
        Summary kept = step.summary().cut(ROWS_KEPT, selector);
        KeyCounts counts = KeyCounts.of(kept, topk.fields().size(), key -> true);
        // The bars are of counts, also in a list that ranks by a value.
        Stream<Map.Entry<Key, BigDecimal>> leaders = topk.order() == null
                ? Publisher.rank(kept, topk, KEYS, selector).buckets().stream()
                        .map(bucket -> Map.entry(bucket.key(), Decimals.shown(bucket.ranked(), kept.decimals())))
                : counts.kept().keySet().stream()
                        .map(key -> Map.entry(key, counts.of(key).amount().min()))
                        .sorted(LARGEST_FIRST);
        return TimeStep.Draft.of(step, counts, leaders.limit(KEYS).toList());
    }

    /** The top keys of the sum, then those that peak highest in one step, as a short burst would be lost otherwise. */
    private static List<Key> mainKeys(Aggregation.TopK topk, Breakdown<TimeStep.Draft> breakdown) {
        Stream<Key> byPeak = breakdown.steps().stream()
                .flatMap(step -> step.leaders().stream())
                .sorted(LARGEST_FIRST)
                .map(Map.Entry::getKey);
        List<Key> chosen = new ArrayList<>();
        Stream.concat(breakdown.sum().listed().stream().limit(KEYS_BY_TOTAL), byPeak)
                .distinct()
                .forEachOrdered(key -> {
                    if (chosen.size() < KEYS && !(topk.ofNetworks() && overlaps(key.first(), chosen))) {
                        chosen.add(key);
                    }
                });
        return chosen;
    }

    /** The chart stacks whole counts, so it cannot have both a network and something inside it. */
    private static boolean overlaps(String network, List<Key> others) {
        return others.stream()
                .map(Key::first)
                .anyMatch(other -> NetworkKeys.contains(other, network) || NetworkKeys.contains(network, other));
    }
}
