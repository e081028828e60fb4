package io.toplog.connectors.hits;

import static java.util.Objects.requireNonNull;

import io.toplog.config.Job;
import io.toplog.connectors.file.FileRecords;
import io.toplog.core.event.Origin;
import io.toplog.history.explore.EventLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;

/** Reads events back as the texts that were logged, with pseudonyms in place of anonymized values. */
public final class EventLines {

    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration TIME_LIMIT = Duration.ofMinutes(10);

    private final FetchedValues values;
    private final Map<EventLog.Place, String> lines = new HashMap<>();

    private EventLines(Job job, Function<Origin.File, String> pathOf) {
        values = new FetchedValues(job, file -> FileRecords.text(pathOf.apply(file)));
    }

    /** Of those that are still there.  */
    public static Map<EventLog.Place, String> read(
            Job job, List<EventLog.Place> places, Function<Origin.File, String> pathOf) {
        Map<Origin, Map<Long, List<EventLog.Place>>> wanted = places.stream()
                .collect(Collectors.groupingBy(EventLog.Place::origin, Collectors.groupingBy(EventLog.Place::offset)));
        EventLines reader = new EventLines(job, pathOf);
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        try (KafkaRecords kafka = new KafkaRecords(job, PATIENCE)) {
            for (Map.Entry<Origin, Map<Long, List<EventLog.Place>>> of : wanted.entrySet()) {
                NavigableSet<Long> offsets = new TreeSet<>(of.getValue().keySet());
                ObjLongConsumer<byte[]> receiver = (record, offset) ->
                        reader.take(record, requireNonNull(of.getValue().get(offset)));
                if (of.getKey() instanceof Origin.Partition partition) {
                    kafka.read(partition, offsets, deadline, receiver);
                } else {
                    FileRecords.read(pathOf.apply((Origin.File) of.getKey()), offsets, receiver);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reader.lines;
    }

    private void take(byte[] value, List<EventLog.Place> places) {
        Map<Integer, FetchedRecord> records = values.of(
                places.get(0).origin(),
                places.get(0).offset(),
                value,
                places.stream().map(EventLog.Place::part).collect(Collectors.toSet()));
        for (EventLog.Place place : places) {
            FetchedRecord record = records.get(place.part());
            if (record != null) {
                lines.put(place, record.line());
            }
        }
    }
}
