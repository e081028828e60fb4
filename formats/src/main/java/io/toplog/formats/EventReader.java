package io.toplog.formats;

import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.TopicFormat;
import io.toplog.core.event.EventBatch;
import io.toplog.core.event.FieldLayout;
import io.toplog.formats.derive.DerivedFields;
import io.toplog.formats.detect.Scanners;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.Misfit;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.Remarks;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.text.Columns;
import io.toplog.formats.time.TimeParser;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads single records of one format, under one header, into the columns of a batch. */
final class EventReader {

    private final RecordScanner scanner;
    private final DerivedFields derived;
    private final FieldValues[] scanned;
    private final FieldValues[] bySlot;
    private final FieldValues time;
    private final TimeParser times;
    private final Misfit misfit;
    private final Remarks remarks;
    private final Set<String> consulted;
    /** Makes the reader of the deciding fields, if they are others. Only a damaged record needs it. */
    private final @Nullable Supplier<EventReader> newJudge;

    private final @Nullable BanGuard guard;
    private final FieldValues[] banned;
    private boolean withheld;
    private boolean timed;

    private final int decidingFields;
    private @Nullable EventReader judge;
    private @Nullable EventBatch boundBatch;

    EventReader(
            TopicFormat format,
            @Nullable Columns header,
            Map<String, DerivedField> definitions,
            FieldLayout layout,
            List<String> bannedBy,
            Set<String> numeric) {
        WantedFields fields = WantedFields.chosen(layout.needsTime() ? format.timeName() : null);
        fields.numeric().addAll(numeric);
        derived = new DerivedFields(definitions, format.format().fields(), fields);
        bySlot = layout.names().stream().map(derived::want).toArray(FieldValues[]::new);
        List<String> addresses =
                bannedBy.stream().filter(layout.names()::contains).toList();
        banned = addresses.stream().map(derived::want).toArray(FieldValues[]::new);
        guard = addresses.isEmpty()
                ? null
                : new BanGuard(addresses, definitions, format.format().fields(), fields);
        scanner = Scanners.of(format, header, fields);
        scanned = fields.known().values().toArray(FieldValues[]::new);
        time = fields.time();
        times = new TimeParser(format.time().zone());
        misfit = fields.misfit();
        remarks = fields.remarks();
        consulted = fields.consulted();
        decidingFields = layout.deciding().size();
        newJudge = layout.deciding().equals(layout.names())
                ? null
                : () -> new EventReader(
                        format,
                        header,
                        definitions,
                        new FieldLayout(layout.deciding(), layout.needsTime()),
                        List.of(),
                        numeric);
    }

    /** Adds the record's values to the batch's columns, and returns why it is no event, if it is none. */
    @Nullable
    Rejection read(byte[] bytes, int from, int to, EventBatch batch) {
        if (batch != boundBatch) {
            bind(batch);
        }
        for (FieldValues field : scanned) {
            field.startRecord();
        }
        remarks.reset(from);
        Rejection problem = scanner.scan(bytes, from, to);
        withheld = guard != null && guard.withhold();
        timed = false;
        if (problem != null && !problem.isDamage()) {
            timed = time.isWanted()
                    && remarks.syslogTimeEnd > 0
                    && times.read(bytes, remarks.syslogTimeStart, remarks.syslogTimeEnd) == null;
            return problem;
        }
        derived.derive();
        if (problem != null && !hasEnoughToCount(bytes, from, to)) {
            return problem;
        }
        if (!time.isWanted()) {
            return null;
        }
        if (time.count() != 1) {
            // Several times are those of several events, in an array that the job has not named.
            return time.count() == 0 ? Rejection.MISSING_TIME : Rejection.MISSING_RECORDS;
        }
        Rejection ofTime = times.read(time.bytes(), time.start(0), time.end(0));
        timed = ofTime == null;
        return ofTime;
    }

    /** Whether the last record had a time. One that is no event may have that of its syslog header. */
    boolean isTimed() {
        return timed;
    }

    Remarks remarks() {
        return remarks;
    }

    /** The names in a JSON record that it looks at. */
    Set<String> consulted() {
        return consulted;
    }

    EventBatch newBatch() {
        return new EventBatch(bySlot.length);
    }

    /** How much later the last event's time comes again, if it has no zone and the clocks go back; else 0. */
    long repeatedAfter() {
        return times.repeatedAfter();
    }

    boolean hadOnlyDate() {
        return times.wasOnlyDate();
    }

    /** Whether the event that was read last lacks an address to ban by, because nobody has vouched for the one it has. */
    boolean isUnvouched() {
        for (int index = 0; withheld && index < banned.length; index++) {
            if (banned[index].count() == 0) {
                return true;
            }
        }
        return false;
    }

    String whyUnvouched() {
        return guard == null ? "" : guard.explanation();
    }

    /** The time of the event that was read last, in epoch milliseconds. */
    long millis() {
        return times.millis();
    }

    /** The same as it was written. */
    List<String> timeTexts() {
        return time.texts();
    }

    Misfit misfit() {
        return misfit;
    }

    private void bind(EventBatch batch) {
        boundBatch = batch;
        for (int slot = 0; slot < bySlot.length; slot++) {
            bySlot[slot].writeTo(batch.column(slot));
        }
    }

    private boolean hasEnoughToCount(byte[] bytes, int from, int to) {
        if (newJudge != null) {
            if (judge == null) {
                judge = newJudge.get();
            }
            EventBatch scratch = judge.boundBatch == null ? new EventBatch(decidingFields) : judge.boundBatch;
            Rejection verdict = judge.read(bytes, from, to, scratch);
            scratch.discard();
            return verdict == null || !verdict.isDamage();
        }
        boolean anyValue = false;
        for (FieldValues field : bySlot) {
            anyValue |= field.count() > 0;
        }
        return anyValue && (!time.isWanted() || time.count() > 0);
    }
}
