package io.toplog.core.filter;

import io.toplog.config.address.AddressParser;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.list.Filter;
import io.toplog.core.event.Numbers;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** What a filter asks of one value of a field. */
@FunctionalInterface
public interface Condition {

    boolean passes(byte[] bytes, int offset, int length);

    static Condition of(Filter.OnField filter) {
        if (filter instanceof Filter.Terms terms) {
            return terms(terms);
        }
        if (filter instanceof Filter.Range range) {
            return range(range);
        }
        if (filter instanceof Filter.Prefix prefix) {
            byte[] start = prefix.prefix().getBytes(StandardCharsets.UTF_8);
            return (bytes, offset, length) -> length >= start.length
                    && Arrays.equals(start, 0, start.length, bytes, offset, offset + start.length);
        }
        if (filter instanceof Filter.Wildcard wildcard) {
            return RegexpCondition.of(RegexpCondition.ofWildcard(wildcard.pattern()), wildcard.caseInsensitive());
        }
        if (filter instanceof Filter.Regexp regexp) {
            return RegexpCondition.of(regexp.expression(), regexp.caseInsensitive());
        }
        if (filter instanceof Filter.Exists) {
            return (bytes, offset, length) -> true;
        }
        throw new IllegalArgumentException("unknown filter " + filter);
    }

    private static Condition terms(Filter.Terms terms) {
        Set<String> spellings = new HashSet<>(terms.values());
        if (spellings.size() == 1 && terms.ranges().isEmpty()) {
            byte[] only = spellings.iterator().next().getBytes(StandardCharsets.UTF_8);
            return (bytes, offset, length) ->
                    length == only.length && Arrays.equals(only, 0, length, bytes, offset, offset + length);
        }
        TermSet texts = new TermSet(spellings);
        if (terms.ranges().isEmpty()) {
            return texts::contains;
        }
        AddressRanges ranges = AddressRanges.of(terms.ranges());
        AddressParser address = new AddressParser();
        return (bytes, offset, length) ->
                (address.read(bytes, offset, length) && ranges.holds(address)) || texts.contains(bytes, offset, length);
    }

    private static Condition range(Filter.Range range) {
        Filter.Bound lower = range.lower();
        Filter.Bound upper = range.upper();
        double least = lower == null
                ? Double.NEGATIVE_INFINITY
                : lower.inclusive() ? lower.value() : Math.nextUp(lower.value());
        double most = upper == null
                ? Double.POSITIVE_INFINITY
                : upper.inclusive() ? upper.value() : Math.nextDown(upper.value());
        return (bytes, offset, length) -> {
            double value = Numbers.parse(bytes, offset, length);
            return value >= least && value <= most;
        };
    }
}
