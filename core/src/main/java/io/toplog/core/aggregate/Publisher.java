package io.toplog.core.aggregate;

import io.toplog.config.list.Aggregation;
import io.toplog.core.count.RowOrder;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.measure.ValueRange;
import io.toplog.core.result.Body;
import io.toplog.core.result.Measured;
import io.toplog.core.result.SubReply;
import io.toplog.core.select.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Turns a summary into the ranking that users see. */
public final class Publisher {

    private Publisher() {}

    /** The top {@code size} keys, with the sub-aggregations of {@code topk} if the summary has its measures. */
    public static Body.Ranking rank(Summary summary, Aggregation.TopK topk, int size, Selector selector) {
        if (topk.minShare() != null) {
            return NetworkRanking.of(summary, topk.minShare(), size);
        }
        if (!topk.hasKeys()) {
            return byCount(summary, topk, size, selector).replacingBuckets(all -> markEstimates(summary, topk, all));
        }
        RowOrder order = summary.shape().order();
        return order == null ? byCount(summary, topk, size, selector) : byValue(summary, topk, order, size, selector);
    }

    /** The bucket of a key that need not be listed, if the summary has it. */
    public static Optional<Body.Bucket> bucketOf(Summary summary, Aggregation.TopK topk, Key key) {
        int row = summary.find(key.bytes());
        return row == summary.size() ? Optional.empty() : Optional.of(bucket(summary, topk, row, false));
    }

    /** Marks the percentiles of a bucket of this summary that are of so few values that they are no estimate. */
    public static Body.Bucket markUnestimated(Summary summary, Aggregation.TopK topk, Body.Bucket bucket) {
        return bucket.replacingReplies((name, reply) -> {
            if (!(reply.measured() instanceof Measured.ByPercent)) {
                return reply;
            }
            PercentilesMeasure measure = (PercentilesMeasure)
                    summary.measure(List.copyOf(topk.aggs().keySet()).indexOf(name));
            int row = summary.find(bucket.key().bytes());
            return row < summary.size() && !measure.isSketched(row) && measure.itemCount(row) > 0
                    ? reply.asUnestimated()
                    : reply;
        });
    }

    /** Totals are quoted by themselves, so each says whether it is an estimate. */
    private static Body.Bucket markEstimates(Summary summary, Aggregation.TopK totals, Body.Bucket all) {
        return markUnestimated(summary, totals, all)
                .replacingReplies((name, reply) ->
                        summary.measure(List.copyOf(totals.aggs().keySet()).indexOf(name))
                                                instanceof CardinalityMeasure distinct
                                        && distinct.isSketched(0)
                                ? reply.within(
                                        Measured.number(distinct.range(0, 0).low()),
                                        Measured.number(distinct.range(0, 0).high()))
                                : reply);
    }

    private static Body.Ranking byCount(Summary summary, Aggregation.TopK topk, int size, Selector selector) {
        Summary top = summary.ranked(topk.skipsLeaders() ? summary.size() : size, selector);
        int[] shown = new int[Math.min(size, top.size())];
        int count = 0;
        long unlisted = top.floor();
        // The most that a key can have which is not shown, and is not ruled out by min_doc_count.
        long contender = top.floor();
        for (int row = 0; row < top.size(); row++) {
            boolean enough = top.events(row) >= topk.minDocCount();
            if (enough && count < shown.length) {
                shown[count++] = row;
            } else {
                unlisted = Math.max(unlisted, top.count(row) + top.error(row));
                contender = Math.max(contender, enough || top.error(row) > 0 ? top.count(row) + top.error(row) : 0);
            }
        }

        List<Body.Bucket> buckets = new ArrayList<>(count);
        for (int row : Arrays.copyOf(shown, count)) {
            buckets.add(bucket(top, topk, row, top.count(row) >= contender));
        }
        // A weight says nothing of how many events are behind it.
        boolean others = contender >= (top.shape().weighted() ? 1 : Math.max(1, topk.minDocCount()));
        return ranking(top, buckets, size, new Body.Ranking.Unlisted(unlisted, null, others));
    }

    /** Here a bucket is certain if no key below it, listed or not, can have a better value. */
    private static Body.Ranking byValue(
            Summary summary, Aggregation.TopK topk, RowOrder order, int size, Selector selector) {
        Summary top = summary.leading(size, order, selector);
        int shown = top.size();
        long unlisted = top.floor();
        double rival = order.bestUnlisted(top);
        for (; shown > 0 && top.events(shown - 1) < topk.minDocCount(); shown--) {
            unlisted = Math.max(unlisted, top.count(shown - 1) + top.error(shown - 1));
            rival = Math.max(rival, order.best(top, shown - 1));
        }
        String name = Objects.requireNonNull(topk.order()).aggregation();
        Body.Bucket[] buckets = new Body.Bucket[shown];
        double below = rival;
        for (int row = shown - 1; row >= 0; row--) {
            buckets[row] = bucket(top, topk, row, order.worst(top, row) >= below);
            below = Math.max(below, order.best(top, row));
            ValueRange range = order.range(top, row);
            if (!range.isEmpty() && (range.low() < range.high() || order.worst(top, row) == RowOrder.NO_VALUE)) {
                buckets[row] = buckets[row].replacingReplies((which, reply) -> which.equals(name)
                        ? reply.within(Measured.number(range.low()), Measured.number(range.high()))
                        : reply);
            }
        }
        Double best = Math.abs(rival) < Double.MAX_VALUE ? order.score(rival) : null;
        return ranking(
                top, List.of(buckets), size, new Body.Ranking.Unlisted(unlisted, best, rival != RowOrder.NO_RIVAL));
    }

    static Body.Ranking ranking(Summary summary, List<Body.Bucket> buckets, int size, Body.Ranking.Unlisted unlisted) {
        return Body.Ranking.of(summary.total(), summary.missing(), summary.decimals(), buckets, size, unlisted);
    }

    private static Body.Bucket bucket(Summary top, Aggregation.TopK topk, int row, boolean certain) {
        Map<String, SubReply> aggs = Map.of();
        if (!top.shape().measures().isEmpty()) {
            aggs = new LinkedHashMap<>();
            for (String name : topk.aggs().keySet()) {
                aggs.put(name, reply(top, aggs.size(), row));
            }
        }
        return new Body.Bucket(
                Key.decode(top.key(row), topk.fields().size()),
                top.events(row),
                top.shape().weighted() ? top.count(row) : null,
                top.error(row),
                certain,
                aggs);
    }

    /** A sub-aggregation that covers fewer events than its bucket has says how many. */
    private static SubReply reply(Summary summary, int measure, int row) {
        SubReply reply = new SubReply(summary.measure(measure).reply(row));
        long uncovered = summary.uncovered(measure, row);
        return uncovered == 0 ? reply : reply.covering(summary.events(row) - uncovered);
    }
}
