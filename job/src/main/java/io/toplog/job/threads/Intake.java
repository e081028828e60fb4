package io.toplog.job.threads;

import io.toplog.core.combine.Combiner;
import io.toplog.core.combine.TimeSpan;
import io.toplog.core.event.NumberTally;
import io.toplog.formats.BadRecord;
import io.toplog.formats.RecordParser;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the lists made of an input.
 *
 * @param anyEvent some record was an event
 * @param inRange how many events were of the time range
 * @param anyCounted some list counted an event under a key
 * @param fields those of the first records, and each that lists read and some event had
 * @param badRecords the first rejected record of each reader
 * @param spans of the events of each file or partition, if the results are to be stored or judged
 * @param numbers of the fields that are used as numbers, in any number of parts
 */
public record Intake(
        boolean anyEvent,
        long inRange,
        boolean anyCounted,
        Set<String> fields,
        List<BadRecord> badRecords,
        List<TimeSpan> spans,
        List<NumberTally> numbers) {
    public static final Intake NOTHING = new Intake(false, 0, false, Set.of(), List.of(), List.of(), List.of());

    public static Intake of(Combiner combiner) {
        return of(combiner, List.of());
    }

    public static Intake of(Combiner combiner, RecordParser parser) {
        return of(combiner, parser.takeBadRecord().stream().toList());
    }

    private static Intake of(Combiner combiner, List<BadRecord> badRecords) {
        return new Intake(
                combiner.events() > 0,
                combiner.considered(),
                combiner.counted() > 0,
                combiner.fields(),
                badRecords,
                combiner.spans(),
                List.copyOf(combiner.numbers()));
    }

    /** With another part of the same input. */
    public Intake plus(Intake other) {
        Set<String> all = new HashSet<>(fields);
        all.addAll(other.fields);
        return new Intake(
                anyEvent || other.anyEvent,
                inRange + other.inRange,
                anyCounted || other.anyCounted,
                all,
                Stream.concat(badRecords.stream(), other.badRecords.stream()).toList(),
                Stream.concat(spans.stream(), other.spans.stream()).toList(),
                Stream.concat(numbers.stream(), other.numbers.stream()).toList());
    }
}
