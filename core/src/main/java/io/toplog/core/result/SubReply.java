package io.toplog.core.result;

import org.jspecify.annotations.Nullable;

/**
 * A sub-aggregation's reply in one bucket.
 *
 * @param docCount the events that it covers, if they are fewer than the bucket's
 * @param bounds present if the value ranks the bucket, is a total, or is a network's whole count, and is not known for sure
 * @param unestimated tells that percentiles are of so few values that they are no estimate; only totals and the dashboard say so
 */
public record SubReply(
        Measured measured,
        @Nullable Long docCount,
        @Nullable ValueBounds bounds,
        boolean unestimated) {

    /** Where the value of all of a key's events lies. An end that is unknown is absent. */
    public record ValueBounds(
            @Nullable Number min, @Nullable Number max) {}

    public SubReply(Measured measured) {
        this(measured, null, null, false);
    }

    public SubReply with(Measured replacement) {
        return new SubReply(replacement, docCount, bounds, unestimated);
    }

    public SubReply covering(long events) {
        return new SubReply(measured, events, bounds, unestimated);
    }

    public SubReply within(@Nullable Number min, @Nullable Number max) {
        return new SubReply(measured, docCount, new ValueBounds(min, max), unestimated);
    }

    public SubReply asUnestimated() {
        return new SubReply(measured, docCount, bounds, true);
    }
}
