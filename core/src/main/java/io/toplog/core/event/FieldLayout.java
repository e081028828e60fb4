package io.toplog.core.event;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.config.settings.TimeSettings;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a job's lists read, in the order of a batch's columns.
 *
 * @param needsTime false when every list takes the whole input, so that an event without a time still counts
 * @param deciding a damaged record is an event if it has one of these
 */
public record FieldLayout(List<String> names, boolean needsTime, List<String> deciding) implements Serializable {

    public FieldLayout(List<String> names, boolean needsTime) {
        this(names, needsTime, names);
    }

    public static FieldLayout of(List<ListSpec> lists) {
        Set<String> names = new LinkedHashSet<>();
        for (ListSpec list : lists) {
            collect(list.top(), names);
            names.addAll(fieldsOf(list.filter()));
        }
        return new FieldLayout(
                List.copyOf(names),
                lists.stream()
                        .anyMatch(list -> sortsByTime(list.top())
                                || !list.windows().stream().allMatch(WindowSpec::isWholeInput)));
    }

    static boolean sortsByTime(Aggregation aggregation) {
        return aggregation instanceof Aggregation.TopK topk
                ? topk.aggs().values().stream().anyMatch(FieldLayout::sortsByTime)
                : aggregation instanceof Aggregation.TopHits hits
                        && hits.sort() != null
                        && hits.sort().field().equals(TimeSettings.DEFAULT_FIELD);
    }

    /** The fields that a filter tests. */
    public static Set<String> fieldsOf(@Nullable Filter filter) {
        Set<String> names = new LinkedHashSet<>();
        if (filter != null) {
            collect(filter, names);
        }
        return names;
    }

    public int slot(String field) {
        int slot = names.indexOf(field);
        if (slot < 0) {
            throw new IllegalArgumentException("no list reads the field " + field);
        }
        return slot;
    }

    private static void collect(Aggregation aggregation, Set<String> names) {
        if (aggregation instanceof Aggregation.TopK topk) {
            names.addAll(topk.fields());
            if (topk.weight() != null) {
                names.add(topk.weight());
            }
            topk.aggs().values().forEach(inner -> collect(inner, names));
        } else if (aggregation instanceof Aggregation.TopHits hits && hits.sort() != null) {
            names.add(hits.sort().field());
        } else if (aggregation instanceof Aggregation.Metric metric) {
            names.add(metric.field());
        } else if (aggregation instanceof Aggregation.Ratio ratio) {
            collect(ratio.filter(), names);
        } else if (aggregation instanceof Aggregation.Cardinality cardinality) {
            names.add(cardinality.field());
        } else if (aggregation instanceof Aggregation.Percentiles percentiles) {
            names.add(percentiles.field());
        }
    }

    private static void collect(Filter filter, Set<String> names) {
        if (filter instanceof Filter.OnField test) {
            names.add(test.field());
        } else if (filter instanceof Filter.Bool bool) {
            for (List<Filter> clauses : List.of(bool.must(), bool.mustNot(), bool.should())) {
                clauses.forEach(clause -> collect(clause, names));
            }
        }
    }
}
