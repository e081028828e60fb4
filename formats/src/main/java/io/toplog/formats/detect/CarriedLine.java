package io.toplog.formats.detect;

import io.toplog.config.settings.TimeSettings;
import io.toplog.formats.field.Doubt;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.RecordScanner;
import io.toplog.formats.field.Rejection;
import io.toplog.formats.field.WantedFields;
import io.toplog.formats.json.JsonPlace;
import io.toplog.formats.json.JsonScanner;
import io.toplog.formats.named.JsonDialect;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fills the fields that a JSON record lacks from the log line that it carries, as a shipper's envelope does. */
final class CarriedLine {

    private final JsonScanner json;
    private final WantedFields outer;
    private final Function<WantedFields, RecordScanner> scanners;
    private final JsonPlace[] lines;
    private final JsonPlace[] shipperTimes;
    private final FieldValues line = FieldValues.scratch();
    private final FieldValues time;

    /** A shipper's own time is when it read the line, so the line's replaces it, unless the job names its time field. */
    private final boolean prefersLinesTime;

    private final WantedFields inner;
    private @Nullable RecordScanner scanner;
    private FieldValues[] sources = {};
    private FieldValues[] targets = {};
    private FieldValues linesTime = FieldValues.UNWANTED;

    CarriedLine(JsonScanner json, WantedFields outer, Function<WantedFields, RecordScanner> scanners) {
        this.json = json;
        this.outer = outer;
        this.scanners = scanners;
        inner = outer.copy();
        time = outer.time();
        prefersLinesTime = TimeSettings.DEFAULT_FIELD.equals(outer.timeName());
        lines = JsonDialect.LINE_FIELDS.stream().map(json::watch).toArray(JsonPlace[]::new);
        shipperTimes = JsonDialect.SHIPPER_TIMES.stream()
                .filter(name -> prefersLinesTime)
                .map(json::watch)
                .toArray(JsonPlace[]::new);
        pairFields();
    }

    /** Returns a fault of the line. A record whose text is of no known format is an event without those fields. */
    @Nullable
    Rejection fill(byte[] bytes, int to) {
        for (JsonPlace place : lines) {
            if (!json.noted(place) || !lacksAnyField()) {
                continue;
            }
            line.clear();
            json.read(place, bytes, to, line);
            if (line.count() == 0) {
                continue;
            }
            if (scanner == null) {
                scanner = scanners.apply(inner);
            }
            for (FieldValues source : sources) {
                source.clear();
            }
            if (outer.misfit().isListening()) {
                inner.misfit().listen();
            }
            Rejection problem = EnvelopeScanner.scanLine(scanner, line);
            boolean own = hasGuardedValue();
            if (problem == null || problem.isDamage()) {
                take(bytes, to, own);
                return null;
            }
            if (problem == Rejection.AMBIGUOUS && !own) {
                outer.misfit().enter(line.bytes(), line.start(0), line.end(0));
                outer.misfit().note(inner.misfit().at(), inner.misfit().cause());
                return problem;
            }
        }
        return null;
    }

    private boolean lacksAnyField() {
        boolean lacks = outer.isOpen();
        for (FieldValues target : targets) {
            lacks |= target.count() == 0;
        }
        return lacks;
    }

    /** A record with an address of its own must not escape a ban by a text that spoils it or gives it another time. */
    private boolean hasGuardedValue() {
        boolean has = false;
        for (FieldValues target : targets) {
            has |= target.isGuarded() && target.count() > 0;
        }
        return has;
    }

    private void take(byte[] bytes, int to, boolean keepsTime) {
        if (outer.isOpen()) {
            pairFields();
        }
        if (prefersLinesTime && !keepsTime && linesTime.count() > 0) {
            time.clear();
        }
        for (int index = 0; index < targets.length; index++) {
            if (targets[index].isWanted() && targets[index].count() == 0) {
                targets[index].addAll(sources[index]);
                targets[index].doubt(Doubt.CARRIED_LINE);
            }
        }
        for (JsonPlace place : shipperTimes) {
            if (time.count() == 0 && json.noted(place)) {
                json.read(place, bytes, to, time);
            }
        }
    }

    private void pairFields() {
        Map<String, FieldValues> known = inner.known();
        sources = known.values().toArray(FieldValues[]::new);
        targets = known.keySet().stream().map(outer::get).toArray(FieldValues[]::new);
        linesTime = inner.time();
    }
}
