package io.toplog.alerts.rule;

import io.toplog.config.list.Aggregation;
import io.toplog.config.settings.AlertRule;
import io.toplog.config.settings.AlertRule.Threshold;
import io.toplog.core.aggregate.Publisher;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.measure.Statistic;
import io.toplog.core.measure.ValueRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rule on one window of a list of keys. A key is over when its lower bounds pass every threshold, and under when an upper bound fails
 * one. Any other key is in doubt, which changes nothing.
 */
final class KeyVerdicts implements Verdicts {

    private final AlertRule rule;
    private final Summary rows;
    private final boolean whole;
    private final Baseline.@Nullable EarlierRows baseline;
    private final List<String> measures;
    private final Map<Key, Double> over = new HashMap<>();
    private final Set<Key> doubtful = new HashSet<>();
    private @Nullable Set<Key> listed;

    /** Takes a window that is {@code whole}, or one that has more events than these. */
    KeyVerdicts(AlertRule rule, Summary rows, boolean whole, Baseline.@Nullable EarlierRows baseline) {
        this.rule = rule;
        this.rows = rows;
        this.whole = whole;
        this.baseline = baseline;
        measures = List.copyOf(rule.topk().aggs().keySet());
        for (int row = 0; row < rows.size(); row++) {
            judge(row, null);
        }
        if (baseline != null && rule.when().stream().anyMatch(one -> one.quantity() == AlertRule.Quantity.FALL)) {
            // The keys that have fallen furthest have no row.
            for (int row = 0; row < baseline.rows().size(); row++) {
                byte[] key = baseline.rows().key(row);
                if (!listed().contains(Key.decode(key, rule.topk().fields().size()))) {
                    judge(rows.size(), key);
                }
            }
        }
    }

    private void judge(int row, byte @Nullable [] unlisted) {
        boolean passes = true;
        for (int i = 0; i < rule.when().size(); i++) {
            Threshold threshold = rule.when().get(i);
            ValueRange bounds = bounds(threshold, row, unlisted);
            if (!threshold.isPassedBy(whole ? bounds.high() : bounds.low())) {
                return;
            }
            passes &= threshold.isPassedBy(bounds.low());
        }
        Key key = unlisted == null
                ? key(row)
                : Key.decode(unlisted, rule.topk().fields().size());
        if (!passes) {
            doubtful.add(key);
        } else if (!Verdicts.isExcepted(rule, key)) {
            over.merge(key, bounds(rule.when().get(0), row, unlisted).low(), Math::max);
        }
    }

    @Override
    public Map<Key, Double> over() {
        return over;
    }

    @Override
    public Map<String, String> details(Key key) {
        return measures.isEmpty()
                ? Map.of()
                : Publisher.bucketOf(rows, rule.topk(), key).map(KeyDetails::of).orElse(Map.of());
    }

    @Override
    public boolean isUnder(Key key) {
        if (!whole || over.containsKey(key) || doubtful.contains(key)) {
            return false;
        }
        byte[] bytes = key.bytes();
        if (rule.when().stream()
                .anyMatch(threshold -> !threshold.isPassedBy(
                        bounds(threshold, rows.size(), bytes).high()))) {
            return true;
        }
        return listed().contains(key);
    }

    private Set<Key> listed() {
        if (listed == null) {
            listed = IntStream.range(0, rows.size()).mapToObj(this::key).collect(Collectors.toSet());
        }
        return listed;
    }

    private Key key(int row) {
        return Key.decode(rows.key(row), rule.topk().fields().size());
    }

    /** For a row, or for a key that has none. The upper bound means something only in a whole window. */
    private ValueRange bounds(Threshold threshold, int row, byte @Nullable [] unlisted) {
        ValueRange ranked = Baseline.ranked(rows, row);
        if (unlisted != null
                && rows.floor() == 0
                && !rows.shape().weighted()
                && threshold.quantity() != AlertRule.Quantity.FALL) {
            return ValueRange.NONE;
        }
        boolean exact = ranked.low() == ranked.high();
        return switch (threshold.quantity()) {
            case WEIGHT -> ranked;
            case COUNT -> {
                long events = unlisted == null ? rows.events(row) : 0;
                yield !rows.shape().weighted()
                        ? ranked
                        : exact ? ValueRange.of((double) events) : ValueRange.atLeast((double) events);
            }
            case SHARE -> whole ? Baseline.share(rows, row) : ValueRange.ANY;
            case RISE ->
                baseline == null ? ValueRange.ANY : baseline.rise(unlisted == null ? rows.key(row) : unlisted, ranked);
            case FALL ->
                baseline == null || !whole
                        ? ValueRange.ANY
                        : baseline.fall(unlisted == null ? rows.key(row) : unlisted, ranked);
            case SUB_AGGREGATION ->
                unlisted == null ? measured(threshold, row, exact) : exact ? ValueRange.NONE : ValueRange.ANY;
        };
    }

    private ValueRange measured(Threshold threshold, int row, boolean exact) {
        Aggregation aggregation = rule.topk().aggs().get(threshold.subAggregation());
        int measure = measures.indexOf(threshold.subAggregation());
        boolean all = whole && exact && rows.uncovered(measure, row) == 0;
        if (!all && !rule.onlyGrows(threshold)) {
            return ValueRange.ANY;
        }
        Statistic statistic = (Statistic) rows.measure(measure);
        // A percentile is judged as it is shown, and a number of distinct values by the range of its estimate.
        ValueRange range = aggregation instanceof Aggregation.Percentiles
                ? ValueRange.of(statistic.value(row, threshold.percent()))
                : statistic.range(row, 0);
        if (range.isEmpty()) {
            return all ? ValueRange.NONE : ValueRange.ANY;
        }
        return all ? range : ValueRange.atLeast(range.low());
    }
}
