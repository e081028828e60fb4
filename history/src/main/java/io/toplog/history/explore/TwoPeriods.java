package io.toplog.history.explore;

import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.core.count.Counter;
import io.toplog.core.count.RowShape;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.compare.Comparison;
import io.toplog.history.compare.EarlierTime;
import io.toplog.history.compare.TimePairs;
import io.toplog.history.question.Question;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A time and an earlier one, which are compared on the time that the source has of both. */
final class TwoPeriods {

    /** A list's counts of both periods. */
    record Counts(ListCount now, ListCount before) {}

    final Interval now;
    final Interval before;

    final Scan scan;
    private final TimePairs pairs;
    private Spans comparedNow;
    private Spans comparedBefore;
    private boolean narrowed;

    /** The scan must cover {@link #both} of them. */
    TwoPeriods(Scan scan, Interval now, EarlierTime earlier) {
        this.scan = scan;
        this.now = now;
        before = earlier.of(now);
        pairs = earlier.pairs(now);
        comparedNow = Spans.of(now);
        comparedBefore = Spans.of(before);
    }

    /** The question's time without the part that is yet to come, which has nothing to compare. */
    static Interval past(Question question) {
        Interval time = question.range();
        return time.start() < question.now() ? new Interval(time.start(), Math.min(time.end(), question.now())) : time;
    }

    static Spans both(Interval now, EarlierTime earlier) {
        return Spans.of(Stream.of(now, earlier.of(now)));
    }

    /** Counts, yet to be filled, of the time that is compared as far as that is known. */
    Counts counts(ListSpec list) {
        return new Counts(
                new ListCount(list, comparedNow, null, true), new ListCount(list, comparedBefore, null, true));
    }

    /** The lists' counts of the time that is compared. */
    List<Counts> count(List<ListSpec> lists) throws InterruptedException {
        List<Counts> counts = lists.stream().map(this::counts).toList();
        ListCount.countAll(
                scan,
                counts.stream()
                        .flatMap(list -> Stream.of(list.now, list.before))
                        .toList());
        return narrow() ? count(lists) : counts;
    }

    /**
     * After the first pass it is known what time the source has. Returns whether the counts of that pass have events of
     * other time, and must be made again. Without any time in common, only rates can be compared.
     */
    boolean narrow() {
        if (narrowed) {
            return false;
        }
        narrowed = true;
        EventSource source = scan.source();

        Spans common = pairs.shared(source.comparable(now), source.comparable(before));
        comparedNow = common.hasAny() ? common : source.comparable(now);
        comparedBefore = common.hasAny() ? pairs.partnersOf(common) : source.comparable(before);
        Spans others = Spans.of(Stream.of(now, before)).minus(comparedNow).minus(comparedBefore);
        return source.covered().plus(source.expired()).within(others).hasAny()
                && (comparedNow.hasAny() || comparedBefore.hasAny());
    }

    /** Of the {@code depth} largest keys of either period, and these. Each of those has its true count in both. */
    Comparison compare(ListSpec list, Counts counts, int depth, Collection<Key> shown) {
        Selector selector = new Selector();
        Counter keys = new Counter(RowShape.PLAIN, Counter.UNLIMITED, selector);
        Consumer<byte[]> add = key -> keys.update(key, 0, key.length, 0);
        for (ListCount count : List.of(counts.now, counts.before)) {
            Summary largest = count.counter().summary().cut(depth, selector);
            IntStream.range(0, largest.size()).mapToObj(largest::key).forEach(add);
        }
        shown.stream().map(Key::bytes).forEach(add);
        return compare(
                list, counts.now.counter().about(keys), counts.before.counter().about(keys));
    }

    Comparison compare(ListSpec list, Summary later, Summary earlier) {
        EventSource source = scan.source();
        return new Comparison(
                list.name(),
                (Aggregation.TopK) list.top(),
                source.period(now, comparedNow, later),
                source.period(before, comparedBefore, earlier));
    }
}
