package io.toplog.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toplog.config.Job;
import io.toplog.config.Options;
import io.toplog.config.address.NamedRanges;
import io.toplog.config.list.DerivedField;
import io.toplog.config.read.JobFile;
import io.toplog.config.settings.Alerting;
import io.toplog.config.settings.FormatSettings;
import io.toplog.config.settings.TimeSettings;
import io.toplog.config.text.Secrets;
import io.toplog.core.event.Column;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.core.event.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A parser and its batch, for tests that read one record at a time. */
final class ParserProbe {

    static final String TIME = "[15/Jan/2026:10:00:10 +0000]";
    static final long MILLIS = Instant.parse("2026-01-15T10:00:10Z").toEpochMilli();
    static final FormatSettings AUTO = format(FormatSettings.Type.AUTO);

    static final Origin.File FILE = new Origin.File("test.log");

    private static final TimeSettings TIMES = new TimeSettings("@timestamp", null, Duration.ZERO);

    /** A rejection's reason, or an event's time and the values of each field. */
    record Outcome(String reason, long time, List<List<String>> values) {

        /** The reason, or else the fields' values joined by bars, with {@code ~} for a missing field. */
        String show() {
            return reason.isEmpty()
                    ? values.stream()
                            .map(texts -> texts.isEmpty() ? "~" : String.join(",", texts))
                            .collect(Collectors.joining("|"))
                    : reason;
        }
    }

    final RecordParser parser;
    final EventBatch batch;
    private final int columns;
    private long offset;

    ParserProbe(FormatSettings format, Map<String, DerivedField> derived, boolean needsTime, List<String> fields) {
        this(
                new Job(
                        "test",
                        null,
                        List.of(),
                        format,
                        TIMES,
                        NamedRanges.NONE,
                        derived,
                        Duration.ZERO,
                        null,
                        List.of(),
                        null,
                        null,
                        Alerting.NONE,
                        Secrets.NONE),
                needsTime,
                fields);
    }

    ParserProbe(Job job, boolean needsTime, List<String> fields) {
        parser = new RecordParser(job, new FieldLayout(fields, needsTime));
        columns = fields.size();
        batch = new EventBatch(columns);
        batch.reset(new Origin.Partition("logs", 0));
    }

    /** For the {@code format} and {@code time} of a job file. */
    static ParserProbe ofJob(String yaml, boolean needsTime, String... fields) {
        Job job = JobFile.parse(
                yaml
                        + "\nsource: {kafka: {bootstrap_servers: 'localhost:9092', topics: [logs]}}\naggregations: {top: {topk: {field: ip}}}",
                new Options(Map.of(), true, true, List.of()));
        return new ParserProbe(job, needsTime, List.of(fields));
    }

    static ParserProbe of(FormatSettings format, String... fields) {
        return new ParserProbe(format, Map.of(), false, List.of(fields));
    }

    static ParserProbe timed(FormatSettings format, String... fields) {
        return new ParserProbe(format, Map.of(), true, List.of(fields));
    }

    static FormatSettings format(FormatSettings.Type type) {
        return new FormatSettings(type, null, null, Map.of(), List.of());
    }

    static FormatSettings pattern(String pattern) {
        return new FormatSettings(FormatSettings.Type.AUTO, pattern, null, Map.of(), List.of());
    }

    static FormatSettings inEnvelope(FormatSettings format) {
        return new FormatSettings(format.type(), format.pattern(), "message", Map.of(), List.of());
    }

    /** What a Kafka value gives: its events, and then its rejections. */
    String show(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return show(readAll(bytes, 0, bytes.length));
    }

    static String show(List<Outcome> outcomes) {
        return outcomes.stream().map(Outcome::show).collect(Collectors.joining(" ; "));
    }

    String showFile(String text) {
        return show(readFile(text, 0, Integer.MAX_VALUE));
    }

    /** What the lines that start in a range of a file give. */
    List<Outcome> readFile(String text, int start, int end) {
        byte[] bytes = text.getBytes(UTF_8);
        try {
            parser.open(FILE, start, () -> new ByteArrayInputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        batch.reset(FILE);
        List<Outcome> outcomes = new ArrayList<>();
        for (int from = 0; from < Math.min(end, bytes.length); ) {
            int to = from;
            while (to < bytes.length && bytes[to] != '\n') {
                to++;
            }
            if (from >= start) {
                offset = from;
                outcomes.addAll(readAll(bytes, from, to - from));
            }
            from = to + 1;
        }
        return outcomes;
    }

    String explanation() {
        return parser.takeBadRecord().orElseThrow().explanation();
    }

    Outcome read(String record) {
        return read(record.getBytes(UTF_8));
    }

    Outcome read(byte[] record) {
        return read(record, 0, record.length);
    }

    Outcome read(byte[] bytes, int from, int length) {
        List<Outcome> outcomes = readAll(bytes, from, length);
        assertThat(outcomes).hasSize(1);
        return outcomes.get(0);
    }

    List<Outcome> readAll(byte[] bytes, int from, int length) {
        if (batch.isFull()) {
            batch.reset(batch.origin());
        }
        List<Outcome> outcomes = new ArrayList<>();
        int events = batch.size();
        int rejections = batch.rejected();
        boolean done = parser.parse(bytes, from, length, offset, batch);
        collect(events, rejections, outcomes);
        while (!done) {
            batch.reset(batch.origin());
            done = parser.resume(batch);
            collect(0, 0, outcomes);
        }
        return outcomes;
    }

    private void collect(int firstEvent, int firstRejection, List<Outcome> outcomes) {
        for (int index = firstEvent; index < batch.size(); index++) {
            int event = index;
            outcomes.add(new Outcome(
                    "",
                    batch.time(event),
                    IntStream.range(0, columns)
                            .mapToObj(slot -> values(batch.column(slot), event))
                            .toList()));
        }
        for (int index = firstRejection; index < batch.rejected(); index++) {
            outcomes.add(new Outcome(batch.rejectedReason(index), EventBatch.NO_TIME, List.of()));
        }
    }

    private static List<String> values(Column column, int event) {
        List<String> texts = new ArrayList<>();
        for (int value = column.first(event); value < column.end(event); value++) {
            byte[] encoded = column.text(value).getBytes(UTF_8);
            int start = column.offset(value);
            if (!Arrays.equals(encoded, 0, encoded.length, column.bytes(), start, start + column.length(value))) {
                throw new AssertionError("not valid UTF-8: " + column.text(value));
            }
            texts.add(column.text(value));
        }
        return texts;
    }
}
