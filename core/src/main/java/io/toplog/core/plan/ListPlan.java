package io.toplog.core.plan;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.aggregate.Measures;
import io.toplog.core.aggregate.Publisher;
import io.toplog.core.count.Counter;
import io.toplog.core.count.NetworkExpansion;
import io.toplog.core.count.NetworkKeys;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.Shards;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.measure.Measure;
import io.toplog.core.result.Body;
import io.toplog.core.select.Selector;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * How one list is counted.
 *
 * @param topk the list itself; a list of top events is the one bucket of a key with no fields
 * @param depth the rows that a window keeps once it is counted: those of its result, and any more that alert rules need
 * @param alarm the least amount that a rule with exceptions fires for; infinite without such a rule
 * @param resultDepth the rows of a result: its buckets, and the reserve behind them
 * @param tellsOfQuiet a window in which the source had events gets a result even if the list counted none of them, so
 *     that the store knows that it was watched
 */
public record ListPlan(
        int index,
        int firstSeries,
        ListSpec spec,
        Aggregation.TopK topk,
        RowShape shape,
        int depth,
        double alarm,
        int resultDepth,
        boolean tellsOfQuiet) {

    private static final int SMALLEST_RESERVE = 1000;

    private static final byte[] SLIDE_ONLY = {};

    /** A list by itself, to add up its stored results. */
    public static ListPlan stored(ListSpec spec) {
        return of(spec, FieldLayout.of(List.of(spec)), 0, 0, true);
    }

    static ListPlan of(ListSpec spec, FieldLayout layout, int index, int firstSeries, boolean stored) {
        Aggregation.TopK topk = spec.top() instanceof Aggregation.TopK keys
                ? keys
                : Aggregation.TopK.ofTotals(Map.of("hits", spec.top()));
        int depth = stored || topk.skipsLeaders() ? Math.max(SMALLEST_RESERVE, 4 * topk.size()) : topk.size();
        if (topk.minShare() != null) {
            // No more than 1 / share keys of each prefix length have a share, so the floor stays under half of it.
            depth = Math.max(SMALLEST_RESERVE, (int) Math.ceil(2 * NetworkKeys.LEVELS / topk.minShare()));
        }
        return new ListPlan(
                index,
                firstSeries,
                spec,
                topk,
                Measures.shape(topk, layout).defining(spec.meaning()),
                depth,
                Double.POSITIVE_INFINITY,
                depth,
                stored
                        && !spec.name().equals(Rejections.NAME)
                        && !spec.name().equals(Evidence.PULSE)
                        && spec.windows().stream().noneMatch(WindowSpec::isWholeInput));
    }

    ListPlan deepenedTo(int rows, double least) {
        return new ListPlan(
                index, firstSeries, spec, topk, shape, Math.max(depth, rows), least, resultDepth, tellsOfQuiet);
    }

    /** The rows that are kept of so large a total. Excepted keys may fill any fixed number, so all that can reach the alarm stay. */
    public int depth(long total, int decimals) {
        return Math.max(depth, (int) Math.min(Evidence.MOST_ROWS, (double) total / Math.pow(10, decimals) / alarm));
    }

    public Summary cut(Summary counted, Selector selector) {
        return counted.cut(depth(counted.total(), counted.decimals()), selector);
    }

    public String name() {
        return spec.name();
    }

    /** Whether rows are shuffled by key, so that each key's whole count is in one place. */
    public boolean keyed() {
        return topk.accuracy() != Accuracy.APPROXIMATE;
    }

    public int capacity() {
        return topk.capacity() == null ? Counter.UNLIMITED : topk.capacity();
    }

    /** A counter that evicts at the list's capacity. */
    public Counter newCounter(Selector selector) {
        return new Counter(shape, capacity(), selector);
    }

    /** A counter for rows on their way. Those of the keyed route are never evicted before they reach their owner. */
    public Counter newBuffer(Selector selector) {
        return new Counter(shape, keyed() ? Counter.UNLIMITED : capacity(), selector);
    }

    /** Gives out a pane that the combiner has counted, as the rows that the later stages count. */
    public void send(Summary pane, Consumer<Summary> receiver) {
        if (topk.ofNetworks()) {
            NetworkExpansion.expand(pane, receiver);
        } else {
            receiver.accept(pane);
        }
    }

    /**
     * Divides a pane of the keyed route among the owners of its keys. If the list {@link #hops}, each other owner gets a
     * block of no bytes.
     */
    public void divide(Summary pane, IntUnaryOperator leader, Shards.BlockConsumer receiver) {
        BitSet told = new BitSet(Shards.COUNT);
        Shards.split(pane, 0, Shards.COUNT - 1, leader, (shard, block) -> {
            told.set(shard);
            receiver.accept(shard, block);
        });
        if (hops()) {
            for (int shard = 0; shard < Shards.COUNT; shard++) {
                if (leader.applyAsInt(shard) == shard && !told.get(shard)) {
                    receiver.accept(shard, SLIDE_ONLY);
                }
            }
        }
    }

    public Summary decode(byte[] block) {
        return SummaryCodec.decode(block, shape);
    }

    /** A ranked summary as it is stored. A key just below the list has its sub-aggregations too, as it may rise. */
    public byte[] encodeStored(Summary ranked) {
        return SummaryCodec.encodeRanked(ranked, 2 * topk.size());
    }

    /** What users see of a summary. */
    public Body publish(Summary summary, int size, Selector selector) {
        if (spec.top() instanceof Aggregation.TopK) {
            return Publisher.rank(summary, topk, size, selector);
        }
        Measure hits = summary.measure(0);
        if (summary.size() == 0) {
            hits = shape.measures().get(0).get();
            hits.grow(1);
        }
        return (Body) hits.reply(0);
    }

    /** The longest span of time that lies whole in one slide of each of the list's windows. */
    public long pane() {
        return spec.windows().stream().mapToLong(WindowSpec::slide).reduce(0, ListPlan::commonDivisor);
    }

    public List<Series> series() {
        return IntStream.range(0, spec.windows().size())
                .mapToObj(i -> new Series(firstSeries + i, this, spec.windows().get(i)))
                .toList();
    }

    private static long commonDivisor(long left, long right) {
        return BigInteger.valueOf(left).gcd(BigInteger.valueOf(right)).longValueExact();
    }

    /**
     * Whether the owners of all keys must hear of each pane, also those that have no event in it. A hopping window is shown
     * once its last slide has an event, and would lack the earlier events of an owner that did not know of that slide.
     */
    public boolean hops() {
        return spec.windows().stream().anyMatch(window -> !window.isTumbling());
    }
}
