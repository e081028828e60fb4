package io.toplog.history.answer;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.key.Key;
import io.toplog.core.result.Body;
import io.toplog.core.result.Measured;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a search finds in a list of events, or in one sub-aggregation of a list's listed keys. Only what these show is
 * searched.
 *
 * @param name of the sub-aggregation; absent for a list of events
 */
public record InnerMatches(ListSpec list, @Nullable String name, int count, List<Find> first) {

    /**
     * A nested key, or an event.
     *
     * @param under the listed key that has it
     */
    public record Find(@Nullable Key under, Key what) {}

    /** Whether a list has anything to search besides its keys. */
    public static boolean suits(ListSpec list) {
        return !(list.top() instanceof Aggregation.TopK topk)
                || topk.aggs().values().stream().anyMatch(InnerMatches::hasText);
    }

    private static boolean hasText(Aggregation aggregation) {
        return aggregation instanceof Aggregation.TopK
                || (aggregation instanceof Aggregation.TopHits hits && hits.showsSource());
    }

    static List<InnerMatches> of(ListSpec list, Body body, SoughtText sought) {
        if (!(list.top() instanceof Aggregation.TopK topk && body instanceof Body.Ranking ranking)) {
            return List.of(of(list, null, finds(null, body, sought).toList()));
        }
        return topk.aggs().entrySet().stream()
                .filter(inner -> hasText(inner.getValue()))
                .map(inner -> of(
                        list,
                        inner.getKey(),
                        ranking.buckets().stream()
                                .flatMap(bucket -> Stream.ofNullable(
                                                bucket.aggs().get(inner.getKey()))
                                        .flatMap(reply ->
                                                finds(topk.hasKeys() ? bucket.key() : null, reply.measured(), sought)))
                                .toList()))
                .toList();
    }

    private static InnerMatches of(ListSpec list, @Nullable String name, List<Find> all) {
        return new InnerMatches(
                list, name, all.size(), all.stream().limit(KeySearch.MOST_TOLD).toList());
    }

    private static Stream<Find> finds(@Nullable Key under, Measured measured, SoughtText sought) {
        Stream<Key> shown = measured instanceof Body.Ranking ranking
                ? ranking.buckets().stream().map(Body.Bucket::key)
                : measured instanceof Body.Hits hits
                        ? hits.allHits()
                                .map(hit -> hit.sourceTexts().toList())
                                .filter(texts -> !texts.isEmpty())
                                .map(Key::new)
                        : Stream.empty();
        return shown.filter(sought::matches).map(what -> new Find(under, what));
    }
}
