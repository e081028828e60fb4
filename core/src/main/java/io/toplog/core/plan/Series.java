package io.toplog.core.plan;

import io.toplog.config.list.Accuracy;
import io.toplog.config.list.WindowSpec;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.count.SummaryCodec;
import io.toplog.core.select.Selector;
import java.util.List;

/**
 * One list with one of its window sizes.
 *
 * @param rollup the size is none of the list's own. Its windows are sums of the results of the series that has this
 *     index, and are stored to make long ranges quick.
 */
public record Series(int index, ListPlan list, WindowSpec window, boolean rollup) {

    /** A rollup that stays within so many times the list's depth keeps every key, and so stays exact. */
    private static final int ROLLUP_ROOM = 10;

    public Series(int index, ListPlan list, WindowSpec window) {
        this(index, list, window, false);
    }

    /** What state is kept under, as indices change when lists come and go. */
    public String name() {
        return list.name() + (rollup ? "@sum-" : "@") + (window.isWholeInput() ? "all" : window.label());
    }

    /** The series that this one's results are added into, each into the next. */
    public List<Series> rollups() {
        return list.spec().rollupsOf(window).stream()
                .map(size -> new Series(index, list, size, true))
                .toList();
    }

    public Counter newCounter(Selector selector) {
        return rollup
                ? new Counter(list.shape(), ROLLUP_ROOM / 2 * list.resultDepth(), selector)
                : list.newCounter(selector);
    }

    /** The rows that rank needs, encoded. Only the whole counts of the keyed route can be cut so without a loss. */
    public byte[] top(Summary whole, Selector selector) {
        return SummaryCodec.encode(list.cut(whole, selector).withShortNested(Integer.MAX_VALUE));
    }

    /** How many rows of a window are stored. */
    public int depth(Summary summary) {
        return !rollup ? list.resultDepth() : list.resultDepth() * (summary.floor() == 0 ? ROLLUP_ROOM : 2);
    }

    /** Whether the job must stop before it evicts a key. */
    public boolean mustBeExact() {
        return !rollup && list.topk().accuracy() == Accuracy.EXACT;
    }

    /** The start of the slide that holds this time. */
    public long slice(long time) {
        return time - Math.floorMod(time, window.slide());
    }

    public long end(long windowStart) {
        return windowStart + window.size();
    }
}
