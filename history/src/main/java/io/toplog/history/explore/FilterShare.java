package io.toplog.history.explore;

import io.toplog.config.list.Filter;
import io.toplog.core.columns.BlockFilter;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.question.Narrowing;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

/** How many of the events of some time pass a filter. */
public record FilterShare(long passing, long all) {
    /** The time ends now. */
    public static FilterShare count(Explorer explorer, Filter filter, Interval time, ReadProgress progress)
            throws InterruptedException {
        LongAdder passing = new LongAdder();
        LongAdder all = new LongAdder();
        new Scan(
                        explorer,
                        Narrowing.none(explorer.job),
                        FieldLayout.fieldsOf(filter),
                        Spans.of(time),
                        time.end(),
                        progress,
                        UnaryOperator.identity())
                .pass(() -> {
                    BlockFilter test = new BlockFilter(filter);
                    return (block, origin, rows) -> {
                        all.add(rows.length);
                        passing.add(test.select(block, rows).length);
                    };
                });
        return new FilterShare(passing.sum(), all.sum());
    }
}
