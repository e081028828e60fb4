package io.toplog.history.write;

import io.toplog.core.result.Result;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.ResultEntry;
import java.util.Optional;

/**
 * What a write has done to one list.
 *
 * @param windows how many with events were stored, without rollups
 * @param time from the first of those to the last; absent if there is none
 * @param expired how many were too old to be stored
 * @param rolledUp the time before {@code time} that was stored only in larger windows
 * @param hidden the total of the topics' counts in whose place it is shown
 * @param imported the number of the import; 0 for a range of Kafka, or if nothing was stored
 */
public record WriteSummary(
        String list,
        long windows,
        Optional<Interval> time,
        long expired,
        Optional<Interval> rolledUp,
        long hidden,
        long imported) {

    static WriteSummary nothing(String list) {
        return new WriteSummary(list, 0, Optional.empty(), 0, Optional.empty(), 0, 0);
    }

    /** With one more result, which was {@code kept} or too old. */
    WriteSummary plus(Result result, boolean kept) {
        if (result.isOnlyForStore()) {
            return this;
        }
        Interval own = ResultEntry.WindowSlot.of(result).time();
        return kept
                ? new WriteSummary(
                        list, windows + 1, Optional.of(time.orElse(own).hull(own)), expired, rolledUp, hidden, imported)
                : new WriteSummary(list, windows, time, expired + 1, rolledUp, hidden, imported);
    }

    /** As that of a write which covers this time. */
    WriteSummary of(long number, Spans covered, long hiddenTotal) {
        Spans older = expired == 0
                ? Spans.NONE
                : covered.minus(
                        time.map(own -> Spans.of(Interval.since(own.start()))).orElse(Spans.NONE));
        return new WriteSummary(
                list,
                windows,
                time,
                expired,
                Optional.of(older).filter(Spans::hasAny).map(Spans::hull),
                hiddenTotal,
                number);
    }
}
