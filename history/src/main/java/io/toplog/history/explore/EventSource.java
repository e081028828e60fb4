package io.toplog.history.explore;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.toplog.core.columns.BlockOutline;
import io.toplog.core.count.Summary;
import io.toplog.core.event.NumberTally;
import io.toplog.core.event.Origin;
import io.toplog.core.result.Body;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.compare.Period;
import io.toplog.history.read.RangeResult;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an answer came from, and what that can vouch for.
 *
 * @param stream it is Kafka, and not files
 * @param hasEvents any record that was looked at is an event
 * @param covered the time that it has seen and still has
 * @param expired the time before all that it has left
 * @param thinned the time of which only some partitions have their records left
 * @param liveFrom events of this time and later may be yet to come
 * @param read how many records of Kafka, or bytes of files, were read because they were not kept
 * @param unread the records that were left out, as they were sent to Kafka long before or after the time
 * @param rejected the records around the time that are no events
 */
public record EventSource(
        boolean stream,
        boolean hasEvents,
        Spans covered,
        Spans expired,
        Spans thinned,
        long liveFrom,
        long read,
        long unread,
        long rejected,
        FieldFaults fields) {

    /**
     * What is wrong with the fields that the question names.
     *
     * @param absent those that no event around the time has
     * @param notNumbers those that it uses as numbers, and that have other values
     */
    public record FieldFaults(Set<String> absent, List<NumberTally> notNumbers) {}

    /** {@code wanted} has the offsets that were looked at, by extent, and {@code outlines} what they held. */
    static EventSource of(
            boolean stream,
            Map<Piece, Spans> wanted,
            Map<Piece, BlockOutline> outlines,
            Spans time,
            long now,
            long finalAfter,
            FieldFaults faults,
            long read) {
        long rejected = outlines.values().stream()
                .mapToLong(one -> one.rejectedIn(time))
                .sum();
        Spans seen = Spans.of(outlines.values().stream().flatMap(one -> one.seen().parts().stream()));
        FieldFaults absent = seen.within(time).hasAny() ? faults : new FieldFaults(Set.of(), List.of());
        if (!stream) {
            // The time between two files may be that of a third, which nobody has named.
            Map<Origin, Spans> byFile = new HashMap<>();
            outlines.forEach((piece, outline) -> byFile.merge(piece.origin(), outline.seen(), Spans::plus));
            Spans covered = Spans.of(byFile.values().stream().flatMap(file -> file.bridged().parts().stream()));
            // A log that has had an event within a day may still grow.
            long liveFrom = seen.overlaps(Interval.since(now - Spans.LONG_SILENCE)) ? now - finalAfter : Long.MAX_VALUE;
            return new EventSource(
                    false, seen.hasAny(), covered, Spans.NONE, Spans.NONE, liveFrom, read, 0, rejected, absent);
        }
        Map<String, List<Piece>> pieces = outlines.keySet().stream()
                .sorted(Comparator.comparingLong(piece -> piece.offsets().start()))
                .collect(Collectors.groupingBy(Piece::identity));
        long unread = 0;
        long earliestLeft = now;
        long lossEnds = Long.MIN_VALUE;
        boolean anyLoss = false;
        Set<String> trimmed = new HashSet<>();
        Set<String> emptied = new HashSet<>();
        Set<String> filled = wanted.keySet().stream()
                .filter(extent -> extent.offsets().length() > 0)
                .map(EventSource::topic)
                .collect(Collectors.toSet());
        for (Piece extent : wanted.keySet()) {
            List<Piece> own = pieces.getOrDefault(extent.identity(), List.of());
            Spans left = Spans.of(extent.offsets()).minus(Spans.of(own.stream().map(Piece::offsets)));
            unread += left.length();
            long start = extent.offsets().start();
            if (left.overlaps(new Interval(start, start + 1))) {
                // It has records from long before the time.
                earliestLeft = Interval.ALWAYS.start();
                if (start > 0) {
                    trimmed.add(topic(extent));
                }
                continue;
            }
            OptionalLong first = own.stream()
                    .flatMapToLong(piece -> requireNonNull(outlines.get(piece)).firstTime().stream())
                    .findFirst();
            earliestLeft = Math.min(earliestLeft, first.orElse(now));
            anyLoss |= start > 0;
            if (start > 0 && first.isPresent()) {
                lossEnds = Math.max(lossEnds, first.getAsLong() + finalAfter);
                trimmed.add(topic(extent));
            } else if (start > 0) {
                emptied.add(topic(extent));
            }
        }
        // Nothing tells when the records of an empty partition were. Only if retention has reached the others too were
        // they as old.
        emptied.retainAll(filled);
        lossEnds = trimmed.containsAll(emptied) ? lossEnds : now;
        Spans expired = anyLoss ? Spans.of(new Interval(Interval.ALWAYS.start(), earliestLeft)) : Spans.NONE;
        Spans covered =
                seen.plus(Spans.of(new Interval(now - 1, now))).bridged().minus(expired);
        Spans thinned = lossEnds > earliestLeft ? covered.within(new Interval(earliestLeft, lossEnds)) : Spans.NONE;
        return new EventSource(
                true, seen.hasAny(), covered, expired, thinned, now - finalAfter, read, unread, rejected, absent);
    }

    /** With the short silences between files as covered. */
    EventSource bridged() {
        return new EventSource(
                stream, hasEvents, covered.bridged(), expired, thinned, liveFrom, read, unread, rejected, fields);
    }

    /** Files that are followed may grow. If they have had an event within a day, they are taken to be quiet since. */
    EventSource followedUntil(long now, long finalAfter) {
        long last = covered.hasAny() ? covered.hull().end() : 0;
        Spans watched = now - last < Spans.LONG_SILENCE ? covered.plus(Spans.of(new Interval(last, now))) : covered;
        return new EventSource(
                stream, hasEvents, watched, expired, thinned, now - finalAfter, read, unread, rejected, fields);
    }

    private static String topic(Piece extent) {
        return ((Origin.Partition) extent.origin()).topic();
    }

    /** A result for exactly this time. */
    RangeResult result(Interval time, Body body, @Nullable Summary counts) {
        Spans gaps = Spans.of(time).minus(covered);
        return new RangeResult(
                time,
                body,
                counts,
                covered.overlaps(time) ? 1 : 0,
                time.end() > liveFrom,
                unread > 0 || thinned.overlaps(time) || (expired.overlaps(time) && body.total() > 0),
                false,
                false,
                Stream.concat(
                                RangeResult.Gap.of(gaps.within(expired), RangeResult.Gap.Reason.EXPIRED),
                                RangeResult.Gap.of(gaps.minus(expired), RangeResult.Gap.Reason.UNSEEN))
                        .toList(),
                null);
    }

    /** The same for one step of a chart. What was left unread is said once, of the sum. */
    RangeResult step(Interval time, Body body, Summary counts) {
        return new RangeResult(
                time, body, counts, 1, time.end() > liveFrom, thinned.overlaps(time), false, false, List.of(), null);
    }

    /** The part of this time that can be compared. A key of a partition that has lost it would seem to be new. */
    Spans comparable(Interval time) {
        return covered.within(time).minus(thinned);
    }

    /** One side of a comparison, whose counts are of the {@code compared} part of its time. */
    Period period(Interval time, Spans compared, Summary counts) {
        Set<Period.Flaw> flaws = EnumSet.noneOf(Period.Flaw.class);
        if (time.end() > liveFrom) {
            flaws.add(Period.Flaw.LIVE);
        }
        if (!covered.contains(time)) {
            flaws.add(Period.Flaw.GAPS);
        }
        if (thinned.overlaps(time)) {
            flaws.add(Period.Flaw.PARTIAL_LEFT_OUT);
        }
        return new Period(time, compared, counts, flaws);
    }

    /** Fills a JSON object that is open. */
    public void write(JsonGenerator json) throws IOException {
        json.writeStringField("source", stream ? "kafka" : "files");
        json.writeNumberField(stream ? "records_read" : "bytes_read", read);
        if (unread > 0) {
            json.writeNumberField("records_unread", unread);
        }
        if (rejected > 0) {
            json.writeNumberField("records_rejected", rejected);
        }
        if (!fields.absent().isEmpty()) {
            json.writeObjectField("absent_fields", fields.absent());
        }
        if (!fields.notNumbers().isEmpty()) {
            json.writeObjectFieldStart("not_numbers");
            for (NumberTally tally : fields.notNumbers()) {
                json.writeNumberField(tally.field(), tally.others());
            }
            json.writeEndObject();
        }
    }
}
