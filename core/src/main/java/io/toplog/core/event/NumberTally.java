package io.toplog.core.event;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.Filter;
import io.toplog.config.list.ListSpec;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of the values of a field that is used as a number.
 *
 * @param others the values that are no number, and do not stand for none
 */
public record NumberTally(String field, boolean anyNumber, long others) implements Serializable {

    /** The fields that these lists add up, rank by, sort by or compare. */
    public static Set<String> fieldsOf(List<ListSpec> lists) {
        Set<String> names = new LinkedHashSet<>();
        for (ListSpec list : lists) {
            collect(list.top(), names);
            names.addAll(fieldsOf(list.filter()));
        }
        return names;
    }

    private static void collect(Aggregation aggregation, Set<String> names) {
        if (aggregation instanceof Aggregation.TopK topk) {
            topk.aggs().values().forEach(inner -> collect(inner, names));
        } else if (aggregation instanceof Aggregation.TopHits hits
                && hits.sort() != null
                && !FieldLayout.sortsByTime(hits)) {
            names.add(hits.sort().field());
        } else if (aggregation instanceof Aggregation.Metric metric) {
            names.add(metric.field());
        } else if (aggregation instanceof Aggregation.Percentiles percentiles) {
            names.add(percentiles.field());
        } else if (aggregation instanceof Aggregation.Ratio ratio) {
            names.addAll(fieldsOf(ratio.filter()));
        }
    }

    public static List<String> fieldsOf(@Nullable Filter filter) {
        if (filter instanceof Filter.Bool bool) {
            return Stream.of(bool.must(), bool.mustNot(), bool.should())
                    .flatMap(List::stream)
                    .flatMap(clause -> fieldsOf(clause).stream())
                    .toList();
        }
        return filter instanceof Filter.Range range ? List.of(range.field()) : List.of();
    }

    /** Over the events of a batch. */
    public static NumberTally of(String field, Column column) {
        boolean anyNumber = false;
        long others = 0;
        for (int value = 0; value < column.size(); value++) {
            if (!Double.isNaN(Numbers.parse(column.bytes(), column.offset(value), column.length(value)))) {
                anyNumber = true;
            } else if (!isNone(column.bytes(), column.offset(value), column.length(value))) {
                others++;
            }
        }
        return new NumberTally(field, anyNumber, others);
    }

    /** Servers write a dash or nothing where they have no number. */
    public static boolean isNone(byte[] bytes, int offset, int length) {
        return length == 0 || (length == 1 && bytes[offset] == '-');
    }

    /** One for each field that has values which are no number. */
    public static List<NumberTally> flawed(Collection<NumberTally> parts) {
        Map<String, NumberTally> sums = new TreeMap<>();
        parts.forEach(part -> sums.merge(part.field, part, NumberTally::plus));
        return sums.values().stream().filter(sum -> sum.others > 0).toList();
    }

    public NumberTally plus(NumberTally other) {
        return new NumberTally(field, anyNumber || other.anyNumber, others + other.others);
    }

    public String notice() {
        if (!anyNumber) {
            return "no value of the field " + field + " is a number";
        }
        return String.format(
                Locale.ROOT,
                others == 1
                        ? "%,d value of the field %s is no number, and is left out"
                        : "%,d values of the field %s are no numbers, and are left out",
                others,
                field);
    }
}
