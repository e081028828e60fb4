package io.toplog.job.cli.standard;

import io.toplog.config.Job;
import io.toplog.config.list.Accuracy;
import io.toplog.config.list.Aggregation;
import io.toplog.config.list.ListSpec;
import io.toplog.connectors.file.FileRange;
import io.toplog.connectors.file.lines.InputText;
import io.toplog.connectors.finite.InputReading;
import io.toplog.core.StopException;
import io.toplog.core.event.Column;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.formats.BadRecord;
import io.toplog.formats.RecordParser;
import io.toplog.formats.field.Rejection;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some events from the start and the end of each of the newest files, read by the job's own parser.
 *
 * @param events each with the first value of the fields that it has
 * @param names of all the fields that the first records have
 * @param reasons for which records were rejected
 * @param rejection the first, if there is one
 */
record SampledLog(
        List<Map<String, String>> events,
        Set<String> names,
        Set<String> reasons,
        @Nullable BadRecord rejection) {
    static final List<String> SHARED_FIELDS = List.of(
            "ip", "forwarded_for", "host", "url", "path", "status", "bytes", "request_time", "referer", "user_agent");
    private static final int MOST_FILES = 12;
    private static final long BYTES = 2 << 20;

    static SampledLog of(List<FileRange> files, Job job, List<String> fields) {
        // The header of a CSV file is the line that names a field of a list.
        ListSpec ofAll = job.lists()
                .get(0)
                .counting(null, new Aggregation.TopK(fields, 1, null, Accuracy.AUTO, null, null, Map.of()));
        RecordParser parser = new RecordParser(job.withLists(List.of(ofAll)), new FieldLayout(fields, true));
        EventBatch batch = new EventBatch(fields.size());
        List<Map<String, String>> events = new ArrayList<>();
        Set<String> names = new LinkedHashSet<>();
        Set<String> reasons = new HashSet<>();
        for (FileRange piece : pieces(files)) {
            try (InputReading input = piece.open(parser, batch, bytes -> {})) {
                for (boolean more = true; more; ) {
                    more = input.readSome(read -> {
                        names.addAll(read.sampleFields());
                        IntStream.range(0, read.size()).forEach(event -> events.add(values(read, event, fields)));
                        IntStream.range(0, read.rejected()).forEach(record -> reasons.add(read.rejectedReason(record)));
                    });
                }
            } catch (IOException e) {
                throw InputText.failure(piece.name(), String.valueOf(e.getMessage()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw StopException.of("stopped while reading " + piece.name(), e);
            }
        }
        return new SampledLog(events, names, reasons, parser.takeBadRecord().orElse(null));
    }

    /** The end of a file shows a field that the server has only lately begun to log. */
    private static List<FileRange> pieces(List<FileRange> files) {
        List<FileRange> newest = files.stream()
                .filter(file -> file.diskBytes() > 0)
                .map(file -> Map.entry(file, new File(file.path()).lastModified()))
                .sorted(Map.Entry.<FileRange, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .limit(MOST_FILES)
                .toList();
        List<FileRange> pieces = new ArrayList<>();
        for (FileRange file : newest) {
            long length = BYTES / newest.size() / 2;
            pieces.add(file.between(0, length));
            if (file.medium() == FileRange.Medium.PLAIN && file.diskBytes() > length) {
                pieces.add(file.between(Math.max(length, file.diskBytes() - length), file.diskBytes()));
            }
        }
        return pieces;
    }

    /** In JSON, nginx writes a dash or nothing for no value. */
    private static Map<String, String> values(EventBatch batch, int event, List<String> fields) {
        Map<String, String> values = new HashMap<>();
        for (int slot = 0; slot < fields.size(); slot++) {
            Column column = batch.column(slot);
            String value = column.first(event) < column.end(event) ? column.text(column.first(event)) : "";
            if (!value.isEmpty() && !value.equals("-")) {
                values.put(fields.get(slot), value);
            }
        }
        return values;
    }

    boolean rejects(Rejection reason) {
        return reasons.contains(reason.reason());
    }

    boolean hasSharedFields() {
        return SHARED_FIELDS.stream().anyMatch(this::has);
    }

    boolean has(String field) {
        return events.stream().anyMatch(event -> event.containsKey(field));
    }

    /** Whether it has the field, mostly with values of the kind that the name stands for in a web server's log. */
    boolean has(String field, Predicate<String> kind) {
        List<String> values = events.stream()
                .map(event -> event.get(field))
                .filter(Objects::nonNull)
                .limit(1000)
                .toList();
        return 2 * values.stream().filter(kind).count() > values.size();
    }

    /** The fields in which a text comes more than once, which makes it worth counting. */
    List<String> withRepeatedTexts() {
        return names.stream()
                .filter(name -> {
                    List<String> values = events.stream()
                            .map(event -> event.get(name))
                            .filter(Objects::nonNull)
                            .toList();
                    return Set.copyOf(values).size() < values.size()
                            && values.stream().anyMatch(value -> !value.matches("[-+\\d.,:TZ/ ]*"));
                })
                .toList();
    }
}
