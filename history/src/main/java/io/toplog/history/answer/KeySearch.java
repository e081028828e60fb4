package io.toplog.history.answer;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.key.Key;
import io.toplog.core.time.Spans;
import io.toplog.history.question.Question;
import io.toplog.history.read.KeyCounts;
import io.toplog.history.read.Marks;
import io.toplog.history.read.RangeResult;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The keys of every list that match a text, listed or not.
 *
 * @param marks of the list that stands for the job's traffic
 * @param gaps of the same list
 */
public record KeySearch(
        SoughtText sought, Marks marks, List<RangeResult.Gap> gaps, List<Matches> lists, List<InnerMatches> inner) {
    static final int MOST_TOLD = 20;

    /**
     * What one list has.
     *
     * @param together the least that all matches have, which in a list of networks counts events more than once
     * @param first the very key, then the largest, and last the networks around it, outwards
     */
    public record Matches(ListSpec list, RangeResult sum, int count, BigDecimal together, List<KeyTotal> first) {}

    private record Searched(ListSpec list, RangeResult sum, List<Matches> keys, List<InnerMatches> inner) {}

    /** From each list's sum, whose hits have their sources. */
    public static KeySearch of(Question question, ListReads.OfList<RangeResult> sums) throws InterruptedException {
        SoughtText sought = SoughtText.of(question.sought());
        List<Searched> all = ListReads.all(question.lists(), list -> {
            RangeResult sum = sums.of(list);
            return new Searched(
                    list,
                    sum,
                    list.top().hasKeys() ? List.of(matches(list, sum, sought)) : List.of(),
                    InnerMatches.of(list, sum.body(), sought));
        });
        Searched traffic = all.get(question.lists().indexOf(question.list()));
        return new KeySearch(
                sought,
                traffic.sum.marks(),
                traffic.sum
                        .withGapsWithin(Spans.of(question.pastOf(traffic.list)))
                        .gaps(),
                all.stream().flatMap(one -> one.keys.stream()).toList(),
                all.stream().flatMap(one -> one.inner.stream()).toList());
    }

    private static Matches matches(ListSpec list, RangeResult sum, SoughtText sought) {
        KeyCounts counts = KeyCounts.of(
                sum.summary(), ((Aggregation.TopK) list.top()).fields().size(), sought::matches);
        Set<Key> keys = counts.kept().keySet();
        Map<Key, Integer> distances = new HashMap<>();
        keys.forEach(key -> distances.put(key, sought.distance(key).orElseThrow()));
        List<KeyTotal> first = keys.stream()
                .sorted(Comparator.<Key, Integer>comparing(distances::get)
                        .thenComparing(key -> counts.of(key).amount().min().negate())
                        .thenComparing(key -> key.parts().toString()))
                .limit(MOST_TOLD)
                .map(key -> KeyTotal.of(Spellings.of(key), counts, sum))
                .toList();
        return new Matches(list, sum, keys.size(), counts.sum(keys).amount().min(), first);
    }
}
