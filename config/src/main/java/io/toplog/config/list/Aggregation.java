package io.toplog.config.list;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is computed over a set of events: a whole list's, or one bucket's. */
public sealed interface Aggregation extends Serializable {

    /** Whether it has hits, at any depth, that show anything of their records. */
    default boolean showsSource() {
        return false;
    }

    /** The kinds that can be a list of their own. */
    sealed interface Top extends Aggregation {
        int size();

        /** False for a list of events, and for one of totals. */
        default boolean hasKeys() {
            return this instanceof TopK topk && !topk.fields().isEmpty();
        }

        default boolean isTotals() {
            return this instanceof TopK && !hasKeys();
        }
    }

    /**
     * The keys with the most events, or the most weight.
     *
     * @param fields the key's parts; none in a list of totals, whose one bucket has all its events
     * @param capacity counters kept per window; absent for as many as memory allows, and never absent in an outer list
     *     that is approximate
     * @param missing stands in for a part that an event lacks
     * @param aggs by name, in the job file's order
     * @param minDocCount keys that are not known to have so many events are not shown
     * @param order absent when keys rank by their events or weight
     * @param minShare makes it a list of networks: of those that have this share of the total
     */
    record TopK(
            List<String> fields,
            int size,
            @Nullable String weight,
            Accuracy accuracy,
            @Nullable Integer capacity,
            @Nullable String missing,
            Map<String, Aggregation> aggs,
            int minDocCount,
            @Nullable Order order,
            @Nullable Double minShare)
            implements Top {

        /** Sub-aggregations of all events. One counter holds them, so nothing is gained by sending rows by key. */
        public static TopK ofTotals(Map<String, Aggregation> aggs) {
            return new TopK(List.of(), 1, null, Accuracy.APPROXIMATE, 1, null, aggs);
        }

        /** A list that shows keys however few their events. */
        public TopK(
                List<String> fields,
                int size,
                @Nullable String weight,
                Accuracy accuracy,
                @Nullable Integer capacity,
                @Nullable String missing,
                Map<String, Aggregation> aggs) {
            this(fields, size, weight, accuracy, capacity, missing, aggs, 0, null, null);
        }

        @Override
        public boolean showsSource() {
            return aggs.values().stream().anyMatch(Aggregation::showsSource);
        }

        public TopK withMissing(@Nullable String standIn) {
            return new TopK(fields, size, weight, accuracy, capacity, standIn, aggs, minDocCount, order, minShare);
        }

        /** For the top {@code wanted}. Without {@code measured}, keys have only the sub-aggregation that they rank by. */
        public TopK sized(int wanted, boolean measured) {
            Map<String, Aggregation> kept = measured || !hasKeys()
                    ? aggs
                    : order == null
                            ? Map.of()
                            : Map.of(order.aggregation(), requireNonNull(aggs.get(order.aggregation())));
            return new TopK(fields, wanted, weight, accuracy, capacity, missing, kept, minDocCount, order, minShare);
        }

        /** Whether the keys are addresses, and the networks around them. */
        public boolean ofNetworks() {
            return minShare != null;
        }

        /** Whether keys that are not shown may rank above those that are. */
        public boolean skipsLeaders() {
            return weight != null && minDocCount > 1 && order == null;
        }
    }

    /**
     * The top events.
     *
     * @param source the fields to show of each; empty for none
     * @param wholeLine whether {@code _source} is {@code true}
     */
    record TopHits(int size, @Nullable Sort sort, List<String> source, boolean wholeLine) implements Top {

        @Override
        public boolean showsSource() {
            return wholeLine || !source.isEmpty();
        }
    }

    /**
     * The order of keys by a sub-aggregation.
     *
     * @param percent which of its percentiles; 0 for the other kinds
     */
    record Order(String aggregation, double percent, boolean descending) implements Serializable {}

    /** The order of hits. */
    record Sort(String field, boolean descending) implements Serializable {}

    /** One number over a numeric field. */
    record Metric(Operation operation, String field) implements Aggregation {

        /** Which number. */
        public enum Operation {
            SUM,
            MIN,
            MAX,
            AVG
        }
    }

    /** The share of the events that pass a filter, from 0 to 1. */
    record Ratio(Filter filter) implements Aggregation {}

    /** An estimate of the number of distinct values. */
    record Cardinality(String field) implements Aggregation {}

    /** Estimates of the values at the given percents. */
    record Percentiles(String field, List<Double> percents) implements Aggregation {

        /** How an order or a rule names each percent, when this has that name. */
        public List<String> paths(String name) {
            return percents.stream()
                    .map(percent -> name + "." + percent.toString().replaceFirst("\\.0$", ""))
                    .toList();
        }
    }
}
