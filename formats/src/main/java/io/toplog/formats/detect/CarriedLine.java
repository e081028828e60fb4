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
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills the fields that a JSON record lacks from the log line that it carries, as a shipper's envelope does. If only the line has a client, the record is the shipper's, and the line's shared fields replace its own. */
final class CarriedLine {

    static final List<String> OF_REQUEST = List.of(
            "user",
            "method",
            "url",
            "path",
            "protocol",
            "host",
            "status",
            "bytes",
            "referer",
            "user_agent",
            "forwarded_for",
            "request_time");

    private final JsonPlace body;
    private final JsonPlace ofOtlp;
    private final FieldValues ip;
    private final FieldValues linesIp;
    private final boolean ipIsUnasked;
    private List<String> names = List.of();
    private boolean[] replaceable = {};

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
    private @Nullable CarriedText scanner;
    private FieldValues[] sources = {};
    private FieldValues[] targets = {};
    private FieldValues linesTime = FieldValues.UNWANTED;

    CarriedLine(
            JsonScanner json, WantedFields outer, boolean ipIsUnasked, Function<WantedFields, RecordScanner> scanners) {
        this.ipIsUnasked = ipIsUnasked;
        this.json = json;
        this.outer = outer;
        this.scanners = scanners;
        inner = outer.copy();
        time = outer.time();
        prefersLinesTime = TimeSettings.DEFAULT_FIELD.equals(outer.timeName());
        ip = outer.get("ip");
        linesIp = inner.get("ip");
        body = json.watch(JsonDialect.BODY);
        ofOtlp = json.watch(JsonDialect.OF_OTLP);
        lines = Stream.concat(JsonDialect.LINE_FIELDS.stream().map(json::watch), Stream.of(body))
                .toArray(JsonPlace[]::new);
        shipperTimes = JsonDialect.SHIPPER_TIMES.stream()
                .filter(name -> prefersLinesTime)
                .map(json::watch)
                .toArray(JsonPlace[]::new);
        pairFields();
    }

    /** Returns a fault of the line. A record whose text is of no known format is an event without those fields. */
    @SuppressWarnings("ReferenceEquality") // places are unique
    @Nullable
    Rejection fill(byte[] bytes, int to) {
        for (JsonPlace place : lines) {
            if (!json.noted(place)
                    || (place == body && !json.noted(ofOtlp))
                    || !(lacksAnyField() || (ipIsUnasked && ip.count() == 0))) {
                continue;
            }
            line.clear();
            json.readAll(place, bytes, to, line);
            if (line.count() == 0) {
                continue;
            }
            if (scanner == null) {
                scanner = new CarriedText(scanners.apply(inner), inner);
            }
            for (FieldValues source : sources) {
                source.clear();
            }
            if (outer.misfit().isListening()) {
                inner.misfit().listen();
            }
            inner.remarks().reset(0);
            Rejection problem = scanner.scan(line);
            boolean own = hasGuardedValue();
            boolean ofRequest = ip.count() == 0 && linesIp.count() > 0;
            // A record with a client of its own is one request, whatever a stranger has put into its message.
            if (!own && ip.count() == 0 && !inner.remarks().repeatsPrevious) {
                outer.remarks().times = inner.remarks().times;
                outer.remarks().glued = inner.remarks().glued;
            }
            if (problem == null || problem.isDamage()) {
                if (ofRequest || lacksAnyField()) {
                    take(bytes, to, own, ofRequest);
                }
                return null;
            }
            if ((problem == Rejection.AMBIGUOUS || (problem == Rejection.MISSING_RECORDS && ip.count() == 0))
                    && !own
                    && lacksAnyField()) {
                outer.misfit().enter(line.bytes(), line.start(0), line.end(0));
                outer.misfit().note(inner.misfit().at(), inner.misfit().cause());
                return problem;
            }
        }
        return null;
    }

    @SuppressWarnings("ReferenceEquality") // each field is one object
    private boolean lacksAnyField() {
        boolean lacks = outer.isOpen();
        for (FieldValues target : targets) {
            lacks |= target.count() == 0 && !(ipIsUnasked && target == ip);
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

    private void take(byte[] bytes, int to, boolean keepsTime, boolean ofRequest) {
        if (!keepsTime) {

            outer.remarks().glued = inner.remarks().glued;
        }
        if (outer.isOpen()) {
            pairFields();
        }
        if (prefersLinesTime && !keepsTime && linesTime.count() > 0) {
            time.clear();
        }
        for (int index = 0; index < targets.length; index++) {
            if (ofRequest && replaceable[index] && sources[index].count() > 0 && targets[index].count() > 0) {
                if (outer.isOpen()) {
                    outer.get(WantedFields.ENVELOPE + names.get(index)).addAll(targets[index]);
                }
                targets[index].clear();
            }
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
        names = List.copyOf(known.keySet());
        replaceable = new boolean[names.size()];
        for (int index = 0; index < replaceable.length; index++) {
            replaceable[index] = OF_REQUEST.contains(names.get(index));
        }
    }
}
