package io.toplog.job.cli.check;

import io.toplog.core.StopException;
import io.toplog.core.combine.Combiner;
import io.toplog.core.count.Summary;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.Origin;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.core.plan.Rejections;
import io.toplog.core.select.Selector;
import io.toplog.formats.BadRecord;
import io.toplog.formats.RecordParser;
import io.toplog.job.threads.Intake;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Puts a few records of each file or topic through the job's own parser and lists, and tells what became of them. */
final class Trial implements Combiner.PaneOutput {
    private static final int EVENTS_SHOWN = 3;
    private static final int LONGEST_VALUE = 100;

    /** One record, and where it is in words. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record TriedRecord(String position, Origin origin, long offset, byte[] bytes) {}

    private final Plan plan;
    private final Consumer<String> out;
    private final RecordParser parser;
    private final Combiner combiner;
    private final EventBatch batch;
    private final CdnNotice cdn;
    private final Set<String> fields = new HashSet<>();
    private final Set<String> reasons = new HashSet<>();
    private final List<String> unreadable = new ArrayList<>();

    // Of the file or topic in hand.
    private final Map<String, Long> rejections = new TreeMap<>();
    private final Map<String, Long> counted = new HashMap<>();
    private final Map<String, Long> keyless = new HashMap<>();
    private int events;

    Trial(Plan plan, Consumer<String> out) {
        this.plan = plan;
        this.out = out;
        cdn = new CdnNotice(plan.job());
        parser = new RecordParser(plan.job(), plan.layout());
        combiner = new Combiner(plan, Long.MAX_VALUE, new Selector(), this);
        batch = new EventBatch(plan.layout().names().size());
    }

    void read(String source, List<TriedRecord> samples) {
        if (samples.isEmpty()) {
            out.accept(source + ": no records to try");
            return;
        }
        if (samples.get(0).origin() instanceof Origin.File file) {
            try {
                parser.open(file, 0, InputStream::nullInputStream);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        events = 0;
        Stream.of(rejections, counted, keyless).forEach(Map::clear);
        samples.forEach(sample -> read(source + " " + sample.position(), sample));
        combiner.flush(list -> true, Long.MAX_VALUE);
        out.accept("");
        out.accept(
                "of the first " + samples.size() + " records of " + source + " (* marks the fields that lists read):");
        rejections.forEach((reason, count) -> out.accept("  " + verdict(reason) + ": " + count));
        plan.job()
                .lists()
                .forEach(list -> out.accept("  " + list.name() + ": " + counted.getOrDefault(list.name(), 0L)
                        + " counted, " + keyless.getOrDefault(list.name(), 0L) + " without a key"));
        if (events == 0 && rejections.keySet().stream().anyMatch(Rejections::isFault)) {
            unreadable.add(source);
        }
    }

    private void read(String position, TriedRecord sample) {
        byte[] bytes = sample.bytes();
        batch.reset(sample.origin());
        boolean done = parser.parse(bytes, 0, bytes.length, sample.offset(), batch);
        Optional<BadRecord> bad = parser.takeBadRecord();
        boolean anyEvent = batch.size() > 0;
        int part = anyEvent ? batch.part(0) : 0;
        long time = anyEvent ? batch.time(0) : EventBatch.NO_TIME;
        String reason = batch.rejected() > 0
                ? batch.rejectedReason(0)
                : batch.nextUnvouched(0) >= 0 ? Rejections.UNVOUCHED : null;
        boolean newReason = reason != null && !rejections.containsKey(reason);
        combiner.add(batch);
        while (!done) {
            batch.reset(sample.origin());
            done = parser.resume(batch);
            combiner.add(batch);
        }
        Map<String, List<String>> values = anyEvent || reason != null ? parser.describe(bytes, part) : Map.of();
        fields.addAll(values.keySet());
        if (anyEvent && events++ < EVENTS_SHOWN) {
            show(
                    position,
                    time == EventBatch.NO_TIME ? "an event" : "an event at " + Instant.ofEpochMilli(time),
                    values);
        } else if (newReason) {
            show(position, verdict(Objects.requireNonNull(reason)), values);
        }
        if (newReason) {
            bad.ifPresent(record -> record.explanation().lines().forEach(out));
        }
    }

    private static String verdict(String reason) {
        return Rejections.isFault(reason) ? "rejected as " + reason : "passed over, as no regexp matches";
    }

    private void show(String position, String verdict, Map<String, List<String>> values) {
        out.accept("");
        out.accept(position + ": " + verdict);
        values.forEach((name, texts) -> {
            String text = String.join(", ", texts);
            String shown = text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "…" : text;
            out.accept((plan.layout().names().contains(name) ? "  * " : "    ") + name + " = " + shown);
        });
    }

    List<String> cdnAdvice() {
        return cdn.lines();
    }

    /** Fails where a run would, or if no record of some file or topic can be read; else returns a run's notices. */
    List<String> conclude() {
        if (combiner.events() == 0 && reasons.isEmpty()) {
            return List.of();
        }
        Intake described = new Intake(false, 0, false, fields, List.of(), List.of(), List.of());
        List<String> notices = new Diagnosis(plan, Intake.of(combiner, parser).plus(described)).notices(reasons);
        if (!unreadable.isEmpty()) {
            throw StopException.of("every record that was tried of " + String.join(", ", unreadable) + " was rejected");
        }
        return notices;
    }

    @Override
    public void pane(ListPlan list, long start, Summary summary) {
        cdn.add(list, summary);
        counted.merge(list.name(), summary.events() - summary.missing(), Long::sum);
        keyless.merge(list.name(), summary.missing(), Long::sum);
    }

    @Override
    public void rejected(String reason) {
        rejections.merge(reason, 1L, Long::sum);
        reasons.add(reason);
    }
}
