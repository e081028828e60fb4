package io.toplog.config.settings;

import io.toplog.config.address.AddressParser;
import io.toplog.config.address.AddressRanges;
import io.toplog.config.address.Cidr;
import io.toplog.config.address.Networks;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * One entry of {@code alerts}. Lengths of time are in milliseconds.
 *
 * @param when all of these must hold; never empty
 * @param pendingFor from the start of the first window that is over the threshold to the start of the one that fires
 * @param keepFiringFor from the end of the last window that is over the threshold to the end of the one that resolves
 * @param addressPart which of a key's fields may be an address
 * @param exceptKeys values of a key's first field that are never judged
 * @param exceptRanges the same for that address
 * @param limit how many keys may be firing at once
 */
public record AlertRule(
        String name,
        ListSpec list,
        WindowSpec window,
        List<Threshold> when,
        long pendingFor,
        long keepFiringFor,
        int addressPart,
        List<String> exceptKeys,
        AddressRanges exceptRanges,
        Banning banning,
        int limit,
        Map<String, String> labels)
        implements Serializable {

    /** What a threshold is set on. */
    public enum Quantity {
        COUNT,
        WEIGHT,
        SHARE,
        RISE,
        FALL,
        SUB_AGGREGATION;

        public boolean looksBack() {
            return this == RISE || this == FALL;
        }
    }

    /**
     * What a rule bans.
     *
     * @param length 0 if it bans nobody
     * @param anyway protected ranges that it may ban
     * @param v4 the shortest prefix that it bans in IPv4
     */
    public record Banning(long length, AddressRanges anyway, int v4, int v6) implements Serializable {
        public boolean isNarrowEnough(Cidr range) {
            return range.bits() >= (Networks.isV4(range) ? AddressParser.V4_PREFIX_BITS + v4 : v6);
        }
    }

    /**
     * One entry of {@code when}.
     *
     * @param name as the job file spells it
     * @param over for a rise or a fall, the length of the time that it is compared with
     */
    public record Threshold(String name, Quantity quantity, double value, boolean inclusive, long over)
            implements Serializable {
        public boolean isPassedBy(double amount) {
            return inclusive ? amount >= value : amount > value;
        }

        /** The sub-aggregation's name, without the percent that may follow it. */
        public String subAggregation() {
            return name.split("\\.", 2)[0];
        }

        /** The number after the name of a {@code percentiles}, as its reply spells it. */
        public double percent() {
            return Double.parseDouble(name.split("\\.", 2)[1]);
        }
    }

    public Aggregation.TopK topk() {
        return (Aggregation.TopK) list.top();
    }

    public boolean bans() {
        return banning.length > 0;
    }

    public String addressField() {
        return topk().fields().get(addressPart);
    }

    /** Whether something that it watches can still fall while a window is open. */
    public boolean waitsForItsWindow() {
        return topk().ofNetworks()
                || when.stream().anyMatch(one -> switch (one.quantity) {
                    case COUNT, WEIGHT, RISE -> false;
                    case SHARE, FALL -> true;
                    case SUB_AGGREGATION -> !onlyGrows(one);
                });
    }

    /** Of a part of a key's events, a maximum and a number of distinct values are lower bounds, and no other sub-aggregation is. */
    public boolean onlyGrows(Threshold threshold) {
        Aggregation aggregation = topk().aggs().get(threshold.subAggregation());
        return aggregation instanceof Aggregation.Cardinality
                || (aggregation instanceof Aggregation.Metric metric
                        && metric.operation() == Aggregation.Metric.Operation.MAX);
    }

    /** Whether the keys that are over the threshold are the ones that the list counts most of. */
    public boolean concernsLeaders() {
        Quantity counted = topk().weight() == null ? Quantity.COUNT : Quantity.WEIGHT;
        return when.size() == 1
                && topk().order() == null
                && (when.get(0).quantity() == counted || when.get(0).quantity() == Quantity.SHARE);
    }
}
