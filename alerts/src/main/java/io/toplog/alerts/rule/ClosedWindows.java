package io.toplog.alerts.rule;

import io.toplog.config.settings.AlertRule;
import io.toplog.core.count.Counter;
import io.toplog.core.count.Summary;
import io.toplog.core.key.Key;
import io.toplog.core.select.Selector;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The leaders of a rule's closed windows, for as long as late events may still make one of them fire. They are not saved:
 * after a restore, late events are judged by themselves, which gives lower bounds too.
 */
final class ClosedWindows {
    private record Closed(Summary rows, Map<Key, Double> over) {}

    private final AlertRule rule;
    private final int depth;
    private final Selector selector;
    private final NavigableMap<Long, Closed> byStart = new TreeMap<>();

    ClosedWindows(AlertRule rule, int depth, Selector selector) {
        this.rule = rule;
        this.depth = depth;
        this.selector = selector;
    }

    void put(long start, Summary rows, Map<Key, Double> over) {
        byStart.put(start, new Closed(rows.cut(depth, selector), over));
    }

    void forgetBefore(long start) {
        byStart.headMap(start).clear();
    }

    /** The keys that are known to be over in a window. */
    Map<Key, Double> over(long start) {
        Closed known = byStart.get(start);
        return known == null ? Map.of() : known.over;
    }

    /** Adds late events to a window, and judges it again. The earlier time of a rise lacks them, so no rise is judged. */
    Verdicts add(long start, Summary late) {
        Counter sum = new Counter(late.shape(), Counter.UNLIMITED, selector);
        Closed known = byStart.get(start);
        if (known != null) {
            sum.add(known.rows);
        }
        sum.add(late);
        Verdicts verdicts = new KeyVerdicts(rule, sum.summary(), false, null);
        Map<Key, Double> over = new HashMap<>(over(start));
        over.putAll(verdicts.over());
        put(start, sum.summary(), over);
        return verdicts;
    }

    /** Whether a key has been over for the rule's {@code for}, up to this window. */
    boolean hasLasted(Key key, long start) {
        long slide = rule.window().slide();
        return LongStream.iterate(0, back -> back < rule.pendingFor(), back -> back + slide)
                .allMatch(back -> over(start - back - slide).containsKey(key));
    }
}
