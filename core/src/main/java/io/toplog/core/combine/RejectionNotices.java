package io.toplog.core.combine;

import io.toplog.core.event.NumberTally;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.Rejections;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Tells of rejected records while a job runs: at once for a topic or file, and then at most once a minute. */
public final class RejectionNotices {
    private static final long INTERVAL_NANOS = Duration.ofMinutes(1).toNanos();

    private static final class Untold {
        final Map<String, Long> reasons = new TreeMap<>();
        long due;

        Untold(long due) {
            this.due = due;
        }
    }

    private final LongSupplier nanoClock;
    private final Consumer<String> say;
    private final Map<String, Long> ofBatch = new HashMap<>();
    private final Map<String, Untold> bySource = new HashMap<>();

    private final Map<String, Long> toldNonNumbers = new HashMap<>();

    public RejectionNotices(LongSupplier nanoClock, Consumer<String> say) {
        this.nanoClock = nanoClock;
        this.say = say;
    }

    /** Notes a rejection of the batch in hand. */
    public void count(String reason) {
        if (Rejections.isFault(reason)) {
            ofBatch.merge(reason, 1L, Long::sum);
        }
    }

    /** Gives the batch's rejections to its origin, and says what is due. */
    public void endBatch(Origin origin) {
        if (ofBatch.isEmpty() && bySource.isEmpty()) {
            return;
        }
        long now = nanoClock.getAsLong();
        if (!ofBatch.isEmpty()) {
            String source = origin instanceof Origin.Partition partition
                    ? "topic " + partition.topic()
                    : ((Origin.File) origin).name();
            Untold untold = bySource.computeIfAbsent(source, first -> new Untold(now));
            ofBatch.forEach((reason, count) -> untold.reasons.merge(reason, count, Long::sum));
            ofBatch.clear();
        }
        bySource.entrySet()
                .removeIf(source -> now - source.getValue().due >= 0 && !tell(source.getKey(), source.getValue(), now));
    }

    /** Tells of a field's values that are no number: at the first, and whenever there are ten times as many. */
    public void tellOf(Collection<NumberTally> tallies) {
        for (NumberTally tally : tallies) {
            if (tally.others() > 0 && tally.others() >= 10 * toldNonNumbers.getOrDefault(tally.field(), 0L)) {
                toldNonNumbers.put(tally.field(), tally.others());
                say.accept("so far, " + tally.notice());
            }
        }
    }

    /** Returns whether there was anything to tell. */
    private boolean tell(String source, Untold untold, long now) {
        if (untold.reasons.isEmpty()) {
            return false;
        }
        StringJoiner tally = new StringJoiner(", ");
        untold.reasons.forEach((reason, count) -> tally.add(String.format(Locale.ROOT, "%,d %s", count, reason)));
        say.accept("records of " + source + " are being rejected: " + tally
                + (untold.reasons.containsKey(Rejections.UNVOUCHED) ? " (" + Rejections.UNVOUCHED_MEANS + ")" : "")
                + "; `toplog check` shows how records are read");
        untold.reasons.clear();
        untold.due = now + INTERVAL_NANOS;
        return true;
    }
}
