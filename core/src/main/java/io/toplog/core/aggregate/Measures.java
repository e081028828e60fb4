package io.toplog.core.aggregate;

import io.toplog.config.list.Aggregation;
import io.toplog.core.count.RowOrder;
import io.toplog.core.count.RowShape;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.filter.EventFilter;
import io.toplog.core.measure.Measure;
import io.toplog.core.measure.Statistic;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where each kind of sub-aggregation is registered. */
public final class Measures {

    private Measures() {}

    /** The rows of one {@code topk}. A shape holds scratch space, so it belongs to one thread. */
    public static RowShape shape(Aggregation.TopK topk, FieldLayout layout) {
        List<Supplier<Measure>> measures = topk.aggs().values().stream()
                .map(aggregation -> maker(aggregation, layout))
                .toList();
        return new RowShape(topk.weight() != null, measures, order(topk, measures), topk.ofNetworks());
    }

    private static @Nullable RowOrder order(Aggregation.TopK topk, List<Supplier<Measure>> measures) {
        Aggregation.Order order = topk.order();
        if (order == null) {
            return null;
        }
        int measure = List.copyOf(topk.aggs().keySet()).indexOf(order.aggregation());
        Statistic.Blend blend = ((Statistic) measures.get(measure).get()).blend();
        return new RowOrder(measure, blend, order.percent(), order.descending(), topk.minDocCount(), topk.size());
    }

    private static Supplier<Measure> maker(Aggregation aggregation, FieldLayout layout) {
        if (aggregation instanceof Aggregation.Metric metric) {
            return metric(metric, layout);
        }
        if (aggregation instanceof Aggregation.Ratio ratio) {
            EventFilter filter = EventFilter.of(ratio.filter(), layout);
            return () -> new Ratio(filter);
        }
        if (aggregation instanceof Aggregation.Cardinality cardinality) {
            int slot = layout.slot(cardinality.field());
            return () -> new CardinalityMeasure(slot);
        }
        if (aggregation instanceof Aggregation.Percentiles percentiles) {
            int slot = layout.slot(percentiles.field());
            return () -> new PercentilesMeasure(slot, percentiles.percents());
        }
        return aggregation instanceof Aggregation.TopHits hits
                ? TopHitsMeasure.maker(hits, layout)
                : NestedTopK.maker((Aggregation.TopK) aggregation, layout);
    }

    private static Supplier<Measure> metric(Aggregation.Metric metric, FieldLayout layout) {
        int slot = layout.slot(metric.field());
        return switch (metric.operation()) {
            case SUM -> () -> new CompensatedSum(slot, /* average= */ false);
            case AVG -> () -> new CompensatedSum(slot, /* average= */ true);
            case MIN -> () -> new Extreme(slot, Direction.ASCENDING);
            case MAX -> () -> new Extreme(slot, Direction.DESCENDING);
        };
    }
}
